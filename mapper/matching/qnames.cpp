#include "mapper/matching/qnames.hpp"

#include <fmt/core.h>

#include "io/xml/scanner/tag_tree.hpp"
#include "model/qname.hpp"

namespace xmlmap::flattening {

void take_qname(const Plan& plan, RowBuilder& rows, RowBuilder::Handle row, const Slot& slot, Cell text, const Tag& tag,
                const XmlPosition& position) {
  const std::optional<QName> name = parse_qname(text.text());
  const std::optional<std::string_view> uri = name ? namespace_of(tag, name->prefix) : std::nullopt;
  if (!name || !uri) return rows.take(row, slot, text, position);
  const std::optional<std::string_view> prefix = prefix_in_table(plan.mapping().namespaces, name->prefix, *uri);
  if (!prefix) {
    rows.fault(row, slot.field->name,
               {.reason = fmt::format("{} is in the namespace {}, but would be in another by the mapping's prefixes",
                                      in_quotes(text.text()), *uri),
                .hint = fmt::format("give {} a prefix of its own under namespaces", *uri)},
               position.line());
  } else if (*prefix != name->prefix) {
    text = rows.block().arena.copy(NameTest{.prefix = std::string(*prefix), .local = std::string(name->local)}.text());
  }
  rows.take(row, slot, text, position);
}

}  // namespace xmlmap::flattening
