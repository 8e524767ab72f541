#pragma once

#include <forward_list>
#include <span>
#include <unordered_map>
#include <vector>

#include "model/xpath/operations/operations.hpp"

namespace xmlmap::xpath {

struct Function;

/// Turns one syntax tree into operations. An operation that the program has already is used again.
class Compiler {
 public:
  Compiler(ProgramParts& program, const VariableScope& scope) : program_(program), scope_(scope) {}

  const Expression& expression(const Syntax& syntax) { return kept(compile(syntax)); }
  const Expression& pattern(const Syntax& syntax);
  const Expression& function_body(const UserFunction& function, const Syntax& body);

 private:
  /// A variable that the expression binds itself.
  struct Local {
    const ExpandedName* name = nullptr;
    Slot slot = 0;
    Yield yield = Yield::anything;
    bool at_most_one = false;
    int loop_depth = 0;
  };
  /// Where in the expression the compiler is.
  struct Surroundings {
    int loop_depth = 0;   ///< the predicates, steps and `for`s that run this part again and again
    int focus_depth = 0;  ///< the loop that gives it its context item
    Yield focus_yield = Yield::anything;
    std::size_t nesting = 0;
    std::size_t offset = 0;
  };
  /// Puts the surroundings back at the end of a scope.
  class Restorer {
   public:
    explicit Restorer(Surroundings& here) : here_(here), saved_(here) {}
    Restorer(const Restorer&) = delete;
    ~Restorer() { here_ = saved_; }

   private:
    Surroundings& here_;
    Surroundings saved_;
  };

  // compiler.cpp
  const Expression& add(NewExpression made);
  const Expression& unique(NewExpression made);
  [[nodiscard]] bool may_repeat_value(const Traits& traits) const;
  const Expression& kept(const Expression& expression);
  void enter(const Syntax& syntax);
  const Expression& compile(const Syntax& syntax);
  const Expression* compile_rewritten(const Syntax& syntax);
  const Expression& compile_pair(const Syntax& syntax);
  Operands compile_all(std::span<const Syntax> parts);
  const Expression& compile_test(const Syntax& syntax) { return as_test(compile(syntax)); }
  const Expression& as_test(const Expression& value);
  const Expression& junction(Operands conditions, bool needs_all);
  const Expression& number(const Syntax& syntax);
  const Expression& variable(const Syntax& syntax);
  const Expression& binding(const Syntax& syntax);

  // calls.cpp
  const Expression& call(const Syntax& syntax);
  const Expression* special_call(const Syntax& syntax);
  void check_literals(const Syntax& syntax, const Function& function) const;
  [[noreturn]] void refuse_call(const Syntax& syntax, const Function* function) const;

  // paths.cpp
  void enter_focus(Yield yield);
  /// What `make` compiles has the nodes of `from` as its context, unless that is null.
  template <class Make>
  const Expression& in_focus_of(const Expression* from, const Make& make) {
    const Restorer restorer(here_);
    if (from != nullptr) enter_focus(Yield::nodes);
    return make();
  }
  const Expression& path(std::span<const Syntax> parts);
  const Expression& steps_from(const Expression* from, std::span<const Syntax> parts);
  const Expression& steps_from_likely_one(const Expression& from, std::span<const Syntax> steps);
  [[nodiscard]] bool gains_from_both_sides(const Syntax& step);
  const Expression& sideways_step(const Syntax& step);
  const Expression& follow(const Expression* from, const Expression& step);
  const Expression* name_steps(const Expression* from, std::span<const Syntax>& parts);
  const Expression& axis_step(const Expression* from, const Syntax& step, Axis axis);
  const Expression& filtered(const Expression& items, std::span<const Syntax> predicates);
  const Expression& with_predicate(const Expression& items, const Expression& predicate);
  [[nodiscard]] bool are_positional(std::span<const Syntax> predicates);
  const Expression& predicate_of(const Syntax& predicate, Yield focus);

  // patterns.cpp
  const Expression* match(const Syntax& syntax, const Expression* origin_test);
  const Expression& selected_from_some_node(const Expression& nodes, const Expression* origin_test);
  const Expression* match_step(const Syntax& step, const Expression* origin_test);

  ProgramParts& program_;
  const VariableScope& scope_;
  std::vector<Local> locals_;
  Surroundings here_;
  bool is_in_function_ = false;
  /// Each is compiled once, although a path looks at its predicates before it decides how to apply them.
  std::unordered_map<const Syntax*, const Expression*> predicates_;
  std::forward_list<Syntax> rewritten_;
};

}  // namespace xmlmap::xpath
