#include <fmt/core.h>

#include <map>

#include "mapper/check/outline.hpp"

namespace xmlmap {
namespace {

std::string scope_words(const Node& node, const Mapping& mapping) {
  const Scope& scope = mapping.scopes[node.scope];
  if (node.like) return "loop " + scope.name + " again";
  std::string words = scope.kind == Scope::Kind::loop ? "loop " + scope.name
                      : scope.consecutive             ? "group of neighbours"
                                                      : "group";
  if (scope.kind == Scope::Kind::group && !scope.key.empty()) {
    std::string key;
    for (const FieldId field : scope.key) add_part(key, mapping.fields[field].name);
    words += " by " + key;
  }
  if (scope.whole) add_part(words, "rejected as a whole");
  if (scope.keep_parent) add_part(words, "keeps empty parents");
  return words;
}

std::string field_words(const Field& field) {
  const std::string notes = describe_field(field);
  return "→ " + field.name + (notes.empty() ? "" : " (" + notes + ')');
}

std::string constant_words(const Constant& constant, const Mapping& mapping) {
  switch (constant.kind) {
    case Constant::Kind::text:
      return "= " + in_quotes(constant.text);
    case Constant::Kind::parameter:
      return "= parameter " + constant.text;
    case Constant::Kind::field:
      break;
  }
  const bool is_checked = constant.stated.has_value();
  return "= " + on_one_line(mapping.fields[constant.field].name) + (is_checked ? ", which flatten checks" : "");
}

/// The directives of `node`, with `column` in its place among them.
std::string words_around(const std::string& column, const Node& node, const Mapping& mapping) {
  std::string words = node.opens_scope ? scope_words(node, mapping) : "";
  if (!column.empty()) words += (words.empty() ? "" : "  ") + column;
  if (node.constant) words += (words.empty() ? "" : "  ") + constant_words(*node.constant, mapping);
  if (node.null != Node::Null::omit) add_part(words, node.null == Node::Null::nil ? "nil for null" : "empty for null");
  if (node.is_ignored && node.fields.empty() && node.children.empty() && !node.constant) add_part(words, "ignored");
  if (node.is_escaped) add_part(words, "its text is XML");
  if (node.cdata) add_part(words, "as CDATA");
  return words;
}

std::string node_words(const Node& node, const Mapping& mapping) {
  return words_around(node.fields.empty() ? "" : field_words(mapping.fields[node.fields[0]]), node, mapping);
}

void outline_node(const Node& first, const std::string& branch, const std::string& indent, const Mapping& mapping,
                  Outline& outline) {
  // Steps that only lead on share a line with the next.
  const Node* node = &first;
  std::string path = node->step.text();
  while (node->children.size() == 1 && node_words(*node, mapping).empty() && !node->children[0].step.is_unnamed()) {
    node = node->children.data();
    path += (node->step.kind == Step::Kind::descendant ? "" : "/") + node->step.text();
  }
  outline.push_back({branch + path, node_words(*node, mapping)});
  for (std::size_t i = 1; i < node->fields.size(); ++i) {
    outline.push_back({indent + (node->children.empty() ? "" : "│"), field_words(mapping.fields[node->fields[i]])});
  }
  for (const Node& child : node->children) {
    const bool is_last = &child == &node->children.back();
    outline_node(child, indent + (is_last ? "└─ " : "├─ "), indent + (is_last ? "   " : "│  "), mapping, outline);
  }
}

}  // namespace

std::string describe_field(const Field& field) {
  static const std::map<Field::Role, std::string> facts = {
      {Field::Role::name, "its name"},         {Field::Role::namespace_uri, "its namespace"},
      {Field::Role::position, "its position"}, {Field::Role::present, "whether it is there"},
      {Field::Role::file, "its file"},         {Field::Role::line, "its line"}};
  std::string notes = facts.contains(field.role) ? facts.at(field.role) : field.xpath;
  if (field.many == Field::Many::join) add_part(notes, "all, joined by " + in_quotes(field.separator));
  if (field.many == Field::Many::first || field.many == Field::Many::last) {
    add_part(notes, field.many == Field::Many::first ? "the first" : "the last");
  }
  if (field.has_several_paths) add_part(notes, field.is_outside_schema ? "not in the schema" : "one of several paths");
  if (!field.format.empty()) add_part(notes, field.format);
  if (field.default_value) add_part(notes, "default " + in_quotes(*field.default_value));
  if (field.required) add_part(notes, "required");
  return notes;
}

std::string describe_node(const Node& node, const Mapping& mapping) { return words_around("", node, mapping); }

Outline outline_tree(const Mapping& mapping) {
  Outline outline;
  for (const Node& root : mapping.tree.children) outline_node(root, "", "", mapping, outline);
  return outline;
}

}  // namespace xmlmap
