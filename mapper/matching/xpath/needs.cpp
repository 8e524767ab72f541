#include "mapper/matching/xpath/needs.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "mapper/matching/xpath/reach.hpp"
#include "model/load/mapping_xpath.hpp"
#include "model/load/path.hpp"

namespace xmlmap::flattening {
namespace {

/// For `../../a/@b` or `/a/b`: how far up it goes, and the text of the way down.
std::optional<std::pair<std::size_t, std::string>> split_plain_path(xpath::Syntax syntax) {
  if (syntax.kind != xpath::Syntax::Kind::path) return std::nullopt;
  const Reach reach = separate_outer_paths(syntax);
  if (syntax.parts[0].kind != xpath::Syntax::Kind::variable || reach.outer_paths.size() != 1) return std::nullopt;
  const std::string down = path_as_written(std::span(syntax.parts).subspan(1));
  if (down.empty()) return std::nullopt;
  return {{reach.outer_paths[0].levels_up, down}};
}

std::string local_name_of(const Node& node) { return node.step.names.size() == 1 ? node.step.names[0].local : "*"; }

class NeedsFinder {
 public:
  NeedsFinder(const Mapping& mapping, XPathNeeds& needs) : mapping_(mapping), needs_(needs) {}

  void visit(const Node& node) {
    path_.push_back(&node);
    decide_predicates(node);
    for (const FieldId id : node.fields) {
      const Field& field = mapping_.fields[id];
      if (field.role != Field::Role::xpath || stream(id)) continue;
      // The markup of an element can be had only from a tree that is held.
      const bool may_project = !field.type.is_markup() && !is_in_recursion();
      xpath::Syntax syntax = parse_xpath_as_written(field.xpath);
      if (may_project) needs_.projected_fields.insert(&field);
      provide_for(may_project ? separate_outer_paths(syntax) : reach_of(syntax), field.xpath, field.place);
      hold(0, field.xpath, field.place);
    }
    for (const Node& child : node.children) visit(child);
    path_.pop_back();
  }

 private:
  /// The index in `path_` of the node whose element is at least `levels` up; 0 is the document.
  [[nodiscard]] std::size_t above(std::size_t levels) const {
    std::size_t index = path_.size() - 1;
    while (index > 0 && (levels > 0 || path_[index]->step.is_unnamed())) {
      levels -= path_[index--]->step.is_unnamed() ? 0 : 1;
    }
    return index;
  }

  /// True if two elements that match `path_[index]` can lie one inside the other and still feed the same row, and if
  /// the result then depends on the two being matched in one go. Each would gather its values apart from the other's.
  [[nodiscard]] bool overlaps_itself(std::size_t index) const {
    for (std::size_t outer = index; outer > 0 && !path_[outer]->opens_scope; --outer) {
      if (path_[outer]->step.kind == Step::Kind::descendant) return depends_on_overlap(*path_[index]);
    }
    return false;
  }

  /// A `//` below the node would find an element twice, and a `$many` would get values out of order.
  [[nodiscard]] bool depends_on_overlap(const Node& node) const {
    const auto takes_many = [&](FieldId id) { return mapping_.fields[id].many != Field::Many::refuse; };
    return std::ranges::any_of(node.fields, takes_many) || std::ranges::any_of(node.children, [&](const Node& child) {
             return child.step.kind == Step::Kind::descendant || (!child.opens_scope && depends_on_overlap(child));
           });
  }

  void decide_predicates(const Node& node) {
    std::optional<Filter> filter = filter_of(node, mapping_);
    // Where a row of a sequence or choice starts must be known at the element's start too.
    const bool comes_too_late = filter && !std::ranges::all_of(filter->clauses, &Clause::is_decided_by_start_tag) &&
                                (path_.end()[-2]->step.is_unnamed() || overlaps_itself(path_.size() - 1));
    if (filter && !comes_too_late) {
      needs_.filters[&node] = std::move(*filter);
    } else {
      provide_for_predicates(node);
    }
  }

  void provide_for_predicates(const Node& node) {
    const std::string text = node.step.predicates();
    std::vector<xpath::Syntax> predicates = parse_xpath_as_written(step_with(text)).parts;
    // How many siblings there are is known only once their parent is held.
    const bool needs_siblings =
        std::ranges::any_of(predicates, [](const auto& one) { return reach_of(one).uses_last; });
    if (needs_siblings) hold(1, text, node.place);
    const bool may_project = !needs_siblings && !is_in_recursion();
    if (may_project) needs_.projected_predicates.insert(&node);
    for (xpath::Syntax& predicate : predicates) {
      const Reach reach = may_project ? separate_outer_paths(predicate) : reach_of(predicate);
      if (!needs_siblings && (reach.uses_position || may_be_number(predicate))) ++needs_.counters[&node];
      provide_for(reach, text, node.place);
    }
  }

  void provide_for(const Reach& reach, const std::string& expression, const Place& place) {
    if (reach.levels_up) hold(*reach.levels_up, expression, place);
    for (const OuterPath& path : reach.outer_paths) {
      const std::size_t scope = above(path.levels_up);
      needs_.projected.try_emplace(path_[scope], fmt::format("{} at {}", expression, place.text()));
      const auto is_element = [](const Node* node) { return node->step.is_element(); };
      const std::size_t depth = std::count_if(path_.begin(), path_.begin() + scope + 1, is_element);
      needs_.projection.scopes.push_back({.name = local_name_of(*path_[scope]), .least_depth = depth});

      std::vector<std::string>& names = needs_.projection.paths.emplace_back(path.names);
      if (path.skips_levels) continue;
      const auto skips_levels = [](const Node* node) { return node->step.kind == Step::Kind::descendant; };
      if (path.levels_up == whole_document) {
        names.emplace(names.begin());
      } else if (local_name_of(*path_[scope]) != "*" &&
                 std::none_of(&path_[scope] + 1, &path_.back() + 1, skips_levels)) {
        names.insert(names.begin(), local_name_of(*path_[scope]));
      }
    }
  }

  void hold(std::size_t levels_up, const std::string& expression, const Place& place) {
    needs_.held.try_emplace(path_[above(levels_up)], fmt::format("{} at {}", expression, place.text()));
  }

  /// There, the elements around a match need not be those that the tree shows around its node.
  [[nodiscard]] bool is_in_recursion() const {
    return std::ranges::any_of(path_, [&](const Node* node) {
      return node->like || (node->opens_scope && mapping_.scopes[node->scope].enclosing_row);
    });
  }

  bool stream(FieldId id) {
    const Field& field = mapping_.fields[id];
    const xpath::Syntax syntax = parse_xpath_as_written(field.xpath);
    const bool takes_first = syntax.kind == xpath::Syntax::Kind::filter && syntax.parts.size() == 2 &&
                             syntax.parts[1].kind == xpath::Syntax::Kind::number && syntax.parts[1].text == "1";
    const auto plain = split_plain_path(takes_first ? syntax.parts[0] : syntax);
    if (!plain || field.type.is_markup()) return false;
    const std::size_t anchor = above(plain->first);
    if (plain->first != whole_document) {
      const auto is_uncertain = [&](const Node* node) {
        return node->step.kind == Step::Kind::descendant ||
               (node->opens_scope && mapping_.scopes[node->scope].enclosing_row);
      };
      // The anchor's values must outlast the row, and lie at the same distance from each match.
      const bool is_inside_row = path_[anchor]->scope == field.scope && !path_[anchor]->opens_scope;
      if (anchor == 0 || is_inside_row || overlaps_itself(anchor) ||
          std::any_of(path_.begin() + anchor + 1, path_.end(), is_uncertain))
        return false;
    }
    needs_.streamed[id] = {path_[anchor], parse_path(plain->second, mapping_, field.place), takes_first};
    needs_.anchors.insert(path_[anchor]);
    return true;
  }

  const Mapping& mapping_;
  XPathNeeds& needs_;
  std::vector<const Node*> path_;
};

}  // namespace

XPathNeeds::XPathNeeds(const Mapping& mapping, const Node& tree) { NeedsFinder(mapping, *this).visit(tree); }

}  // namespace xmlmap::flattening
