#include "model/expression/logic.hpp"

#include <cmath>
#include <compare>

#include "model/value/moment.hpp"

namespace xmlmap {
namespace {

/// The outcomes of a comparison that make an operator true.
enum Outcomes { when_less = 1, when_equal = 2, when_greater = 4 };

std::weak_ordering order_of_moments(std::string_view a, std::string_view b, TypeKind kind) {
  const std::size_t bare_size = kind == TypeKind::date ? 10 : kind == TypeKind::time ? 8 : 0;
  if (a.size() == bare_size && b.size() == bare_size) return a <=> b;
  const auto key = [&](std::string_view plain) {
    const Moment moment = Moment::from_plain(plain, kind);
    const std::int64_t seconds = kind == TypeKind::date ? moment.seconds() : moment.utc_seconds();
    return std::pair(seconds, moment.fraction.substr(0, moment.fraction.find_last_not_of('0') + 1));
  };
  return key(a) <=> key(b);
}

std::weak_ordering order_of(const Value& a, const Value& b, TypeKind kind) {
  switch (kind) {
    case TypeKind::integer:
    case TypeKind::decimal:
      return a.exact <=> b.exact;
    case TypeKind::floating:
      return std::weak_order(a.real, b.real);
    case TypeKind::boolean:
      return a.truth <=> b.truth;
    case TypeKind::date:
    case TypeKind::time:
    case TypeKind::datetime:
      return order_of_moments(a.cell.text(), b.cell.text(), kind);
    default:
      return a.cell.text() <=> b.cell.text();
  }
}

bool is_outcome(std::weak_ordering order, int outcomes) {
  return (outcomes & (std::is_lt(order) ? when_less : std::is_eq(order) ? when_equal : when_greater)) != 0;
}

Value compare(const Operands& in) { return Value(is_outcome(order_of(in[0], in[1], in.kind()), in.option())); }

Value is_distinct(const Operands& in) {
  if (in[0].is_fault() || in[1].is_fault()) return in[in[0].is_fault() ? 0 : 1];
  return Value(in[0].state != in[1].state || (in[0].is_set() && std::is_neq(order_of(in[0], in[1], in.kind()))));
}

Value is_null(const Operands& in) { return in[0].is_fault() ? in[0] : Value(in[0].is_null()); }

Value is_in_list(const Operands& in) {
  if (!in[0].is_set()) return in[0];
  Value result(false);
  for (std::size_t i = 1; i < in.size(); ++i) {
    if (in[i].is_set() && std::is_eq(order_of(in[0], in[i], in.kind()))) return Value(true);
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

Value first_not_null(const Operands& in) {
  std::size_t i = 0;
  while (i + 1 < in.size() && in[i].is_null()) ++i;
  return in[i];
}

Value null_if_equal(const Operands& in) {
  if (!in[0].is_set() || in[1].is_null()) return in[0];
  if (in[1].is_fault()) return in[1];
  return std::is_eq(order_of(in[0], in[1], in.kind())) ? Value() : in[0];
}

Value extreme(const Operands& in) {
  Value best;
  for (std::size_t i = 0; i < in.size(); ++i) {
    if (in[i].is_fault()) return in[i];
    if (in[i].is_set() && (best.is_null() || is_outcome(order_of(in[i], best, in.kind()), in.option()))) best = in[i];
  }
  return best;
}

Value null_for_fault(const Operands& in) { return in[0].is_fault() ? Value() : in[0]; }

Value fail_row(const Operands& in) {
  return in[0].is_fault() ? in[0] : in.fault("the mapping refuses the row", in[0].is_set() ? in[0].cell : Cell());
}

Value choose_branch(const Operands& in) {
  std::size_t i = 0;
  for (; i + 1 < in.size(); i += 2) {
    if (in[i].is_fault()) return in[i];
    if (in[i].is(true)) return in[i + 1];
  }
  return i < in.size() ? in[i] : Value();
}

}  // namespace

void choose_branches(const Batch& batch) { lenient<choose_branch>(batch); }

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
      {"try", "x", 'x', lenient<null_for_fault>},
      {"error", "t", 'x', lenient<fail_row>},
  };
}

}  // namespace xmlmap
