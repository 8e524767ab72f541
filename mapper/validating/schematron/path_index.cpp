#include "mapper/validating/schematron/path_index.hpp"

#include <algorithm>

namespace xmlmap::validating::schematron {
namespace {

constexpr std::size_t most_paths_to_keep = 100'000;

bool may_be_text(const Context& context) {
  const PathEnd& end = context.end;
  if (end.steps.empty()) return !end.starts_at_document;
  return end.steps.back().kind.value_or(xpath::NodeKind::text) == xpath::NodeKind::text;
}

bool meets_name_condition(const Context& context, xpath::Node node, xpath::Evaluator& evaluator) {
  try {
    return context.name_condition == nullptr || evaluator.test(*context.name_condition, {.item = node});
  } catch (const xpath::XPathError&) {
    return true;  // the whole pattern decides
  }
}

}  // namespace

PathIndex::PathIndex(const RuleSet& set) : set_(set) {
  const auto unnamed = set.contexts.find("");
  visits_text_ = unnamed != set.contexts.end() && std::ranges::any_of(unnamed->second, may_be_text);
  for (const bool has_triggers : set.has_triggers) triggered_in_.push_back(has_triggers ? 0 : UINT64_MAX);
}

void PathIndex::add_contexts(std::string_view last_name, xpath::Node node, xpath::Evaluator& evaluator) {
  const auto found = set_.contexts.find(last_name);
  if (found == set_.contexts.end()) return;
  for (const Context& context : found->second) {
    if (context.end.fits(node) && meets_name_condition(context, node, evaluator)) contexts_.push_back(&context);
  }
}

std::uint32_t PathIndex::path_with(std::uint64_t key, xpath::Node node, xpath::Evaluator& evaluator) {
  if (const auto known = by_key_.find(key); known != by_key_.end()) return known->second;
  Path path{.key = key,
            .first_context = static_cast<std::uint32_t>(contexts_.size()),
            .first_assertion = static_cast<std::uint32_t>(assertions_.size())};
  const std::string_view name = node.name().local();
  add_contexts("", node, evaluator);
  if (!name.empty()) add_contexts(name, node, evaluator);
  std::stable_sort(contexts_.begin() + path.first_context, contexts_.end(),
                   [](const Context* one, const Context* other) { return one->rule < other->rule; });
  if (const auto found = set_.triggers.find(name); found != set_.triggers.end()) {
    for (const Trigger& trigger : found->second) {
      if (trigger.end.fits(node)) assertions_.push_back(trigger.assertion);
    }
  }
  path.contexts_end = contexts_.size();
  path.assertions_end = assertions_.size();
  paths_.push_back(path);
  return by_key_[key] = paths_.size() - 1;
}

void PathIndex::read(const xpath::Document& document, xpath::Evaluator& evaluator) {
  if (std::exchange(names_epoch_, document.names_epoch()) != document.names_epoch() ||
      paths_.size() > most_paths_to_keep) {
    paths_.clear();
    by_key_.clear();
    contexts_.clear();
    assertions_.clear();
  }
  ++documents_;
  visits_.clear();
  node_paths_.resize(document.size());
  std::uint32_t id = path_with(0, {&document, 0}, evaluator);
  for (xpath::NodeIndex node = 0; node < document.size(); ++node) {
    const xpath::NodeKind kind = document.kind(node);
    if (kind == xpath::NodeKind::text && !visits_text_) continue;
    if (node > 0) {
      const std::uint64_t key = std::uint64_t{node_paths_[document.parent(node)]} << 32 |
                                std::uint64_t{document.name_id(node)} << 3 | static_cast<std::uint64_t>(kind);
      const std::uint32_t before = std::exchange(id, paths_[id].next);
      if (paths_[id].key != key) id = path_with(key, {&document, node}, evaluator);
      paths_[before].next = id;
    }
    node_paths_[node] = id;
    Path& path = paths_[id];
    if (path.contexts_end > path.first_context) visits_.push_back({.node = node, .path = id});
    if (std::exchange(path.last_document, documents_) == documents_) continue;
    for (auto at = path.first_assertion; at < path.assertions_end; ++at) triggered_in_[assertions_[at]] = documents_;
  }
}

}  // namespace xmlmap::validating::schematron
