#pragma once

#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include "mapper/validating/schematron/rule_set.hpp"
#include "model/xpath/evaluator.hpp"

namespace xmlmap::validating::schematron {

/// Knows, for each path of names from the root, which rules may fire there and which assertions it triggers. That is
/// worked out when a path is first met, so a document costs one look-up for each node, however many rules there are.
/// One thread.
class PathIndex {
 public:
  /// A node that may be the context of a rule.
  struct Visit {
    xpath::NodeIndex node = 0;
    std::uint32_t path = 0;
  };

  explicit PathIndex(const RuleSet& set);

  /// What follows is about this document.
  void read(const xpath::Document& document, xpath::Evaluator& evaluator);

  /// In document order.
  [[nodiscard]] const std::vector<Visit>& visits() const { return visits_; }
  /// In the order of their rules.
  [[nodiscard]] std::span<const Context* const> contexts_of(const Visit& visit) const {
    const Path& path = paths_[visit.path];
    return {contexts_.data() + path.first_context, contexts_.data() + path.contexts_end};
  }
  /// False if the assertion can find nothing.
  [[nodiscard]] bool is_triggered(std::uint32_t assertion) const { return triggered_in_[assertion] >= documents_; }

 private:
  struct Path {
    std::uint64_t key = 0;   ///< its parent's path, its name and its kind
    std::uint32_t next = 0;  ///< the path of the node that came next, the last time
    std::uint32_t first_context = 0;
    std::uint32_t contexts_end = 0;
    std::uint32_t first_assertion = 0;
    std::uint32_t assertions_end = 0;
    std::uint64_t last_document = 0;
  };

  std::uint32_t path_with(std::uint64_t key, xpath::Node node, xpath::Evaluator& evaluator);
  void add_contexts(std::string_view last_name, xpath::Node node, xpath::Evaluator& evaluator);

  const RuleSet& set_;
  bool visits_text_ = false;
  std::uint64_t names_epoch_ = 0;
  std::vector<Path> paths_;
  std::unordered_map<std::uint64_t, std::uint32_t> by_key_;
  std::vector<const Context*> contexts_;
  std::vector<std::uint32_t> assertions_;

  std::uint64_t documents_ = 0;
  std::vector<std::uint64_t> triggered_in_;  ///< by assertion: the last document; the greatest number if it needs none
  std::vector<std::uint32_t> node_paths_;
  std::vector<Visit> visits_;
};

}  // namespace xmlmap::validating::schematron
