// Checking a text against a simple type.

#include "model/schema/types/simple_type.hpp"

#include <algorithm>
#include <utility>

#include "model/support/utf8.hpp"
#include "model/value/moment.hpp"

namespace xmlmap {
namespace {

using Form = SimpleType::Form;

// XML has no other characters up to the space than its four kinds of white space.
bool is_space_byte(char c) { return static_cast<unsigned char>(c) <= ' '; }

std::string_view with_ends_trimmed(std::string_view text) {
  while (!text.empty() && is_space_byte(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space_byte(text.back())) text.remove_suffix(1);
  return text;
}

std::string_view normalise(std::string_view text, SimpleType::WhiteSpace white_space, std::string& storage) {
  const bool collapses = white_space == SimpleType::WhiteSpace::collapse;
  if (collapses) text = with_ends_trimmed(text);
  unsigned changes = 0;
  unsigned follows_space = 0;
  for (const char c : text) {
    const unsigned is_space = c == ' ' && collapses ? 1 : 0;
    changes |= (static_cast<unsigned char>(c) < ' ' ? 1 : 0) | (is_space & follows_space);
    follows_space = is_space;
  }
  if (changes == 0) return text;
  storage.clear();
  for (const char c : text) {
    if (!is_space_byte(c)) {
      storage += c;
    } else if (!collapses || storage.back() != ' ') {
      storage += ' ';
    }
  }
  return storage;
}

TypeFailure check_length(const SimpleType& type, std::size_t length) {
  return length < type.min_length   ? TypeFailure::too_short
         : length > type.max_length ? TypeFailure::too_long
                                    : TypeFailure::none;
}

TypeFailure check_characters(const SimpleType& type, std::string_view text) {
  // A character takes one to four bytes, so few texts need counting.
  if (text.size() <= type.max_length && (text.size() + 3) / 4 >= type.min_length) return TypeFailure::none;
  return check_length(type, count_characters(text));
}

/// Values of different primitive types are never equal, so a key starts with its type.
std::string& start_key(const SimpleType& type, ValueReading& reading) {
  return reading.key += static_cast<char>('A' + static_cast<int>(type.primitive));
}

bool has_form(Form form, std::string_view text) {
  if (form == Form::language) return is_language_tag(text);
  if (form == Form::name_token) return !text.empty() && leading_name_token(text).size() == text.size();
  if (form == Form::name) return !text.empty() && leading_name(text).size() == text.size();
  return is_name_without_colon(text);
}

[[gnu::always_inline]] inline TypeFailure check_string(const SimpleType& type, std::string_view text,
                                                       ValueReading& reading) {
  if (type.form != Form::any) {
    if (!has_form(type.form, text)) return TypeFailure::spelling;
    if (type.form == Form::id || type.form == Form::id_reference) {
      reading.identifiers.push_back({.name = std::string(text), .is_reference = type.form == Form::id_reference});
    }
  }
  if (reading.wants_key) start_key(type, reading) += text;
  return check_characters(type, text);
}

[[gnu::always_inline]] inline TypeFailure check_decimal(const SimpleType& type, std::string_view text,
                                                        ValueReading& reading) {
  DecimalDigits digits;
  if (!digits.read(text, type.form != Form::integer)) return TypeFailure::spelling;
  if (type.lowest && digits.order(type.lowest->value.digits) < (type.lowest->is_inclusive ? 0 : 1)) {
    return TypeFailure::too_low;
  }
  if (type.highest && digits.order(type.highest->value.digits) > (type.highest->is_inclusive ? 0 : -1)) {
    return TypeFailure::too_high;
  }
  if (digits.fraction.size() > type.fraction_digits) return TypeFailure::fraction_digits;
  if (digits.whole.size() + digits.fraction.size() > type.total_digits) return TypeFailure::total_digits;
  if (reading.wants_key) digits.write(start_key(type, reading));
  return TypeFailure::none;
}

TypeFailure check_ordered(const SimpleType& type, std::string_view text, ValueReading& reading) {
  if (!type.lowest && !type.highest && !reading.wants_key) {
    if (type.primitive == Primitive::date && Moment::is_plain(text, TypeKind::date)) return TypeFailure::none;
    if (type.primitive == Primitive::date_time && Moment::is_plain(text, TypeKind::datetime)) return TypeFailure::none;
  }
  OrderedValue value;
  if (!value.read(type.primitive, text)) return TypeFailure::spelling;
  const auto keeps = [&](const std::shared_ptr<const SimpleType::Bound>& bound, std::partial_ordering side) {
    if (!bound) return true;
    const std::partial_ordering order = compare(type.primitive, value, bound->value);
    return order == side || (std::is_eq(order) && bound->is_inclusive);
  };
  if (!keeps(type.lowest, std::partial_ordering::greater)) return TypeFailure::too_low;
  if (!keeps(type.highest, std::partial_ordering::less)) return TypeFailure::too_high;
  if (reading.wants_key) value.write_key(type.primitive, start_key(type, reading));
  return TypeFailure::none;
}

TypeFailure check_boolean(const SimpleType& type, std::string_view text, ValueReading& reading) {
  const bool is_true = text == "true" || text == "1";
  if (reading.wants_key) start_key(type, reading) += is_true ? "true" : "false";
  return is_true || text == "false" || text == "0" ? TypeFailure::none : TypeFailure::spelling;
}

TypeFailure check_binary(const SimpleType& type, std::string_view text, ValueReading& reading) {
  const bool is_hex = type.primitive == Primitive::hex_binary;
  const std::optional<std::size_t> size = is_hex ? bytes_in_hex(text) : bytes_in_base64(text);
  if (!size) return TypeFailure::spelling;
  if (reading.wants_key) {
    std::string& key = start_key(type, reading);
    for (const char c : text) {
      if (c != ' ') key += is_hex ? static_cast<char>(c | 0x20) : c;
    }
  }
  return check_length(type, *size);
}

TypeFailure check_qualified_name(const SimpleType& type, std::string_view text, ValueReading& reading) {
  const std::size_t colon = text.find(':');
  const std::string_view prefix = text.substr(0, colon == std::string_view::npos ? 0 : colon);
  const std::string_view local = text.substr(colon + 1);
  if (!is_name_without_colon(local) || (local.size() < text.size() && !is_name_without_colon(prefix))) {
    return TypeFailure::spelling;
  }
  const std::optional<std::string_view> uri = reading.resolve_prefix(prefix);
  if (!uri) return TypeFailure::prefix;
  if (reading.wants_key) start_key(type, reading).append(local).append(1, ' ').append(*uri);
  return TypeFailure::none;
}

[[gnu::noinline]] TypeFailure check_other_atomic(const SimpleType& type, std::string_view text, ValueReading& reading) {
  const auto collapsed = [&] { return reading.normalised = normalise(text, type.white_space, reading.storage); };
  switch (type.primitive) {
    case Primitive::boolean:
      return check_boolean(type, text, reading);
    case Primitive::hex_binary:
    case Primitive::base64_binary:
      return check_binary(type, collapsed(), reading);
    case Primitive::any_uri:
      return is_uri_reference(collapsed()) ? check_string(type, reading.normalised, reading) : TypeFailure::spelling;
    case Primitive::qualified_name:
    case Primitive::notation:
      return check_qualified_name(type, text, reading);
    default:
      return check_ordered(type, text, reading);
  }
}

[[gnu::noinline]] TypeFailure check_list(const SimpleType& type, std::string_view text, ValueReading& reading) {
  // An item has no white space, so checking it leaves the storage as it is.
  text = normalise(text, SimpleType::WhiteSpace::collapse, reading.storage);
  std::size_t count = 0;
  TypeFailure failure = TypeFailure::none;
  for_each_word(text, [&](std::string_view item) {
    if (count++ > 0 && reading.wants_key) reading.key += '\1';
    failure = type.members.front()->check(item, reading);
    return failure == TypeFailure::none;
  });
  if (failure != TypeFailure::none) return failure;
  reading.normalised = text;
  reading.failed_type = &type;
  return check_length(type, count);
}

[[gnu::noinline]] TypeFailure check_union(const SimpleType& type, std::string_view text, ValueReading& reading) {
  const std::size_t key_size = reading.key.size();
  const std::size_t identifiers = reading.identifiers.size();
  const bool fits = std::ranges::any_of(type.members, [&](const SimpleType* member) {
    reading.key.resize(key_size);
    reading.identifiers.resize(identifiers);
    return member->check(text, reading) == TypeFailure::none;
  });
  reading.failed_type = &type;
  return fits ? TypeFailure::none : TypeFailure::no_member;
}

/// All but patterns, the enumeration and assertions.
[[gnu::always_inline]] inline TypeFailure check_value(const SimpleType& type, std::string_view text,
                                                      ValueReading& reading) {
  if (type.variety != SimpleType::Variety::atomic) {
    return type.variety == SimpleType::Variety::list ? check_list(type, text, reading)
                                                     : check_union(type, text, reading);
  }
  reading.failed_type = &type;
  if (type.primitive == Primitive::string) {
    if (type.white_space != SimpleType::WhiteSpace::preserve) text = normalise(text, type.white_space, reading.storage);
    return check_string(type, reading.normalised = text, reading);
  }
  reading.normalised = text = with_ends_trimmed(text);
  return type.primitive == Primitive::decimal ? check_decimal(type, text, reading)
                                              : check_other_atomic(type, text, reading);
}

bool is_among(std::string_view key, const SimpleType::Enumeration& enumeration) {
  // Looking at a few codes is quicker than hashing one.
  constexpr std::size_t few = 12;
  if (enumeration.keys.size() > few || key.empty()) return enumeration.keys.contains(key);
  return std::ranges::any_of(enumeration.keys, [&](const std::string& word) {
    return word.size() == key.size() && word[0] == key[0] && word == key;
  });
}

[[gnu::noinline]] TypeFailure check_with_further_facets(const SimpleType& type, std::string_view text,
                                                        ValueReading& reading) {
  const bool compares_keys = type.enumeration && !type.holds_strings();
  const bool caller_wants_key = std::exchange(reading.wants_key, reading.wants_key || compares_keys);
  const std::size_t key_start = reading.key.size();
  TypeFailure failure = check_value(type, text, reading);
  reading.wants_key = caller_wants_key;
  if (failure == TypeFailure::none && type.enumeration) {
    const std::string_view key = compares_keys ? std::string_view(reading.key).substr(key_start) : reading.normalised;
    if (!is_among(key, *type.enumeration)) failure = TypeFailure::enumeration;
  }
  if (compares_keys && !caller_wants_key) reading.key.resize(key_start);
  if (failure != TypeFailure::none) return failure;
  for (const std::shared_ptr<const Pattern>& pattern : type.patterns) {
    if (pattern->matches(reading.normalised)) continue;
    reading.failed_pattern = pattern.get();
    return TypeFailure::pattern;
  }
  for (const XPathTest* test : type.assertions) {
    if (!reading.passes || reading.passes(*test, type, reading.normalised)) continue;
    reading.failed_assertion = test;
    return TypeFailure::assertion;
  }
  return TypeFailure::none;
}

}  // namespace

TypeFailure SimpleType::check(std::string_view text, ValueReading& reading) const {
  return has_further_facets ? check_with_further_facets(*this, text, reading) : check_value(*this, text, reading);
}

}  // namespace xmlmap
