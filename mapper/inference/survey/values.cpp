#include "mapper/inference/survey/values.hpp"

#include "io/xml/characters.hpp"

namespace xmlmap::inference {
namespace {

/// A longer run of digits is an identifier, and databases hold no longer decimals.
constexpr std::size_t longest_whole_number = 18;
constexpr std::size_t longest_typed_value = 38;

TypeKind common_kind(std::optional<TypeKind> known, TypeKind kind) {
  if (!known || known == kind) return kind;
  return Type{*known}.is_number() && Type{kind}.is_number() ? TypeKind::decimal : TypeKind::text;
}

}  // namespace

void Values::merge(const Values& other) {
  if (other.kind) kind = common_kind(kind, *other.kind);
  if (example.empty()) example = other.example;
  has_rebound_prefix |= other.has_rebound_prefix;
  is_settled = kind == TypeKind::text && !example.empty();
}

bool TypeDetector::keeps_spelling(TypeKind kind, std::string_view text) {
  if (kind == TypeKind::text || text.size() > longest_typed_value) return false;
  const bool is_number = kind == TypeKind::integer || kind == TypeKind::decimal;
  if (is_number && text.size() > longest_whole_number &&
      (kind == TypeKind::integer || text.find('.') > longest_whole_number)) {
    return false;
  }
  const ValueReader& reader = is_number                   ? (kind == TypeKind::integer ? integer_ : decimal_)
                              : kind == TypeKind::boolean ? boolean_
                              : kind == TypeKind::date    ? date_
                              : kind == TypeKind::time    ? time_
                                                          : datetime_;
  Cell cell = Cell::padded(text);
  if (!reader.read(cell, respelt_) || cell.is_null()) return false;
  if (cell.data() == text.data() && cell.size() == text.size()) return true;
  const bool is_same = cell.text() == text;
  respelt_.clear();
  return is_same;
}

void TypeDetector::reconsider(Values& values, std::string_view text) {
  Values one{.kind = TypeKind::text};
  if (!is_blank(text)) {
    one.example = text.substr(0, Values::longest_example);
    for (const TypeKind kind : {TypeKind::integer, TypeKind::decimal, TypeKind::boolean, TypeKind::date, TypeKind::time,
                                TypeKind::datetime}) {
      if (!keeps_spelling(kind, text)) continue;
      one.kind = kind;
      break;
    }
  } else if (values.kind == TypeKind::text) {
    return;
  }
  values.merge(one);
}

}  // namespace xmlmap::inference
