#include "importer/talend/components/output_trees.hpp"

#include <algorithm>

namespace xmlmap::importing {
namespace {

/// A row of the table ROOT, GROUP or LOOP, with those of its attributes and namespaces.
struct ListedElement {
  std::string path;
  bool is_main = false;
  std::optional<long long> order;
  TreeNode node;
};

TreeNode listed_node(const Options& row, const std::string& column) {
  const std::string kind = row.raw("ATTRIBUTE");
  const std::string path = row.raw("PATH");
  using enum TreeNode::Kind;
  return {.column = {stripped(path.substr(path.rfind('/') + 1))},
          .kind = kind == "attri" ? attribute
                  : kind == "ns"  ? declaration
                                  : element,
          .expression = column,
          .constant = column.empty() ? row.raw("VALUE") : ""};
}

/// With `flow`, only its rows: a tFileOutputMSXML has FLOW or FLOW:COLUMN where the others have COLUMN.
std::vector<ListedElement> listed_elements(const Component& component, const std::string& flow) {
  std::vector<ListedElement> elements;
  for (const std::string table : {"ROOT", "GROUP", "LOOP"}) {
    const std::size_t before = elements.size();
    for (const Options& row : component.table(table)) {
      std::string column = row.raw("COLUMN");
      if (!flow.empty() && parts_of(column, ":").front() != flow) continue;
      if (!flow.empty()) column.erase(0, flow.size() + 1);
      TreeNode node = listed_node(row, column);
      if (node.kind != TreeNode::Kind::element) {
        if (elements.empty()) throw Untranslatable("its tree starts with no element");
        elements.back().node.children.push_back(std::move(node));
        continue;
      }
      node.is_loop = table == "LOOP" && elements.size() == before;
      node.is_group = table == "GROUP" && row.raw("ATTRIBUTE") == "main";
      elements.push_back(
          {row.raw("PATH"), row.raw("ATTRIBUTE") == "main" || node.is_loop, whole_number(row.raw("ORDER")), node});
    }
  }
  return elements;
}

/// The parent of an element on the way to the loop is the last such before it; of any other, the nearest.
TreeNode assembled(const std::vector<ListedElement>& elements, std::size_t at) {
  std::vector<std::size_t> children;
  for (std::size_t i = at + 1; i < elements.size(); ++i) {
    const std::string above = elements[i].path.substr(0, elements[i].path.rfind('/'));
    if (above != elements[at].path) continue;
    const auto is_rival = [&](const ListedElement& other) {
      return other.path == above && (other.is_main || !elements[i].is_main);
    };
    if (is_rival(elements[at]) && std::none_of(&elements[at + 1], &elements[i], is_rival)) children.push_back(i);
  }

  std::ranges::stable_sort(children, {}, [&](std::size_t i) { return elements[i].order; });
  TreeNode node = elements[at].node;
  for (const std::size_t child : children) node.children.push_back(assembled(elements, child));
  return node;
}

}  // namespace

TreeNode listed_tree(const Component& component, const std::string& flow) {
  constexpr std::ptrdiff_t deepest = 200;
  const std::vector<ListedElement> elements = listed_elements(component, flow);
  for (const ListedElement& element : elements) {
    if (std::ranges::count(element.path, '/') > deepest)
      throw Untranslatable("its tree is more than 200 elements deep");
  }
  if (elements.empty()) throw Untranslatable("it has no tree");
  TreeNode root = assembled(elements, 0);
  const auto is_element = [](const TreeNode* node) { return node->kind == TreeNode::Kind::element; };
  if (std::ranges::count_if(root.branch(), is_element) != std::ssize(elements) || root.loops().size() != 1) {
    throw Untranslatable("its tree has no loop, or an element with no parent");
  }
  return root;
}

TreeNode simple_tree(const Component& component, const Rows& rows) {
  TreeNode tree{.column = {component.text("ROW_TAG", "row")}, .is_loop = true};
  const std::vector<Options>& groups = component.table(component.is_on("USE_DYNAMIC_GROUPING") ? "GROUP_BY" : "");
  const std::vector<Options>& entries = component.table("MAPPING");
  std::map<std::string, std::string> tags;
  for (std::size_t i = 0; i < rows.columns.size(); ++i) {
    const Options entry = i < entries.size() ? entries[i] : Options();
    const std::string& column = rows.columns[i].column.name;
    tags[column] = entry.is_on("SCHEMA_COLUMN_NAME", true) ? column : entry.text("LABEL");
    if (std::ranges::any_of(groups, [&](const Options& group) { return group.raw("COLUMN") == column; })) continue;
    tree.children.push_back({.column = {tags[column]},
                             .kind = entry.is_on("AS_ATTRIBUTE") ? TreeNode::Kind::attribute : TreeNode::Kind::element,
                             .expression = column});
  }
  for (auto group = groups.rbegin(); group != groups.rend(); ++group) {
    const TreeNode key{{group->text("LABEL")}, TreeNode::Kind::attribute, group->raw("COLUMN")};
    tree = {.column = {tags[group->raw("COLUMN")]}, .is_group = true, .children = {key, tree}};
  }
  const std::vector<Options>& roots = component.table("ROOT_TAGS");
  for (auto root = roots.rbegin(); root != roots.rend(); ++root)
    tree = {.column = {root->text("TAG")}, .children = {tree}};
  return roots.empty() ? TreeNode{.column = {"root"}, .children = {tree}} : tree;
}

}  // namespace xmlmap::importing
