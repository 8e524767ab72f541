#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <string>
#include <type_traits>
#include <vector>

#include "model/xpath/evaluator.hpp"

namespace xmlmap::xpath {

class StoredValue;

/// A reference to a function that takes an item, and returns true to stop.
class Visitor {
 public:
  template <class Function, class = std::enable_if_t<!std::is_same_v<Function, Visitor>>>
  Visitor(const Function& function)  // NOLINT(google-explicit-constructor)
      : function_(&function), call_([](const void* target, const Item& item) -> bool {
          return (*static_cast<const Function*>(target))(item);
        }) {}

  bool operator()(const Item& item) const { return call_(function_, item); }

 private:
  const void* function_;
  bool (*call_)(const void*, const Item&);
};

/// The place of a variable of any kind in a `Context`.
using Slot = std::uint32_t;
inline constexpr Slot current_item_slot = 0;
/// Stands for all of the caller's variables, in the dependencies of what may use any of them.
inline constexpr Slot any_variable_slot = 1;

/// All that the value of an expression depends on.
struct Dependencies {
  static constexpr std::uint32_t no_item = std::numeric_limits<std::uint32_t>::max();
  static constexpr std::uint32_t only_root = no_item - 1;

  /// Of the context item it needs only the ancestor that is this many levels up: 0 for the item itself.
  std::uint32_t level = no_item;
  bool position = false;
  bool size = false;
  std::vector<Slot> variables;  ///< sorted

  void add(const Dependencies& other);
  void add_variables(const Dependencies& other);
  friend bool operator==(const Dependencies&, const Dependencies&) = default;
};

/// What all the items of a value are known to be. Quantities are numbers, durations and points in time.
enum class Yield : std::uint8_t { anything, nodes, atoms, quantities, booleans, numbers, texts, other_atoms };

/// What is known of an expression before it runs.
struct Traits {
  Dependencies uses;
  Yield yield = Yield::anything;
  bool at_most_one = false;
  bool is_ordered = false;      ///< nodes in document order, each once
  bool is_flat = false;         ///< none of the nodes is inside another
  bool stays_inside = false;    ///< each is the context node, or inside it
  bool has_one_origin = false;  ///< no two context nodes give the same node
  bool may_repeat = false;      ///< `any` may give an item more often than `each`
  bool is_cheap = false;        ///< not worth keeping

  [[nodiscard]] bool is_atomic() const { return yield != Yield::anything && yield != Yield::nodes; }
  [[nodiscard]] bool may_be(Yield kind) const {
    return yield == kind || yield == Yield::anything || yield == Yield::atoms ||
           (yield == Yield::quantities && kind == Yield::numbers);
  }
  /// True if, as a predicate, it may count the items.
  [[nodiscard]] bool is_positional() const { return may_be(Yield::numbers) || uses.position || uses.size; }
};

/// One operation with its operands. Only `each` must be defined; the others are shortcuts that give the same.
class Expression {
 public:
  /// The operations that the compiler looks for. The last two are `=` and `eq`.
  enum class Shape : std::uint8_t { other, cached, conjunction, equality, strict_equality };

  Expression(const Expression&) = delete;
  Expression& operator=(const Expression&) = delete;
  virtual ~Expression() = default;

  /// Gives the items in order. True if the visitor stopped it.
  virtual bool each(Context& context, const Focus& focus, Visitor visit) const = 0;
  /// The same in any order, which may spare a sort.
  virtual bool any(Context& context, const Focus& focus, Visitor visit) const { return each(context, focus, visit); }
  /// The first item, or none. Sets `*has_more`, unless that is null, if there is a second.
  virtual Item first(Context& context, const Focus& focus, bool* has_more) const;
  /// The effective boolean value.
  virtual bool test(Context& context, const Focus& focus) const;
  virtual std::size_t count(Context& context, const Focus& focus) const;
  /// The item at a position from 1, or none.
  virtual Item at(Context& context, const Focus& focus, std::size_t position) const;
  /// The whole value if the context keeps it, and else null.
  virtual std::shared_ptr<StoredValue> stored(Context& /*context*/, const Focus& /*focus*/) const { return nullptr; }

  void append(Context& context, const Focus& focus, Sequence& out) const;
  [[nodiscard]] bool exists(Context& context, const Focus& focus) const {
    return any(context, focus, [](const Item&) { return true; });
  }
  [[nodiscard]] bool test_predicate(Context& context, const Focus& focus) const;

  [[nodiscard]] const Traits& traits() const { return traits_; }
  [[nodiscard]] const std::vector<const Expression*>& operands() const { return operands_; }
  /// Equal for expressions that are the same operation on the same operands.
  [[nodiscard]] const std::string& identity() const { return identity_; }
  [[nodiscard]] Shape shape() const { return shape_; }
  [[nodiscard]] std::size_t height() const { return height_; }
  /// True if it evaluates its operands after the first once for each item of the first.
  [[nodiscard]] bool loops() const { return loops_; }

 protected:
  /// It depends on all that its operands depend on, until the derived class says otherwise.
  Expression(std::string_view operation, std::vector<const Expression*> operands, Yield yield = Yield::anything);

  [[nodiscard]] const Expression& operand(std::size_t index) const { return *operands_[index]; }
  /// Adds to the identity what sets this one apart from others of its operation.
  void distinguish(std::uint64_t detail) { identity_.append(reinterpret_cast<const char*>(&detail), sizeof detail); }
  void distinguish(std::string_view detail);
  void distinguish(const NodeTest& test);
  void distinguish(const SequenceType& type);
  /// The operands after the first have its items as their context.
  void set_inner_focus();
  /// For an expression that gives some of the items of another, in their order.
  void select_from(const Traits& source);

  Traits traits_;
  Shape shape_ = Shape::other;
  bool loops_ = false;
  std::size_t height_ = 1;

 private:
  std::vector<const Expression*> operands_;
  std::string identity_;
};

using NewExpression = std::unique_ptr<Expression>;

/// An expression that gives one item or none. Only `first` must be defined.
class SingleExpression : public Expression {
 public:
  bool each(Context& context, const Focus& focus, Visitor visit) const final;
  bool test(Context& context, const Focus& focus) const override;

 protected:
  SingleExpression(std::string_view operation, std::vector<const Expression*> operands, Yield yield);
};

/// An expression that gives one boolean. Only `test` must be defined.
class BooleanExpression : public SingleExpression {
 public:
  Item first(Context& context, const Focus& focus, bool* /*has_more*/) const final {
    return Item::of_boolean(test(context, focus));
  }

 protected:
  BooleanExpression(std::string_view operation, std::vector<const Expression*> operands)
      : SingleExpression(operation, std::move(operands), Yield::booleans) {}
};

[[nodiscard]] Yield yield_of(ItemType type);
[[nodiscard]] Yield yield_of(const SequenceType& type);
/// What is known of the items of two values together.
[[nodiscard]] Yield either_yield(Yield one, Yield other);

/// Throws `XPathError` if the sequence has as many items as it may have.
void append_within_limit(Sequence& out, const Item& item);

inline bool visit_all(std::span<const Item> items, Visitor visit) {
  for (const Item& item : items) {
    if (visit(item)) return true;
  }
  return false;
}
[[nodiscard]] bool truth_of(std::span<const Item> items);

}  // namespace xmlmap::xpath
