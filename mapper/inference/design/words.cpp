#include "mapper/inference/design/words.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <vector>

#include "model/support/utf8.hpp"

namespace xmlmap::inference {
namespace {

constexpr std::string_view reserved_words =
    " add all alter analyze and any array as asc authorization aux before between binary both by call cascade case cast"
    " change check collate column commit con condition constraint create cross current_date current_time"
    " current_timestamp current_user database default deferrable delete desc describe distinct div do drop each else "
    "end"
    " escape except exists explain false fetch for force foreign from full function grant group groups having if ignore"
    " in index inner insert intersect interval into is join key keys lateral leading left like limit lines load lock "
    "long"
    " match natural not nothing nul null of offset on only option or order out outer over partition primary prn range"
    " rank read references release rename repeat replace return returning right row rows schema select set show signal"
    " some sql system table then to trailing transaction trigger true union unique update usage use user using values"
    " when where window with write ";

/// Anywhere in a name, these make it that of an identifier.
constexpr std::string_view identifier_words =
    " zip zipcode postcode postal postalcode plz cap cep phone telephone tel fax mobile isbn issn ean gtin gln upc bldg"
    " barcode sku iban bban ssn tin ein duns siren siret cpf cnpj kid ocr pin ";
/// These do at its end.
constexpr std::string_view identifier_endings =
    " id ids idref uid guid identifier identification no nr nb nbr num numero number nummer ref reference key code"
    " cd codigo serial account acct acc konto conta cuenta compte invoice order customer voucher cheque card ";
/// And these also where they end a longer word, as in orderno.
constexpr std::array<std::string_view, 10> joined_endings = {"id",     "no",  "nr",  "num",  "number",
                                                             "nummer", "ref", "key", "code", "konto"};
constexpr std::string_view ordinary_words =
    " paid unpaid prepaid bid mid grid valid invalid void liquid solid ano anno ";

constexpr std::string_view measure_words = " amount amt price cost sum rate percent weight ";
/// Numbers that are often long.
constexpr std::string_view quantity_words =
    " count total quantity qty size length bytes time timestamp date epoch duration population balance ";

/// An element with one of these names only holds the value of the one around it.
constexpr std::string_view holder_words = " value val v text content item string int integer long ";

constexpr std::string_view vague_words =
    " id ids name nm code cd key value val type tp kind class text txt label number no nb nr num date dt time amount "
    "amt"
    " count ref status prtry desc description url uri href item data content identification identifier"
    " string uriid or ";

/// Tokens, hexadecimal digits and gene sequences may be base64 too, but are not meant so.
bool looks_like_a_file(const Values& values) {
  const auto has_between = [&](char first, char last) {
    return std::ranges::any_of(values.example, [&](char c) { return c >= first && c <= last; });
  };
  return values.has_large && has_between('A', 'Z') && has_between('a', 'z') && has_between('+', '9');
}

/// The letter without its accent, if that leaves an ASCII one.
utf8proc_int32_t plain_letter(utf8proc_int32_t letter) {
  std::array<utf8proc_int32_t, 4> parts{};
  const auto count = utf8proc_decompose_char(letter, parts.data(), parts.size(), UTF8PROC_DECOMPOSE, nullptr);
  return count > 0 && parts[0] < 0x80 ? parts[0] : letter;
}

std::vector<utf8proc_int32_t> letters_of(std::string_view name) {
  std::vector<utf8proc_int32_t> letters;
  while (!name.empty()) {
    utf8proc_int32_t letter = 0;
    const auto size = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(name.data()),
                                       static_cast<utf8proc_ssize_t>(name.size()), &letter);
    name.remove_prefix(std::max<utf8proc_ssize_t>(size, 1));
    letters.push_back(plain_letter(letter));
  }
  return letters;
}

}  // namespace

bool is_listed(std::string_view words, std::string_view word) {
  return words.find(' ' + std::string(word) + ' ') != std::string_view::npos;
}

std::string snake_case(std::string_view name) {
  const std::vector<utf8proc_int32_t> letters = letters_of(name);
  const auto is_upper = [&](std::size_t at) { return utf8proc_tolower(letters[at]) != letters[at]; };
  const auto is_lower = [&](std::size_t at) {
    return at < letters.size() && utf8proc_toupper(letters[at]) != letters[at];
  };
  std::string snake;
  for (std::size_t i = 0; i < letters.size(); ++i) {
    const bool is_separator =
        letters[i] < 0x80 ? std::isalnum(letters[i]) == 0 : letters[i] < 0xC0 && letters[i] != 0xB5;
    const bool is_plural = i + 1 < letters.size() && letters[i + 1] == 's' && !is_lower(i + 2);  // as in IDs
    const bool starts_word = i > 0 && is_upper(i) && (!is_upper(i - 1) || (is_lower(i + 1) && !is_plural));
    if ((is_separator || starts_word) && !snake.empty() && snake.back() != '_') snake += '_';
    if (is_separator) continue;
    std::array<utf8proc_uint8_t, 4> bytes{};
    snake.append(bytes.begin(), bytes.begin() + utf8proc_encode_char(utf8proc_tolower(letters[i]), bytes.data()));
  }
  if (snake.ends_with('_')) snake.pop_back();
  return snake.empty() || (snake[0] >= '0' && snake[0] <= '9') ? 'x' + snake : snake;
}

std::vector<std::string> words_of(const std::string& name) {
  std::vector<std::string> words(1);
  for (const char c : name) {
    if (c == '_') {
      words.emplace_back();
    } else {
      words.back() += c;
    }
  }
  return words;
}

std::string name_of(std::span<const std::string> words) {
  std::string name;
  for (const std::string& word : words) name += (name.empty() ? "" : "_") + word;
  return name;
}

std::string shared_words(const std::vector<std::string>& names) {
  const auto without_number = [](const std::string& name) {
    return words_of(name.substr(0, name.find_last_not_of("0123456789_") + 1));
  };
  std::vector<std::string> start = without_number(names.front());
  std::vector<std::string> end = start;
  for (const std::string& name : names) {
    const std::vector<std::string> words = without_number(name);
    start.erase(std::ranges::mismatch(start, words).in1, start.end());
    end.erase(end.begin(), std::mismatch(end.rbegin(), end.rend(), words.rbegin(), words.rend()).first.base());
  }
  return name_of(end.empty() ? start : end);
}

std::string joined(const std::string& outer, const std::string& inner) {
  if (inner.empty()) return outer;
  if (outer.empty() || ('_' + inner + '_').find('_' + outer + '_') != std::string::npos) return inner;
  // As in goals/goal and KeywordList/Keyword.
  const std::string item = outer.substr(0, outer.size() - (outer.ends_with("_list") ? 5
                                                           : outer.ends_with('s')   ? 1
                                                                                    : 0));
  if ((inner + '_').starts_with(item + '_')) return inner;
  for (std::size_t at = 0; at < outer.size(); at = std::min(outer.find('_', at), outer.size()) + 1) {
    if ((inner + '_').starts_with(outer.substr(at) + '_')) return outer.substr(0, at) + inner;
  }
  return outer + '_' + inner;
}

std::string abbreviated(const std::string& name, std::size_t size) {
  if (name.size() <= size) return name;
  std::vector<std::string> words = words_of(name);
  std::size_t length = name.size();
  const auto shorten = [&](std::string& word, std::size_t to) {
    length -= word.size();
    word.resize(whole_characters(word, to).size());
    length += word.size();
  };
  // The last word says what it is, and the first where.
  for (const std::size_t letters : {4, 3}) {
    for (std::size_t i = 0; i + 1 < words.size() && length > size; ++i) shorten(words[i], letters);
  }
  for (; length > size && words.size() > 2; words.erase(words.begin() + 1)) length -= words[1].size() + 1;
  return std::string(whole_characters(name_of(words), size));
}

bool is_reserved(std::string_view name) {
  const bool is_port = name.size() == 4 && (name.starts_with("com") || name.starts_with("lpt")) && name[3] <= '9';
  return is_port || is_listed(reserved_words, name);
}

bool is_vague(std::string_view name) {
  return std::ranges::all_of(words_of(std::string(name)),
                             [](const std::string& word) { return is_listed(vague_words, word); });
}

TypeKind column_kind(const Values& values, std::string_view name, std::string_view owner) {
  const TypeKind kind = values.kind.value_or(TypeKind::text);
  if (kind == TypeKind::binary) return looks_like_a_file(values) ? kind : TypeKind::text;
  if (!Type{kind}.is_number()) return kind;
  const std::string own = snake_case(name);
  const std::vector<std::string> words = words_of(is_listed(holder_words, own) ? snake_case(owner) : own);
  // Digits at the end do not change what it is, as in Ref2.
  std::string last = words.back();
  last.erase(last.find_last_not_of("0123456789") + 1);
  if (last.empty() && words.size() > 1) last = words[words.size() - 2];
  if (is_listed(measure_words, last)) return TypeKind::decimal;
  if (is_listed(quantity_words, last) || (words.size() > 2 && words[1] == "of")) return kind;

  constexpr std::size_t shortest_unnamed_identifier = 9;
  const auto ends_it = [&](std::string_view ending) { return last.ends_with(ending); };
  const bool is_identifier =
      is_listed(identifier_endings, last) || is_listed(" id nr no num numero cod codigo ", words.front()) ||
      std::ranges::any_of(words, [](const std::string& word) { return is_listed(identifier_words, word); }) ||
      (kind == TypeKind::decimal
           ? last == "version"
           : (std::ranges::any_of(joined_endings, ends_it) && !is_listed(ordinary_words, last)) ||
                 (values.example.size() >= shortest_unnamed_identifier && values.example.front() != '-'));
  return is_identifier ? TypeKind::text : kind;
}

}  // namespace xmlmap::inference
