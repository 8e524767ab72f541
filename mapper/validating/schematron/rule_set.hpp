#pragma once

#include <cstdint>
#include <deque>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "mapper/validate.hpp"
#include "mapper/validating/schematron/path_ends.hpp"
#include "mapper/validating/schematron/sources.hpp"
#include "model/xpath/program.hpp"

namespace xmlmap::validating::schematron {

struct MessagePart {
  std::string text;
  const xpath::Expression* value = nullptr;  ///< in place of the text
};
using Message = std::vector<MessagePart>;

/// A diagnostic or a property.
struct Detail {
  SourceNode source;
  Message message;
};

struct Let {
  xpath::Variable variable;
  const xpath::Expression* value = nullptr;
  const xpath::Document* tree = nullptr;  ///< in place of the expression: the elements inside the `let`
  bool is_constant = false;
};

/// An `assert` or a `report`.
struct Assertion {
  SourceNode source;
  std::string id;  ///< or else its file and line
  Finding::Level level = Finding::Level::error;
  bool is_report = false;
  std::string test_text;
  const xpath::Expression* test = nullptr;
  const xpath::Expression* subject = nullptr;
  std::vector<std::string> tested_node;  ///< as `Fault::names`
  Message message;
  std::vector<Detail> diagnostics;
  std::vector<Detail> properties;
};

struct Rule {
  SourceNode source;
  std::uint32_t pattern = 0;
  std::string context_text;
  std::vector<Let> lets;
  std::uint32_t first_assertion = 0;
  std::uint32_t assertions_end = 0;
};

struct Pattern {
  SourceNode source;
  std::string title;
  const xpath::Expression* documents = nullptr;  ///< gives the files that it checks in place of the document
};

/// One way for a node to be the context of a rule.
struct Context {
  PathEnd end;
  std::uint32_t rule = 0;
  const xpath::Expression* name_condition = nullptr;  ///< if set, only names for which it holds can match
  const xpath::Expression* match = nullptr;           ///< null if the end alone decides
};

/// An assertion that has triggers can find something only in a document where some node has the end of one of them.
struct Trigger {
  PathEnd end;
  std::uint32_t assertion = 0;
};

/// The patterns of one phase of a Schematron schema, compiled. Immutable; threads share it.
struct RuleSet {
  std::unique_ptr<Sources> sources;
  xpath::Mode mode = xpath::Mode::standard;
  xpath::Program program;
  std::deque<xpath::Document> trees;

  std::string title;
  std::map<std::string, std::string, std::less<>> prefixes;
  std::vector<std::string> phases;
  std::string phase;  ///< empty if all patterns are active

  std::vector<Let> globals;
  std::vector<Pattern> patterns;
  std::vector<Rule> rules;  ///< in order, pattern by pattern
  std::vector<Assertion> assertions;
  std::vector<bool> has_triggers;  ///< by assertion

  /// By the local name of their last step; "" for those that have none.
  std::map<std::string, std::vector<Context>, std::less<>> contexts;
  std::map<std::string, std::vector<Trigger>, std::less<>> triggers;

  std::set<xpath::ExpandedName> roots;  ///< the elements that contexts name right after a leading slash
  std::set<std::string> namespaces;     ///< of all elements that contexts name

  [[nodiscard]] std::string name() const { return sources->root().file->path.string(); }
};

/// With `phase` if it has one of that name, else with its default one. Throws a mapping error at the first mistake, or
/// at whatever is not supported.
[[nodiscard]] std::unique_ptr<RuleSet> load_rule_set(const std::filesystem::path& file, const std::string& phase,
                                                     const Limits& limits);

}  // namespace xmlmap::validating::schematron
