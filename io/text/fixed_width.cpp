#include "io/text/fixed_width.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <bit>

#include "io/encoding.hpp"
#include "model/error.hpp"

namespace xmlmap {
namespace {

constexpr utf8proc_int32_t basic_plane = 0x10000;
constexpr std::uint8_t size_beyond_basic_plane = 4;

std::vector<std::uint8_t> encoded_sizes(const std::string& encoding) {
  std::vector<std::uint8_t> sizes(basic_plane);
  Encoder encoder(encoding);
  ByteBuffer out;
  for (utf8proc_int32_t character = 0; character < basic_plane; ++character) {
    std::array<utf8proc_uint8_t, 4> bytes{};
    const std::size_t size = utf8proc_encode_char(character, bytes.data());
    out.clear();
    const bool exists = encoder.encode({reinterpret_cast<const char*>(bytes.data()), size}, out) == size;
    encoder.finish(out);
    sizes[character] = exists ? out.size() : 1;
  }
  if (sizes['A'] != 1) {
    throw Error(ErrorCode::mapping, {}, "text.width-unit: bytes does not go with the encoding " + encoding,
                "give the widths in characters");
  }
  return sizes;
}

bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }

/// Takes the sign off `number`, and says whether it was a minus.
bool take_sign(std::string_view& number) {
  const bool negative = number.starts_with('-');
  if (negative || number.starts_with('+')) number.remove_prefix(1);
  return negative;
}

std::string_view without_leading_zeros(std::string_view digits) {
  while (digits.size() > 1 && digits[0] == '0' && is_digit(digits[1])) digits.remove_prefix(1);
  return digits;
}

Cell zero_padded_number(std::string_view field, Arena& arena) {
  const bool negative = take_sign(field);
  const std::string_view digits = without_leading_zeros(field);
  if (!negative) return Cell::padded(digits.empty() ? std::string_view(field.data() - 1, 1) : digits);
  char* out = arena.reserve(digits.size() + 1);
  *out = '-';
  digits.copy(out + 1, digits.size());
  return arena.keep(digits.size() + 1);
}

}  // namespace

Ruler::Ruler(const TextFormat& text) : in_bytes_(text.widths_in_bytes) {
  if (in_bytes_ && text.encoding && !is_utf8(*text.encoding)) encoded_sizes_ = encoded_sizes(*text.encoding);
}

Ruler::Reach Ruler::reach(std::string_view text, std::size_t width) const {
  Reach reach;
  while (reach.width < width && reach.bytes < text.size()) {
    const auto* bytes = reinterpret_cast<const utf8proc_uint8_t*>(text.data() + reach.bytes);
    const std::size_t size = std::clamp<std::size_t>(std::countl_one(*bytes), 1, text.size() - reach.bytes);
    reach.bytes += size;
    if (size == 1 || !in_bytes_) {
      ++reach.width;
    } else if (encoded_sizes_.empty()) {
      reach.width += size;
    } else {
      utf8proc_int32_t character = 0;
      utf8proc_iterate(bytes, static_cast<utf8proc_ssize_t>(size), &character);
      reach.width += character >= 0 && character < basic_plane ? encoded_sizes_[character] : size_beyond_basic_plane;
    }
  }
  return reach;
}

Cell without_filling(std::string_view field, const FixedWidth& fixed, const Type& type, Arena& arena) {
  const std::string_view filled = words::without_trailing(field, ' ');
  if (fixed.pad == '0' && type.is_number()) return zero_padded_number(filled, arena);
  if (is_zero_filled_date(fixed, type))
    return words::without_leading(filled, '0').empty() ? Cell() : Cell::padded(filled);

  const bool is_left = fixed.align == FixedWidth::Align::left;
  const std::string_view value =
      is_left ? words::without_trailing(field, fixed.pad) : words::without_leading(field, fixed.pad);
  if (value.empty()) return fixed.pad == '0' ? Cell::padded(field.substr(0, 1)) : Cell();
  return Cell::padded(value);
}

std::optional<Cell> with_decimal_point(std::string_view digits, int places, Arena& arena) {
  digits = words::without_trailing(words::without_leading(digits, ' '), ' ');
  const bool negative = take_sign(digits);
  if (digits.empty() || !std::ranges::all_of(digits, is_digit)) return std::nullopt;
  digits = without_leading_zeros(digits);
  const std::size_t fraction = std::min<std::size_t>(places, digits.size());

  char* const start = arena.reserve(digits.size() + places + 3);
  char* out = start;
  if (negative) *out++ = '-';
  if (fraction == digits.size()) *out++ = '0';
  out += digits.copy(out, digits.size() - fraction);
  *out++ = '.';
  out = std::fill_n(out, places - fraction, '0');
  out += digits.copy(out, fraction, digits.size() - fraction);
  return arena.keep(out - start);
}

std::optional<Cell> without_decimal_point(std::string_view number, int places, Arena& arena) {
  const bool negative = take_sign(number);
  const std::string_view whole = number.substr(0, number.find('.'));
  const std::string_view fraction =
      words::without_trailing(number.substr(std::min(whole.size() + 1, number.size())), '0');
  if (std::ssize(fraction) > places) return std::nullopt;

  char* const digits = arena.reserve(whole.size() + places + 1) + 1;
  char* out = digits + whole.copy(digits, whole.size());
  out += fraction.copy(out, fraction.size());
  out = std::fill_n(out, places - fraction.size(), '0');
  std::size_t size = without_leading_zeros({digits, out}).size();
  if (negative) out[-std::ptrdiff_t(++size)] = '-';
  arena.keep(out - digits + 1);
  return Cell::padded({out - size, size});
}

}  // namespace xmlmap
