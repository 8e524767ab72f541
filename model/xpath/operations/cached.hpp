#pragma once

#include "model/xpath/evaluate/expression.hpp"

namespace xmlmap::xpath {

/// Stands for an expression that may have the same value many times. Whether keeping the value pays shows only in what
/// is compiled later, so it passes each call on until `keep` is called.
class Cached final : public Expression {
 public:
  explicit Cached(const Expression& expression);

  /// Null if the expression is of another kind.
  static const Cached* of(const Expression& expression) {
    return expression.shape() == Shape::cached ? static_cast<const Cached*>(&expression) : nullptr;
  }

  // Only the thread that compiles calls these.
  void keep(ProgramParts& program) const;
  /// A second expression that uses it makes it worth keeping.
  void add_user(ProgramParts& program) const {
    if (++users_ > 1) keep(program);
  }

  bool each(Context& context, const Focus& focus, Visitor visit) const override;
  bool any(Context& context, const Focus& focus, Visitor visit) const override;
  Item first(Context& context, const Focus& focus, bool* has_more) const override;
  bool test(Context& context, const Focus& focus) const override;
  std::size_t count(Context& context, const Focus& focus) const override;
  Item at(Context& context, const Focus& focus, std::size_t position) const override;
  std::shared_ptr<StoredValue> stored(Context& context, const Focus& focus) const override;

 private:
  /// Null if the value is not kept. It lasts only until something else is evaluated.
  const std::shared_ptr<StoredValue>* kept(Context& context, const Focus& focus) const;

  mutable std::optional<std::uint32_t> cache_;
  mutable std::uint32_t users_ = 0;
};

}  // namespace xmlmap::xpath
