// Functions on numbers, and aggregates.

#include <fmt/core.h>

#include <cmath>

#include "model/xpath/functions/function.hpp"

namespace xmlmap::xpath {
namespace {

template <Rounding rounding>
Item round_number(const Call& call) {
  const Item number = call.number(0);
  const auto places = static_cast<int>(call.size() > 1 ? call.integer(1) : 0);
  return number.is_absent() ? number : rounded(number, rounding, call.context.mode, places);
}

Item absolute(const Call& call) {
  const Item number = call.number(0);
  if (is_floating(number.type())) return Item::of_double(std::abs(number.floating()), number.type());
  if (number.is_absent()) return number;
  return number.decimal().is_negative() ? negated(number, call.context.mode)
                                        : number.as(base_number_type(number.type()));
}

/// Untyped text counts as a number.
Item aggregated(const Call& call, const Item& atom) {
  return atom.type() == ItemType::untyped_atomic ? as_operand(atom, call.context.mode, call.context.texts) : atom;
}

/// Absent if there are no values.
Item total_of(const Call& call, std::int64_t& count) {
  Item total;
  call.for_each_atom(0, [&](const Item& atom) {
    const Item value = call.context.mode == Mode::standard ? aggregated(call, atom)
                                                           : as_operand(atom, call.context.mode, call.context.texts);
    const bool adds_up = is_number(value.type()) || (is_duration(value.type()) && value.type() != ItemType::duration);
    if (!adds_up)
      call.fail("FORG0006", fmt::format("cannot add {}", describe(value)), "cast each value, as in a/xs:decimal(b)");
    total = count++ == 0 ? value : calculate(total, Operator::plus, value, call.context.mode);
  });
  return total;
}

Item sum(const Call& call) {
  std::int64_t count = 0;
  const Item total = total_of(call, count);
  return count > 0 ? total : call.size() > 1 ? call.atom(1) : Item::of_integer(0);
}

Item average(const Call& call) {
  std::int64_t count = 0;
  const Item total = total_of(call, count);
  return count > 0 ? calculate(total, Operator::divide, Item::of_integer(count), call.context.mode) : total;
}

template <Operator is_better>
Item extreme(const Call& call) {
  call.check_collation(1);
  Item best;
  ItemType widest = ItemType::integer;
  bool has_string = false;
  call.for_each_atom(0, [&](const Item& atom) {
    const Item value = aggregated(call, atom);
    const auto order = order_values(value, best.is_absent() ? value : best, true);
    if (!order)
      call.fail("FORG0006", fmt::format("cannot put {} in order", describe(value)), "cast all values to one type");
    if (best.is_absent() || is_nan(value) || satisfies(*order, is_better)) best = value;
    if (is_number(value.type())) widest = common_number_type(widest, value.type());
    has_string |= value.type() != ItemType::any_uri;
  });
  if (best.type() == ItemType::any_uri && has_string) return best.as(ItemType::string);
  return is_floating(widest) ? Item::of_double(to_double(best), widest) : best;
}

}  // namespace

std::span<const Function> number_functions() {
  using enum Yield;
  static const Function all[] = {
      {"number", 0, 1, numbers, [](const Call& call) { return number_value(call.atom(0), call.context.mode); },
       Function::Default::context_item},
      {"abs", 1, 1, numbers, absolute},
      {"floor", 1, 1, numbers, round_number<Rounding::floor>},
      {"ceiling", 1, 1, numbers, round_number<Rounding::ceiling>},
      {"round", 1, 1, numbers, round_number<Rounding::half_toward_ceiling>},
      {"round-half-to-even", 1, 2, numbers, round_number<Rounding::half_to_even>},
      {"sum", 1, 2, atoms, sum},
      {"avg", 1, 1, quantities, average},
      {"min", 1, 2, atoms, extreme<Operator::less>},
      {"max", 1, 2, atoms, extreme<Operator::greater>},
  };
  return all;
}

}  // namespace xmlmap::xpath
