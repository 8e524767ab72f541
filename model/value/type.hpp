#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace xmlmap {

enum class TypeKind { text, integer, decimal, floating, boolean, date, time, datetime, xml, inner_xml, binary };

struct Type {
  TypeKind kind = TypeKind::text;
  std::optional<int> places;  ///< of `decimal(N)`

  [[nodiscard]] bool is_number() const {
    return kind == TypeKind::integer || kind == TypeKind::decimal || kind == TypeKind::floating;
  }
  [[nodiscard]] bool is_temporal() const {
    return kind == TypeKind::date || kind == TypeKind::time || kind == TypeKind::datetime;
  }
  [[nodiscard]] bool is_markup() const { return kind == TypeKind::xml || kind == TypeKind::inner_xml; }
  /// Any text is a value of this type, as it stands.
  [[nodiscard]] bool is_verbatim() const { return kind == TypeKind::text || is_markup(); }

  /// As a mapping spells it: "decimal(2)".
  [[nodiscard]] std::string name() const;
  [[nodiscard]] static std::optional<Type> from_name(std::string_view name);
  /// The names of the kinds, in the order of `TypeKind`.
  [[nodiscard]] static const std::vector<std::string>& kind_names();

  friend bool operator==(const Type&, const Type&) = default;
};

/// What to write instead of a name that is no type.
[[nodiscard]] std::string type_hint(std::string_view unknown);

}  // namespace xmlmap
