#include "importer/talend/components/xml_tree.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace xmlmap::importing {
namespace {

std::string prefix_in(const std::string& name) {
  const std::size_t colon = name.find(':');
  return colon == std::string::npos ? "" : name.substr(0, colon);
}

}  // namespace

std::vector<const TreeNode*> TreeNode::branch(const TreeNode* loop) const {
  std::vector<const TreeNode*> nodes{this};
  for (const TreeNode& child : children) {
    if (loop != nullptr && child.is_loop && &child != loop) continue;
    const std::vector<const TreeNode*> inside = child.branch(loop);
    nodes.insert(nodes.end(), inside.begin(), inside.end());
  }
  return nodes;
}

std::vector<const TreeNode*> TreeNode::loops() const {
  std::vector<const TreeNode*> nodes = branch();
  std::erase_if(nodes, [](const TreeNode* node) { return !node->is_loop; });
  return nodes;
}

TreeNames::TreeNames(const TreeNode& root, YamlDraft& mapping) {
  resolve(root, {});
  const bool can_have_default = std::ranges::none_of(
      uris_, [](const auto& entry) { return entry.first->kind == TreeNode::Kind::element && entry.second.empty(); });
  for (const auto& [node, uri] : uris_) {
    const std::string& name = node->column.name;
    const std::string own = node->kind == TreeNode::Kind::declaration ? name : prefix_in(name);
    std::string prefix = own == "xml" || own == "xsi" ? own : "";
    if (prefix.empty() && !uri.empty()) prefix = prefix_for(own.empty() && !can_have_default ? "ns" : own, uri);
    steps_[node] = (node->kind == TreeNode::Kind::attribute ? "@" : "") + prefix + (prefix.empty() ? "" : ":") +
                   name.substr(name.find(':') + 1);
  }
  for (const auto& [prefix, uri] : bindings_) mapping["namespaces"][prefix.empty() ? "default" : prefix] = uri;
  const auto declares_xsi = [](const auto& entry) {
    return entry.first->column.name == "xsi" && !entry.second.empty();
  };
  if (const auto xsi = std::ranges::find_if(uris_, declares_xsi); xsi != uris_.end())
    mapping["namespaces"]["xsi"] = xsi->second;
}

void TreeNames::resolve(const TreeNode& node, std::map<std::string, std::string> scope) {
  for (const TreeNode& child : node.children) {
    if (child.kind != TreeNode::Kind::declaration) continue;
    if (!child.expression.empty())
      throw Untranslatable("the namespace of " + node.column.name + " comes from " + child.expression);
    scope[child.column.name] = child.constant;
  }
  std::string prefix = node.kind == TreeNode::Kind::declaration ? node.column.name : prefix_in(node.column.name);
  if (!prefix.empty() && !scope.contains(prefix) && prefix != "xml" && prefix != "xsi")
    undeclared.insert(std::exchange(prefix, ""));
  uris_.emplace_back(&node, node.kind == TreeNode::Kind::attribute && prefix.empty() ? "" : scope[prefix]);
  for (const TreeNode& child : node.children) resolve(child, scope);
}

std::string TreeNames::prefix_for(const std::string& wish, const std::string& uri) {
  std::string prefix = wish == "default" ? "ns" : wish;
  for (int count = 2;; ++count) {
    const auto found = std::ranges::find(bindings_, prefix, &std::pair<std::string, std::string>::first);
    if (found == bindings_.end()) return bindings_.emplace_back(prefix, uri).first;
    if (found->second == uri) return prefix;
    prefix = (wish.empty() ? "ns" : wish) + std::to_string(count);
  }
}

Value as_text(const FlowColumn& column, const Column& described, const NumberMarks& marks) {
  if (column.value.kind != TypeKind::xml) return as_written(column.value, described, marks);
  return {column.prolog.empty() ? column.value.sql : text_literal(column.prolog).sql + " || " + column.value.operand()};
}

Column own_column(const Component& writer, const FlowColumn& column) {
  for (const FlowSchema& schema : writer.schemas) {
    const auto found = std::ranges::find(schema.columns, column.column.name, &Column::name);
    if (found != schema.columns.end() && found->type == column.column.type) return *found;
  }
  return column.column;
}

}  // namespace xmlmap::importing
