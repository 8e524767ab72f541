#include "studio/server/files/loaded_schema.hpp"

#include <algorithm>

#include "model/schema/files.hpp"
#include "studio/server/files/cached.hpp"

namespace xmlmap::studio {

LoadedSchema::LoadedSchema(std::vector<std::string> files)
    : files_(std::move(files)),
      schema_(Schema::load(std::vector<std::filesystem::path>(files_.begin(), files_.end()))),
      sources_(files_of(*schema_)),
      stamp_(stamp_of(sources_)) {}

const validating::Check& LoadedSchema::compiled() const {
  const std::scoped_lock lock(compiling_);
  if (!compiled_) compiled_ = validating::schema_check(schema_);
  return *compiled_;
}

bool LoadedSchema::is_current(const std::vector<std::string>& files) const {
  const auto is_same_file = [](const std::string& one, const std::string& other) {
    std::error_code absent;
    return std::filesystem::equivalent(one, other, absent);
  };
  return std::ranges::equal(files, files_, is_same_file) && stamp_of(sources_) == stamp_;
}

}  // namespace xmlmap::studio
