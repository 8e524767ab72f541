#pragma once

#include <string>
#include <string_view>

#include "model/xpath/evaluate/context.hpp"
#include "model/xpath/values/cast.hpp"

// How an operation takes the values of its operands. `user` names it in messages: "concat()".

namespace xmlmap::xpath {

bool visit_typed_values(Context& context, Node node, Visitor visit);

/// Gives the atomic values of an item, until `visit` returns true.
template <class Visit>
bool visit_atoms(Context& context, const Item& item, const Visit& visit) {
  if (!item.is_node()) return visit(item);
  const Node node = item.node();
  if (node.document->type(node.index) != nullptr) return visit_typed_values(context, node, visit);
  const bool is_aside = node.kind() == NodeKind::comment || node.kind() == NodeKind::instruction;
  return visit(Item::of_text(node.text(), is_aside ? ItemType::string : ItemType::untyped_atomic));
}
void append_atoms(Context& context, std::span<const Item> items, Sequence& out);

[[noreturn]] void fail_for_several(std::string_view user, const Item& first);

/// The only item, or none. Outside the standard mode it is the first.
inline Item single_item(const Expression& expression, Context& context, const Focus& focus, std::string_view user) {
  bool has_more = false;
  const Item item = expression.first(context, focus, context.mode == Mode::standard ? &has_more : nullptr);
  if (has_more) fail_for_several(user, item);
  return item;
}

inline Item single_atom(const Expression& expression, Context& context, const Focus& focus, std::string_view user) {
  const Item item = single_item(expression, context, focus, user);
  if (!item.is_node()) return item;
  Item found;
  visit_atoms(context, item, [&](const Item& atom) {
    if (!found.is_absent()) fail_for_several(user, found);
    found = atom;
    return context.mode != Mode::standard;
  });
  return found;
}

[[noreturn]] void fail_for_context_item(const Item& item);

inline Node context_node(const Focus& focus) {
  if (!focus.item.is_node()) fail_for_context_item(focus.item);
  return focus.item.node();
}

/// By the rules for arguments: untyped text is cast, and numbers and URIs are promoted.
[[nodiscard]] Item converted(Context& context, const Item& atom, ItemType type, std::string_view user);
void convert(Context& context, Sequence& items, const SequenceType& type, std::string_view user);

[[nodiscard]] bool matches(const NodeTest& test, Node node);
[[nodiscard]] bool matches(const SequenceType& type, std::span<const Item> items);
[[noreturn]] void fail_for_type(std::string_view code, std::string_view user, const SequenceType& type,
                                std::span<const Item> items);

/// True if the first node comes before the second. Documents are in the order in which they were finished.
inline bool precedes(const Item& one, const Item& other) {
  const Node left = one.node();
  const Node right = other.node();
  return left.document == right.document ? left.index < right.index
                                         : left.document->serial() < right.document->serial();
}
/// Also drops repeats.
void sort_nodes(Sequence& nodes);

}  // namespace xmlmap::xpath
