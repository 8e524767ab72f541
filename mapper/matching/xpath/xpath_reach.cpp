#include "mapper/matching/xpath/xpath_reach.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "model/load/path.hpp"
#include "model/xpath_tokens.hpp"

namespace xmlmap::flattening {
namespace {

using Tokens = std::span<const XPathToken>;
using Kind = XPathToken::Kind;

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

/// Follows the paths of an expression by their depth below the context, and errs on the side of reaching further.
class DepthTracker {
 public:
  std::size_t levels_up(Tokens tokens) {
    for (std::size_t i = 0; i < tokens.size(); ++i) {
      const bool starts_path = i == 0 || tokens[i - 1].kind == Kind::operation || tokens[i - 1].is("(") ||
                               tokens[i - 1].is("[") || tokens[i - 1].is(",");
      if (!follow(tokens[i], starts_path)) return Reach::whole_document;
    }
    return -highest_;
  }

 private:
  struct Bracket {
    bool is_predicate = false;
    int depth = 0;  ///< of the step that a predicate filters; the least that a path in parentheses ends at
    int outer_context = 0;
  };

  /// False if the token can lead anywhere.
  bool follow(const XPathToken& token, bool starts_path) {
    if (starts_path) depth_ = context_;
    if (token.is("/") || token.is("//")) return !starts_path;
    if (token.kind == Kind::axis) {
      axis_ = token.text;
      return !is_one_of(axis_, {"ancestor", "ancestor-or-self", "preceding", "following"});
    }
    if (token.kind == Kind::function && is_one_of(token.text, {"id", "lang"})) return false;
    if (token.is("..")) axis_ = "parent";
    if (token.kind == Kind::name_test || token.is("..") ||
        (token.kind == Kind::function &&
         is_one_of(token.text, {"node", "text", "comment", "processing-instruction"}))) {
      take_step();
    } else if (token.is("(") || token.is("[")) {
      brackets_.push_back({token.is("["), depth_, context_});
      if (token.is("[")) context_ = depth_;
    } else if (!brackets_.empty() && (token.kind == Kind::operation || token.is(")") || token.is("]"))) {
      end_path(token);
    }
    return true;
  }

  void take_step() {
    if (axis_.ends_with("-sibling")) {
      highest_ = std::min(highest_, depth_ - 1);
    } else if (!axis_.ends_with("self")) {
      depth_ += axis_ == "parent" ? -1 : 1;
    }
    highest_ = std::min(highest_, depth_);
    axis_ = {};
  }

  void end_path(const XPathToken& token) {
    Bracket& bracket = brackets_.back();
    if (!bracket.is_predicate) bracket.depth = std::min(bracket.depth, depth_);
    if (token.kind == Kind::operation) return;
    depth_ = bracket.depth;
    context_ = bracket.outer_context;
    brackets_.pop_back();
  }

  std::vector<Bracket> brackets_;
  std::string_view axis_;
  int context_ = 0;
  int depth_ = 0;
  int highest_ = 0;
};

/// True if some predicate asks for the position, or may be a number, which stands for one.
bool counts_siblings(Tokens tokens) {
  int predicates = 0;
  int parentheses = 0;
  bool is_test = false;
  bool may_be_number = false;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const XPathToken& token = tokens[i];
    if (token.is("]") && --predicates == 0) {
      if (may_be_number && !is_test) return true;
      is_test = may_be_number = false;
    }
    if (predicates == 1 && token.kind == Kind::function && is_one_of(token.text, {"position", "last"})) return true;
    if (predicates == 1 && parentheses == 0) {
      const bool is_operation = token.kind == Kind::operation;
      is_test |= is_operation && is_one_of(token.text, {"or", "and", "=", "!=", "<", "<=", ">", ">="});
      may_be_number |=
          token.kind == Kind::number || (is_operation && token.text != "|") ||
          (token.is("(") && tokens[i - 1].kind != Kind::function) ||
          (token.kind == Kind::function &&
           is_one_of(token.text, {"count", "sum", "number", "string-length", "floor", "ceiling", "round"}));
    }
    predicates += token.is("[");
    parentheses += token.is("(") - token.is(")");
  }
  return false;
}

/// For `../../a/@b` or `/a/b`: how far up it goes, and the text of the way down.
std::optional<std::pair<std::size_t, std::string_view>> split_plain_path(std::string_view expression) {
  const std::vector<XPathToken> tokens = xpath_tokens(expression);
  std::size_t at = 0;
  while (at + 1 < tokens.size() && tokens[at].is("..") && tokens[at + 1].is("/")) at += 2;
  const std::size_t up = at > 0 ? at / 2 : Reach::whole_document;
  if (at == 0 && (tokens.empty() || !tokens[at++].is("/"))) return std::nullopt;
  for (std::size_t i = at; i < tokens.size(); i += 2) {
    const bool is_attribute = tokens[i].text == "@" && i + 2 == tokens.size();
    i += is_attribute;
    if (tokens[i].kind != Kind::name_test || tokens[i].text.ends_with('*')) break;
    if (i + 1 == tokens.size()) return {{up, {tokens[at].text.begin(), tokens[i].text.end()}}};
    if (!tokens[i + 1].is("/")) break;
  }
  return std::nullopt;
}

class NeedsFinder {
 public:
  NeedsFinder(const Mapping& mapping, XPathNeeds& needs) : mapping_(mapping), needs_(needs) {}

  void visit(const Node& node) {
    path_.push_back(&node);
    decide_predicates(node);
    for (const FieldId id : node.fields) {
      const Field& field = mapping_.fields[id];
      if (field.role != Field::Role::xpath || stream(id)) continue;
      hold(reach_of_expression(field.xpath), field.xpath, field.place);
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
      hold(reach_of_predicates(node.step.predicates()), node.step.predicates(), node.place);
    }
  }

  void hold(Reach reach, const std::string& expression, const Place& place) {
    needs_.held.try_emplace(path_[above(reach.levels_up)], fmt::format("{} at {}", expression, place.text()));
  }

  bool stream(FieldId id) {
    const Field& field = mapping_.fields[id];
    std::string_view expression = field.xpath;
    const bool takes_first = expression.starts_with('(') && expression.ends_with(")[1]");
    if (takes_first) expression = expression.substr(1, expression.size() - 5);
    const auto plain = split_plain_path(expression);
    if (!plain || field.type.is_markup()) return false;
    const std::size_t anchor = above(plain->first);
    if (plain->first != Reach::whole_document) {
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

Reach reach_of_expression(std::string_view expression) {
  const std::vector<XPathToken> tokens = xpath_tokens(expression);
  return {DepthTracker().levels_up(tokens)};
}

Reach reach_of_predicates(std::string_view predicates) {
  const std::vector<XPathToken> tokens = xpath_tokens(predicates);
  const bool counts = counts_siblings(tokens);
  return {std::max<std::size_t>(DepthTracker().levels_up(tokens), counts ? 1 : 0), counts};
}

XPathNeeds::XPathNeeds(const Mapping& mapping, const Node& tree) { NeedsFinder(mapping, *this).visit(tree); }

}  // namespace xmlmap::flattening
