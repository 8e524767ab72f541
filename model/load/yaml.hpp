#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/error.hpp"
#include "model/limits.hpp"

namespace xmlmap {

struct YamlEntry;

/// A YAML value with its place. A scalar is the text as written: NO, 01 and NULL mean nothing special.
struct Yaml {
  enum class Kind { nothing, scalar, list, map };

  Kind kind = Kind::nothing;
  Place place;  ///< of `nothing`: that of its key
  std::string text;
  std::uint64_t text_column = 0;  ///< where the text starts, if it stands in the file byte for byte
  std::vector<Yaml> items;
  std::vector<YamlEntry> entries;  ///< as written; no key comes twice

  [[nodiscard]] bool is_scalar() const { return kind == Kind::scalar; }
  [[nodiscard]] bool is_map() const { return kind == Kind::map; }
};

struct YamlEntry {
  std::string key;
  Place place;
  Yaml value;
};

/// Reads one YAML document in UTF-8, with its aliases written out. Throws a mapping or limit error at `source`.
[[nodiscard]] Yaml parse_yaml(std::string_view written, const std::string& source, const Limits& limits = {});

/// Throws a mapping error.
[[noreturn]] void fail_at(const Place& place, std::string cause, std::string hint = {});

}  // namespace xmlmap
