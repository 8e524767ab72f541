#include <fmt/core.h>

#include <algorithm>

#include "io/xml/document_builder.hpp"
#include "mapper/validating/check.hpp"
#include "mapper/validating/schematron/rule_runner.hpp"
#include "model/support/limit_errors.hpp"
#include "model/support/nearest.hpp"

namespace xmlmap::validating {
namespace schematron {
namespace {

using RuleSets = std::vector<std::unique_ptr<RuleSet>>;

RuleSets load_rule_sets(const RuleFiles& rules, const Limits& limits) {
  RuleSets sets;
  std::vector<std::string> phases;
  for (const std::filesystem::path& file : rules.files) {
    sets.push_back(load_rule_set(file, rules.phase, limits));
    std::ranges::copy(sets.back()->phases, std::back_inserter(phases));
  }
  if (rules.phase.empty()) return sets;
  if (sets.empty()) {
    throw Error(ErrorCode::usage, {}, "a phase needs rules", "name them with --rules, or with rules: in the mapping");
  }
  if (rules.phase != "#ALL" && rules.phase != "#DEFAULT" && std::ranges::count(phases, rules.phase) == 0) {
    throw Error(ErrorCode::usage, {sets.front()->name()}, "the rules have no phase " + in_quotes(rules.phase),
                phases.empty() ? "they have none, so leave it out" : suggestion(rules.phase, phases));
  }
  return sets;
}

xpath::ExpandedName expanded_name_of(const xpath::NodeName& name) { return {name.uri, std::string(name.local())}; }

/// Holds each document as a tree, and applies the rules when it ends. A schema's checker hears the same events.
class RulesChecker final : public Checker {
 public:
  RulesChecker(const RuleSets& sets, std::unique_ptr<Checker> of_schema, const CheckOptions& options)
      : of_schema_(std::move(of_schema)),
        limits_(options.limits),
        writes_svrl_(options.writes_svrl),
        builder_(tree_, {.notes_offsets = options.traces_faults}) {
    wants_text_ = holds_documents_ = true;
    runners_.reserve(sets.size());
    for (const std::unique_ptr<RuleSet>& set : sets) runners_.emplace_back(*set, writes_svrl_);
  }

  void start_document(const std::string& source) override {
    source_ = source;
    tree_.set_file(source);
    faults.clear();
    builder_.clear();
    owners_.clear();
    if (of_schema_) of_schema_->start_document(source);
  }

  void start(const Tag& tag, std::span<const Attribute> attributes, const XmlPosition& position) override {
    start_node(tag, attributes, position);
    if (!of_schema_) return;
    of_schema_->start(tag, attributes, position);
    take_faults_of_schema();
  }

  void text(std::string_view piece) override {
    builder_.text(piece);
    check_size();
    if (of_schema_) of_schema_->text(piece);
  }

  void aside(std::string_view markup) override {
    builder_.aside(markup);
    check_size();
    if (of_schema_) of_schema_->aside(markup);
  }

  void end(const Tag& tag, const XmlPosition& position) override {
    if (of_schema_) of_schema_->end(tag, position);
    end_node(tag, position);
  }

  void leaf(const Tag& tag, std::span<const Attribute> attributes, std::string_view content,
            const XmlPosition& position) override {
    start_node(tag, attributes, position);
    builder_.text(content);
    if (of_schema_) of_schema_->leaf(tag, attributes, content, position);
    end_node(tag, position);
  }

  [[nodiscard]] std::optional<std::string> context_at(std::size_t /*depth*/) const override { return std::nullopt; }
  void start_inside(const std::string& /*context*/) override { throw NeedsOrder(); }
  [[nodiscard]] std::unique_ptr<Run> take_run(std::size_t /*children*/) override { throw NeedsOrder(); }
  [[nodiscard]] bool adopt(const Run& /*run*/) override { return false; }

 private:
  /// It holds from this element up to the next one that has an entry.
  struct Owner {
    xpath::NodeIndex element = 0;
    std::uint32_t owner = 0;
  };

  void start_node(const Tag& tag, std::span<const Attribute> attributes, const XmlPosition& position) {
    if (owners_.empty() || owners_.back().owner != owner) owners_.push_back({.element = tree_.size(), .owner = owner});
    builder_.start(tag, attributes, position);
  }

  void end_node(const Tag& tag, const XmlPosition& position) {
    if (of_schema_) take_faults_of_schema();
    builder_.end(tag, position);
    if (tree_.open_element() == 0) apply_rules();
  }

  void check_size() const {
    if (builder_.unfinished_bytes() <= limits_.value_bytes) return;
    throw too_long(limits_, {source_, tree_.source(tree_.open_element()).line});
  }

  void take_faults_of_schema() {
    if (of_schema_->faults.empty()) return;
    std::ranges::move(std::exchange(of_schema_->faults, {}), std::back_inserter(faults));
  }

  void apply_rules() {
    std::vector<NodeFault> found;
    for (RuleRunner& runner : runners_) runner.run(tree_, source_, found, svrl);
    if (std::optional<std::string> cause = why_unchecked()) {
      Fault fault{.kind = Fault::Kind::rule, .cause = std::move(*cause), .rule = "unchecked"};
      if (writes_svrl_) svrl += svrl_of(fault.finding(source_));
      found.insert(found.begin(), {.node = 0, .fault = std::move(fault)});
    }
    // The text and the comments of an element count as standing at its start, where the element is traced.
    std::ranges::stable_sort(found, {}, [&](const NodeFault& one) { return element_of(one.node); });
    for (auto& [node, fault] : found) {
      const xpath::NodeIndex element = element_of(node);
      const bool is_attribute = tree_.kind(node) == xpath::NodeKind::attribute;
      fault.line = tree_.source(element).line;
      fault.offset = fault.seen_at = tree_.source(element).offset;
      fault.path = paths_.path_of({&tree_, is_attribute ? element : node});
      if (is_attribute) fault.attribute = tree_.name(node).qualified;
      if (node != element) fault.names.clear();
      fault.owner = std::prev(std::ranges::upper_bound(owners_, element, {}, &Owner::element))->owner;
      faults.push_back(std::move(fault));
    }
  }

  [[nodiscard]] xpath::NodeIndex element_of(xpath::NodeIndex node) const {
    if (node == 0) return tree_.root_element();
    return tree_.kind(node) == xpath::NodeKind::element ? node : tree_.parent(node);
  }

  /// Rules for the inner parts of a document fire anywhere, so that alone does not show that a set is meant for it.
  [[nodiscard]] std::optional<std::string> why_unchecked() const {
    const xpath::NodeName& root = tree_.name(tree_.root_element());
    bool is_checked = false;
    for (const RuleRunner& runner : runners_) {
      const RuleSet& set = runner.set();
      const bool knows_root =
          set.roots.empty() || runner.has_fired_on_root_by_name() || set.roots.contains(expanded_name_of(root));
      is_checked |= runner.has_fired() && (knows_root || set.namespaces.contains(root.uri));
      if (const xpath::NodeName* const inner = knows_root ? nullptr : first_of(set.roots)) {
        return fmt::format("the rules of {} are for <{}> as the root, but it stands inside <{}>; take it out of that",
                           set.name(), inner->qualified, root.qualified);
      }
    }
    if (is_checked) return std::nullopt;
    return fmt::format("no rule is for this document, whose root is <{}>{}; are these the rules for it?", root.local(),
                       root.uri.empty() ? " in no namespace" : " in the namespace " + root.uri);
  }

  [[nodiscard]] const xpath::NodeName* first_of(const std::set<xpath::ExpandedName>& names) const {
    for (const auto& [uri, local] : names) {
      const std::optional<xpath::NameKey> key = tree_.find_key(xpath::NodeKind::element, uri, local);
      for (xpath::NodeIndex node = 0; key && tree_.uses(*key) && node < tree_.size(); ++node) {
        if (tree_.key(node) == key) return &tree_.name(node);
      }
    }
    return nullptr;
  }

  const std::unique_ptr<Checker> of_schema_;  ///< may be null
  Limits limits_;
  bool writes_svrl_;
  std::vector<RuleRunner> runners_;
  std::string source_;
  xpath::Document tree_;
  DocumentBuilder builder_;
  std::vector<Owner> owners_;
  NodePaths paths_;
};

class RulesCheck final : public Check {
 public:
  RulesCheck(RuleSets sets, std::unique_ptr<Check> schema) : sets_(std::move(sets)), schema_(std::move(schema)) {}

  [[nodiscard]] std::unique_ptr<Checker> make_checker(const CheckOptions& options) const override {
    return std::make_unique<RulesChecker>(sets_, schema_ ? schema_->make_checker(options) : nullptr, options);
  }
  [[nodiscard]] std::vector<std::string> rule_files() const override {
    std::vector<std::string> files;
    for (const std::unique_ptr<RuleSet>& set : sets_)
      std::ranges::move(set->sources->files(), std::back_inserter(files));
    return files;
  }
  [[nodiscard]] std::string svrl_head() const override { return schematron::svrl_head(sets_); }

 private:
  RuleSets sets_;
  std::unique_ptr<Check> schema_;
};

}  // namespace
}  // namespace schematron

std::unique_ptr<Check> make_check(const std::shared_ptr<const Schema>& schema, const RuleFiles& rules,
                                  const Limits& limits) {
  std::unique_ptr<Check> of_schema = schema ? schema_check(schema) : nullptr;
  schematron::RuleSets sets = schematron::load_rule_sets(rules, limits);
  if (sets.empty()) return of_schema;
  return std::make_unique<schematron::RulesCheck>(std::move(sets), std::move(of_schema));
}

std::vector<std::string> describe_rules(const RuleFiles& rules, const Limits& limits) {
  std::vector<std::string> lines;
  for (const std::unique_ptr<schematron::RuleSet>& set : schematron::load_rule_sets(rules, limits)) {
    const auto errors = std::ranges::count(set->assertions, Finding::Level::error, &schematron::Assertion::level);
    std::string line = fmt::format("{}: {}, of which {} can fail a document", set->name(),
                                   counted(set->assertions.size(), "assertion"), errors);
    if (!set->phase.empty()) line += ", in the phase " + set->phase;
    if (!set->phases.empty()) line += " (phases: " + some_of(set->phases) + ')';
    lines.push_back(std::move(line));
  }
  return lines;
}

}  // namespace xmlmap::validating
