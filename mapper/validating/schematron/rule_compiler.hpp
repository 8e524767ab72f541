#pragma once

#include <map>
#include <string>
#include <vector>

#include "mapper/validating/schematron/expression_reader.hpp"
#include "mapper/validating/schematron/rule_set.hpp"

namespace xmlmap::validating::schematron {

/// The elements that rules refer to, by their ids.
struct Referents {
  std::multimap<std::string, SourceNode> abstract_rules;
  std::multimap<std::string, SourceNode> diagnostics;
  std::multimap<std::string, SourceNode> properties;
};

/// Adds rules to a set, for the last of its patterns. All of it throws mapping errors.
class RuleCompiler {
 public:
  /// The arguments must outlive it.
  RuleCompiler(RuleSet& set, const ExpressionReader& reader, const Referents& referents)
      : set_(set), reader_(reader), referents_(referents) {}

  /// `globals` has the variables that its pattern sees.
  void add_rule(const SourceNode& source, const xpath::VariableScope& globals);

  /// For a `let`, an `xsl:variable` or an `xsl:param`. `is_fixed` tells which variables are constant.
  [[nodiscard]] Let let_of(const SourceNode& source, xpath::Variable variable, const xpath::VariableScope& scope,
                           const std::function<bool(const xpath::ExpandedName&)>& is_fixed);
  [[nodiscard]] const xpath::Expression& compile(const WrittenExpression& written, const xpath::VariableScope& scope);

 private:
  struct Local {
    xpath::ExpandedName name;
    xpath::Variable variable;
    SourceNode source;
  };

  void add_contexts(const WrittenExpression& context, const xpath::VariableScope& globals);
  void add_content(const SourceNode& source, std::size_t depth);
  void add_let(const SourceNode& source);
  [[nodiscard]] SourceNode abstract_rule(const SourceNode& extends) const;
  void add_assertion(const SourceNode& source);
  void add_to_message(const SourceNode& source, Message& message);
  [[nodiscard]] std::vector<Detail> details_of(const SourceNode& source, std::string_view attribute,
                                               const std::multimap<std::string, SourceNode>& known);

  RuleSet& set_;
  const ExpressionReader& reader_;
  const Referents& referents_;
  std::vector<Local> locals_;
  xpath::VariableScope scope_;  ///< inside the rule
};

[[nodiscard]] bool is_variable(const SourceNode& node);
/// True for what is only for people to read.
[[nodiscard]] bool is_prose(const SourceNode& node);
/// Throws for an attribute of a later edition of the standard that changes what is checked.
void refuse_attributes(const SourceNode& node, std::initializer_list<std::string_view> attributes);

}  // namespace xmlmap::validating::schematron
