// Functions on strings.

#include <fmt/format.h>
#include <utf8proc.h>

#include <array>
#include <cmath>
#include <cstdlib>

#include "model/support/nearest.hpp"
#include "model/support/strings.hpp"
#include "model/support/utf8.hpp"
#include "model/support/xml_names.hpp"
#include "model/xpath/functions/function.hpp"

namespace xmlmap::xpath {
namespace {

template <class Take>
void for_each_character(std::string_view text, const Take& take) {
  while (!text.empty()) {
    const std::string_view character = leading_character(text);
    take(character);
    text.remove_prefix(character.size());
  }
}

void append_character(std::string& out, char32_t code) {
  std::array<utf8proc_uint8_t, 4> bytes{};
  out.append(bytes.begin(), bytes.begin() + utf8proc_encode_char(static_cast<utf8proc_int32_t>(code), bytes.data()));
}

Item joined(const Call& call, std::span<const Item> texts, std::string_view separator) {
  if (texts.size() < 2) return Item::of_text(texts.empty() ? "" : texts[0].text());
  std::size_t size = separator.size() * (texts.size() - 1);
  for (const Item& text : texts) size += text.text().size();
  char* const start = call.context.texts.allocate(size);
  char* out = start;
  for (const Item& text : texts) {
    if (&text != texts.data()) out = std::ranges::copy(separator, out).out;
    out = std::ranges::copy(text.text(), out).out;
  }
  return Item::of_text({start, size});
}

Item concatenate(const Call& call) {
  ScratchSequence parts(call.context);
  for (std::size_t index = 0; index < call.size(); ++index) {
    parts.items.push_back(Item::of_text(string_value(call.atom(index), call.context.mode, call.context.texts)));
  }
  return joined(call, parts.items, "");
}

Item join_strings(const Call& call) {
  ScratchSequence parts(call.context);
  call.for_each_atom(0, [&](const Item& atom) {
    append_within_limit(parts.items,
                        is_text(atom.type()) ? atom : converted(call.context, atom, ItemType::string, call.name()));
  });
  return joined(call, parts.items, call.required_text(1));
}

Item substring(const Call& call) {
  std::string_view text = call.text(0);
  const double start = round_half_up(call.floating(1));
  const double end = call.size() > 2 ? start + round_half_up(call.floating(2)) : HUGE_VAL;
  const double first = std::max(start, 1.0);
  if (!(start < end && first < end)) return Item::of_text("");
  const auto characters = [&](double count) {
    return count >= static_cast<double>(text.size()) ? text : first_characters(text, static_cast<std::int64_t>(count));
  };
  text.remove_prefix(characters(first - 1).size());
  return Item::of_text(characters(end - first));
}

/// For the functions that look for one string in another.
template <Item (*search)(std::string_view text, std::string_view part)>
Item search_text(const Call& call) {
  const std::string_view text = call.text(0);
  const std::string_view part = call.text(1);
  call.check_collation(2);
  return search(text, part);
}
Item has_part(std::string_view text, std::string_view part) { return Item::of_boolean(text.find(part) != text.npos); }
Item has_start(std::string_view text, std::string_view part) { return Item::of_boolean(text.starts_with(part)); }
Item has_end(std::string_view text, std::string_view part) { return Item::of_boolean(text.ends_with(part)); }
Item text_before(std::string_view text, std::string_view part) {
  const std::size_t at = text.find(part);
  return Item::of_text(text.substr(0, at == text.npos ? 0 : at));
}
Item text_after(std::string_view text, std::string_view part) {
  const std::size_t at = text.find(part);
  return Item::of_text(text.substr(at == text.npos ? text.size() : at + part.size()));
}

/// Some letters, such as ß and the ligatures, have several for a capital: those of their case folding.
void append_capital(std::string& out, utf8proc_int32_t code) {
  std::array<utf8proc_int32_t, 4> folded{};
  const utf8proc_ssize_t count =
      utf8proc_category(code) == UTF8PROC_CATEGORY_LU
          ? 0
          : utf8proc_decompose_char(code, folded.data(), folded.size(), UTF8PROC_CASEFOLD, nullptr);
  if (count < 2 || count > std::ssize(folded)) return append_character(out, utf8proc_toupper(code));
  for (const utf8proc_int32_t part : std::span(folded).first(count)) append_character(out, utf8proc_toupper(part));
}

template <bool to_upper>
Item change_case(const Call& call) {
  const std::string_view text = call.text(0);
  const auto changes = [](char c) { return static_cast<unsigned char>(c - (to_upper ? 'a' : 'A')) < 26; };
  bool is_ascii = true;
  bool has_change = false;
  for (const char c : text) {
    is_ascii &= (c & 0x80) == 0;
    has_change |= changes(c);
  }
  if (is_ascii && !has_change) return Item::of_text(text);
  if (is_ascii) {
    char* const start = call.context.texts.allocate(text.size());
    std::ranges::transform(text, start, [&](char c) { return changes(c) ? static_cast<char>(c ^ 0x20) : c; });
    return Item::of_text({start, text.size()});
  }
  std::string out;
  for_each_character(text, [&](std::string_view character) {
    const auto code = static_cast<utf8proc_int32_t>(code_point_of(character));
    to_upper ? append_capital(out, code) : append_character(out, utf8proc_tolower(code));
    if (!to_upper && character == "İ") out += "\u0307";
  });
  return call.copy(out);
}

Item translate(const Call& call) {
  const std::string_view text = call.text(0);
  const std::string_view from = call.required_text(1);
  const std::string_view to = call.required_text(2);
  const bool is_ascii = std::ssize(from) == count_characters(from) && std::ssize(to) == count_characters(to);
  std::string out;
  for_each_character(text, [&](std::string_view character) {
    const std::size_t at = character.size() == 1 ? from.find(character[0]) : from.find(character);
    if (at == std::string_view::npos) {
      out += character;
      return;
    }
    const std::size_t skipped = is_ascii ? at : first_characters(to, count_characters(from.substr(0, at))).size();
    if (skipped < to.size()) out += leading_character(to.substr(skipped));
  });
  return call.copy(out);
}

Item normalize_unicode(const Call& call) {
  const std::string_view text = call.text(0);
  const std::string form = call.size() > 1 ? lower_case(without_outer_space(call.required_text(1))) : "nfc";
  if (form.empty()) return Item::of_text(text);
  if (form != "nfc" && form != "nfd" && form != "nfkc" && form != "nfkd") {
    call.fail("FOCH0003", fmt::format("does not know the form {}", in_quotes(form)), "use NFC, NFD, NFKC or NFKD");
  }
  if (text.empty()) return Item::of_text(text);
  const int options = UTF8PROC_STABLE | (form.ends_with('c') ? UTF8PROC_COMPOSE : UTF8PROC_DECOMPOSE) |
                      (form[2] == 'k' ? UTF8PROC_COMPAT : 0);
  utf8proc_uint8_t* mapped = nullptr;
  const utf8proc_ssize_t size = utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text),
                                             &mapped, static_cast<utf8proc_option_t>(options));
  const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> owner(mapped, std::free);
  if (size < 0) call.fail("FOCH0001", utf8proc_errmsg(size));
  return call.copy({reinterpret_cast<const char*>(mapped), static_cast<std::size_t>(size)});
}

Item from_code_points(const Call& call) {
  std::string out;
  call.for_each_atom(0, [&](const Item& atom) {
    const Decimal::Units code = converted(call.context, atom, ItemType::integer, call.name()).decimal().units();
    const bool is_allowed = code == '\t' || code == '\n' || code == '\r' || (code >= ' ' && code < 0xD800) ||
                            (code >= 0xE000 && code < 0xFFFE) || (code >= 0x10000 && code <= 0x10FFFF);
    if (!is_allowed) call.fail("FOCH0001", fmt::format("got {}, which is no character of XML", describe(atom)));
    append_character(out, static_cast<char32_t>(code));
    TextStore::check_size(out.size());
  });
  return call.copy(out);
}

void to_code_points(const Call& call, Sequence& out) {
  for_each_character(call.text(0), [&](std::string_view character) {
    append_within_limit(out, Item::of_integer(code_point_of(character)));
  });
}

template <bool gives_order>
Item compare_texts(const Call& call) {
  const Item left = call.atom(0, ItemType::string);
  const Item right = call.atom(1, ItemType::string);
  call.check_collation(2);
  if (left.is_absent() || right.is_absent()) return {};
  const int order = left.text().compare(right.text());
  return gives_order ? Item::of_integer(std::clamp(order, -1, 1)) : Item::of_boolean(order == 0);
}

Item escaped(const Call& call, std::string_view kept) { return call.copy(percent_encoded(call.text(0), kept)); }

}  // namespace

std::string percent_encoded(std::string_view text, std::string_view kept) {
  std::string out;
  for (const char c : text) {
    const bool is_plain =
        (c >= '0' && c <= '9') || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || kept.find(c) != kept.npos;
    out += is_plain ? std::string(1, c) : fmt::format("%{:02X}", static_cast<unsigned char>(c));
  }
  return out;
}

std::span<const Function> text_functions() {
  using enum Yield;
  static const Function all[] = {
      {"string", 0, 1, texts,
       [](const Call& call) {
         return Item::of_text(string_value(call.item(0), call.context.mode, call.context.texts));
       },
       Function::Default::context_item},
      {"string-length", 0, 1, numbers,
       [](const Call& call) { return Item::of_integer(count_characters(call.text(0))); },
       Function::Default::context_item},
      {"normalize-space", 0, 1, texts,
       [](const Call& call) { return Item::of_text(collapse_space(call.text(0), call.context.texts)); },
       Function::Default::context_item},
      {"concat", 2, Function::no_limit, texts, concatenate},
      {"string-join", 2, 2, texts, join_strings},
      {"substring", 2, 3, texts, substring},
      {"contains", 2, 3, booleans, search_text<has_part>},
      {"starts-with", 2, 3, booleans, search_text<has_start>},
      {"ends-with", 2, 3, booleans, search_text<has_end>},
      {"substring-before", 2, 3, texts, search_text<text_before>},
      {"substring-after", 2, 3, texts, search_text<text_after>},
      {"upper-case", 1, 1, texts, change_case<true>},
      {"lower-case", 1, 1, texts, change_case<false>},
      {"translate", 3, 3, texts, translate},
      {"normalize-unicode", 1, 2, texts, normalize_unicode},
      {"codepoints-to-string", 1, 1, texts, from_code_points},
      {"string-to-codepoints", 1, 1, numbers, to_code_points},
      {"compare", 2, 3, numbers, compare_texts<true>},
      {"codepoint-equal", 2, 2, booleans, compare_texts<false>},
      {"default-collation", 0, 0, texts, [](const Call&) { return Item::of_text(code_point_collation); }},
      {"encode-for-uri", 1, 1, texts, [](const Call& call) { return escaped(call, "-_.~"); }},
      {"iri-to-uri", 1, 1, texts, [](const Call& call) { return escaped(call, "!#$%&'()*+,-./:;=?@[]_~"); }},
      {"escape-html-uri", 1, 1, texts,
       [](const Call& call) { return escaped(call, " !\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~"); }},
  };
  return all;
}

}  // namespace xmlmap::xpath
