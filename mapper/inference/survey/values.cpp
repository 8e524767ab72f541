#include "mapper/inference/survey/values.hpp"

#include <algorithm>
#include <cstdint>

#include "io/xml/characters.hpp"

namespace xmlmap::inference {
namespace {

/// A longer run of digits is an identifier, and databases hold no longer decimals.
constexpr std::size_t longest_whole_number = 18;
constexpr std::size_t longest_typed_value = 38;

/// Many words and codes are base64 by chance.
constexpr std::size_t shortest_binary_value = 64;

/// 1 or 0, and without a branch, so that the compiler can check many at once.
std::uint8_t is_no_base64_digit(std::uint8_t c) {
  const bool is_letter = static_cast<std::uint8_t>((c | 0x20) - 'a') < 26;
  const bool is_digit_or_slash = static_cast<std::uint8_t>(c - '/') < 11;
  return static_cast<std::uint8_t>(!is_letter) & static_cast<std::uint8_t>(!is_digit_or_slash) &
         static_cast<std::uint8_t>(c != '+');
}

bool has_only_base64_digits(std::string_view text) {
  constexpr std::size_t block = 64;
  std::uint8_t faults = 0;
  for (; text.size() >= block && faults == 0; text.remove_prefix(block)) {
    for (std::size_t i = 0; i < block; ++i) faults |= is_no_base64_digit(text[i]);
  }
  return faults == 0 && std::ranges::none_of(text, is_no_base64_digit);
}

bool is_long_base64(std::string_view text) {
  if (text.size() < shortest_binary_value) return false;
  Base64Check check;
  check.add(text);
  return check.holds();
}

TypeKind common_kind(std::optional<TypeKind> known, TypeKind kind) {
  if (!known || known == kind) return kind;
  return Type{*known}.is_number() && Type{kind}.is_number() ? TypeKind::decimal : TypeKind::text;
}

}  // namespace

void Values::merge(const Values& other) {
  if (other.kind) kind = common_kind(kind, *other.kind);
  if (example.empty()) example = other.example;
  has_rebound_prefix |= other.has_rebound_prefix;
  has_large |= other.has_large;
  if (kind == TypeKind::text && !example.empty()) telling_size = has_large ? SIZE_MAX : longest_example;
}

void Base64Check::add(std::string_view piece) {
  size_ += piece.size();
  const std::string_view digits = piece.substr(0, piece.find_last_not_of('=') + 1);
  has_fault_ = has_fault_ || (!digits.empty() && (fillers_ > 0 || !has_only_base64_digits(digits)));
  fillers_ += piece.size() - digits.size();
  if (!digits.empty()) last_digit_ = digits.back();
}

bool Base64Check::holds() const {
  // The digits whose last four or last two bits are zero.
  const std::string_view ends = fillers_ == 2 ? "AQgw" : "AEIMQUYcgkosw048";
  return !has_fault_ && size_ % 4 == 0 && fillers_ <= 2 &&
         (fillers_ == 0 || ends.find(last_digit_) != std::string_view::npos);
}

bool TypeDetector::keeps_spelling(TypeKind kind, std::string_view text) {
  if (kind == TypeKind::text || kind == TypeKind::binary || text.size() > longest_typed_value) return false;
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
  Values one{.kind = TypeKind::text, .has_large = text.size() >= Values::longest_example};
  if (!is_blank(text)) {
    if (values.example.empty()) one.example = text.substr(0, Values::longest_example);
    for (const TypeKind kind : {TypeKind::integer, TypeKind::decimal, TypeKind::boolean, TypeKind::date, TypeKind::time,
                                TypeKind::datetime}) {
      if (!keeps_spelling(kind, text)) continue;
      one.kind = kind;
      break;
    }
    if (values.kind != TypeKind::text && is_long_base64(text)) one.kind = TypeKind::binary;
  } else if (values.kind == TypeKind::text && !one.has_large) {
    return;
  }
  values.merge(one);
}

}  // namespace xmlmap::inference
