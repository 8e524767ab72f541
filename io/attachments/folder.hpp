#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <variant>

#include "io/files/descriptor.hpp"
#include "model/value/convert.hpp"

namespace xmlmap {

/// Reads the files in a folder by names that are not trusted. Threads share it.
class AttachmentFolder {
 public:
  /// `path` may be a prefix in an object store.
  AttachmentFolder(std::filesystem::path path, std::size_t most_bytes);

  /// 0 if it cannot be read.
  [[nodiscard]] std::uint64_t size_of(std::string_view name) const;
  /// The bytes of a plain file, or why the name is refused.
  [[nodiscard]] std::variant<std::string, Misfit> read(std::string_view name) const;

 private:
  [[nodiscard]] std::variant<Descriptor, Misfit> open(std::string_view name) const;
  [[nodiscard]] std::variant<std::string, Misfit> read_object(std::string_view name) const;
  [[nodiscard]] Misfit too_large(std::string_view name) const;

  std::filesystem::path path_;
  std::size_t most_bytes_;
  bool is_in_store_;
};

}  // namespace xmlmap
