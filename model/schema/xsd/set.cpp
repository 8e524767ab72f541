#include "model/schema/xsd/set.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "model/schema/limited_parse.hpp"
#include "model/schema/local_files.hpp"
#include "model/step.hpp"
#include "model/support/nearest.hpp"

namespace xmlmap {
namespace {

// Very many schemas import these four attributes from the W3C's site.
constexpr std::string_view xml_attributes_xsd = R"(<schema xmlns="http://www.w3.org/2001/XMLSchema"
targetNamespace="http://www.w3.org/XML/1998/namespace">
<attribute name="base" type="anyURI"/><attribute name="id" type="ID"/>
<attribute name="lang"><simpleType><restriction base="token">
<pattern value="([A-Za-z]{1,8}(-[A-Za-z0-9]{1,8})*)?"/></restriction></simpleType></attribute>
<attribute name="space"><simpleType><restriction base="token">
<enumeration value="default"/><enumeration value="preserve"/></restriction></simpleType></attribute>
<attributeGroup name="specialAttrs"><attribute ref="xml:base"/><attribute ref="xml:id"/>
<attribute ref="xml:lang"/><attribute ref="xml:space"/></attributeGroup></schema>)";

[[noreturn]] void refuse_missing_file(XsdNode node) {
  node.fail(fmt::format("cannot find {}, which this schema {}s", node.token("schemaLocation"), node.tag()),
            "nothing is fetched from a network: keep a copy beside this file, or list it in catalog.xml beside the "
            "schema or in a catalog of XML_CATALOG_FILES");
}

}  // namespace

XsdSet::XsdSet(std::span<const std::filesystem::path> files, const Limits& limits)
    : limits_(limits), catalog_folder_(files.front().parent_path()) {
  for (const std::filesystem::path& path : files) {
    const auto [file, is_new] = open(path, "");
    named_namespaces_.push_back(file->target);
    if (is_new) read(*file);
  }
  settle_missing_imports();
}

XsdSet::Key XsdSet::key_of(XsdNode definition) {
  const std::string_view tag = definition.tag();
  return {tag.ends_with("Type") ? "type" : tag, {definition.file().target, definition.token("name")}};
}

XsdFile& XsdSet::parse(const std::filesystem::path& path, const std::string& bytes) {
  const LocalFiles gate;
  XsdFile& file = files_.emplace_back(XsdFile{.path = path});
  // A namespace name that is no URI is reported too, but leaves a document to go on with.
  if (!parse_xsd_file(file, bytes, limits_)) {
    gate.throw_any_error(path);
    throw Error(ErrorCode::mapping, {path}, "the schema is empty");
  }
  const XsdNode root(file);
  if (root.tag() != "schema" || !root.get().is_in_xsd_namespace) {
    root.fail(fmt::format("this is no XML Schema: its root is {}, not xs:schema", root.tag()),
              "a schema is an XSD, or a DTD in a file whose name ends in .dtd");
  }
  drop_parts_for_other_versions(file);
  file.target = root.token("targetNamespace");
  return file;
}

std::pair<XsdFile*, bool> XsdSet::open(const std::filesystem::path& path, const std::string& outer_target) {
  std::error_code ignored;
  const std::filesystem::path identity = std::filesystem::weakly_canonical(path, ignored);
  for (auto known = by_path_and_target_.lower_bound({identity, ""});
       known != by_path_and_target_.end() && known->first.first == identity; ++known) {
    XsdFile* file = known->second;
    if (file->target == outer_target || (!file->chameleon && !file->target.empty())) return {file, false};
  }
  XsdFile& file = parse(path, read_schema_file(path));
  file.chameleon = file.target.empty() && !outer_target.empty();
  if (file.chameleon) file.target = outer_target;
  by_path_and_target_[{identity, file.target}] = &file;
  return {&file, true};
}

void XsdSet::read(const XsdFile& file) {
  used_.push_back(&file);
  namespaces_.insert(file.target);
  const std::span<const XsdNode> nodes = XsdNode(file).children();
  for (const XsdNode node : nodes) {
    if (!node.attribute("name")) continue;
    const auto [first, is_new] = definitions_.emplace(key_of(node), node);
    if (!is_new)
      node.fail(fmt::format("{} is defined at {} already", node.token("name"), first->second.place().text()));
    order_.push_back(&*first);
  }
  for (const XsdNode node : nodes) {
    if (node.tag() == "include" || node.tag() == "redefine") include(node);
  }
  for (const XsdNode node : nodes) {
    if (node.tag() == "import") import(node);
  }
}

void XsdSet::include(XsdNode node) {
  const auto path = locate_schema(node.token("schemaLocation"), node.file().path.parent_path(), catalog_folder_);
  if (!path) refuse_missing_file(node);
  const auto [file, is_new] = open(*path, node.file().target);
  if (file->target != node.file().target) {
    node.fail(fmt::format("{} has another target namespace, so it must be imported", path->string()));
  }
  if (is_new) read(*file);
  for (const XsdNode replacement : node.children()) {
    const Key key = key_of(replacement);
    originals_.emplace(replacement, find(key.first, key.second, replacement));
    definitions_.at(key) = replacement;
  }
}

bool XsdSet::repeats_definitions(const XsdFile& file) const {
  return namespaces_.contains(file.target) && std::ranges::any_of(XsdNode(file).children(), [&](XsdNode node) {
           return node.attribute("name") && definitions_.contains(key_of(node));
         });
}

void XsdSet::import(XsdNode node) {
  const std::string uri = node.token("namespace");
  const std::string location = node.token("schemaLocation");
  const std::filesystem::path folder = node.file().path.parent_path();
  auto path = location.empty() ? std::nullopt : locate_schema(location, folder, catalog_folder_);
  if (!path && !uri.empty()) path = locate_schema(uri, folder, catalog_folder_);
  if (!path) return missing_imports_.push_back(node);

  const auto [file, is_new] = open(*path, "");
  if (file->target != uri) {
    node.fail(fmt::format("{} is for the namespace \"{}\", not \"{}\"", path->string(), file->target, uri));
  }
  // Several files may add to one namespace, but a second copy of the same schema is passed over.
  if (is_new && !repeats_definitions(*file)) read(*file);
}

void XsdSet::settle_missing_imports() {
  for (const XsdNode node : missing_imports_) {
    const std::string uri = node.token("namespace");
    if (uri == xml_namespace && !namespaces_.contains(uri)) {
      read(parse("xml.xsd", std::string(xml_attributes_xsd)));
    }
    if (!namespaces_.contains(uri) && node.attribute("schemaLocation")) refuse_missing_file(node);
  }
}

XsdNode XsdSet::find(std::string_view kind, const ExpandedName& name, XsdNode from) const {
  if (const auto found = definitions_.find({kind, name}); found != definitions_.end()) return found->second;
  std::vector<std::string> names;
  for (const auto* definition : order_) {
    const auto& [other_kind, other] = definition->first;
    if (other_kind == kind && other.uri == name.uri) names.push_back(other.local);
  }
  const auto nearest = nearest_word(name.local, names);
  from.fail(fmt::format("no {} {} is defined{}", kind, name.local, name.uri.empty() ? "" : " in " + name.uri),
            !namespaces_.contains(name.uri) ? "if another XSD defines it, list that file too under schema"
            : nearest                       ? "did you mean " + *nearest + "?"
                                            : "");
}

XsdNode XsdSet::find_original(std::string_view kind, const ExpandedName& name, XsdNode from) const {
  const XsdNode latest = find(kind, name, from);
  for (auto link = originals_.find(latest); link != originals_.end(); link = originals_.find(link->second)) {
    if (from.is_within(link->first)) return link->second;
  }
  return latest;
}

std::vector<XsdNode> XsdSet::definitions(std::string_view kind) const {
  std::vector<XsdNode> nodes;
  for (const auto* definition : order_) {
    if (definition->first.first == kind) nodes.push_back(definition->second);
  }
  return nodes;
}

bool XsdSet::is_named_namespace(const std::string& uri) const {
  return std::ranges::count(named_namespaces_, uri) != 0;
}

std::map<std::string, std::string> XsdSet::prefixes() const {
  std::map<std::string, std::string> prefixes;
  for (const XsdFile* file : used_) {
    for (const auto& [prefix, uri] : file->root->bindings) {
      if (!prefix.empty()) prefixes.emplace(uri, prefix);
    }
  }
  return prefixes;
}

}  // namespace xmlmap
