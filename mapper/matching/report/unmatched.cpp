#include "mapper/matching/report/unmatched.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "io/files/names.hpp"
#include "mapper/matching/block.hpp"
#include "mapper/matching/report/left_behind.hpp"
#include "model/load/path.hpp"
#include "model/support/nearest.hpp"

namespace xmlmap::flattening {
namespace {

/// A name in the documents that matched no child of a node.
struct UnmatchedName {
  const PlanNode* parent = nullptr;
  bool is_attribute = false;
  std::string local;
  std::string uri;
};

std::vector<UnmatchedName> unmatched_names_in(const LossLog& left_behind, const Plan& plan) {
  States states(plan, /*allow_shortcuts=*/false);
  std::vector<UnmatchedName> names;
  for (const auto& entry : left_behind.entries()) {
    const LossKey key = LossKey::unpack(entry.first);
    if (key.is_cut) continue;
    const std::vector<const State*> trail = states_along(key, states);
    for (std::size_t depth = 0; depth < key.names.size(); ++depth) {
      const LossKey::Name& name = key.names[depth];
      for (const PlanNode* parent : trail[depth]->nodes) {
        const auto is_key = [&](const Edge& edge) {
          return edge.from == parent && edge.to->kind != PlanNode::Kind::carrier;
        };
        if (std::ranges::any_of(trail[depth + 1]->edges, is_key)) continue;
        names.push_back({.parent = parent,
                         .is_attribute = name.is_attribute,
                         .local = std::string(name.qualified.substr(name.qualified.find(':') + 1)),
                         .uri = std::string(name.uri)});
      }
    }
  }
  return names;
}

bool is_same_key(const Node& a, const Node& b) {
  return a.place.line == b.place.line && a.place.column == b.place.column;
}

/// True for a step up to the `|` in a key such as `a/b|a/c/b`, which is not the two paths that it looks like.
bool seems_to_join_paths(const Node& node) {
  return std::ranges::any_of(node.children, [&](const Node& child) {
    return is_same_key(node, child) && (node.step.names.size() > 1 || seems_to_join_paths(child));
  });
}

bool has_loop(const Node& node) { return node.opens_scope || std::ranges::any_of(node.children, has_loop); }

class UnmatchedReport {
 public:
  UnmatchedReport(const Plan& plan, const std::vector<std::uint32_t>& matched, const LossLog& left_behind)
      : plan_(plan), matched_(matched), unmatched_names_(unmatched_names_in(left_behind, plan)) {
    for (const PlanNode& node : plan.nodes()) {
      if ((matched[node.index] & 1) == 0) continue;
      for (const Take& take : node.takes) {
        if (take.slot != nullptr && take.slot->field->has_several_paths)
          found_columns_.emplace(take.slot->field->scope, take.slot->field->name);
      }
    }
  }

  /// `joint` is the last step around `node` that seems to join paths.
  void visit(const PlanNode& node, const Node* joint = nullptr) {
    if (node.guarded != nullptr) return visit(*node.guarded, joint);
    for (const PlanNode* unnamed : node.unnamed) visit(*unnamed);
    for (const PlanNode* child : node.children) {
      if (child->source == nullptr || !gives_data(*child->source)) continue;
      const Node& source = *child->source;
      const Node* const inner_joint = seems_to_join_paths(source) ? &source : joint;
      if ((matched_[child->index] & 1) != 0) {
        visit(*child, inner_joint);
      } else if (inner_joint != nullptr && is_same_key(*inner_joint, source)) {
        notes_.push_back(fmt::format("{}; {}", never_matched(source), several_paths_hint));
      } else if (matched_[child->index] == RowBlock::only_named) {
        if (!is_optional(source)) without_clue_.push_back(&source);
      } else {
        report(*child);
      }
    }
  }

  /// Those with no clue to their cause are put in one line if they are many, as with a mapping for a whole standard.
  [[nodiscard]] std::vector<std::string> notes() const {
    constexpr std::size_t most_listed = 5;
    std::vector<std::string> notes = notes_;
    std::vector<std::string> names;
    for (const Node* node : without_clue_) {
      names.push_back(node->step.text());
      if (without_clue_.size() <= most_listed) notes.push_back(never_matched(*node));
    }
    if (names.size() > most_listed) notes.push_back("never matched: " + some_of(names));
    return notes;
  }

 private:
  [[nodiscard]] bool is_optional(const Node& node) const { return plan_.mapping().scopes[node.scope].optional; }

  /// A path of a column is not missed if another was there, as in a mapping for several versions.
  [[nodiscard]] bool gives_data(const Node& node) const {
    const auto is_missed = [&](FieldId id) {
      const Field& field = plan_.mapping().fields[id];
      return !found_columns_.contains({field.scope, field.name});
    };
    return node.opens_scope || std::ranges::any_of(node.fields, is_missed) ||
           std::ranges::any_of(node.children, [&](const Node& child) { return gives_data(child); });
  }

  static std::string never_matched(const Node& node) {
    return fmt::format("{}: {} never matched", node.place.text(), node.step.text());
  }

  void report(const PlanNode& node) {
    const Node& source = *node.source;
    const NameTest& name = source.step.names.front();
    std::vector<std::string> others;
    std::optional<std::string> nearest;
    for (const UnmatchedName& unmatched_name : unmatched_names_) {
      const std::vector<const PlanNode*>& siblings = unmatched_name.parent->children;
      if (std::ranges::count(siblings, &node) == 0) continue;
      if (unmatched_name.is_attribute != (node.kind == PlanNode::Kind::attribute)) {
        if (unmatched_name.local == name.local)
          nearest = (unmatched_name.is_attribute ? "@" : "the element ") + name.local;
        continue;
      }
      others.push_back(unmatched_name.local);
      if (unmatched_name.local != name.local || plan_.mapping().namespaces.by_prefix) continue;
      const std::string cause =
          fmt::format("{} never matched, but the document has it in {}", source.step.text(),
                      unmatched_name.uri.empty() ? "no namespace" : "the namespace " + unmatched_name.uri);
      const std::string cure = namespace_cure(plan_.mapping(), name, unmatched_name.uri);
      if (has_loop(source)) throw Error(ErrorCode::data, source.place, cause, cure);
      return notes_.push_back(fmt::format("{}: {}; {}", source.place.text(), cause, cure));
    }
    if (is_optional(source)) return;
    if (!nearest) nearest = nearest_word(name.local, others);
    if (!nearest) return without_clue_.push_back(&source);
    notes_.push_back(fmt::format("{}; the document has {}", never_matched(source), *nearest));
  }

  const Plan& plan_;
  const std::vector<std::uint32_t>& matched_;
  std::vector<UnmatchedName> unmatched_names_;
  std::set<std::pair<ScopeId, std::string>> found_columns_;
  std::vector<std::string> notes_;
  std::vector<const Node*> without_clue_;
};

}  // namespace

std::string namespace_cure(const Mapping& mapping, const NameTest& name, const std::string& uri) {
  if (uri.empty()) return "add `namespaces: ignore` to match names in any namespace or none";
  const std::vector<Namespaces::Binding>& bindings = mapping.namespaces.bindings;
  const auto bound = std::ranges::find(bindings, uri, &Namespaces::Binding::uri);
  if (bound != bindings.end()) return "write it as " + NameTest{bound->prefix, name.local}.text();
  if (name.uri && !name.uri->empty()) {
    const std::vector<std::string>* const listed = mapping.namespaces.list_with(*name.uri);
    std::string list;
    for (const std::string& known : listed != nullptr ? *listed : std::vector{*name.uri}) list += '"' + known + "\", ";
    const std::string prefix = name.prefix.empty() ? "default" : name.prefix;
    // A schema needs its own namespace to stay.
    if (mapping.schema) return fmt::format("to read both, set `namespaces: {{{}: [{}\"{}\"]}}`", prefix, list, uri);
    return fmt::format(
        "if that is the right one, set `namespaces: {{{0}: \"{1}\"}}`; to read both, `{{{0}: [{2}\"{1}\"]}}`", prefix,
        uri, list);
  }
  return fmt::format("add `namespaces: {{x: \"{}\"}}` and write it as x:{}, or add `namespaces: ignore`", uri,
                     name.local);
}

std::vector<std::string> report_unmatched(const Plan& plan, const std::vector<std::uint32_t>& matched,
                                          const LossLog& left_behind) {
  UnmatchedReport report(plan, matched, left_behind);
  report.visit(plan.document());
  return report.notes();
}

}  // namespace xmlmap::flattening
