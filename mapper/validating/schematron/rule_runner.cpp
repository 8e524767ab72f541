#include "mapper/validating/schematron/rule_runner.hpp"

#include <fmt/core.h>

namespace xmlmap::validating::schematron {

RuleRunner::RuleRunner(const RuleSet& set, bool writes_svrl)
    : set_(set), writes_svrl_(writes_svrl), evaluator_(set.program), index_(set), svrl_(set.patterns.size()) {
  for (const Let& let : set.globals) {
    if (let.is_constant) bind(let, {});
  }
  for (const Rule& rule : set.rules) {
    for (const Let& let : rule.lets) {
      if (let.is_constant) bind(let, {});
    }
  }
}

/// A variable is evaluated only if it is used, as in XSLT: many would fail on the documents that do not need them.
void RuleRunner::bind(const Let& let, xpath::Node node) {
  if (let.tree != nullptr) return evaluator_.set(let.variable, xpath::Node{let.tree, 0});
  evaluator_.set_lazily(let.variable, *let.value, {.item = let.is_constant ? xpath::Item() : xpath::Item(node)});
}

void RuleRunner::run(const xpath::Document& document, const std::string& source, std::vector<NodeFault>& faults,
                     std::string& svrl) {
  document_ = &document;
  faults_ = &faults;
  has_fired_ = has_fired_on_root_by_name_ = false;
  for (const Let& let : set_.globals) {
    if (!let.is_constant) bind(let, {&document, 0});
  }
  for (std::size_t pattern = 0; writes_svrl_ && pattern < svrl_.size(); ++pattern) {
    svrl_[pattern] = set_.patterns[pattern].documents == nullptr ? svrl_of(set_.patterns[pattern], source) : "";
  }
  apply(index_, document, std::nullopt);
  for (std::uint32_t pattern = 0; pattern < svrl_.size(); ++pattern) {
    if (set_.patterns[pattern].documents != nullptr) apply_to_other_files(pattern, source);
    if (writes_svrl_) svrl += svrl_[pattern];
  }
}

void RuleRunner::apply(PathIndex& index, const xpath::Document& document, std::optional<std::uint32_t> only_pattern) {
  index.read(document, evaluator_);
  const xpath::NodeIndex root = document_->root_element();
  for (const PathIndex::Visit& visit : index.visits()) {
    const xpath::Node node{&document, visit.node};
    std::optional<std::uint32_t> settled_pattern;  // of its rules, only the first that matches fires
    for (const Context* context : index.contexts_of(visit)) {
      const Rule& rule = set_.rules[context->rule];
      const bool applies = only_pattern ? rule.pattern == only_pattern : !set_.patterns[rule.pattern].documents;
      if (!applies || rule.pattern == settled_pattern || !matches(*context, node)) continue;
      settled_pattern = rule.pattern;
      has_fired_ = true;
      has_fired_on_root_by_name_ |=
          node == xpath::Node{document_, root} && !context->end.steps.empty() && context->end.steps.back().local;
      fire(rule, node, index);
    }
  }
}

void RuleRunner::apply_to_other_files(std::uint32_t pattern, const std::string& source) {
  try {
    std::vector<std::string> uris;
    for (const xpath::Item& item :
         evaluator_.evaluate(*set_.patterns[pattern].documents, {xpath::Node{document_, 0}})) {
      uris.emplace_back(evaluator_.string_of(item));
    }
    PathIndex index(set_);
    for (const std::string& uri : uris) {
      const xpath::Document& other = set_.sources->document(uri, std::filesystem::path(source).parent_path());
      if (writes_svrl_) svrl_[pattern] += svrl_of(set_.patterns[pattern], uri);
      other_file_ = uri;
      apply(index, other, pattern);
    }
  } catch (const xpath::XPathError& error) {
    report_failure(set_.patterns[pattern].source, pattern, {document_, 0},
                   fmt::format("the documents of the pattern cannot be read: {}", error.what()));
  }
}

bool RuleRunner::matches(const Context& context, xpath::Node node) {
  try {
    return context.match == nullptr || evaluator_.test(*context.match, {.item = node});
  } catch (const xpath::XPathError& error) {
    // To XSLT, a node on which a pattern fails does not match it. But our own limits must not decide that.
    if (const Rule& rule = set_.rules[context.rule]; error.is_limit()) {
      report_failure(rule.source, rule.pattern, node, fmt::format("the context cannot be evaluated: {}", error.what()));
    }
    return false;
  }
}

void RuleRunner::fire(const Rule& rule, xpath::Node node, const PathIndex& index) {
  if (writes_svrl_) svrl_[rule.pattern] += svrl_of(rule);
  for (const Let& let : rule.lets) {
    if (!let.is_constant) bind(let, node);
  }
  const xpath::Focus focus{.item = node};
  for (std::uint32_t id = rule.first_assertion; id < rule.assertions_end; ++id) {
    if (!index.is_triggered(id)) continue;
    const Assertion& assertion = set_.assertions[id];
    try {
      if (evaluator_.test(*assertion.test, focus) == assertion.is_report) report(rule, assertion, node, nullptr);
    } catch (const xpath::XPathError& error) {
      report(rule, assertion, node, &error);
    }
  }
}

xpath::Node RuleRunner::subject_of(const Assertion& assertion, xpath::Node node) {
  if (assertion.subject == nullptr) return node;
  const std::span<const xpath::Item> items = evaluator_.evaluate(*assertion.subject, {.item = node});
  return !items.empty() && items[0].is_node() && items[0].node().document == node.document ? items[0].node() : node;
}

std::string RuleRunner::text_of(const Message& message, xpath::Node node) {
  std::string text;
  for (const auto& [literal, value] : message) text += value ? evaluator_.text(*value, {.item = node}) : literal;
  return normalized_space(text);
}

/// Throws if the message cannot be evaluated, unless it is called for a `failure`.
void RuleRunner::report(const Rule& rule, const Assertion& assertion, xpath::Node node,
                        const xpath::XPathError* failure) {
  Outcome outcome{.is_unevaluated = failure != nullptr};
  xpath::Node subject = node;
  if (failure != nullptr) {
    outcome.message = fmt::format("the rule cannot be evaluated here: {}", failure->what());
  } else {
    subject = subject_of(assertion, node);
    outcome.message = text_of(assertion.message, node);
    for (const Detail& detail : assertion.diagnostics) outcome.diagnostics.push_back(text_of(detail.message, node));
    for (const Detail& detail : assertion.properties) outcome.properties.push_back(text_of(detail.message, node));
  }
  if (writes_svrl_) {
    outcome.location = paths_.location_of(subject, set_.mode);
    svrl_[rule.pattern] += svrl_of(assertion, outcome);
  }
  if (outcome.message.empty()) {
    outcome.message = normalized_space(assertion.test_text) + (assertion.is_report ? " is true" : " is false");
  }
  add_fault(subject, {.cause = std::move(outcome.message),
                      .names = assertion.tested_node,
                      .rule = assertion.id,
                      .level = failure != nullptr ? Finding::Level::error : assertion.level,
                      .diagnostics = std::move(outcome.diagnostics)});
}

void RuleRunner::report_failure(const SourceNode& source, std::uint32_t pattern, xpath::Node node,
                                const std::string& cause) {
  Fault fault{.kind = Fault::Kind::rule, .cause = source.place().text() + ": " + cause, .rule = "unchecked"};
  if (writes_svrl_) svrl_[pattern] += svrl_of(fault.finding({}));
  add_fault(node, std::move(fault));
}

void RuleRunner::add_fault(xpath::Node node, Fault fault) {
  fault.kind = Fault::Kind::rule;
  if (node.document != document_) {
    fault.cause = Place{other_file_, node.document->source(node.index).line}.text() + ": " + fault.cause;
    fault.names.clear();
    node.index = 0;
  }
  faults_->push_back({.node = node.index, .fault = std::move(fault)});
}

}  // namespace xmlmap::validating::schematron
