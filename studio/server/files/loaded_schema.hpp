#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "mapper/validating/check.hpp"
#include "model/schema/schema.hpp"

namespace xmlmap::studio {

/// A schema that is kept from one change to the next, since a large one takes longer to load than a preview. Threads
/// share it.
class LoadedSchema {
 public:
  explicit LoadedSchema(std::vector<std::string> files);

  [[nodiscard]] const std::shared_ptr<const Schema>& schema() const { return schema_; }
  /// Made when it is first asked for.
  [[nodiscard]] const validating::Check& compiled() const;

  /// True if it is the schema of these files, and none of them, nor of those that they take in, has changed.
  [[nodiscard]] bool is_current(const std::vector<std::string>& files) const;
  /// Changes with whatever in it bears on how a document is read: a DTD's entities.
  [[nodiscard]] std::string reading_stamp() const { return schema_->is_dtd() ? stamp_ : ""; }

 private:
  std::vector<std::string> files_;
  std::shared_ptr<const Schema> schema_;
  std::vector<std::string> sources_;
  std::string stamp_;
  mutable std::mutex compiling_;
  mutable std::unique_ptr<validating::Check> compiled_;
};

}  // namespace xmlmap::studio
