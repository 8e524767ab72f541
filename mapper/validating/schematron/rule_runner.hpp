#pragma once

#include <string>
#include <vector>

#include "mapper/validating/check.hpp"
#include "mapper/validating/schematron/node_paths.hpp"
#include "mapper/validating/schematron/path_index.hpp"
#include "mapper/validating/schematron/svrl.hpp"

namespace xmlmap::validating::schematron {

/// A fault at a node of the document that is checked. Its place is still to be filled in.
struct NodeFault {
  xpath::NodeIndex node = 0;
  Fault fault;
};

/// Applies one rule set to one document after another. One thread.
class RuleRunner {
 public:
  /// `set` must outlive it.
  RuleRunner(const RuleSet& set, bool writes_svrl);

  /// Adds to `faults`, and to `svrl` if that is wanted. `source` is the document's name.
  void run(const xpath::Document& document, const std::string& source, std::vector<NodeFault>& faults,
           std::string& svrl);

  [[nodiscard]] const RuleSet& set() const { return set_; }
  /// These are about the last document.
  [[nodiscard]] bool has_fired() const { return has_fired_; }
  [[nodiscard]] bool has_fired_on_root_by_name() const { return has_fired_on_root_by_name_; }

 private:
  void bind(const Let& let, xpath::Node node);
  void apply(PathIndex& index, const xpath::Document& document, std::optional<std::uint32_t> only_pattern);
  void apply_to_other_files(std::uint32_t pattern, const std::string& source);
  [[nodiscard]] bool matches(const Context& context, xpath::Node node);
  void fire(const Rule& rule, xpath::Node node, const PathIndex& index);
  void report(const Rule& rule, const Assertion& assertion, xpath::Node node, const xpath::XPathError* failure);
  void report_failure(const SourceNode& source, std::uint32_t pattern, xpath::Node node, const std::string& cause);
  void add_fault(xpath::Node node, Fault fault);
  [[nodiscard]] xpath::Node subject_of(const Assertion& assertion, xpath::Node node);
  [[nodiscard]] std::string text_of(const Message& message, xpath::Node node);

  const RuleSet& set_;
  bool writes_svrl_;
  xpath::Evaluator evaluator_;
  PathIndex index_;
  NodePaths paths_;

  const xpath::Document* document_ = nullptr;
  std::string other_file_;  ///< that a pattern is checking in place of the document
  std::vector<NodeFault>* faults_ = nullptr;
  std::vector<std::string> svrl_;  ///< by pattern
  bool has_fired_ = false;
  bool has_fired_on_root_by_name_ = false;
};

}  // namespace xmlmap::validating::schematron
