#include "model/xpath/values/cast.hpp"

#include <fmt/format.h>

#include <cmath>

#include "model/schema/types/simple_type.hpp"
#include "model/xpath/error.hpp"
#include "model/xpath/values/numbers.hpp"
#include "model/xpath/values/times.hpp"

namespace xmlmap::xpath {
namespace {

constexpr std::string_view base64_letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
constexpr std::string_view hex_letters = "0123456789ABCDEF";

// XML has no other characters up to the space than its four kinds of white space.
bool is_white_space(char c) { return static_cast<unsigned char>(c) <= ' '; }

std::string_view trim_space(std::string_view text) {
  while (!text.empty() && is_white_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_white_space(text.back())) text.remove_suffix(1);
  return text;
}

/// Regroups a run of `from` bits for each value into `to` bits for each. Bits that are left over make a last value
/// only when the groups get smaller.
template <class Read, class Write>
std::string regrouped(std::string_view text, int from, int to, Read read, Write write) {
  std::string out;
  unsigned bits = 0;
  int count = 0;
  for (const char c : text) {
    const std::size_t value = read(c);
    if (value == std::string_view::npos) continue;
    bits = bits << from | static_cast<unsigned>(value);
    for (count += from; count >= to; count -= to) out += write(bits >> (count - to) & ((1U << to) - 1));
  }
  if (count > 0 && to < from) out += write(bits << (to - count) & ((1U << to) - 1));
  return out;
}

std::string binary_text(const Item& value) {
  const bool is_hex = value.type() == ItemType::hex_binary;
  std::string text = regrouped(
      value.text(), 8, is_hex ? 4 : 6, [](char c) { return static_cast<unsigned char>(c); },
      [&](unsigned digit) { return (is_hex ? hex_letters : base64_letters)[digit]; });
  if (!is_hex) text.append((4 - text.size() % 4) % 4, '=');
  return text;
}

std::optional<Item> read_binary(std::string_view text, ItemType type, TextStore& texts) {
  const bool is_hex = type == ItemType::hex_binary;
  if (!(is_hex ? bytes_in_hex(text) : bytes_in_base64(text))) return std::nullopt;
  const auto digit_of = [&](char c) {
    return is_hex ? hex_letters.find(c >= 'a' ? static_cast<char>(c - 0x20) : c) : base64_letters.find(c);
  };
  const std::string bytes =
      regrouped(text, is_hex ? 4 : 6, 8, digit_of, [](unsigned byte) { return static_cast<char>(byte); });
  return Item::of_text(texts.copy(bytes), type);
}

/// The validator knows what the derived types allow, and how they treat white space.
std::optional<std::string_view> checked_text(std::string_view text, ItemType type, TextStore& texts) {
  ValueReading reading;
  if (built_in_type(name_of(type))->check(text, reading) != TypeFailure::none) return std::nullopt;
  return texts.copy(reading.normalised);
}

std::optional<Item> as_decimal_type(std::optional<Decimal> number, ItemType type, TextStore& texts) {
  if (number && type != ItemType::decimal) number = number->rounded(0, Decimal::Rounding::toward_zero);
  if (!number || (type != base_number_type(type) && !checked_text(number->text(), type, texts))) return std::nullopt;
  return Item::of_decimal(*number, type);
}

std::optional<Item> read_value(std::string_view text, ItemType type, TextStore& texts) {
  if (type == ItemType::string || type == ItemType::untyped_atomic) return Item::of_text(text, type);
  if (is_text(type)) {
    const std::optional<std::string_view> checked = checked_text(text, type, texts);
    return checked ? std::optional(Item::of_text(*checked, type)) : std::nullopt;
  }
  text = trim_space(text);
  if (is_decimal(type)) return as_decimal_type(read_decimal(text, type == ItemType::decimal), type, texts);
  if (is_floating(type)) {
    const std::optional<double> number = read_floating(text, type);
    return number ? std::optional(Item::of_double(*number, type)) : std::nullopt;
  }
  if (type == ItemType::boolean) {
    const bool is_true = text == "true" || text == "1";
    return is_true || text == "false" || text == "0" ? std::optional(Item::of_boolean(is_true)) : std::nullopt;
  }
  if (is_binary(type)) return read_binary(collapse_space(text, texts), type, texts);
  return type == ItemType::qualified_name ? std::nullopt : read_time(text, type);
}

std::optional<Item> cast_number(const Item& number, ItemType type, Mode mode, TextStore& texts) {
  if (type == ItemType::boolean) return Item::of_boolean(truth_of(number));
  if (is_floating(type)) return Item::of_double(to_double(number), type);
  const bool is_nearest = is_floating(number.type()) && mode == Mode::standard;
  return as_decimal_type(is_nearest ? nearest_decimal(number.floating()) : shortest_decimal(number), type, texts);
}

/// False if no value of the one type can be cast to the other.
bool may_cast(ItemType from, ItemType to) {
  if (is_text(to) && to != ItemType::any_uri) return true;
  if (from == to || (is_text(from) && from != ItemType::any_uri)) return true;
  if (is_number(from) || from == ItemType::boolean) return is_number(to) || to == ItemType::boolean;
  if (is_duration(from)) return is_duration(to);
  if (is_binary(from)) return is_binary(to);
  return is_moment(to) && (from == ItemType::date_time || (from == ItemType::date && to != ItemType::time));
}

}  // namespace

std::optional<Item> try_cast(const Item& value, ItemType type, Mode mode, TextStore& texts) {
  const ItemType from = value.type();
  if (from == type) return value;
  if (!may_cast(from, type)) return std::nullopt;
  if (is_text(from) || is_text(type)) return read_value(string_value(value, mode, texts), type, texts);
  if (is_number(from)) return cast_number(value, type, mode, texts);
  if (from == ItemType::boolean) return cast_number(Item::of_integer(value.boolean() ? 1 : 0), type, mode, texts);
  if (is_duration(from)) return make_duration(type, value.span().months, nanoseconds_of(value));
  if (is_moment(from)) return make_moment(type, nanoseconds_of(value), value.zone());
  return value.as(type);
}

Item cast(const Item& value, ItemType type, Mode mode, TextStore& texts) {
  if (const std::optional<Item> result = try_cast(value, type, mode, texts)) return *result;
  throw XPathError(may_cast(value.type(), type) ? "FORG0001" : "XPTY0004",
                   fmt::format("{} is no xs:{}", describe(value), name_of(type)),
                   type == ItemType::qualified_name ? "make a name from text with resolve-QName()" : "");
}

std::string_view string_value(const Item& item, Mode mode, TextStore& texts) {
  const ItemType type = item.type();
  if (is_text(type)) return item.text();
  if (type == ItemType::node) return item.node().text();
  if (type == ItemType::absent) return "";
  if (is_number(type)) return number_text(item, mode, texts);
  if (type == ItemType::boolean) return item.boolean() ? "true" : "false";
  if (type == ItemType::qualified_name) return parts_of_name(item).qualified;
  return texts.copy(is_binary(type) ? binary_text(item) : time_text(item));
}

Item number_value(const Item& value, Mode mode) {
  const ItemType type = value.type();
  if (is_text(type) && type != ItemType::any_uri) {
    if (mode == Mode::mapping) return mapping_number(value.text());
    const std::optional<double> number = read_floating(trim_space(value.text()));
    return number ? Item::of_double(*number) : not_a_number();
  }
  if (type == ItemType::boolean) return number_value(Item::of_integer(value.boolean() ? 1 : 0), mode);
  if (!is_number(type)) return not_a_number();
  return mode == Mode::mapping && is_decimal(type) ? value : Item::of_double(to_double(value));
}

bool truth_of(const Item& value) {
  const ItemType type = value.type();
  if (type == ItemType::boolean) return value.boolean();
  if (!is_atomic(type)) return type == ItemType::node;
  if (is_text(type)) return !value.text().empty();
  if (is_decimal(type)) return !value.decimal().is_zero();
  if (is_floating(type)) return value.floating() != 0 && !is_nan(value);
  throw XPathError("FORG0006", fmt::format("{} is neither true nor false", describe(value)),
                   "compare it with something, or ask exists(…)");
}

ItemType item_type_of(const SimpleType& type) {
  const std::span<const BuiltInType> all = built_in_types();
  auto found = std::ranges::find(all, &type, [](const BuiltInType& built_in) { return &built_in.type; });
  if (found == all.end()) {
    // Each comes after its base, so the first that reads a text in the same way is the one that all such types share.
    found = std::find_if(all.begin() + 1, all.end(), [&](const BuiltInType& built_in) {
      return built_in.type.primitive == type.primitive && built_in.type.form == type.form &&
             built_in.type.white_space == type.white_space;
    });
  }
  if (type.primitive == Primitive::notation) return ItemType::qualified_name;
  return found == all.end() ? ItemType::untyped_atomic
                            : atomic_type_named(found->name).value_or(ItemType::untyped_atomic);
}

void append_typed_values(const SimpleType& type, std::string_view text, Node scope, TextStore& texts, Sequence& out) {
  const auto namespace_of = [&](std::string_view prefix) -> std::optional<std::string_view> {
    const auto uri = scope.document != nullptr ? scope.document->namespace_of(scope.index, prefix) : std::nullopt;
    return !uri && prefix.empty() ? "" : uri;
  };
  if (type.variety == SimpleType::Variety::list) {
    for_each_word(text, [&](std::string_view word) {
      append_typed_values(*type.members.front(), word, scope, texts, out);
      return true;
    });
  } else if (type.variety == SimpleType::Variety::one_of) {
    ValueReading reading{.resolve_prefix = namespace_of};
    for (const SimpleType* member : type.members) {
      if (member->check(text, reading) == TypeFailure::none)
        return append_typed_values(*member, text, scope, texts, out);
    }
    out.push_back(Item::of_text(text, ItemType::untyped_atomic));
  } else if (const ItemType atomic = item_type_of(type); atomic == ItemType::qualified_name) {
    NameParts name{.qualified = trim_space(text)};
    name.uri = namespace_of(name.prefix()).value_or("");
    out.push_back(make_qualified_name(name, texts));
  } else {
    out.push_back(cast(Item::of_text(text, ItemType::untyped_atomic), atomic, Mode::standard, texts));
  }
}

std::string_view collapse_space(std::string_view text, TextStore& texts) {
  text = trim_space(text);
  std::size_t at = 0;
  while (at < text.size() && (!is_white_space(text[at]) || (text[at] == ' ' && !is_white_space(text[at + 1])))) ++at;
  if (at == text.size()) return text;
  char* const start = texts.allocate(text.size());
  char* out = std::copy_n(text.data(), at, start);
  for (; at < text.size(); ++at) {
    if (!is_white_space(text[at])) {
      *out++ = text[at];
    } else if (out[-1] != ' ') {
      *out++ = ' ';
    }
  }
  return {start, out};
}

bool NameParts::is_valid() const {
  return is_name_without_colon(local()) && (local().size() == qualified.size() || is_name_without_colon(prefix()));
}

Item make_qualified_name(const NameParts& name, TextStore& texts) {
  return Item::of_text(texts.copy(fmt::format("{{{}}}{}", name.uri, name.qualified)), ItemType::qualified_name);
}

NameParts parts_of_name(const Item& qualified_name) {
  const std::string_view text = qualified_name.text();
  const std::size_t brace = text.rfind('}');
  return {.uri = text.substr(1, brace - 1), .qualified = text.substr(brace + 1)};
}

std::string describe(const Item& item) {
  if (item.is_absent()) return "nothing";
  if (item.is_node()) {
    const std::string& name = item.node().name().qualified;
    return name.empty() ? fmt::format("a {}()", name_of(item.node().kind()))
                        : fmt::format("the {} {}", name_of(item.node().kind()), name);
  }
  TextStore texts;
  const std::string_view text = string_value(item, Mode::standard, texts);
  if (item.type() == ItemType::untyped_atomic) return "the text " + in_quotes(text);
  return fmt::format("the xs:{} {}", name_of(item.type()), item.views_text() ? in_quotes(text) : text);
}

}  // namespace xmlmap::xpath
