#include "importer/talend/components/document_reader.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace xmlmap::importing {

DocumentReader::DocumentReader(Source& source, const TreeNode& root, const std::vector<Loops>& passes)
    : source_(source), root_(root) {
  find_paths(root, {});
  if (std::ranges::count(root.branch(), TreeNode::Kind::declaration, &TreeNode::kind) > 0)
    steps_.emplace(root, source.mapping.yaml);
  if (steps_ && !steps_->undeclared.empty()) steps_.reset();
  if (!steps_) source.mapping.yaml["namespaces"] = "as-written";
  for (const Loops& loops : passes) {
    for (const TreeNode* loop : loops) {
      if (!loops_.contains(loop)) add_loop(*loop, passes);
    }
  }
}

void DocumentReader::find_paths(const TreeNode& node, std::vector<const TreeNode*> path) {
  path.push_back(&node);
  for (const TreeNode& child : node.children) find_paths(child, path);
  paths_[&node] = std::move(path);
}

/// We combine loops within their common parent, and Talend across the document. So two that are combined and share
/// more than the root get a branch each.
void DocumentReader::add_loop(const TreeNode& loop, const std::vector<Loops>& passes) {
  const std::vector<const TreeNode*>& path = paths_.at(&loop);
  std::size_t branch = 0;
  for (const Loops& loops : passes) {
    if (path.size() == 1 || std::ranges::count(loops, &loop) == 0) continue;
    for (const TreeNode* other : loops) {
      if (loops_.contains(other) && leads_to(path[1], other)) branch = std::max(branch, loops_[other].branch + 1);
    }
  }
  loops_[&loop].branch = branch;
  loops_[&loop].name = source_.add_loop(draft_of(loop, {&loop}), loop.column.name + "_loop");
  if (loop.is_optional && &loop != &root_) make_optional(loop);
}

/// Talend falls back on the loop's parent only if the whole document has no match.
void DocumentReader::make_optional(const TreeNode& loop) {
  YamlDraft& top = draft_of(root_, {&loop});
  YamlDraft& own = draft_of(loop, {&loop});
  own["$keep-parent"] = "true";
  // A document with no columns would have nothing to keep.
  if (!top.has("$present")) top["$present"] = source_.names.fresh("has_root");
  const std::vector<const TreeNode*>& path = paths_.at(&loop);
  if (path.size() <= 2) return;
  carry_from(*path[path.size() - 2], {&loop});
  std::string xpath;
  for (const TreeNode* step : path) xpath += '/' + step_of(*step);
  const std::string is_here = source_.names.fresh("is_" + loop.column.name);
  const std::string has_any = source_.names.fresh("has_" + loop.column.name);
  own["$present"] = is_here;
  top["$xpath"][has_any + " boolean"] = "boolean(" + xpath + ')';
  loops_[&loop].condition = condition(fmt::format("{} or not {}", is_here, has_any));
}

void DocumentReader::follow(const Loops& loops, Rows& rows) const {
  for (const TreeNode* loop : loops) {
    const DrawnLoop& drawn = loops_.at(loop);
    rows.loops.push_back(drawn.name);
    if (drawn.condition) rows.conditions.push_back(*drawn.condition);
  }
}

std::string DocumentReader::step_of(const TreeNode& node) const {
  return steps_ ? steps_->of(node) : (node.kind == TreeNode::Kind::attribute ? "@" : "") + node.column.name;
}

bool DocumentReader::leads_to(const TreeNode* step, const TreeNode* node) const {
  return std::ranges::count(paths_.at(node), step) > 0;
}

std::pair<std::size_t, const TreeNode*> DocumentReader::owner_of(const TreeNode& node, const Loops& loops) const {
  const std::vector<const TreeNode*>& path = paths_.at(&node);
  for (std::size_t depth = path.size() - 1; depth > 0; --depth) {
    for (const TreeNode* loop : loops) {
      if (leads_to(path[depth], loop)) return {depth, loop};
    }
  }
  return {0, nullptr};
}

/// A predicate that is always true gives an element a second key, with loops and groups of its own.
YamlDraft& DocumentReader::draft_of(const TreeNode& node, const Loops& loops) {
  const std::vector<const TreeNode*>& path = paths_.at(&node);
  std::vector<std::string> steps(path.size());
  std::ranges::transform(path, steps.begin(), [&](const TreeNode* step) { return step_of(*step); });
  const auto [depth, loop] = owner_of(node, loops);
  if (loop != nullptr && loops_.at(loop).branch > 0) steps[1] += fmt::format("[{0} = {0}]", loops_.at(loop).branch + 1);
  // Where the path turns off toward a loop that these rows do not follow, they take its first match.
  const TreeNode* turn = depth + 1 < path.size() ? path[depth + 1] : nullptr;
  if (std::ranges::any_of(loops_, [&](const auto& other) { return leads_to(turn, other.first); }))
    steps[depth + 1] += "[true()]";
  return source_.mapping.yaml["tree"].at(steps);
}

void DocumentReader::carry_from(const TreeNode& ancestor, const Loops& loops) {
  YamlDraft& draft = draft_of(ancestor, loops);
  if (&ancestor != &root_ && !draft.has("$loop")) draft["$group"] = "true";
}

Value DocumentReader::value_of(const TreeNode& node, const Loops& loops) {
  YamlDraft& draft = draft_of(node, loops);
  if (const auto known = values_.find({&node, &draft}); known != values_.end()) return known->second;
  const std::vector<const TreeNode*>& path = paths_.at(&node);
  const TreeNode* owner = path[owner_of(node, loops).first];
  carry_from(*owner, loops);
  const Reading reading{Options()};
  const std::string name = source_.names.fresh(node.column.name.substr(node.column.name.find(':') + 1));
  if (draft.has("$column")) throw Untranslatable("two nodes of its input have the path of " + node.column.name);
  draft["$column"] = reading.declaration(name, node.column);
  if (owner != &node && (node.kind != TreeNode::Kind::attribute || owner != path[path.size() - 2]))
    draft["$many"] = "first";
  return values_[{&node, &draft}] = reading.value(name, node.column);
}

Value DocumentReader::whole_document() {
  if (!whole_document_) {
    whole_document_ = Value{source_.names.fresh("document"), TypeKind::xml};
    draft_of(root_, {})["$xpath"][declared(whole_document_->sql, TypeKind::xml)] = ".";
  }
  return *whole_document_;
}

bool DocumentReader::is_in_other_loop(const TreeNode& node, const Loops& loops) const {
  return std::ranges::any_of(
      paths_.at(&node), [&](const TreeNode* step) { return step->is_loop && std::ranges::count(loops, step) == 0; });
}

}  // namespace xmlmap::importing
