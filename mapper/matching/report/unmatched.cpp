#include "mapper/matching/report/unmatched.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "io/files/names.hpp"
#include "mapper/matching/block.hpp"
#include "model/nearest.hpp"

namespace xmlmap::flattening {
namespace {

bool has_loop(const Node& node) { return node.opens_scope || std::ranges::any_of(node.children, has_loop); }

bool gives_data(const Node& node) {
  return node.opens_scope || !node.fields.empty() || std::ranges::any_of(node.children, gives_data);
}

class UnmatchedReport {
 public:
  UnmatchedReport(const Plan& plan, const std::vector<std::uint32_t>& matched,
                  const std::set<UnmatchedName>& unmatched_names)
      : plan_(plan), matched_(matched), unmatched_names_(unmatched_names) {}

  void visit(const PlanNode& node) {
    if (node.guarded != nullptr) return visit(*node.guarded);
    for (const PlanNode* unnamed : node.unnamed) visit(*unnamed);
    for (const PlanNode* child : node.children) {
      if (child->source == nullptr || !gives_data(*child->source)) continue;
      if (matched_[child->index] == RowBlock::only_named) {
        if (!is_optional(*child->source)) without_clue_.push_back(child->source);
      } else {
        matched_[child->index] != 0 ? visit(*child) : report(*child);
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

  static std::string never_matched(const Node& node) {
    return fmt::format("{}: {} never matched", node.place.text(), node.step.text());
  }

  void report(const PlanNode& node) {
    const Node& source = *node.source;
    const NameTest& name = source.step.names.front();
    std::vector<std::string> others;
    std::optional<std::string> nearest;
    for (const UnmatchedName& unmatched_name : unmatched_names_) {
      const std::vector<const PlanNode*>& siblings = plan_.nodes()[unmatched_name.parent].children;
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
  const std::set<UnmatchedName>& unmatched_names_;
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
    return fmt::format("if that is the right one, set `namespaces: {{{}: \"{}\"}}`",
                       name.prefix.empty() ? "default" : name.prefix, uri);
  }
  return fmt::format("add `namespaces: {{x: \"{}\"}}` and write it as x:{}, or add `namespaces: ignore`", uri,
                     name.local);
}

std::vector<std::string> report_unmatched(const Plan& plan, const std::vector<std::uint32_t>& matched,
                                          const std::set<UnmatchedName>& unmatched_names) {
  UnmatchedReport report(plan, matched, unmatched_names);
  report.visit(plan.document());
  return report.notes();
}

}  // namespace xmlmap::flattening
