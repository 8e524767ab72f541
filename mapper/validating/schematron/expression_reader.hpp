#pragma once

#include <map>
#include <string>
#include <string_view>
#include <unordered_map>

#include "mapper/validating/schematron/sources.hpp"
#include "model/xpath/error.hpp"
#include "model/xpath/syntax/syntax.hpp"

namespace xmlmap::validating::schematron {

/// An attribute that holds an expression, with the parameters of its abstract pattern filled in.
struct WrittenExpression {
  SourceNode source;
  std::string text;
  xpath::Syntax syntax;
};

/// Calls `work`, and turns an error of XPath into a mapping error at `source`.
template <class Work>
decltype(auto) at_source(const SourceNode& source, std::string_view expression, const Work& work) {
  try {
    return work();
  } catch (const xpath::XPathError& error) {
    throw error.at(ErrorCode::mapping, source.place(), expression);
  }
}

/// Parses the expressions, names and types in the attributes of one rule set. All of it throws mapping errors.
class ExpressionReader {
 public:
  xpath::Mode mode = xpath::Mode::standard;
  std::map<std::string, std::string, std::less<>> prefixes;  ///< of `ns`
  std::unordered_map<std::string, std::string> parameters;   ///< of the pattern that is being read

  /// Puts the values of the parameters in place of their names.
  [[nodiscard]] std::string filled(std::string_view text) const;

  /// The attribute must be there.
  [[nodiscard]] WrittenExpression read(const SourceNode& source, std::string_view attribute) const;
  /// From the attribute `name`.
  [[nodiscard]] xpath::ExpandedName name_of(const SourceNode& source) const;
  /// From the attribute `as`, which may be absent.
  [[nodiscard]] xpath::SequenceType type_of(const SourceNode& source) const;

 private:
  [[nodiscard]] xpath::ParseOptions options_at(const SourceNode& source) const;
};

}  // namespace xmlmap::validating::schematron
