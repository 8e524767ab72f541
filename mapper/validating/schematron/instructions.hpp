#pragma once

#include <span>

#include "mapper/validating/schematron/expression_reader.hpp"

// The part of XSLT that rule sets use in functions, keys and variables, turned into XPath. Where XSLT makes a text
// node, or a tree of nothing but text, the value is untyped text. All of it throws a mapping error for any other
// instruction.

namespace xmlmap::validating::schematron {

/// What `instructions` give, as the body of a function.
[[nodiscard]] xpath::Syntax sequence_of(std::span<const SourceNode> instructions, const ExpressionReader& reader);

/// The same as one text.
[[nodiscard]] xpath::Syntax text_of(std::span<const SourceNode> instructions, const ExpressionReader& reader);

/// The value of a `let`, an `xsl:variable` or an `xsl:param`: of its expression or else its content, as its type.
[[nodiscard]] WrittenExpression value_of_variable(const SourceNode& variable, const ExpressionReader& reader);

/// A call of a standard function.
[[nodiscard]] xpath::Syntax call_of(std::string function, std::vector<xpath::Syntax> arguments);

}  // namespace xmlmap::validating::schematron
