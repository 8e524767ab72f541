// Functions that find nodes: by key, by ID, and in other documents.

#include <fmt/core.h>

#include "model/schema/types/simple_type.hpp"
#include "model/support/nearest.hpp"
#include "model/support/strings.hpp"
#include "model/xpath/functions/function.hpp"

namespace xmlmap::xpath {
namespace {

using KeyTable = DocumentIndex::KeyTable;

/// Outside the standard mode all keys are strings.
Item as_key(Context& context, const Item& atom) {
  return context.mode == Mode::standard ? atom : Item::of_text(string_value(atom, context.mode, context.texts));
}

void add_entry(KeyTable& table, const Item& value, NodeIndex node) {
  const Item kept = value.views_text() ? Item::of_text(table.texts.copy(value.text()), value.type()) : value;
  table.nodes.emplace(hash_value(kept), std::pair(kept, node));
}

void fill_key_table(Context& context, const Key& key, const Document& document, KeyTable& table) {
  ScopedBinding current(context, current_item_slot);
  for (NodeIndex node = 0; node < document.size(); ++node) {
    const Focus focus{.item = Node{&document, node}};
    const TextStore::Mark mark = context.texts.mark();
    current.bind({&focus.item, 1});
    for (const Key::Definition& definition : key.definitions) {
      if (!definition.match->test(context, focus)) continue;
      definition.use->any(context, focus, [&](const Item& item) {
        return visit_atoms(context, item, [&](const Item& atom) {
          add_entry(table, as_key(context, atom), node);
          return false;
        });
      });
    }
    context.texts.rewind(mark);
  }
}

const KeyTable& table_of(const Call& call, const Key& key, const Document& document) {
  KeyTable& table = call.context.index_of(document).key_table(&key);
  const std::uint64_t stamp = call.context.stamp_of(key.uses);
  if (table.stamp == stamp) return table;
  if (table.is_being_filled) call.fail("XTDE0640", "is used in the definition of its own key");
  call.context.check_stack();
  table = {.is_being_filled = true};
  try {
    fill_key_table(call.context, key, document, table);
  } catch (...) {
    table = {};
    throw;
  }
  table.is_being_filled = false;
  table.stamp = stamp;
  return table;
}

/// Appends the nodes in `top`, or `top` itself, that the table has for the value.
void look_up(const KeyTable& table, const Item& value, Node top, Sequence& out) {
  if (is_nan(value)) return;
  for (auto [entry, end] = table.nodes.equal_range(hash_value(value)); entry != end; ++entry) {
    const auto& [key, node] = entry->second;
    if (node >= top.index && node < top.document->end(top.index) && is_same_value(key, value)) {
      append_within_limit(out, Node{top.document, node});
    }
  }
}

Node searched_node(const Call& call) {
  const Item node = call.node(call.size() - 1);
  if (node.is_absent()) call.fail("XPTY0004", "needs a node to search in, but got nothing");
  return node.node();
}

void find_by_key(const Call& call, Sequence& out) {
  const Node top = searched_node(call);
  const KeyTable& table = table_of(call, key_named(call.context.program, call.required_text(0)), *top.document);
  call.for_each_atom(1, [&](const Item& atom) { look_up(table, as_key(call.context, atom), top, out); });
  sort_nodes(out);
}

/// The tree knows as IDs only `xml:id`, and the attributes that a schema gave that type.
void find_by_id(const Call& call, Sequence& out) {
  if (call.context.mode == Mode::mapping) return;
  const Document& document = *searched_node(call).document;
  KeyTable& table = call.context.index_of(document).key_table(nullptr);
  for (NodeIndex node = 0; !table.stamp && node < document.size(); ++node) {
    if (document.kind(node) != NodeKind::attribute) continue;
    if (document.name(node).qualified == "xml:id" ||
        (document.type(node) != nullptr && document.type(node)->form == SimpleType::Form::id)) {
      add_entry(table, Item::of_text(without_outer_space(document.text(node))), document.parent(node));
    }
  }
  table.stamp = 0;
  call.for_each_atom(0, [&](const Item& atom) {
    for_each_word(converted(call.context, atom, ItemType::string, call.name()).text(), [&](std::string_view word) {
      look_up(table, Item::of_text(word), {.document = &document}, out);
      return true;
    });
  });
  sort_nodes(out);
}

Item open_document(const Call& call) {
  const Item uri = call.atom(0, ItemType::string);
  return uri.is_absent() ? uri : Node{.document = &load_document(call.context.program, uri.text())};
}

void open_documents(const Call& call, Sequence& out) {
  call.for_each_atom(0, [&](const Item& atom) {
    const std::string_view uri = converted(call.context, atom, ItemType::string, call.name()).text();
    append_within_limit(out, Node{.document = &load_document(call.context.program, uri)});
  });
  sort_nodes(out);
}

Item is_document_available(const Call& call) {
  const Item uri = call.atom(0, ItemType::string);
  try {
    if (!uri.is_absent()) (void)load_document(call.context.program, uri.text());
    return Item::of_boolean(!uri.is_absent());
  } catch (const XPathError&) {
    return Item::of_boolean(false);
  }
}

}  // namespace

const Key& key_named(const ProgramParts& program, std::string_view name) {
  // Prefixes are not known here, and a rule set that has two keys of one local name is rare.
  const std::string_view local = name.substr(name.find(':') + 1);
  const Key* found = nullptr;
  for (const auto& [key_name, key] : program.keys) {
    if (key_name.local != local || key_name.uri.empty() != (local == name)) continue;
    if (found != nullptr)
      throw XPathError("XTDE1260", fmt::format("keys in two namespaces are named {}", local), "rename one");
    found = &key;
  }
  if (found != nullptr) return *found;
  std::vector<std::string> names;
  for (const auto& [key_name, key] : program.keys) names.push_back(key_name.local);
  throw XPathError("XTDE1260", fmt::format("there is no key {}", in_quotes(name)),
                   names.empty() ? "define it with xsl:key" : suggestion(local, names));
}

const Document& load_document(const ProgramParts& program, std::string_view uri) {
  return program.options.load_document(uri);
}

std::span<const Function> lookup_functions() {
  using enum Yield;
  static const Function all[] = {
      {"key", 2, 3, nodes, find_by_key, Function::Default::root},
      {"id", 1, 2, nodes, find_by_id, Function::Default::root},
      {"doc", 1, 1, nodes, open_document},
      {"document", 1, 1, nodes, open_documents},
      {"doc-available", 1, 1, booleans, is_document_available},
  };
  return all;
}

}  // namespace xmlmap::xpath
