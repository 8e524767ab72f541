#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "model/xpath/error.hpp"
#include "model/xpath/syntax/syntax.hpp"
#include "model/xpath/values/item.hpp"

namespace xmlmap::xpath {

/// A compiled expression. It belongs to its `Program`, and an `Evaluator` runs it.
class Expression;
struct ProgramParts;

/// A variable whose value the caller gives to each `Evaluator`.
struct Variable {
  std::uint32_t index = 0;
};

/// The variable that a name means where an expression stands; nothing if there is none. It is asked only while that
/// expression is compiled.
using VariableScope = std::function<std::optional<Variable>(const ExpandedName& name)>;

struct FunctionSignature {
  struct Parameter {
    ExpandedName name;
    SequenceType type;
  };
  ExpandedName name;
  std::vector<Parameter> parameters;
  SequenceType result;
};

struct ProgramOptions {
  Mode mode = Mode::standard;
  /// Finds the document for `document()`, `doc()` and `doc-available()`, or throws `XPathError`. The same URI gives
  /// the same document, which outlasts the program. Any thread may call it; a URI that is a literal is also asked for
  /// when the call is compiled, except for `doc-available()`. Without it, those functions are refused.
  std::function<const Document&(std::string_view uri)> load_document;
};

/// Expressions that are compiled together, with their variables, functions and keys. What several of them have in
/// common is evaluated once. One thread compiles; after that the program is read-only, and threads share it.
///
/// All that compiles throws `XPathError` for an unknown function or variable, or a wrong number of arguments.
class Program {
 public:
  explicit Program(ProgramOptions options = {});
  Program(Program&&) noexcept;
  Program& operator=(Program&&) noexcept;
  ~Program();

  [[nodiscard]] Variable add_variable();

  /// The result lasts as long as the program, also if that is moved.
  [[nodiscard]] const Expression& compile(const Syntax& syntax, const VariableScope& scope = {});
  /// An XSLT match pattern, as an expression that `Evaluator::test` finds true of the nodes that match.
  [[nodiscard]] const Expression& compile_pattern(const Syntax& pattern, const VariableScope& scope = {});

  /// Declare all functions before any call of one is compiled; then they may call each other and themselves.
  /// Arguments and results are converted to their types as XSLT does.
  void declare_function(const FunctionSignature& signature);
  /// The body sees the parameters and `scope`, and has no context item.
  void define_function(const FunctionSignature& signature, const Syntax& body, const VariableScope& scope = {});
  /// For `key()`. Declare all keys first, too. Several definitions may share a name.
  void declare_key(const ExpandedName& name);
  void define_key(const ExpandedName& name, const Syntax& match, const Syntax& use, const VariableScope& scope = {});

  [[nodiscard]] const ProgramParts& parts() const { return *parts_; }

 private:
  std::unique_ptr<ProgramParts> parts_;
};

}  // namespace xmlmap::xpath
