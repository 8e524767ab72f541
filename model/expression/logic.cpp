#include "model/expression/logic.hpp"

#include <fmt/core.h>

#include <cmath>
#include <compare>

#include "model/expression/conversions.hpp"
#include "model/value/moment.hpp"
#include "model/value/number.hpp"

namespace xmlmap {
namespace {

/// The outcomes of a comparison that make an operator true.
enum Outcomes { when_less = 1, when_equal = 2, when_greater = 4 };

[[gnu::noinline]] std::weak_ordering order_of_moments(std::string_view a, std::string_view b, TypeKind kind) {
  const std::size_t bare_size = kind == TypeKind::date ? 10 : kind == TypeKind::time ? 8 : 0;
  if (a.size() == bare_size && b.size() == bare_size) return a <=> b;
  const auto key = [&](std::string_view plain) {
    const Moment moment = Moment::from_plain(plain, kind);
    const std::int64_t seconds = kind == TypeKind::date ? moment.seconds() : moment.utc_seconds();
    return std::pair(seconds, moment.fraction.substr(0, moment.fraction.find_last_not_of('0') + 1));
  };
  return key(a) <=> key(b);
}

int sign_of(std::weak_ordering order) { return (std::is_gt(order) ? 1 : 0) - (std::is_lt(order) ? 1 : 0); }

/// -1, 0 or 1.
int order_of(const Value& a, const Value& b, TypeKind kind) {
  if (is_exact(kind)) return a.exact.order(b.exact);
  if (kind == TypeKind::floating) return sign_of(std::weak_order(a.real, b.real));
  if (kind == TypeKind::boolean) return sign_of(a.truth <=> b.truth);
  return sign_of(Type{kind}.is_temporal() ? order_of_moments(a.cell.text(), b.cell.text(), kind)
                                          : a.cell.text() <=> b.cell.text());
}

bool is_outcome(int order, int outcomes) { return (outcomes >> (order + 1) & 1) != 0; }

Value compare(const Operands& in) { return Value(is_outcome(order_of(in[0], in[1], in.kind()), in.option())); }

Value is_distinct(const Operands& in) {
  if (in[0].is_fault() || in[1].is_fault()) return in[in[0].is_fault() ? 0 : 1];
  return Value(in[0].state != in[1].state || (in[0].is_set() && order_of(in[0], in[1], in.kind()) != 0));
}

Value is_null(const Operands& in) { return in[0].is_fault() ? in[0] : Value(in[0].is_null()); }

Value is_in_list(const Operands& in) {
  if (!in[0].is_set()) return in[0];
  Value result(false);
  for (std::size_t i = 1; i < in.size(); ++i) {
    if (in[i].is_set() && order_of(in[0], in[i], in.kind()) == 0) return Value(true);
    if (!in[i].is_set() && !result.is_fault()) result = in[i];
  }
  return result;
}

/// `and` is decided by a false, and `or` by a true, whatever the other side is.
template <bool deciding>
Value connect(const Operands& in) {
  if (in[0].is(deciding) || in[1].is(deciding)) return Value(deciding);
  return in[in[0].is_set() || (in[0].is_null() && in[1].is_fault()) ? 1 : 0];
}

Value negate_truth(const Operands& in) { return Value(!in[0].truth); }

// This and `choose_branch` look at every operand, from the last, which takes no jump that depends on the data.
Value first_not_null(const Operands& in) {
  std::size_t chosen = in.size() - 1;
  for (std::size_t i = chosen; i-- > 0;) chosen += (i - chosen) * static_cast<std::size_t>(!in[i].is_null());
  return in[chosen];
}

Value null_if_equal(const Operands& in) {
  if (!in[0].is_set() || in[1].is_null()) return in[0];
  if (in[1].is_fault()) return in[1];
  return order_of(in[0], in[1], in.kind()) == 0 ? Value() : in[0];
}

Value extreme(const Operands& in) {
  Value best;
  for (std::size_t i = 0; i < in.size(); ++i) {
    if (in[i].is_fault()) return in[i];
    if (in[i].is_set() && (best.is_null() || is_outcome(order_of(in[i], best, in.kind()), in.option()))) best = in[i];
  }
  return best;
}

std::optional<Decimal> number_in_text(Cell cell, Arena& arena) {
  static const ValueReader reader({TypeKind::decimal}, {.as_typed_by_people = true, .either_decimal_mark = true});
  static const ValueReader plain({TypeKind::decimal});
  const bool is_number = plain.read(cell, arena) || reader.read(cell, arena);
  return is_number && !cell.is_null() ? Decimal::parse(cell) : std::nullopt;
}

/// The first of some texts, or a fault if two of them are numbers whose order as texts is another, as with 10 and 9.
Value first_if_in_one_order(const Operands& in) {
  for (std::size_t a = 0; a + 1 < in.size(); ++a) {
    for (std::size_t b = a + 1; in[a].is_set() && b < in.size(); ++b) {
      if (!in[b].is_set() || !differ_in_order_as_numbers(in[a].cell, in[b].cell, in.arena())) continue;
      return in.fault(
          "put decimal(…) or text(…) around one value, since they compare otherwise as numbers than as texts",
          in.arena().copy(fmt::format("{} and {}", in.text(a), in.text(b))));
    }
  }
  return in[0];
}

Value null_for_fault(const Operands& in) { return in[0].is_fault() ? Value() : in[0]; }

Value fail_row(const Operands& in) {
  return in[0].is_fault() ? in[0] : in.fault("the mapping refuses the row", in[0].is_set() ? in[0].cell : Cell());
}

Value choose_branch(const Operands& in) {
  std::size_t chosen = in.size() & ~std::size_t{1};
  for (std::size_t i = chosen; i > 0;) {
    i -= 2;
    if (in[i].is_set()) chosen += (i + 1 - chosen) * static_cast<std::size_t>(in[i].truth);
    if (in[i].is_fault()) chosen = i;
  }
  return chosen < in.size() ? in[chosen] : Value();
}

}  // namespace

void choose_branches(const Batch& batch) { lenient<choose_branch>(batch); }

int order_of_cells(Cell a, Cell b, TypeKind kind) {
  if (kind == TypeKind::floating) return order_of(Value(parse_double(a.text())), Value(parse_double(b.text())), kind);
  if (kind == TypeKind::boolean) return order_of(Value(a), Value(b), TypeKind::text);
  if (!is_exact(kind)) return order_of(Value(a), Value(b), kind);
  return Decimal::parse(a).value_or(Decimal()).order(Decimal::parse(b).value_or(Decimal()));
}

bool differ_in_order_as_numbers(Cell a, Cell b, Arena& arena) {
  const std::optional<Decimal> first = number_in_text(a, arena);
  const std::optional<Decimal> second = first ? number_in_text(b, arena) : std::nullopt;
  return first && second && first->order(*second) != order_of_cells(a, b, TypeKind::text);
}

std::vector<Function> logic_functions() {
  return {
      {"=", "xx", 'b', strict<compare>, when_equal},
      {"<>", "xx", 'b', strict<compare>, when_less | when_greater},
      {"!=", "xx", 'b', strict<compare>, when_less | when_greater},
      {"<", "xx", 'b', strict<compare>, when_less},
      {"<=", "xx", 'b', strict<compare>, when_less | when_equal},
      {">", "xx", 'b', strict<compare>, when_greater},
      {">=", "xx", 'b', strict<compare>, when_greater | when_equal},
      {"is null", "x", 'b', lenient<is_null>},
      {"is distinct from", "xx", 'b', lenient<is_distinct>},
      {"in", "xx*", 'b', lenient<is_in_list>},
      {"and", "bb", 'b', lenient<connect<false>>},
      {"or", "bb", 'b', lenient<connect<true>>},
      {"not", "b", 'b', strict<negate_truth>},
      {"if", "bx?x", 'x', choose_branches},
      {"coalesce", "x*", 'x', lenient<first_not_null>},
      {"nullif", "xx", 'x', lenient<null_if_equal>},
      {"greatest", "x*", 'x', lenient<extreme>, when_greater},
      {"least", "x*", 'x', lenient<extreme>, when_less},
      {"in one order", "t*", 't', lenient<first_if_in_one_order>},
      {"try", "x", 'x', lenient<null_for_fault>},
      {"error", "t", 'x', lenient<fail_row>},
  };
}

}  // namespace xmlmap
