#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>

#include "model/limits.hpp"
#include "model/support/libxml.hpp"

namespace xmlmap {

/// The limits that one libxml2 parser has no means to keep, though its time grows with the square of each count.
class LibxmlLimits {
 public:
  explicit LibxmlLimits(const Limits& limits) : limits_(limits) {}

  /// By the look of the tags in `text`, for libxml2 reports a tag only once it has compared all of its attributes.
  [[nodiscard]] bool allows_attributes_in(std::string_view text) const;
  /// Counts one that a DTD declares.
  [[nodiscard]] bool allows_attribute_of(std::string_view element);
  [[nodiscard]] bool allows_names_of(const xmlParserCtxt& parser) const;

 private:
  Limits limits_;
  std::map<std::string, std::size_t> declared_attributes_;
};

}  // namespace xmlmap
