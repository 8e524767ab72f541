#include "mapper/building/append/survey/escaped_cursor.hpp"

#include <algorithm>
#include <utility>

#include "io/xml/repair/references.hpp"

namespace xmlmap::building {

Error entities_in_escaped_text(Place place) {
  return {ErrorCode::data, std::move(place), "--append cannot add to an $escaped text that uses entities of a DTD",
          "expand them first, with xmllint --noent"};
}

EscapedCursor::Token EscapedCursor::next_token(std::string_view written, std::size_t most) {
  if (!closing_.empty() && written.starts_with(closing_)) return {std::exchange(closing_, {}).size(), 0};
  if (!closing_.empty() && !is_in_cdata()) return {std::min(written.find(closing_), written.size()), 0};
  if (written.starts_with("\r\n")) return {2, 1};
  if (is_in_cdata() || (written[0] != '<' && written[0] != '&')) {
    const std::string_view plain = written.substr(0, most);
    const std::size_t size = std::min(plain.find_first_of("<&]\r", 1), plain.size());
    return {size, size};
  }
  if (written[0] == '<') {
    const bool is_cdata = written.starts_with("<![");
    closing_ = is_cdata ? "]]>" : written.starts_with("<!") ? "-->" : "?>";
    return {is_cdata ? std::string_view("<![CDATA[").size() : written[1] == '!' ? 4U : 2U, 0};
  }
  if (const auto [size, code] = leading_numeric_reference(written); size > 0) {
    return {size, code < 0x80 ? 1U : code < 0x800 ? 2U : code < 0x10000 ? 3U : 4U};
  }
  const std::string_view name = leading_entity_name(written);
  if (name == "lt" || name == "gt" || name == "amp" || name == "quot" || name == "apos") return {name.size() + 2, 1};
  throw entities_in_escaped_text({});
}

bool EscapedCursor::advance(std::string_view& written, std::uint64_t offset, bool erases, ByteBuffer& out) {
  while (offset_ < offset) {
    if (written.empty()) return false;
    if (closing_.empty() && written.starts_with("</")) break;
    const Token token = next_token(written, offset - offset_);
    if (!erases || token.text == 0) out.append(written.substr(0, token.written));
    written.remove_prefix(token.written);
    offset_ += token.text;
  }
  return true;
}

}  // namespace xmlmap::building
