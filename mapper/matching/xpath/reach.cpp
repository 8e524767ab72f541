#include "mapper/matching/xpath/reach.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "model/support/strings.hpp"

namespace xmlmap::flattening {
namespace {

using xpath::Axis;
using xpath::Syntax;

// No prefix of a mapping can be bound to this, since it is no URI.
constexpr std::string_view ancestor_namespace = "<ancestor>";

bool calls_one_of(const Syntax& syntax, std::initializer_list<std::string_view> functions) {
  return std::ranges::any_of(functions, [&](std::string_view function) { return syntax.calls(function); });
}

bool is_bare_step(const Syntax& syntax, Axis axis) {
  return syntax.kind == Syntax::Kind::step && syntax.axis == axis && syntax.test == xpath::NodeTest() &&
         syntax.parts.empty();
}

/// Where the nodes of a value may be.
struct Nodes {
  /// The least depth of those in the context element's tree, where that element has 0.
  std::optional<int> depth;
  /// The least depth of those that outer paths lead to, below the last of the path's names.
  std::optional<int> outer_depth;
  bool is_exact = false;  ///< all are at `depth`, and are the context element, inside it or around it
  bool is_focus = false;  ///< the context of the whole expression, with its position

  void add(const Nodes& other) {
    const auto least = [](std::optional<int> a, std::optional<int> b) { return a && b ? std::min(a, b) : a ? a : b; };
    *this = {.depth = least(depth, other.depth), .outer_depth = least(outer_depth, other.outer_depth)};
  }
};

constexpr Nodes context_element{.depth = 0, .is_exact = true};

/// Follows the paths of an expression by their depth.
class ReachFinder {
 public:
  explicit ReachFinder(bool separates) : separates_(separates) {}

  /// Nothing if the nodes of an outer path are used in a way that needs the true document around them.
  std::optional<Reach> find(Syntax& syntax) {
    visit(syntax, {.depth = 0, .is_exact = true, .is_focus = true});
    return needs_true_document_ ? std::nullopt : std::optional(std::move(reach_));
  }

 private:
  Nodes visit(Syntax& syntax, const Nodes& context) {
    using enum Syntax::Kind;
    switch (syntax.kind) {
      case context_item:
        return look_at(context);
      case root:
        return look_anywhere();
      case variable: {
        const auto bound = std::find_if(variables_.rbegin(), variables_.rend(),
                                        [&](const auto& known) { return known.first == syntax.name; });
        return bound == variables_.rend() ? Nodes() : bound->second;
      }
      case step:
        return filter_by(syntax.parts, look_at(take_step(syntax.axis, context)));
      case filter:
        return filter_by(std::span(syntax.parts).subspan(1), visit(syntax.parts[0], context));
      case path:
        return visit_path(syntax.parts, context);
      case call:
        return visit_call(syntax, context);
      case for_each:
      case some:
      case every:
      case let: {
        variables_.emplace_back(syntax.name, visit(syntax.parts[0], context));
        const Nodes result = visit(syntax.parts[1], context);
        variables_.pop_back();
        return result;
      }
      case union_of:
      case intersection:
      case difference:
      case node_comparison: {
        const Nodes all = visit_parts(syntax, context);
        needs_true_document_ |= all.outer_depth.has_value();
        return all;
      }
      default:
        return visit_parts(syntax, context);
    }
  }

  Nodes visit_parts(Syntax& syntax, const Nodes& context) {
    Nodes all;
    for (Syntax& part : syntax.parts) all.add(visit(part, context));
    return all;
  }

  Nodes filter_by(std::span<Syntax> predicates, Nodes nodes) {
    nodes.is_focus = false;
    for (Syntax& predicate : predicates) visit(predicate, nodes);
    return nodes;
  }

  Nodes visit_call(Syntax& call, const Nodes& context) {
    if (call.calls("current")) return look_at(context_element);
    reach_.uses_position |= context.is_focus && call.calls("position");
    reach_.uses_last |= context.is_focus && call.calls("last");
    if (call.parts.empty() && !calls_one_of(call, {"position", "last", "true", "false"})) look_at(context);
    const Nodes arguments = visit_parts(call, context);
    if (!calls_one_of(call, {"id", "idref", "element-with-id", "lang", "root", "base-uri", "generate-id"}))
      return arguments;
    needs_true_document_ |= arguments.outer_depth || context.outer_depth;
    return look_anywhere();
  }

  Nodes visit_path(std::vector<Syntax>& parts, Nodes nodes) {
    std::size_t next = 0;
    if (const std::size_t down = separates_ ? separate(parts, nodes) : 0; down > 0) {
      nodes = filter_by(parts[down].parts, {.outer_depth = 0});
      next = down + 1;
    }
    for (Syntax& part : std::span(parts).subspan(next)) {
      nodes = visit(part, nodes);
      nodes.is_focus = false;
      // Putting nodes in document order compares them.
      needs_true_document_ |= nodes.depth && nodes.outer_depth && &part != &parts.back();
    }
    return nodes;
  }

  /// If the path is an outer one, replaces its start and returns the index of the last of its names; else 0.
  std::size_t separate(std::vector<Syntax>& parts, const Nodes& context) {
    OuterPath path{.levels_up = whole_document};
    std::size_t start = 1;
    if (parts[0].kind != Syntax::Kind::root) {
      const Nodes from = parts[0].calls("current") ? context_element : context;
      if (!from.is_exact) return 0;
      int depth = *from.depth;
      start = parts[0].calls("current") || parts[0].kind == Syntax::Kind::context_item ? 1 : 0;
      for (; start < parts.size() && is_bare_step(parts[start], Axis::parent); ++start) --depth;
      if (depth >= 0 || *from.depth < 0) return 0;
      path.levels_up = -depth;
    }
    const std::size_t count = read_names(std::span(parts).subspan(start), path);
    if (count == 0) return 0;
    parts.erase(parts.begin() + 1, parts.begin() + start);
    parts[0] = {.kind = Syntax::Kind::variable, .name = ancestor_variable(path.levels_up)};
    reach_.outer_paths.push_back(std::move(path));
    // A projection is found by the place of the element.
    look_at(context_element);
    return count;
  }

  /// Returns how many of the steps lead to the last name. It ends with the first step that has a predicate.
  static std::size_t read_names(std::span<const Syntax> steps, OuterPath& path) {
    std::size_t count = 0;
    for (std::size_t i = 0; i < steps.size(); ++i) {
      const bool skips_levels = i + 1 < steps.size() && is_bare_step(steps[i], Axis::descendant_or_self);
      const Syntax& step = steps[skips_levels ? ++i : i];
      const bool is_attribute = step.axis == Axis::attribute && step.test.kind == xpath::NodeKind::attribute;
      const bool is_element = step.axis == Axis::child && step.test.kind == xpath::NodeKind::element;
      if (step.kind != Syntax::Kind::step || !step.test.local || !(is_attribute || is_element)) break;
      if (skips_levels) path = {.levels_up = path.levels_up, .skips_levels = true};
      path.names.push_back((is_attribute ? "@" : "") + *step.test.local);
      count = i + 1;
      if (is_attribute || !step.parts.empty()) break;
    }
    return count;
  }

  Nodes take_step(Axis axis, const Nodes& from) {
    switch (axis) {
      case Axis::self:
        return moved(from, 0);
      case Axis::child:
      case Axis::attribute:
      case Axis::namespaces:
        return moved(from, 1, from.depth >= 0);
      case Axis::descendant:
        return moved(from, 1, false);
      case Axis::descendant_or_self:
        return moved(from, 0, false);
      case Axis::parent:
        return moved(from, -1);
      case Axis::following_sibling:
      case Axis::preceding_sibling:
        look_at(moved(from, -1));
        return moved(from, 0, false);
      case Axis::following:
      case Axis::preceding:
      case Axis::ancestor:
      case Axis::ancestor_or_self:
        needs_true_document_ |= from.outer_depth.has_value();
    }
    return look_anywhere();
  }

  Nodes moved(Nodes nodes, int levels, bool stays_exact = true) {
    if (nodes.depth) *nodes.depth += levels;
    if (nodes.outer_depth) needs_true_document_ |= (*nodes.outer_depth += levels) < 0;
    nodes.is_exact &= stays_exact;
    return nodes;
  }

  Nodes look_at(Nodes nodes) {
    if (nodes.depth) reach_.levels_up = std::max<std::size_t>(reach_.levels_up.value_or(0), std::max(-*nodes.depth, 0));
    return nodes;
  }

  Nodes look_anywhere() {
    reach_.levels_up = whole_document;
    return {.depth = 0};
  }

  bool separates_;
  Reach reach_;
  bool needs_true_document_ = false;
  std::vector<std::pair<xpath::ExpandedName, Nodes>> variables_;
};

}  // namespace

Reach separate_outer_paths(Syntax& syntax) {
  Syntax separated = syntax;
  std::optional<Reach> reach = ReachFinder(true).find(separated);
  if (!reach || reach->levels_up == whole_document) return reach_of(syntax);
  syntax = std::move(separated);
  return std::move(*reach);
}

Reach reach_of(Syntax syntax) { return *ReachFinder(false).find(syntax); }

bool may_be_number(const Syntax& syntax) {
  using enum Syntax::Kind;
  switch (syntax.kind) {
    case path:
      return may_be_number(syntax.parts.back());
    case filter:
      return may_be_number(syntax.parts.front());
    case call:
      return !calls_one_of(syntax, {"not",
                                    "boolean",
                                    "true",
                                    "false",
                                    "exists",
                                    "empty",
                                    "contains",
                                    "starts-with",
                                    "ends-with",
                                    "matches",
                                    "lang",
                                    "deep-equal",
                                    "string",
                                    "normalize-space",
                                    "concat",
                                    "substring",
                                    "substring-before",
                                    "substring-after",
                                    "translate",
                                    "current"});
    case number:
    case arithmetic:
    case sign:
    case range:
    case cast:
    case treat:
    case sequence:
    case condition:
    case for_each:
      return true;
    default:
      return false;
  }
}

xpath::ExpandedName ancestor_variable(std::size_t levels_up) {
  return {.uri = std::string(ancestor_namespace), .local = std::to_string(levels_up)};
}

std::optional<std::size_t> levels_up_of(const xpath::ExpandedName& variable) {
  return variable.uri == ancestor_namespace ? whole_number<std::size_t>(variable.local) : std::nullopt;
}

}  // namespace xmlmap::flattening
