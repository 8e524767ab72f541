#include "model/expression/conversions.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "model/value/moment.hpp"
#include "model/value/number.hpp"

namespace xmlmap {
namespace {

Value read_cell(const Operands& in) {
  Cell cell = in[0].cell;
  return in.prepared<ValueReader>().read(cell, in.arena()) ? Value(cell) : in.fault(nullptr, cell);
}

Value parse_exact(const Operands& in) {
  const std::optional<Decimal> number = Decimal::parse(in[0].cell);
  return number ? Value(*number) : in.fault("the number has more than 38 digits", in[0].cell);
}
Value parse_real(const Operands& in) { return Value(parse_double(in.text(0))); }
Value parse_truth(const Operands& in) { return Value(in.text(0) == "true"); }

Value write_exact(const Operands& in) { return Value(in.exact(0).write(in.arena())); }
Value write_real(const Operands& in) { return Value(write_double(in[0].real, in.arena())); }
Value write_truth(const Operands& in) { return Value(boolean_cell(in[0].truth)); }

/// By the digits that the double is written with, so that 0.1 stays 0.1.
std::optional<Decimal> decimal_of(double number) {
  std::array<char, 400> room;
  const char* const end = std::to_chars(room.begin(), room.end(), number, std::chars_format::fixed).ptr;
  const std::string_view text(room.data(), end);
  return Decimal::parse(text.substr(0, std::min(text.find('.'), text.size()) + Decimal::max_digits + 1));
}

Value round_exact(const Operands& in) { return in.checked(in.exact(0).rounded(in.result_type().places.value_or(0))); }

Value convert_number(const Operands& in) {
  const Type& to = in.result_type();
  std::optional<Decimal> number;
  if (in.kind() == TypeKind::boolean) {
    number = Decimal(in[0].truth ? 1 : 0);
  } else if (in.kind() != TypeKind::floating) {
    number = in.exact(0);
  } else if (std::isfinite(in[0].real)) {
    number = decimal_of(in[0].real);
  } else {
    return in.fault("an exact number must be finite", write_double(in[0].real, in.arena()));
  }
  if (!number) return in.checked(number);
  if (to.kind == TypeKind::boolean) return Value(!number->is_zero());
  if (to.kind == TypeKind::floating) return Value(parse_double(number->write(in.arena()).text()));
  if (in.option<bool>() && !number->to_integer()) return in.fault("expected a whole number", number->write(in.arena()));
  return in.checked(number->rounded(to.kind == TypeKind::integer ? 0 : to.places.value_or(number->places())));
}

Value convert_moment(const Operands& in) {
  Moment moment = Moment::from_plain(in.text(0), in.kind());
  if (in.result_type().kind == TypeKind::date) moment = {moment.year, moment.month, moment.day};
  return Value(moment.write(in.result_type().kind, in.arena()));
}

}  // namespace

void read_cells(const Batch& batch) { strict<read_cell>(batch); }

void parse_cells(const Batch& batch) {
  const TypeKind kind = batch.operation.type.kind;
  (is_exact(kind) ? strict<parse_exact> : kind == TypeKind::floating ? strict<parse_real> : strict<parse_truth>)(batch);
}

void write_cells(const Batch& batch) {
  const TypeKind kind = batch.operand_kind;
  (is_exact(kind) ? strict<write_exact> : kind == TypeKind::floating ? strict<write_real> : strict<write_truth>)(batch);
}

void pass_values(const Batch& batch) { std::copy_n(batch.operands[0], batch.count, batch.results); }

void convert_values(const Batch& batch) {
  if (is_exact(batch.operand_kind) && batch.operation.type.places) return strict<round_exact>(batch);
  (batch.operation.type.is_temporal() ? strict<convert_moment> : strict<convert_number>)(batch);
}

bool can_convert(const Type& from, const Type& to) {
  if (from.is_temporal() && to.is_temporal()) {
    return from.kind == TypeKind::datetime || (from.kind == TypeKind::date && to.kind == TypeKind::datetime);
  }
  return !is_held_as_cell(from) && !is_held_as_cell(to);
}

}  // namespace xmlmap
