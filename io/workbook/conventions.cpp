#include "io/workbook/conventions.hpp"

#include <fmt/core.h>
#include <utf8proc.h>

#include <array>
#include <charconv>
#include <optional>

#include "io/tables/rules.hpp"
#include "model/support/nearest.hpp"
#include "model/support/strings.hpp"

namespace xmlmap {
namespace {

constexpr std::size_t escape_size = sizeof "_x0000_" - 1;

std::optional<std::uint16_t> escape_at(std::string_view text, std::size_t at) {
  const std::string_view escape = text.substr(at, escape_size);
  if (escape.size() < escape_size || !escape.starts_with("_x") || !escape.ends_with('_')) return std::nullopt;
  std::uint16_t unit = 0;
  const bool is_whole = std::from_chars(&escape[2], &escape.back(), unit, 16).ptr == &escape.back();
  return is_whole ? std::optional(unit) : std::nullopt;
}

}  // namespace

std::string sheet_name_of(const std::string& table) {
  constexpr std::size_t longest = 31;
  return lower_case(table) == "history" ? table + '_' : shortened_name(table, longest);
}

std::optional<std::size_t> sheet_place_of(const std::string& sheet) {
  constexpr std::size_t most_sheets = 255;
  const std::size_t number = whole_number<std::size_t>(sheet).value_or(0);
  return number == 0 || number > most_sheets || sheet.starts_with('0') ? std::nullopt : std::optional(number - 1);
}

void escape_sheet_text(std::string_view text, std::string& out) {
  out.clear();
  for (std::size_t at = 0; at < text.size(); ++at) {
    const auto byte = static_cast<unsigned char>(text[at]);
    const bool is_control = byte < ' ' && byte != '\n' && byte != '\t';
    // What follows _x0041 may be a character that is escaped in its turn, and so starts with _.
    const bool looks_escaped = byte == '_' && escape_at(std::string(text.substr(at, escape_size - 1)) + '_', 0);
    if (is_control || looks_escaped) {
      out += fmt::format("_x{:04X}_", byte);
    } else if (byte == 0xEF && (text.substr(at, 3) == "\uFFFE" || text.substr(at, 3) == "\uFFFF")) {
      out += text[at += 2] == '\xBE' ? "_xFFFE_" : "_xFFFF_";
    } else {
      out += text[at];
    }
  }
}

void unescape_sheet_text(std::string& text) {
  if (text.find("_x") == std::string::npos) return;
  std::string plain;
  for (std::size_t at = 0; at < text.size();) {
    const std::optional<std::uint16_t> unit = escape_at(text, at);
    utf8proc_int32_t code = unit.value_or(0);
    std::size_t size = escape_size;
    // The escapes are UTF-16, where a character beyond the basic plane takes two.
    if (const std::uint16_t low = code >> 10 == 0xD800 >> 10 ? escape_at(text, at + size).value_or(0) : 0;
        low >> 10 == 0xDC00 >> 10) {
      code = 0x10000 + ((code & 0x3FF) << 10 | (low & 0x3FF));
      size += escape_size;
    }
    if (unit && utf8proc_codepoint_valid(code)) {
      std::array<utf8proc_uint8_t, 4> bytes{};
      plain.append(bytes.begin(), bytes.begin() + utf8proc_encode_char(code, bytes.data()));
      at += size;
    } else {
      plain += text[at++];
    }
  }
  text = std::move(plain);
}

}  // namespace xmlmap
