// Functions on nodes and their names.

#include <fmt/core.h>

#include <filesystem>
#include <set>

#include "model/support/nearest.hpp"
#include "model/support/strings.hpp"
#include "model/xpath/functions/function.hpp"

namespace xmlmap::xpath {
namespace {

constexpr std::string_view xml_namespace_uri = "http://www.w3.org/XML/1998/namespace";

NameParts name_of_argument(const Call& call) {
  const Item node = call.node(0);
  return node.is_absent() ? NameParts{"", ""}
                          : NameParts{.uri = node.node().name().uri, .qualified = node.node().name().qualified};
}

std::optional<std::string_view> attribute_of(Node element, std::string_view uri, std::string_view local) {
  for (NodeIndex at = element.index + 1, end = element.document->children_begin(element.index); at < end; ++at) {
    const NodeName& name = element.document->name(at);
    if (name.local() == local && name.uri == uri) return element.document->text(at);
  }
  return std::nullopt;
}

Item node_name(const Call& call) {
  const NameParts name = name_of_argument(call);
  return name.qualified.empty() ? Item() : make_qualified_name(name, call.context.texts);
}

Item root_of(const Call& call) {
  const Item node = call.node(0);
  return node.is_absent() ? node : Node{.document = node.node().document};
}

Item has_language(const Call& call) {
  const std::string wanted = lower_case(call.text(0));
  const Item start = call.node(1);
  if (start.is_absent()) call.fail("XPTY0004", "needs a node, but got nothing");
  for (Node node = start.node(); node.index != no_node; node.index = node.document->parent(node.index)) {
    if (const auto language = attribute_of(node, xml_namespace_uri, "lang")) {
      return Item::of_boolean((lower_case(*language) + '-').starts_with(wanted + '-'));
    }
  }
  return Item::of_boolean(false);
}

Item is_nilled(const Call& call) {
  const Item node = call.node(0);
  // Only validation makes an element nilled, and the tree does not note that.
  return node.is_absent() || node.node().kind() != NodeKind::element ? Item() : Item::of_boolean(false);
}

Item generate_id(const Call& call) {
  const Item node = call.node(0);
  return call.copy(node.is_absent() ? ""
                                    : fmt::format("d{}n{}", call.context.index_of(*node.node().document).number(),
                                                  node.node().index));
}

Item file_uri(const Call& call, const Document& document) {
  if (document.file().empty()) call.fail("FODC0002", "does not know the file here", "pass its name as a parameter");
  std::error_code unknown;
  const std::string path = std::filesystem::absolute(document.file(), unknown).lexically_normal();
  return call.copy("file:" + percent_encoded(unknown ? document.file() : path, "!$&'()*+,-./:;=@_~"),
                   ItemType::any_uri);
}

Item document_uri(const Call& call) {
  const Item node = call.node(0);
  return node.is_absent() || node.node().index != 0 ? Item() : file_uri(call, *node.node().document);
}

Item base_uri(const Call& call) {
  const Item start = call.node(0);
  if (start.is_absent()) return start;
  for (Node node = start.node(); node.index != no_node; node.index = node.document->parent(node.index)) {
    if (attribute_of(node, xml_namespace_uri, "base"))
      call.fail("FONS0005", "cannot resolve xml:base", "use document-uri(/), or @xml:base");
  }
  return file_uri(call, *start.node().document);
}

NameParts checked_name(const Call& call, std::string_view qualified) {
  const NameParts name{.qualified = qualified};
  if (!name.is_valid()) call.fail("FOCA0002", fmt::format("got {}, which is no name", in_quotes(qualified)));
  return name;
}

Item build_name(const Call& call) {
  const std::string_view uri = call.text(0);
  NameParts name = checked_name(call, call.required_text(1));
  name.uri = uri;
  if (uri.empty() && !name.prefix().empty()) call.fail("FOCA0002", "got a prefix, but no namespace");
  return make_qualified_name(name, call.context.texts);
}

Item resolve_name(const Call& call) {
  const Item text = call.atom(0, ItemType::string);
  const Node element = call.element(1);
  if (text.is_absent()) return text;
  NameParts name = checked_name(call, without_outer_space(text.text()));
  name.uri = element.document->namespace_of(element.index, name.prefix()).value_or("");
  if (name.uri.empty() && !name.prefix().empty())
    call.fail("FONS0004", fmt::format("finds no namespace for the prefix {}", name.prefix()));
  return make_qualified_name(name, call.context.texts);
}

enum class NamePart { prefix, local, uri };

template <NamePart part>
Item part_of_name(const Call& call) {
  const Item value = call.atom(0, ItemType::qualified_name);
  if (value.is_absent()) return value;
  const NameParts name = parts_of_name(value);
  if (part == NamePart::uri) return Item::of_text(name.uri, ItemType::any_uri);
  const std::string_view text = part == NamePart::prefix ? name.prefix() : name.local();
  return text.empty() ? Item() : Item::of_text(text, ItemType::name_without_colon);
}

Item namespace_for_prefix(const Call& call) {
  const std::string_view prefix = call.text(0);
  const Node element = call.element(1);
  const std::string_view uri = element.document->namespace_of(element.index, prefix).value_or("");
  return uri.empty() ? Item() : Item::of_text(uri, ItemType::any_uri);
}

void prefixes_in_scope(const Call& call, Sequence& out) {
  std::set<std::string_view> seen = {"xml"};
  out.push_back(Item::of_text("xml"));
  for (Node node = call.element(0); node.index != no_node; node.index = node.document->parent(node.index)) {
    for (const Document::Declaration& declaration : node.document->declarations(node.index)) {
      if (seen.insert(declaration.prefix).second && !declaration.uri.empty())
        out.push_back(Item::of_text(declaration.prefix));
    }
  }
}

}  // namespace

std::span<const Function> node_functions() {
  using enum Yield;
  static const Function all[] = {
      {"name", 0, 1, texts, [](const Call& call) { return Item::of_text(name_of_argument(call).qualified); },
       Function::Default::context_item},
      {"local-name", 0, 1, texts, [](const Call& call) { return Item::of_text(name_of_argument(call).local()); },
       Function::Default::context_item},
      {"namespace-uri", 0, 1, texts,
       [](const Call& call) { return Item::of_text(name_of_argument(call).uri, ItemType::any_uri); },
       Function::Default::context_item},
      {"node-name", 1, 1, other_atoms, node_name},
      {"root", 0, 1, nodes, root_of, Function::Default::context_item},
      {"lang", 1, 2, booleans, has_language, Function::Default::context_item},
      {"document-uri", 1, 1, texts, document_uri},
      {"base-uri", 0, 1, texts, base_uri, Function::Default::context_item},
      {"nilled", 1, 1, booleans, is_nilled},
      {"generate-id", 0, 1, texts, generate_id, Function::Default::context_item},
      {"QName", 2, 2, other_atoms, build_name},
      {"resolve-QName", 2, 2, other_atoms, resolve_name},
      {"prefix-from-QName", 1, 1, texts, part_of_name<NamePart::prefix>},
      {"local-name-from-QName", 1, 1, texts, part_of_name<NamePart::local>},
      {"namespace-uri-from-QName", 1, 1, texts, part_of_name<NamePart::uri>},
      {"namespace-uri-for-prefix", 2, 2, texts, namespace_for_prefix},
      {"in-scope-prefixes", 1, 1, texts, prefixes_in_scope},

  };
  return all;
}

}  // namespace xmlmap::xpath
