// From named branches to the keys of a mapping.

#include <algorithm>

#include "mapper/inference/design/outline.hpp"
#include "model/qname.hpp"

namespace xmlmap::inference {
namespace {

bool has_plain_element(const Shape& shape) {
  return std::ranges::any_of(shape.children, [](const Shape& child) {
    return (child.kind == Shape::Kind::element && child.name.uri().empty()) || has_plain_element(child);
  });
}

std::optional<std::string> default_namespace(const Survey& survey) {
  const auto& roots = survey.top.children;
  if (has_plain_element(survey.top)) {
    // Without this, a plain name would also match the root's namespace.
    const bool has_namespace = std::ranges::any_of(roots, [](const Shape& root) { return !root.name.uri().empty(); });
    return has_namespace ? std::optional<std::string>("") : std::nullopt;
  }
  if (roots.front().name.prefix.empty()) return roots.front().name.uri();
  const auto declared = std::ranges::find(survey.declarations, "", &NamespaceDeclaration::prefix);
  if (declared == survey.declarations.end() || survey.has_plain_elements) return std::nullopt;
  return declared->uri;
}

void add_children(YamlDraft& draft, const Branch& parent, const std::string& path, const std::string& recursive_table) {
  draft.layout = YamlDraft::Layout::lines;
  for (const Branch& branch : parent.children) {
    const bool is_unnamed = branch.kind == Branch::Kind::unnamed;
    YamlDraft& node = draft.add(is_unnamed ? branch.step + ' ' + branch.table : path + branch.step, {});
    if (branch.is_like) node.add("$like", recursive_table);
    if (branch.is_loop && !is_unnamed) node.add("$loop", branch.table);
    for (const Column& column : branch.columns) {
      const std::string type = column.kind == TypeKind::text ? "" : ' ' + Type{column.kind}.name();
      YamlDraft& entry = column.xpath.empty() ? node.add(column.directive, column.name + type)
                                              : node[column.directive].add(column.name + type, column.xpath);
      entry.comment = column.comment;
      if (!column.xpath.empty()) node[column.directive].layout = YamlDraft::Layout::lines;
      if (column.is_qname && column.xpath.empty()) node.add("$format", std::string(qname_format));
    }
    for (const auto& [directive, value] : branch.settings) node.add(directive, value);
    if (!branch.left_out.empty()) node.add("$ignore", "true").comment = "left out: " + branch.left_out;
    add_children(node, branch, "", branch.has_like ? branch.table : recursive_table);
    if (branch.children.empty() && !branch.is_loop && branch.columns.size() <= 1 && !node.has("$xpath"))
      node.layout = YamlDraft::Layout::braces;
  }
}

}  // namespace

void drop_examples(Branch& branch) {
  for (Column& column : branch.columns) {
    if (column.is_comment_a_value) column.comment.clear();
  }
  for (Branch& child : branch.children) drop_examples(child);
}

YamlDraft draft_children(const Branch& parent, const std::string& path) {
  YamlDraft draft;
  add_children(draft, parent, path, "");
  draft.shorten_tree();
  return draft;
}

Prefixes prefixes_of(const Survey& survey) {
  Prefixes prefixes(survey.versions);
  if (const auto uri = default_namespace(survey)) prefixes.offer("", *uri);
  for (const auto& [prefix, uri] : survey.declarations) {
    if (!prefix.empty()) prefixes.offer(prefix, uri);
  }
  // A value must be able to name each namespace, also where its own prefix has gone to another.
  for (const auto& [prefix, uri] : survey.declarations) {
    if (survey.has_qnames) static_cast<void>(prefixes.spell({.uri = uri, .prefix = prefix}));
  }
  return prefixes;
}

}  // namespace xmlmap::inference
