#include "importer/talend/components/map_tables.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace xmlmap::importing {
namespace {

const Element* with_id(const Element& element, const std::string& id) {
  if (element["id"] == id) return &element;
  for (const Element& child : element.children) {
    if (const Element* found = with_id(child, id)) return found;
  }
  return nullptr;
}

void list_references(const TreeNode& parent, const std::string& path,
                     std::vector<std::pair<std::string, const TreeNode*>>& all) {
  for (const TreeNode& node : parent.children) {
    if (node.kind == TreeNode::Kind::declaration) continue;
    all.emplace_back(path + (node.kind == TreeNode::Kind::attribute ? "/@" : "/") + node.column.name, &node);
    list_references(node, std::string(all.back().first), all);
  }
}

bool is_unmapped(const TreeNode& node) {
  return std::ranges::all_of(node.branch(), [](const TreeNode* inner) { return inner->expression.empty(); });
}

}  // namespace

const TreeNode* MapTable::document() const {
  const auto has_tree = [](const TreeNode& column) { return !column.children.empty(); };
  const auto is_used = [&](const TreeNode& column) { return has_tree(column) && !column.children[0].loops().empty(); };
  if (std::ranges::count_if(columns, is_used) > 1) throw Untranslatable(name + " has more than one document");
  const auto found = std::ranges::find_if(columns, is_used);
  if (found == columns.end()) return nullptr;
  if (found->is_loop || found->children.size() > 1) throw Untranslatable(name + " has a document with no single root");
  return &*found;
}

std::vector<std::pair<std::string, const TreeNode*>> MapTable::references() const {
  std::vector<std::pair<std::string, const TreeNode*>> all;
  for (const TreeNode& column : columns) {
    all.emplace_back(name + '.' + column.column.name, &column);
    list_references(column, all.back().first + ':', all);
  }
  return all;
}

bool MapTable::has_keys() const {
  return std::ranges::any_of(references(), [](const auto& entry) { return !entry.second->expression.empty(); });
}

/// A unique match is the last.
std::string MapTable::match() const {
  const std::string mode = (*element)["matchingMode"];
  if (!has_keys() || mode.starts_with("ALL_")) return "all";
  return mode == "FIRST_MATCH" ? "first" : "last";
}

MapTables::MapTables(const Component& component) : component_(component) {
  for (const Element& table : component.map.children) {
    if (table.name == "varTables") read_nodes(table, false, variables);
    if (table.name == "outputTrees" || table.name == "outputTables") outputs.push_back(read_table(table, true));
    if (table.name != "inputTrees" && table.name != "inputTables") continue;
    if (main || table.is("lookup")) {
      lookups.push_back(read_table(table, false));
    } else {
      main = read_table(table, false);
    }
  }
}

MapTable MapTables::read_table(const Element& table, bool is_output) {
  MapTable result{table["name"], &table,
                  table.is("activateExpressionFilter") ? stripped(table["expressionFilter"]) : ""};
  if (!table["isJoinTableOf"].empty()) throw Untranslatable(result.name + " is joined to another output");
  if (table.is("errorReject") || table.is("isErrorRejectTable"))
    throw Untranslatable(result.name + " takes Java's errors");
  all_expressions_ += result.filter + '\n';
  read_nodes(table, is_output, result.columns);
  if (const FlowSchema* schema = is_output ? component_.schema(result.name) : nullptr) {
    for (TreeNode& node : result.columns) {
      const auto described = std::ranges::find(schema->columns, node.column.name, &Column::name);
      if (described != schema->columns.end()) node.column = *described;
    }
  }
  return result;
}

void MapTables::read_nodes(const Element& parent, bool is_output, std::vector<TreeNode>& nodes) {
  for (const Element& element : parent.children) {
    if (!has_word("nodes children mapperTableEntries", element.name)) continue;
    if (element.is("choice") || element.is("substitution")) {
      std::vector<TreeNode> branches;
      read_nodes(element, is_output, branches);
      if (is_output) std::erase_if(branches, is_unmapped);
      // Marked as a group, it writes only the branch that leads to the loop.
      if (is_output && element.is("group"))
        std::erase_if(branches, [](const TreeNode& branch) { return branch.loops().empty(); });
      nodes.insert(nodes.end(), branches.begin(), branches.end());
      continue;
    }
    TreeNode node{.column = column_of(element),
                  .expression = stripped(element["expression"]),
                  .is_loop = element.is("loop"),
                  .is_group = element.is("group"),
                  .is_aggregate = element.is("aggregate"),
                  .is_optional = element.is("optional"),
                  .element = &element,
                  .loop_list = pointed_at(element["inputLoopNodesTable"])};
    if (element["nodeType"] == "ATTRIBUT") node.kind = TreeNode::Kind::attribute;
    if (element["nodeType"] == "NAME_SPACE") node.kind = TreeNode::Kind::declaration;
    if (node.kind == TreeNode::Kind::declaration)
      node.column.name = node.column.name == "(default)" ? "" : stripped(node.column.name);
    if (element.name == "children") node.constant = std::exchange(node.column.default_value, "");
    all_expressions_ += node.expression + '\n';
    read_nodes(element, is_output, node.children);
    nodes.push_back(std::move(node));
  }
}

/// A pointer is an id, or positions as in //@node.3/@nodeData/@inputTrees.0/@nodes.0/@children.1.
const Element* MapTables::pointed_at(const std::string& pointer) const {
  constexpr std::string_view data = "/@nodeData";
  if (pointer.empty()) return nullptr;
  if (pointer.find(data) == std::string::npos) return with_id(component_.map, pointer);
  const Element* element = &component_.map;
  for (const std::string& step : parts_of(pointer.substr(pointer.find(data) + data.size()), "/@")) {
    if (step.empty()) continue;
    const std::vector<const Element*> namesakes = element->all(parts_of(step, ".").front());
    const long long index = whole_number(parts_of(step, ".").back()).value_or(-1);
    if (index < 0 || index >= std::ssize(namesakes)) return nullptr;
    element = namesakes[index];
  }
  return element;
}

std::vector<const TreeNode*> MapTables::loops_in(const Element& list) const {
  const std::vector<const TreeNode*> all =
      main && main->document() ? main->document()->loops() : std::vector<const TreeNode*>();
  std::vector<const TreeNode*> loops;
  for (const std::string& pointer : parts_of(list["inputloopnodes"], " ")) {
    const auto found = std::ranges::find(all, pointed_at(pointer), &TreeNode::element);
    if (found != all.end() && std::ranges::count(loops, *found) == 0) loops.push_back(*found);
  }
  return loops;
}

bool MapTables::mentions(std::string expression, const std::string& reference) {
  std::erase(expression, ' ');
  const bool is_node = reference.find(':') != std::string::npos;
  if (is_node) return expression.find('[' + reference + ']') != std::string::npos;
  for (std::size_t at = expression.find(reference); at != std::string::npos; at = expression.find(reference, at + 1)) {
    if (!expression.substr(at + reference.size(), 2).starts_with(":/") &&
        !is_word_character(expression[at + reference.size()]))
      return true;
  }
  return false;
}

}  // namespace xmlmap::importing
