#include "io/xml/repair/references.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <utility>

#include "io/xml/characters.hpp"
#include "io/xml/repair/html_entities.hpp"

namespace xmlmap {
namespace {

constexpr MendedReference bare_ampersand{.kind = RepairKind::bare_ampersand, .size = 1, .characters = {'&'}};

std::optional<MendedReference> mend_numeric_reference(std::string_view text) {
  const NumericReference first = leading_numeric_reference(text);
  if (first.size == 0) return bare_ampersand;
  if (is_xml_character(first.code) || first.code >= NumericReference::past_unicode) return std::nullopt;
  const NumericReference second = leading_numeric_reference(text.substr(first.size));
  if (first.code >> 10 != 0xD800 >> 10 || second.size == 0 || second.code >> 10 != 0xDC00 >> 10) {
    return MendedReference{.kind = RepairKind::forbidden_character, .size = first.size};
  }
  return MendedReference{.kind = RepairKind::surrogate_pair,
                         .size = first.size + second.size,
                         .characters = {0x10000 + ((first.code & 0x3FF) << 10 | (second.code & 0x3FF))}};
}

}  // namespace

NumericReference leading_numeric_reference(std::string_view text) {
  if (!text.starts_with("&#")) return {};
  const bool is_hex = text.starts_with("&#x");
  NumericReference reference;
  const char* const digits = text.begin() + (is_hex ? 3 : 2);
  const char* const end = std::from_chars(digits, text.end(), reference.code, is_hex ? 16 : 10).ptr;
  if (end != digits && end != text.end() && *end == ';') reference.size = end + 1 - text.begin();
  return reference;
}

std::string_view leading_entity_name(std::string_view text) {
  const std::string_view name = leading_name(text.substr(1));
  return text.substr(1 + name.size()).starts_with(';') ? name : std::string_view();
}

std::optional<MendedReference> mend_reference(std::string_view text, const Dtd* dtd) {
  if (text.starts_with("&#")) return mend_numeric_reference(text);
  const std::string_view name = leading_entity_name(text);
  if (name.empty()) return bare_ampersand;
  const bool is_predefined = name == "amp" || name == "lt" || name == "gt" || name == "quot" || name == "apos";
  if (is_predefined || declares_entity(dtd, name)) return std::nullopt;

  const bool may_be_declared = dtd != nullptr && !dtd->unread_file.empty();
  const HtmlEntity* const entity = find_html_entity(name);
  if (entity == nullptr) return may_be_declared ? std::nullopt : std::optional(bare_ampersand);
  return MendedReference{.kind = RepairKind::html_entity,
                         .level = may_be_declared ? Repair::all : Repair::safe,
                         .size = name.size() + 2,
                         .characters = {entity->first, entity->second}};
}

std::string_view ReferenceRewriter::rewritten(Piece& piece) {
  const std::string_view text = piece.bytes.view();
  if (prolog_.repair.level == Repair::none) return text;
  text_.clear();
  std::size_t copied = 0;
  for (std::size_t at = prolog_.doctype.end - std::min(prolog_.doctype.end, piece.offset); at < text.size();) {
    if ((at = closing_.empty() ? text.find_first_of("<&", at) : text.find(closing_, at)) == text.npos) break;
    const std::string_view rest = text.substr(at);
    if (!closing_.empty()) {
      at += std::exchange(closing_, {}).size();
    } else if (rest[0] == '<') {
      closing_ = rest.starts_with("<!--")  ? "-->"
                 : rest.starts_with("<![") ? "]]>"
                 : rest.starts_with("<?")  ? "?>"
                                           : "";
      at += closing_.empty() ? 1 : closing_.size() + (rest[1] == '!' ? 1 : 0);
    } else if (const auto mended = mend_reference(rest, prolog_.dtd.get());
               mended && prolog_.repair.level >= mended->level) {
      text_ += text.substr(copied, at - copied);
      for (const std::uint32_t character : mended->characters) {
        if (character != 0) text_ += fmt::format("&#{};", character);
      }
      piece.repairs.add(mended->kind, piece.line_at(at));
      copied = at += mended->size;
    } else {
      ++at;
    }
  }
  return copied == 0 ? text : text_ += text.substr(copied);
}

}  // namespace xmlmap
