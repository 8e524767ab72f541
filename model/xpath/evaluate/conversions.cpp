#include "model/xpath/evaluate/conversions.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "model/schema/types/simple_type.hpp"

namespace xmlmap::xpath {
namespace {

bool has_type(Node node, std::string_view name) {
  const SimpleType* const type = node.document->type(node.index);
  const bool is_simple = type != nullptr || node.kind() == NodeKind::attribute;
  if (name == "anyType") return true;
  if (name == "untyped" || name == "anySimpleType") return is_simple != (name == "untyped");
  if (!is_simple || (type != nullptr && type->variety != SimpleType::Variety::atomic)) return false;
  return derives_from(type != nullptr ? item_type_of(*type) : ItemType::untyped_atomic,
                      atomic_type_named(name).value_or(ItemType::notation));
}

bool matches_item(const SequenceType& type, const Item& item) {
  switch (type.kind) {
    case SequenceType::Kind::any_item:
      return true;
    case SequenceType::Kind::node:
      return item.is_node() && matches(type.node, item.node());
    case SequenceType::Kind::atomic:
      return derives_from(item.type(), type.atomic);
    case SequenceType::Kind::empty:
      break;
  }
  return false;
}

std::string describe_type(const SequenceType& type) {
  if (type.kind == SequenceType::Kind::empty) return "empty-sequence()";
  std::string text =
      type.kind == SequenceType::Kind::any_item ? "item()"
      : type.kind == SequenceType::Kind::atomic
          ? fmt::format("xs:{}", name_of(type.atomic))
          : fmt::format("{}({})", type.node.kind ? name_of(*type.node.kind) : "node", type.node.local.value_or(""));
  return text + (type.allows_many ? (type.allows_none ? "*" : "+") : type.allows_none ? "?" : "");
}

}  // namespace

bool visit_typed_values(Context& context, Node node, Visitor visit) {
  ScratchSequence values(context);
  append_typed_values(*node.document->type(node.index), node.text(), node, context.texts, values.items);
  return visit_all(values.items, visit);
}

void append_atoms(Context& context, std::span<const Item> items, Sequence& out) {
  for (const Item& item : items) {
    visit_atoms(context, item, [&](const Item& atom) {
      out.push_back(atom);
      return false;
    });
  }
}

void fail_for_several(std::string_view user, const Item& first) {
  throw XPathError("XPTY0004", fmt::format("{} takes one value, but got several, from {} on", user, describe(first)),
                   "pick one with (…)[1], or take each with for");
}

void fail_for_context_item(const Item& item) {
  if (item.is_absent()) throw XPathError("XPDY0002", "there is no context item here", "start the path at a variable");
  throw XPathError("XPTY0020", fmt::format("a path starts at {}, which is no node", describe(item)));
}

Item converted(Context& context, const Item& atom, ItemType type, std::string_view user) {
  const ItemType from = atom.type();
  if (derives_from(from, type)) return atom;
  if (context.mode != Mode::standard) {
    if (type == ItemType::double_float) return Item::of_double(to_double(number_value(atom, context.mode)));
    // Here all numbers are of one kind, and a parameter is a string.
    if (type == ItemType::string || (is_decimal(type) && is_text(from)))
      return cast(atom, type, context.mode, context.texts);
    if (is_number(type) && is_number(from)) {
      const std::optional<Item> number = try_cast(atom, type, context.mode, context.texts);
      if (number && compare_numbers(*number, Operator::equal, atom)) return *number;
    }
  }
  const bool is_promoted = (is_floating(type) && is_number(from) && common_number_type(from, type) == type) ||
                           (type == ItemType::string && from == ItemType::any_uri);
  if (from == ItemType::untyped_atomic || is_promoted) return cast(atom, type, context.mode, context.texts);
  throw XPathError("XPTY0004", fmt::format("{} takes an xs:{}, but got {}", user, name_of(type), describe(atom)),
                   fmt::format("cast it with xs:{}(…)", name_of(type)));
}

void convert(Context& context, Sequence& items, const SequenceType& type, std::string_view user) {
  if (context.mode != Mode::standard && !type.allows_many && items.size() > 1) items.resize(1);
  if (type.kind == SequenceType::Kind::atomic) {
    ScratchSequence atoms(context);
    append_atoms(context, items, atoms.items);
    items.swap(atoms.items);
    for (Item& item : items) item = converted(context, item, type.atomic, user);
  }
  if (!matches(type, items)) fail_for_type("XPTY0004", user, type, items);
}

bool matches(const NodeTest& test, Node node) {
  if (test.kind && node.kind() != *test.kind) return false;
  if (test.names_root_element) {
    node.index = node.document->root_element();
    if (node.index == no_node) return false;
  }
  return (!test.local || node.name().local() == *test.local) && (!test.uri || node.name().uri == *test.uri) &&
         (test.type.empty() || has_type(node, test.type));
}

bool matches(const SequenceType& type, std::span<const Item> items) {
  if (items.empty()) return type.allows_none;
  return (type.allows_many || items.size() == 1) &&
         std::ranges::all_of(items, [&](const Item& item) { return matches_item(type, item); });
}

void fail_for_type(std::string_view code, std::string_view user, const SequenceType& type,
                   std::span<const Item> items) {
  const auto wrong = std::ranges::find_if(items, [&](const Item& item) { return !matches_item(type, item); });
  throw XPathError(code, fmt::format("{} must be {}, but is {}", user, describe_type(type),
                                     wrong != items.end() ? describe(*wrong)
                                     : items.empty()      ? "empty"
                                                          : counted(items.size(), "item")));
}

void sort_nodes(Sequence& nodes) {
  const auto is_out_of_order = [](const Item& one, const Item& other) { return !precedes(one, other); };
  if (std::adjacent_find(nodes.begin(), nodes.end(), is_out_of_order) == nodes.end()) return;
  std::sort(nodes.begin(), nodes.end(), [](const Item& one, const Item& other) { return precedes(one, other); });
  nodes.erase(std::unique(nodes.begin(), nodes.end(), is_out_of_order), nodes.end());
}

}  // namespace xmlmap::xpath
