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
  return found == columns.end() ? nullptr : &*found;
}

std::vector<std::pair<std::string, const TreeNode*>> MapTable::references() const {
  std::vector<std::pair<std::string, const TreeNode*>> all;
  for (const TreeNode& column : columns) {
    all.emplace_back(name + '.' + column.column.name, &column);
    list_references(column, all.back().first + ':', all);
  }
  return all;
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

DocumentReader::DocumentReader(Rows& rows, const TreeNode& root, std::vector<const TreeNode*> loops)
    : rows_(rows), root_(root), loops_(std::move(loops)) {
  find_paths(root, {});
  if (std::ranges::count(root.branch(), TreeNode::Kind::declaration, &TreeNode::kind) > 0)
    steps_.emplace(root, rows.mapping);
  if (steps_ && !steps_->undeclared.empty()) steps_.reset();
  if (!steps_) rows.mapping["namespaces"] = "as-written";
  for (const TreeNode* loop : loops_) {
    rows.loops.push_back(rows.names.fresh_table(loop->column.name + "_loop"));
    draft_of(*loop)["$loop"] = rows.loops.back();
  }
  for (const TreeNode* loop : loops_) {
    if (loop->is_optional && loop != &root) make_optional(*loop);
  }
}

void DocumentReader::find_paths(const TreeNode& node, std::vector<const TreeNode*> path) {
  path.push_back(&node);
  for (const TreeNode& child : node.children) find_paths(child, path);
  paths_[&node] = std::move(path);
}

std::string DocumentReader::step_of(const TreeNode& node) const {
  return steps_ ? steps_->of(node) : (node.kind == TreeNode::Kind::attribute ? "@" : "") + node.column.name;
}

std::pair<const TreeNode*, std::size_t> DocumentReader::owner_of(const TreeNode& node) const {
  const std::vector<const TreeNode*>& path = paths_.at(&node);
  for (auto step = path.rbegin(); step != path.rend(); ++step) {
    for (std::size_t loop = 0; loop < loops_.size(); ++loop) {
      if (std::ranges::count(paths_.at(loops_[loop]), *step) > 0) return {*step, loop};
    }
  }
  return {&root_, 0};
}

/// We combine loops within their common parent, and Talend across the document. So a loop that shares more than the
/// root with an earlier one gets a branch of its own, by a predicate that is always true.
YamlDraft& DocumentReader::draft_of(const TreeNode& node) {
  const std::vector<const TreeNode*>& path = paths_.at(&node);
  std::vector<std::string> steps(path.size());
  std::ranges::transform(path, steps.begin(), [&](const TreeNode* step) { return step_of(*step); });
  const std::size_t loop = owner_of(node).second;
  if (loop > 0 && path.size() > 1 && owner_of(*path[1]).second < loop) steps[1] += fmt::format("[{0} = {0}]", loop + 1);
  return rows_.mapping["tree"].at(steps);
}

/// Talend falls back on the loop's parent only if the whole document has no match.
void DocumentReader::make_optional(const TreeNode& loop) {
  draft_of(loop)["$keep-parent"] = "true";
  // A document with no columns would have nothing to keep.
  if (!draft_of(root_).has("$present")) draft_of(root_)["$present"] = rows_.names.fresh("has_root");
  const std::vector<const TreeNode*>& path = paths_.at(&loop);
  if (path.size() <= 2) return;
  carry_from(*path[path.size() - 2]);
  std::string xpath;
  for (const TreeNode* step : path) xpath += '/' + step_of(*step);
  const std::string is_here = rows_.names.fresh("is_" + loop.column.name);
  const std::string has_any = rows_.names.fresh("has_" + loop.column.name);
  draft_of(loop)["$present"] = is_here;
  draft_of(root_)["$xpath"][has_any + " boolean"] = "boolean(" + xpath + ')';
  rows_.conditions.push_back(condition(fmt::format("{} or not {}", is_here, has_any)));
}

void DocumentReader::carry_from(const TreeNode& ancestor) {
  if (&ancestor != &root_ && !draft_of(ancestor).has("$loop")) draft_of(ancestor)["$group"] = "true";
}

Value DocumentReader::value_of(const TreeNode& node) {
  if (values_.contains(&node)) return values_[&node];
  const std::vector<const TreeNode*>& path = paths_.at(&node);
  const TreeNode* owner = owner_of(node).first;
  carry_from(*owner);
  const Reading reading{Options()};
  const std::string name = rows_.names.fresh(node.column.name.substr(node.column.name.find(':') + 1));
  YamlDraft& draft = draft_of(node);
  if (draft.has("$column")) throw Untranslatable("two nodes of its input have the path of " + node.column.name);
  draft["$column"] = reading.declaration(name, node.column);
  if (owner != &node && (node.kind != TreeNode::Kind::attribute || owner != path[path.size() - 2]))
    draft["$many"] = "first";
  return values_[&node] = reading.value(name, node.column);
}

Value DocumentReader::whole_document() {
  const std::string name = rows_.names.fresh("document");
  draft_of(root_)["$xpath"][declared(name, TypeKind::xml)] = ".";
  return {name, TypeKind::xml};
}

bool DocumentReader::is_in_other_loop(const TreeNode& node) const {
  return std::ranges::any_of(
      paths_.at(&node), [&](const TreeNode* step) { return step->is_loop && std::ranges::count(loops_, step) == 0; });
}

}  // namespace xmlmap::importing
