#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <string_view>

#include "model/xpath/program.hpp"

namespace xmlmap::xpath {

class Context;

/// What `.`, `position()` and `last()` give. The item is also that of `current()`, and may be absent.
struct Focus {
  Item item;
  std::size_t position = 1;
  std::size_t size = 1;
};

/// Evaluates the expressions of one program, which must outlast it. One thread.
///
/// It keeps indexes of the documents that it meets, and the values of those parts of expressions that do not depend
/// on the context item. Such a value is kept until a variable that it uses is set again, or the document that it came
/// from is refilled; the evaluator sees both by itself. A variable that holds nodes must be set again after their
/// document has changed, before it is used.
///
/// All that evaluates throws `XPathError`, after which the evaluator is still sound. What it returns lasts until it
/// next evaluates, and may be passed to `set`.
class Evaluator {
 public:
  explicit Evaluator(const Program& program);
  Evaluator(Evaluator&&) noexcept;
  Evaluator& operator=(Evaluator&&) noexcept;
  ~Evaluator();

  /// Copies the items and their texts.
  void set(Variable variable, std::span<const Item> value);
  void set(Variable variable, const Item& value) { set(variable, {&value, 1}); }
  /// The typed value of a text that is valid for the type; a list gives several items. `scope` is the element whose
  /// prefixes a QName uses.
  void set(Variable variable, const SimpleType& type, std::string_view text, Node scope = {});
  /// The variable is evaluated when it is first used, if ever. One that needs its own value is an error then.
  void set_lazily(Variable variable, const Expression& expression, const Focus& focus);

  [[nodiscard]] std::span<const Item> evaluate(const Expression& expression, const Focus& focus);
  /// The effective boolean value.
  [[nodiscard]] bool test(const Expression& expression, const Focus& focus);
  /// As a predicate: a number is compared with the position.
  [[nodiscard]] bool test_predicate(const Expression& expression, const Focus& focus);
  /// As `xsl:value-of`: the strings of all items with spaces between them, or outside the standard mode the first.
  [[nodiscard]] std::string_view text(const Expression& expression, const Focus& focus);

  /// What `string()` gives for an item in the program's mode. It does not end the last result.
  [[nodiscard]] std::string_view string_of(const Item& item);

 private:
  std::unique_ptr<Context> context_;
};

}  // namespace xmlmap::xpath
