#include "model/value/base64.hpp"

#include <algorithm>
#include <array>
#include <cstdint>

namespace xmlmap {
namespace {

constexpr std::string_view base64_digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
constexpr std::uint8_t base64_blank = 0x40;
constexpr std::uint8_t base64_other = 0x80;

constexpr std::array<std::uint8_t, 256> base64_values = [] {
  std::array<std::uint8_t, 256> values{};
  values.fill(base64_other);
  for (const char blank : {' ', '\t', '\r', '\n'}) values[blank] = base64_blank;
  for (std::size_t value = 0; value < base64_digits.size(); ++value) values[base64_digits[value]] = value;
  return values;
}();

std::uint32_t sextet(char digit) { return base64_values[static_cast<unsigned char>(digit)]; }

std::string_view without_equals_signs(std::string_view text) { return text.substr(0, text.find_last_not_of('=') + 1); }

}  // namespace

std::optional<Cell> read_base64(Cell text, Arena& arena) {
  const std::string_view written = text.text();
  std::string_view digits = written.substr(0, written.find_last_not_of("= \t\r\n") + 1);
  const std::string_view ending = written.substr(digits.size());
  std::uint32_t kinds = 0;
  for (const char digit : digits) kinds |= sextet(digit);
  if ((kinds & base64_other) != 0) return std::nullopt;

  const std::size_t equals_signs = std::ranges::count(ending, '=');
  const bool is_plain = (kinds & base64_blank) == 0 && equals_signs == ending.size() && written.size() % 4 == 0;
  char* const copy = is_plain ? nullptr : arena.reserve(digits.size() + 2);
  if (copy != nullptr) {
    char* out = copy;
    for (const char digit : digits) {
      *out = digit;
      out += sextet(digit) != base64_blank;
    }
    digits = {copy, out};
  }
  const std::size_t missing = (4 - digits.size() % 4) % 4;
  if (missing == 3 || (equals_signs != 0 && equals_signs != missing)) return std::nullopt;
  // No encoder sets the bits that the last digit has to spare, so such a text is cut off, or is something else.
  if (missing > 0 && sextet(digits.back()) % (1U << 2 * missing) != 0) return std::nullopt;
  if (copy == nullptr) return text;
  std::fill_n(copy + digits.size(), missing, '=');
  return arena.keep(digits.size() + missing);
}

Cell encode_base64(std::string_view bytes, Arena& arena) {
  const std::size_t size = (bytes.size() + 2) / 3 * 4;
  char* out = arena.reserve(size);
  const auto byte_at = [&](std::size_t at) { return at < bytes.size() ? static_cast<unsigned char>(bytes[at]) : 0U; };
  for (std::size_t at = 0; at < bytes.size(); at += 3) {
    const std::uint32_t group = byte_at(at) << 16 | byte_at(at + 1) << 8 | byte_at(at + 2);
    for (const int shift : {18, 12, 6, 0}) *out++ = base64_digits[group >> shift & 0x3F];
  }
  const std::size_t missing = (3 - bytes.size() % 3) % 3;
  std::fill_n(out - missing, missing, '=');
  return arena.keep(size);
}

std::size_t decoded_size(std::string_view plain) { return without_equals_signs(plain).size() * 3 / 4; }

char* decode_base64(std::string_view plain, char* out) {
  std::string_view digits = without_equals_signs(plain);
  for (; digits.size() >= 4; digits.remove_prefix(4)) {
    const std::uint32_t group =
        sextet(digits[0]) << 18 | sextet(digits[1]) << 12 | sextet(digits[2]) << 6 | sextet(digits[3]);
    for (const int shift : {16, 8, 0}) *out++ = static_cast<char>(group >> shift);
  }
  if (digits.size() >= 2) *out++ = static_cast<char>(sextet(digits[0]) << 2 | sextet(digits[1]) >> 4);
  if (digits.size() == 3) *out++ = static_cast<char>(sextet(digits[1]) << 4 | sextet(digits[2]) >> 2);
  return out;
}

std::string decode_base64(std::string_view plain) {
  std::string bytes(decoded_size(plain), '\0');
  decode_base64(plain, bytes.data());
  return bytes;
}

}  // namespace xmlmap
