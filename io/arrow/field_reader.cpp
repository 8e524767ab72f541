#include "io/arrow/field_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstring>
#include <vector>

#include "io/arrow/column_form.hpp"
#include "io/tables/cell_reader.hpp"
#include "model/support/strings.hpp"
#include "model/value/base64.hpp"
#include "model/value/moment.hpp"
#include "model/value/moment_text.hpp"
#include "model/value/number.hpp"

namespace xmlmap {
namespace {

template <class Value>
Value value_at(const void* values, std::int64_t index = 0) {
  Value value;
  std::memcpy(&value, static_cast<const char*>(values) + index * sizeof value, sizeof value);
  return value;
}

bool bit_at(const void* bits, std::int64_t index) {
  return (value_at<std::uint8_t>(bits, index / 8) >> index % 8 & 1) != 0;
}

bool is_null_at(const ArrowArray& array, std::int64_t index) {
  return array.n_buffers == 0 || (array.buffers[0] != nullptr && !bit_at(array.buffers[0], index));
}

std::int64_t signed_at(const void* values, std::int64_t index, std::size_t bytes) {
  if (bytes == 8) return value_at<std::int64_t>(values, index);
  if (bytes == 4) return value_at<std::int32_t>(values, index);
  return bytes == 2 ? value_at<std::int16_t>(values, index) : value_at<std::int8_t>(values, index);
}

std::uint64_t unsigned_at(const void* values, std::int64_t index, std::size_t bytes) {
  return static_cast<std::uint64_t>(signed_at(values, index, bytes)) & UINT64_MAX >> (64 - 8 * bytes);
}

template <class Number>
Cell spelt_number(Number number, Arena& arena) {
  constexpr std::size_t longest = 32;
  char* const text = arena.reserve(longest);
  return arena.keep(std::to_chars(text, text + longest, number).ptr - text);
}

/// A short text lies in its view, and a longer one in one of the buffers that follow the views.
std::string_view viewed_text(const ArrowArray& array, std::int64_t index) {
  constexpr std::size_t longest_inline = 12;
  const char* const view = static_cast<const char*>(array.buffers[1]) + 16 * index;
  const std::size_t size = value_at<std::int32_t>(view);
  if (size <= longest_inline) return {view + 4, size};
  return {
      static_cast<const char*>(array.buffers[2 + value_at<std::int32_t>(view, 2)]) + value_at<std::int32_t>(view, 3),
      size};
}

/// The digits of a number in little-endian `words`, last digit first.
std::string reversed_digits(std::span<std::uint32_t> words) {
  constexpr std::uint32_t billion = 1'000'000'000;
  std::string digits;
  while (true) {
    while (!words.empty() && words.back() == 0) words = words.first(words.size() - 1);
    if (words.empty()) return digits.erase(digits.find_last_not_of('0') + 1);
    std::uint64_t rest = 0;
    for (std::size_t index = words.size(); index-- > 0;) {
      const std::uint64_t part = rest << 32 | words[index];
      words[index] = part / billion;
      rest = part % billion;
    }
    for (int count = 0; count < 9; ++count, rest /= 10) digits += static_cast<char>('0' + rest % 10);
  }
}

std::vector<int> numbers_in(std::string_view list) {
  std::vector<int> numbers;
  for (const char* at = list.data(); at < list.data() + list.size(); ++at) {
    at = std::from_chars(at, list.data() + list.size(), numbers.emplace_back()).ptr;
  }
  return numbers;
}

/// The name of an extension type whose stored values are not what it means, such as pandas' periods; else empty.
std::string_view opaque_extension_of(const ArrowSchema& field) {
  if (field.dictionary != nullptr && !opaque_extension_of(*field.dictionary).empty()) {
    return opaque_extension_of(*field.dictionary);
  }
  const std::string_view format = field.format;
  if (field.metadata == nullptr || format == "u" || format == "U" || format == "vu") return {};
  // A count of pairs, and then each key and value after its size.
  const char* at = field.metadata + sizeof(std::int32_t);
  const auto next_text = [&] {
    const std::string_view text(at + sizeof(std::int32_t), value_at<std::int32_t>(at));
    at = text.data() + text.size();
    return text;
  };
  for (auto pairs = value_at<std::int32_t>(field.metadata); pairs > 0; --pairs) {
    const std::string_view key = next_text();
    const std::string_view value = next_text();
    if (key == "ARROW:extension:name") return value == "arrow.bool8" ? "" : value;
  }
  return {};
}

/// In minutes east of UTC. Unset for the zone of a place.
std::optional<int> offset_of_zone(std::string_view zone) {
  if (zone.starts_with("Etc/")) zone.remove_prefix(4);
  MomentScanner scanner(zone);
  Moment moment;
  return scanner.offset(moment, false) && scanner.at_end() ? moment.offset : std::nullopt;
}

}  // namespace

Misfit FieldReader::refusal(const ArrowSchema& field, TypeKind wanted) {
  if (const std::string_view extension = opaque_extension_of(field); !extension.empty()) {
    return {.reason = fmt::format("has the type {}, which stores other values than it shows", extension),
            .hint = "cast it to a string or a date first; in pandas, with .astype(\"string\")"};
  }
  if (wanted == TypeKind::date && of(field, TypeKind::datetime)) {
    return {.reason = "is to hold dates, but has timestamps whose day depends on the rules of a time zone",
            .hint = "cast it to a date first; in pandas, with .dt.date"};
  }
  return {.reason = "does not hold texts, numbers, booleans, dates or times",
          .hint = "cast it to one of these; give nested data a table of its own"};
}

std::optional<FieldReader> FieldReader::of(const ArrowSchema& field, TypeKind wanted) {
  if (!opaque_extension_of(field).empty()) return std::nullopt;
  FieldReader reader;
  reader.wanted_ = wanted;
  if (!reader.set_format(field.format)) return std::nullopt;
  if (field.dictionary == nullptr) return reader;
  reader.dictionary_index_ = reader.layout_;
  const bool is_flat = field.dictionary->dictionary == nullptr && reader.set_format(field.dictionary->format);
  return is_flat ? std::optional(reader) : std::nullopt;
}

bool FieldReader::set_format(std::string_view format) {
  using K = Layout::Kind;
  static constexpr std::pair<std::string_view, Layout> simple[] = {
      {"n", {K::null}},
      {"b", {K::bits}},
      {"c", {K::signed_number, 1}},
      {"s", {K::signed_number, 2}},
      {"i", {K::signed_number, 4}},
      {"l", {K::signed_number, 8}},
      {"C", {K::unsigned_number, 1}},
      {"S", {K::unsigned_number, 2}},
      {"I", {K::unsigned_number, 4}},
      {"L", {K::unsigned_number, 8}},
      {"f", {K::floating, 4}},
      {"g", {K::floating, 8}},
      {"u", {K::offsets, 4}},
      {"z", {K::offsets, 4}},
      {"U", {K::offsets, 8}},
      {"Z", {K::offsets, 8}},
      {"vu", {K::views}},
      {"vz", {K::views}},
  };
  for (const auto& [name, layout] : simple) {
    layout_ = layout;
    if (name != format) continue;
    const bool is_text = layout.kind == K::offsets || layout.kind == K::views;
    stored_.type.kind = is_text ? TypeKind::text : layout.kind == K::bits ? TypeKind::boolean : TypeKind::floating;
    stored_.holds_bytes = wanted_ == TypeKind::binary && (name.ends_with('z') || name == "Z");
    return true;
  }
  if (format.starts_with("w:") && wanted_ == TypeKind::binary) {
    layout_ = {K::fixed_bytes, whole_number<std::size_t>(format.substr(2)).value_or(0)};
    return stored_.holds_bytes = true;
  }
  return format.starts_with("d:") ? set_decimal(format.substr(2)) : set_temporal(format);
}

bool FieldReader::set_decimal(std::string_view numbers) {
  const std::vector<int> parts = numbers_in(numbers);
  const int bits = parts.size() > 2 ? parts[2] : 128;
  if (parts.size() < 2 || bits < 32 || bits > 256) return false;
  stored_.type = {TypeKind::decimal, parts[1]};
  layout_ = {Layout::Kind::fixed_bytes, static_cast<std::size_t>(bits / 8)};
  trims_zeros_ = parts[0] == arrow_decimal_digits && parts[1] == arrow_usual_places;
  return true;
}

bool FieldReader::set_temporal(std::string_view format) {
  if (format.size() < 3 || format[0] != 't' || std::string_view("dts").find(format[1]) == std::string_view::npos) {
    return false;
  }
  const char unit = format[2];
  stored_.type.kind = format[1] == 'd' ? TypeKind::date : format[1] == 't' ? TypeKind::time : TypeKind::datetime;
  stored_.zoned = format.size() > 4;
  if (stored_.zoned) offset_ = offset_of_zone(format.substr(4));
  if (wanted_ == TypeKind::date && !offset_) return false;
  ticks_per_second_ = unit == 'n' ? 1'000'000'000 : unit == 'u' ? 1'000'000 : unit == 'm' ? 1'000 : unit == 's' ? 1 : 0;
  const bool is_narrow = unit == 'D' || (format[1] == 't' && ticks_per_second_ <= 1'000);
  layout_ = {Layout::Kind::signed_number, is_narrow ? 4U : 8U};
  return true;
}

Cell FieldReader::read(const ArrowArray& array, std::int64_t row, Arena& arena) const {
  const std::int64_t index = array.offset + row;
  if (!dictionary_index_) return read_value(array, index, arena);
  if (is_null_at(array, index)) return {};
  const std::uint64_t entry = unsigned_at(array.buffers[1], index, dictionary_index_->bytes);
  if (entry >= static_cast<std::uint64_t>(array.dictionary->length)) {
    throw Error(ErrorCode::malformed, {}, "an Arrow column refers past the end of its dictionary");
  }
  return read_value(*array.dictionary, array.dictionary->offset + static_cast<std::int64_t>(entry), arena);
}

bool FieldReader::may_be_rounded(Cell value) const {
  if (layout_.kind != Layout::Kind::floating || (wanted_ != TypeKind::integer && wanted_ != TypeKind::text))
    return false;
  const double size = value.is_null() ? 0 : std::abs(parse_double(value.text()));
  return std::isfinite(size) && size >= (layout_.bytes == 8 ? 0x1p53 : 0x1p24);
}

Cell FieldReader::read_value(const ArrowArray& array, std::int64_t index, Arena& arena) const {
  if (layout_.kind == Layout::Kind::null || is_null_at(array, index)) return {};
  const void* const values = array.buffers[1];
  switch (layout_.kind) {
    case Layout::Kind::bits:
      return boolean_cell(bit_at(values, index));
    case Layout::Kind::signed_number: {
      const std::int64_t number = signed_at(values, index, layout_.bytes);
      return stored_.type.is_temporal() ? spell_moment(number, arena) : spelt_number(number, arena);
    }
    case Layout::Kind::unsigned_number:
      return spelt_number(unsigned_at(values, index, layout_.bytes), arena);
    case Layout::Kind::floating: {
      if (layout_.bytes == 8) return write_double(value_at<double>(values, index), arena);
      // As a double, the float 0.1 would be 0.10000000149011612.
      const auto number = value_at<float>(values, index);
      return write_double(std::isfinite(number) ? parse_double(spelt_number(number, arena).text()) : number, arena);
    }
    case Layout::Kind::offsets: {
      const auto* const text = static_cast<const char*>(array.buffers[2]);
      return spell_bytes(
          {text + signed_at(values, index, layout_.bytes), text + signed_at(values, index + 1, layout_.bytes)}, arena);
    }
    case Layout::Kind::views:
      return spell_bytes(viewed_text(array, index), arena);
    default:
      const char* const bytes = static_cast<const char*>(values) + index * layout_.bytes;
      return stored_.holds_bytes ? spell_bytes({bytes, layout_.bytes}, arena) : spell_decimal(bytes, arena);
  }
}

Cell FieldReader::spell_bytes(std::string_view bytes, Arena& arena) const {
  return stored_.holds_bytes ? encode_base64(bytes, arena) : arena.copy(bytes);
}

Cell FieldReader::spell_decimal(const char* bytes, Arena& arena) const {
  std::array<std::uint32_t, 8> storage{};
  std::memcpy(storage.data(), bytes, layout_.bytes);
  const std::span words = std::span(storage).first(layout_.bytes / 4);
  const bool is_negative = words.back() >> 31 != 0;
  bool carry = true;
  for (std::uint32_t& word : is_negative ? words : words.first(0)) {
    word = ~word + (carry ? 1 : 0);
    carry = carry && word == 0;
  }
  std::string text = reversed_digits(words);
  const int places = stored_.type.places.value_or(0);
  if (places < 0 && !text.empty()) text.insert(0, -places, '0');
  text.resize(std::max<std::size_t>(text.size(), std::max(places, 0) + 1), '0');
  if (places > 0) text.insert(places, 1, '.');
  if (is_negative) text += '-';
  std::ranges::reverse(text);
  return arena.copy(trims_zeros_ ? without_trailing_places(text) : text);
}

Cell FieldReader::spell_moment(std::int64_t ticks, Arena& arena) const {
  const std::int64_t unit = std::max<std::int64_t>(ticks_per_second_, 1);
  const std::int64_t rest = (ticks % unit + unit) % unit;
  const std::int64_t whole = ticks / unit - (ticks % unit < 0 ? 1 : 0);
  Moment moment;
  const bool is_within_day = stored_.type.kind != TypeKind::time || (whole >= 0 && whole < 86'400);
  // Out of range, it goes on as a number, which no date or time column takes.
  if (!is_within_day || !(ticks_per_second_ == 0 ? moment.set_days(whole) : moment.set_seconds(whole))) {
    return spelt_number(ticks, arena);
  }
  // The day is that of the zone's own clock. No date column takes any other time than its midnight.
  const bool is_for_date = wanted_ == TypeKind::date && stored_.type.kind == TypeKind::datetime;
  if (is_for_date) {
    const std::int64_t local = whole + std::int64_t{*offset_} * 60;
    if (!moment.set_seconds(local)) return spelt_number(ticks, arena);
    if (rest == 0 && local % 86'400 == 0) return moment.write(TypeKind::date, arena);
  }
  const std::string fraction = rest == 0 ? "" : std::to_string(unit + rest).substr(1);
  moment.fraction = std::string_view(fraction).substr(0, fraction.find_last_not_of('0') + 1);
  if (stored_.zoned) moment.offset = is_for_date ? *offset_ : 0;
  moment.zulu = moment.offset == 0;
  return moment.write(stored_.type.kind, arena);
}

}  // namespace xmlmap
