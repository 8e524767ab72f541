#include "model/xpath/evaluate/expression.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "model/xpath/limits.hpp"
#include "model/xpath/values/cast.hpp"
#include "model/xpath/values/numbers.hpp"

namespace xmlmap::xpath {
namespace {

bool truth_of_first(const Item& first, bool has_more) {
  if (!has_more || first.is_node()) return truth_of(first);
  throw XPathError("FORG0006", fmt::format("several values, from {} on, are neither true nor false", describe(first)),
                   "ask exists(…), or some $x in … satisfies $x");
}

}  // namespace

void Dependencies::add_variables(const Dependencies& other) {
  for (const Slot slot : other.variables) {
    const auto place = std::ranges::lower_bound(variables, slot);
    if (place == variables.end() || *place != slot) variables.insert(place, slot);
  }
}

void Dependencies::add(const Dependencies& other) {
  level = std::min(level, other.level);
  position |= other.position;
  size |= other.size;
  add_variables(other);
}

Expression::Expression(std::string_view operation, std::vector<const Expression*> operands, Yield yield)
    : traits_{.yield = yield}, operands_(std::move(operands)) {
  identity_.reserve(operation.size() + 8 * operands_.size() + 32);
  distinguish(operation);
  distinguish(operands_.size());
  for (const Expression* part : operands_) {
    traits_.uses.add(part->traits_.uses);
    height_ = std::max(height_, part->height_ + 1);
    distinguish(reinterpret_cast<std::uintptr_t>(part));
  }
}

void Expression::distinguish(std::string_view detail) { identity_.append(detail).append(1, '\0'); }

void Expression::distinguish(const NodeTest& test) {
  distinguish((test.kind ? static_cast<std::uint64_t>(*test.kind) : 0xFF) << 1 | (test.names_root_element ? 1 : 0));
  distinguish(test.uri.value_or("\1"));
  distinguish(test.local.value_or("\1"));
  distinguish(test.type);
}

void Expression::distinguish(const SequenceType& type) {
  distinguish(static_cast<std::uint64_t>(type.kind) << 16 | static_cast<std::uint64_t>(type.atomic) << 8 |
              (type.allows_none ? 2 : 0) | (type.allows_many ? 1 : 0));
  if (type.kind == SequenceType::Kind::node) distinguish(type.node);
}

void Expression::set_inner_focus() {
  loops_ = true;
  traits_.uses = operand(0).traits().uses;
  for (const Expression* part : operands_) traits_.uses.add_variables(part->traits().uses);
}

void Expression::select_from(const Traits& source) {
  Dependencies uses = std::move(traits_.uses);
  traits_ = source;
  traits_.uses = std::move(uses);
  traits_.may_repeat = traits_.is_cheap = false;
}

Item Expression::first(Context& context, const Focus& focus, bool* has_more) const {
  Item found;
  each(context, focus, [&](const Item& item) {
    if (!found.is_absent()) return *has_more = true;
    found = item;
    return has_more == nullptr;
  });
  return found;
}

bool Expression::test(Context& context, const Focus& focus) const {
  if (traits_.yield == Yield::nodes) return exists(context, focus);
  Item found;
  bool has_more = false;
  each(context, focus, [&](const Item& item) {
    if (!found.is_absent()) return has_more = true;
    found = item;
    return item.is_node();
  });
  return truth_of_first(found, has_more);
}

std::size_t Expression::count(Context& context, const Focus& focus) const {
  std::size_t total = 0;
  const auto add = [&](const Item&) {
    ++total;
    return false;
  };
  traits_.may_repeat ? each(context, focus, add) : any(context, focus, add);
  return total;
}

Item Expression::at(Context& context, const Focus& focus, std::size_t position) const {
  Item found;
  each(context, focus, [&](const Item& item) {
    if (--position == 0) found = item;
    return position == 0;
  });
  return found;
}

void Expression::append(Context& context, const Focus& focus, Sequence& out) const {
  each(context, focus, [&](const Item& item) {
    append_within_limit(out, item);
    return false;
  });
}

bool Expression::test_predicate(Context& context, const Focus& focus) const {
  if (!traits_.may_be(Yield::numbers)) return test(context, focus);
  bool has_more = false;
  const Item value = first(context, focus, &has_more);
  if (has_more || !is_number(value.type())) return truth_of_first(value, has_more);
  return compare_numbers(value, Operator::equal, Item::of_integer(static_cast<std::int64_t>(focus.position)));
}

SingleExpression::SingleExpression(std::string_view operation, std::vector<const Expression*> operands, Yield yield)
    : Expression(operation, std::move(operands), yield) {
  traits_.at_most_one = traits_.is_ordered = traits_.is_flat = true;
}

bool SingleExpression::each(Context& context, const Focus& focus, Visitor visit) const {
  const Item item = first(context, focus, nullptr);
  return !item.is_absent() && visit(item);
}

bool SingleExpression::test(Context& context, const Focus& focus) const {
  return truth_of(first(context, focus, nullptr));
}

Yield yield_of(ItemType type) {
  if (type == ItemType::any_atomic) return Yield::atoms;
  if (type == ItemType::boolean) return Yield::booleans;
  return is_number(type) ? Yield::numbers : is_text(type) ? Yield::texts : Yield::other_atoms;
}

Yield yield_of(const SequenceType& type) {
  if (type.kind == SequenceType::Kind::atomic) return yield_of(type.atomic);
  return type.kind == SequenceType::Kind::node ? Yield::nodes : Yield::anything;
}

Yield either_yield(Yield one, Yield other) {
  return one == other                                                             ? one
         : Traits{.yield = one}.is_atomic() && Traits{.yield = other}.is_atomic() ? Yield::atoms
                                                                                  : Yield::anything;
}

void append_within_limit(Sequence& out, const Item& item) {
  if (out.size() >= most_items &&
      out.size() - most_items >= (item.is_node() ? 2 * std::size_t{item.node().document->size()} : 0)) {
    throw XPathError("XPDY0130", fmt::format("a sequence has more than {}", counted(most_items, "item")));
  }
  out.push_back(item);
}

bool truth_of(std::span<const Item> items) { return !items.empty() && truth_of_first(items[0], items.size() > 1); }

}  // namespace xmlmap::xpath
