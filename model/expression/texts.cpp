#include <utf8proc.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <memory>

#include "model/expression/characters.hpp"
#include "model/support/transliterate.hpp"

namespace xmlmap {
namespace {

enum Sides { at_start = 1, at_end = 2 };

constexpr std::string_view white_space = " \t\r\n";

bool is_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](char c) { return (c & 0x80) == 0; });
}

const utf8proc_uint8_t* as_utf8(std::string_view text) {
  return reinterpret_cast<const utf8proc_uint8_t*>(text.data());
}

template <bool to_upper>
[[gnu::noinline]] Value change_case_of_any(const Operands& in) {
  std::string_view text = in.text(0);
  // No character grows by more than half.
  char* const start = in.arena().reserve(2 * text.size());
  char* out = start;
  while (!text.empty()) {
    if (const char c = text[0]; (c & 0x80) == 0) {
      *out++ = static_cast<unsigned>(c - (to_upper ? 'a' : 'A')) < 26 ? static_cast<char>(c ^ 0x20) : c;
      text.remove_prefix(1);
      continue;
    }
    const std::string_view character = first_characters(text, 1);
    utf8proc_int32_t code = 0;
    if (utf8proc_iterate(as_utf8(character), std::ssize(character), &code) < 0) {
      return in.fault("the text is not UTF-8");
    }
    if (to_upper && character == "ß") {
      out = std::fill_n(out, 2, 'S');
    } else {
      out += utf8proc_encode_char(to_upper ? utf8proc_toupper(code) : utf8proc_tolower(code),
                                  reinterpret_cast<utf8proc_uint8_t*>(out));
    }
    text.remove_prefix(character.size());
  }
  return Value(in.arena().keep(out - start));
}

template <bool to_upper>
Value change_case(const Operands& in) {
  constexpr char first = to_upper ? 'a' : 'A';
  constexpr std::size_t word_size = sizeof(words::Word);
  const std::string_view text = in.text(0);
  char* const out = in.arena().reserve(text.size());
  words::Word seen = 0;
  for (std::size_t at = 0; at < std::max(text.size(), 2 * word_size); at += word_size) {
    const words::Word word = words::load(text.data() + at);
    const words::Word letters =
        words::bytes_over(word, words::repeated(first - 1)) & ~words::bytes_over(word, words::repeated(first + 25));
    words::store(out + at, word ^ letters >> 2);
    seen |= word & words::first_bytes(std::min(text.size() - std::min(at, text.size()), word_size));
  }
  return (seen & words::top_bits) == 0 ? Value(in.arena().keep(text.size())) : change_case_of_any<to_upper>(in);
}

Value without_accents(const Operands& in) {
  if (is_ascii(in.text(0))) return in[0];
  utf8proc_uint8_t* mapped = nullptr;
  const auto options = static_cast<utf8proc_option_t>(UTF8PROC_COMPOSE | UTF8PROC_COMPAT | UTF8PROC_STRIPMARK);
  const utf8proc_ssize_t size = utf8proc_map(as_utf8(in.text(0)), std::ssize(in.text(0)), &mapped, options);
  const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> owner(mapped, std::free);
  if (size < 0) return in.fault(utf8proc_errmsg(size));
  return Value(in.arena().copy(std::string_view(reinterpret_cast<const char*>(mapped), size)));
}

Value in_ascii(const Operands& in) {
  if (is_ascii(in.text(0))) return in[0];
  std::string text;
  const std::string unspelt = append_in_ascii(in.text(0), text);
  if (!unspelt.empty())
    return in.fault("ASCII has no spelling for a character, so replace() it first", in.arena().copy(unspelt));
  return Value(in.arena().copy(text));
}

Value trim_text(const Operands& in) {
  std::string_view text = in.text(0);
  const std::string_view unwanted = in.size() > 1 ? in.text(1) : white_space;
  while ((in.option() & at_start) != 0 && !text.empty()) {
    const std::string_view first = first_characters(text, 1);
    if (unwanted.find(first) == std::string_view::npos) break;
    text.remove_prefix(first.size());
  }
  while ((in.option() & at_end) != 0 && !text.empty()) {
    std::size_t last = text.size() - 1;
    while (last > 0 && !starts_character(text[last])) --last;
    if (unwanted.find(text.substr(last)) == std::string_view::npos) break;
    text = text.substr(0, last);
  }
  return part_of_text(text);
}

Value normalize_space(const Operands& in) {
  return assembled(in, [&](const auto& put) {
    const std::string_view text = in.text(0);
    for (std::size_t at = text.find_first_not_of(white_space); at != std::string_view::npos;) {
      const std::size_t end = text.find_first_of(white_space, at);
      put(text.substr(at, end - at));
      at = text.find_first_not_of(white_space, end);
      if (at != std::string_view::npos) put(" ");
    }
  });
}

std::string_view after_characters(std::string_view text, std::int64_t count) {
  return text.substr(first_characters(text, count).size());
}

/// Keeps sums of counts clear of overflow; no text is this long.
std::int64_t count_operand(const Operands& in, std::size_t index) {
  constexpr std::int64_t most = std::int64_t{1} << 40;
  return std::clamp(in.integer(index), -most, most);
}

Value substring(const Operands& in) {
  std::int64_t start = count_operand(in, 1);
  if (start < 0) start += count_characters(in.text(0)) + 1;
  const std::string_view rest = after_characters(in.text(0), start - 1);
  if (in.size() == 2) return part_of_text(rest);
  if (in.exact(2).is_negative()) return in.fault("a length cannot be negative");
  return part_of_text(first_characters(rest, count_operand(in, 2) + std::min<std::int64_t>(start - 1, 0)));
}

Value left_part(const Operands& in) {
  const std::int64_t count = count_operand(in, 1);
  return part_of_text(first_characters(in.text(0), count < 0 ? count_characters(in.text(0)) + count : count));
}

Value right_part(const Operands& in) {
  const std::int64_t count = count_operand(in, 1);
  return part_of_text(after_characters(in.text(0), count < 0 ? -count : count_characters(in.text(0)) - count));
}

Value text_length(const Operands& in) { return Value(Decimal(count_characters(in.text(0)))); }

Value text_position(const Operands& in) {
  const std::size_t at = in.text(0).find(in.text(1));
  return Value(Decimal(at == std::string_view::npos ? 0 : count_characters(in.text(0).substr(0, at)) + 1));
}

Value text_contains(const Operands& in) { return Value(in.text(0).find(in.text(1)) != std::string_view::npos); }
Value text_starts_with(const Operands& in) { return Value(in.text(0).starts_with(in.text(1))); }
Value text_ends_with(const Operands& in) { return Value(in.text(0).ends_with(in.text(1))); }

/// ISO 13616 in its electronic form: a country, two check digits, and up to 30 capitals or digits.
Value is_iban(const Operands& in) {
  const std::string_view text = in.text(0);
  const auto is_capital = [](char c) { return c >= 'A' && c <= 'Z'; };
  const auto is_digit = [](char c) { return c >= '0' && c <= '9'; };
  if (text.size() < 15 || text.size() > 34 || !std::ranges::all_of(text.substr(0, 2), is_capital) ||
      !std::ranges::all_of(text.substr(2, 2), is_digit)) {
    return Value(false);
  }
  int remainder = 0;
  for (std::size_t count = 0; count < text.size(); ++count) {
    const char c = text[(count + 4) % text.size()];
    if (!is_capital(c) && !is_digit(c)) return Value(false);
    remainder = (is_digit(c) ? remainder * 10 + (c - '0') : remainder * 100 + (c - 'A' + 10)) % 97;
  }
  return Value(remainder == 1);
}

/// Calls `visit` with each part between the separators, and whether it is the last.
template <class Visit>
void split_text(std::string_view text, std::string_view separator, const Visit& visit) {
  for (std::size_t at = 0; !separator.empty() && (at = text.find(separator)) != std::string_view::npos;) {
    visit(text.substr(0, at), false);
    text.remove_prefix(at + separator.size());
  }
  visit(text, true);
}

Value replace_text(const Operands& in) {
  return assembled(in, [&](const auto& put) {
    split_text(in.text(0), in.text(1), [&](std::string_view part, bool is_last) {
      put(part);
      if (!is_last) put(in.text(2));
    });
  });
}

Value split_part(const Operands& in) {
  std::int64_t wanted = count_operand(in, 2);
  if (wanted == 0) return in.fault("parts count from 1, or from -1 at the end");
  if (wanted < 0) {
    split_text(in.text(0), in.text(1), [&](std::string_view /*part*/, bool is_last) { wanted += is_last ? 2 : 1; });
  }
  Value found(Cell::empty());
  split_text(in.text(0), in.text(1), [&](std::string_view part, bool /*is_last*/) {
    if (--wanted == 0) found = part_of_text(part);
  });
  return found;
}

Value translate_text(const Operands& in) {
  return assembled(in, [&](const auto& put) {
    for (std::string_view rest = in.text(0); !rest.empty(); rest = after_characters(rest, 1)) {
      const std::string_view character = first_characters(rest, 1);
      const std::size_t at = in.text(1).find(character);
      put(at == std::string_view::npos
              ? character
              : first_characters(after_characters(in.text(2), count_characters(in.text(1).substr(0, at))), 1));
    }
  });
}

Value repeated(const Operands& in, std::string_view before, std::string_view fill, std::int64_t characters,
               std::string_view after) {
  if (characters > static_cast<std::int64_t>(Limits().value_bytes)) {
    return in.fault("the text would be longer than a value may be");
  }
  const std::int64_t each = count_characters(fill);
  return assembled(in, [&](const auto& put) {
    put(before);
    for (std::int64_t left = characters; left > 0 && each > 0; left -= each) {
      put(left < each ? first_characters(fill, left) : fill);
    }
    put(after);
  });
}

Value pad_text(const Operands& in) {
  const std::string_view text = first_characters(in.text(0), count_operand(in, 1));
  const std::int64_t missing = count_operand(in, 1) - count_characters(text);
  const std::string_view fill = in.size() > 2 ? in.text(2) : " ";
  return in.option() == at_start ? repeated(in, "", fill, missing, text) : repeated(in, text, fill, missing, "");
}

Value repeat_text(const Operands& in) {
  const std::int64_t times = std::clamp<std::int64_t>(in.integer(1), 0, INT32_MAX);
  return repeated(in, "", in.text(0), times * count_characters(in.text(0)), "");
}

/// Leaves nulls out. With the option set, the first operand stands between the others.
Value join_texts(const Operands& in) {
  const std::size_t first = in.option();
  for (std::size_t i = 0; i < in.size(); ++i) {
    if (in[i].is_fault() || (i < first && in[i].is_null())) return in[i];
  }
  return assembled(in, [&](const auto& put) {
    bool has_begun = false;
    for (std::size_t i = first; i < in.size(); ++i) {
      if (in[i].is_null()) continue;
      if (has_begun && first > 0) put(in.text(0));
      put(in.text(i));
      has_begun = true;
    }
  });
}

}  // namespace

std::vector<Function> text_functions() {
  return {
      {"||", "t*", 't', strict<join_texts>},
      {"concat", "t*", 't', lenient<join_texts>},
      {"concat_ws", "tt*", 't', lenient<join_texts>, 1},
      {"upper", "t", 't', strict<change_case<true>>},
      {"lower", "t", 't', strict<change_case<false>>},
      {"unaccent", "t", 't', strict<without_accents>},
      {"ascii", "t", 't', strict<in_ascii>},
      {"trim", "t?t", 't', strict<trim_text>, at_start | at_end},
      {"ltrim", "t?t", 't', strict<trim_text>, at_start},
      {"rtrim", "t?t", 't', strict<trim_text>, at_end},
      {"normalize_space", "t", 't', strict<normalize_space>},
      {"substr", "ti?i", 't', strict<substring>},
      {"left", "ti", 't', strict<left_part>},
      {"right", "ti", 't', strict<right_part>},
      {"length", "t", 'i', strict<text_length>},
      {"strpos", "tt", 'i', strict<text_position>},
      {"contains", "tt", 'b', strict<text_contains>},
      {"starts_with", "tt", 'b', strict<text_starts_with>},
      {"ends_with", "tt", 'b', strict<text_ends_with>},
      {"is_iban", "t", 'b', strict<is_iban>},
      {"replace", "ttt", 't', strict<replace_text>},
      {"translate", "ttt", 't', strict<translate_text>},
      {"split_part", "tti", 't', strict<split_part>},
      {"lpad", "ti?t", 't', strict<pad_text>, at_start},
      {"rpad", "ti?t", 't', strict<pad_text>, at_end},
      {"repeat", "ti", 't', strict<repeat_text>},
  };
}

}  // namespace xmlmap
