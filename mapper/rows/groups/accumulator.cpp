#include "mapper/rows/groups/accumulator.hpp"

#include "mapper/rows/groups/distinct_values.hpp"
#include "model/expression/logic.hpp"

namespace xmlmap {

using AggregateFunction = Aggregate::Function;

Accumulator::Accumulator() = default;
Accumulator::Accumulator(Accumulator&& other) noexcept = default;
Accumulator::~Accumulator() = default;

void Accumulator::clear() {
  is_unknown = has_new_rows = false;
  fault_ = Fault::none;
  count_ = 0;
  sum_ = {};
  text_.clear();
  if (distinct_) distinct_->clear();
}

void Accumulator::add(const TypedAggregate& aggregate, Cell value) {
  if (value.is_null()) return;
  if (aggregate.distinct) {
    if (!distinct_) distinct_ = std::make_unique<DistinctValues>();
    distinct_->add(aggregate, value);
  } else {
    fold(aggregate, value);
  }
  ++count_;
}

void Accumulator::fold(const TypedAggregate& aggregate, Cell value) {
  switch (aggregate.function) {
    case AggregateFunction::count:
      return;
    case AggregateFunction::sum:
      return add_to_sum(Decimal::parse(value));
    case AggregateFunction::min:
    case AggregateFunction::max:
      return keep_extreme(aggregate, value);
    case AggregateFunction::string_agg:
      if (count_ > 0) text_.append(aggregate.separator);
      return text_.append(value.text());
  }
}

void Accumulator::add_to_sum(const std::optional<Decimal>& number) {
  const std::optional<Decimal> sum = number ? sum_.plus(*number) : std::nullopt;
  // A sum that would lose places to fit is no longer exact.
  if (sum && sum->places() >= std::max(sum_.places(), number->places())) {
    sum_ = *sum;
  } else {
    fault_ = Fault::too_many_digits;
  }
}

void Accumulator::keep_extreme(const TypedAggregate& aggregate, Cell value) {
  if (count_ > 0) {
    if (aggregate.may_be_numbers) {
      thread_local Arena scratch;
      scratch.clear();
      if (differ_in_order_as_numbers(value, text(), scratch)) fault_ = Fault::two_orders;
    }
    const int wanted = aggregate.function == AggregateFunction::min ? -1 : 1;
    if (order_of_cells(value, text(), aggregate.operand_type.kind) != wanted) return;
  }
  text_.clear();
  text_.append(value.text());
}

void Accumulator::merge(const TypedAggregate& aggregate, const Accumulator& later) {
  is_unknown |= later.is_unknown;
  has_new_rows |= later.has_new_rows;
  if (later.count_ == 0) return;
  if (aggregate.distinct) {
    later.distinct_->for_each([&](Cell value) { add(aggregate, value); });
    return;
  }
  if (later.fault_ != Fault::none) fault_ = later.fault_;
  if (aggregate.function == AggregateFunction::sum) {
    add_to_sum(later.sum_);
  } else {
    fold(aggregate, later.text());
  }
  count_ += later.count_;
}

Cell Accumulator::result(const TypedAggregate& aggregate, Arena& arena, std::optional<Misfit>& fault) const {
  if (is_unknown) return {};
  if (!aggregate.distinct || count_ == 0) return folded(aggregate, arena, fault);
  Accumulator each_once;
  distinct_->for_each([&](Cell value) {
    each_once.fold(aggregate, value);
    ++each_once.count_;
  });
  return each_once.folded(aggregate, arena, fault);
}

Cell Accumulator::folded(const TypedAggregate& aggregate, Arena& arena, std::optional<Misfit>& fault) const {
  if (aggregate.function == AggregateFunction::count) return Decimal(static_cast<std::int64_t>(count_)).write(arena);
  if (fault_ == Fault::two_orders) {
    fault = {.reason = "the values have another order as numbers than as texts",
             .hint = "put decimal(…) or text(…) around the operand, or give its column a type"};
    return {};
  }
  if (aggregate.function != AggregateFunction::sum) return count_ == 0 ? Cell() : arena.copy(text());
  const std::optional<int>& places = aggregate.result_type.places;
  const std::optional<Decimal> sum = places ? sum_.rounded(*places) : sum_;
  if (!sum || fault_ == Fault::too_many_digits) {
    fault = {.reason = "a sum has more than 38 digits",
             .hint = "check the values, or round them before they are added"};
  } else if (aggregate.result_type.kind == TypeKind::integer && !sum->to_integer()) {
    fault = {.reason = "the sum is too large for an integer", .hint = "put decimal(…) around the operand"};
  } else {
    return sum->write(arena);
  }
  return {};
}

}  // namespace xmlmap
