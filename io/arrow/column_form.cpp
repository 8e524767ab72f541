#include "io/arrow/column_form.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "io/database/stored_form.hpp"
#include "model/value/moment.hpp"

namespace xmlmap {
namespace {

constexpr std::size_t date_size = 10;
constexpr std::size_t fraction_digits = 6;

struct DigitCounts {
  std::size_t whole = 0;
  std::size_t places = 0;
};

DigitCounts digit_counts(std::string_view decimal) {
  std::size_t point = decimal.size();
  while (point > 0 && decimal[point - 1] != '.') --point;
  const std::size_t sign = decimal.starts_with('-') ? 1 : 0;
  return point == 0 ? DigitCounts{decimal.size() - sign, 0} : DigitCounts{point - 1 - sign, decimal.size() - point};
}

bool is_end_of_day(TypeKind kind, const Moment& moment) { return kind == TypeKind::time && moment.hour == 24; }

std::optional<Misfit> decimal_misfit(std::string_view plain, std::size_t places) {
  const DigitCounts digits = digit_counts(plain);
  const std::size_t whole = arrow_decimal_digits - places;
  if ((digits.whole <= whole || digits.whole == 1) && (digits.places <= places || places_of(plain) <= places)) {
    return std::nullopt;
  }
  return Misfit{fmt::format("{} does not fit Arrow's decimal({}, {})", in_quotes(plain), arrow_decimal_digits, places),
                "give the column the type decimal(N) with other places, or text"};
}

}  // namespace

std::string ArrowForm::format() const {
  switch (type.kind) {
    case TypeKind::integer:
      return "l";
    case TypeKind::decimal:
      return fmt::format("d:{},{}", arrow_decimal_digits, type.places.value_or(0));
    case TypeKind::floating:
      return "g";
    case TypeKind::boolean:
      return "b";
    case TypeKind::date:
      return "tdD";
    case TypeKind::time:
      return "ttu";
    case TypeKind::datetime:
      return zoned ? "tsu:UTC" : "tsu:";
    case TypeKind::binary:
      return "z";
    default:
      return "u";
  }
}

std::optional<Misfit> ArrowForm::misfit(std::string_view plain) const {
  if (type.kind == TypeKind::decimal) return decimal_misfit(plain, type.places.value_or(0));
  if (!type.is_temporal() || (type.kind == TypeKind::date && plain.size() == date_size)) return std::nullopt;
  const Moment moment = Moment::from_plain(plain, type.kind);
  if (is_end_of_day(type.kind, moment)) return Misfit{"Arrow has no time 24:00:00", "give the column the type text"};
  const bool loses_offset = moment.offset && type.kind != TypeKind::datetime;
  const bool loses_digits = moment.fraction.find_first_not_of('0', fraction_digits) != std::string_view::npos;
  if (has_spellings || !(loses_offset || loses_digits)) return std::nullopt;
  return Misfit{
      fmt::format("Arrow's type cannot hold the {} of {}", loses_offset ? "offset" : "last digits", in_quotes(plain)),
      "keep it in a second column with the option `spellings`, or give the column the type text"};
}

bool ArrowForm::respells(Cell plain, Arena& arena) const {
  if (type.kind == TypeKind::decimal && type.places != arrow_usual_places) {
    return static_cast<int>(digit_counts(plain.text()).places) != type.places;
  }
  return stored_form(plain, *this, arena) != plain;
}

ArrowForm fixed_form(const ColumnLayout& column, const ArrowOptions& options) {
  ArrowForm form{{column.name, column.type, column.type.kind == TypeKind::datetime}};
  if (column.type.kind == TypeKind::time && options.times_as_text) form.type = {};
  form.has_spellings = options.schema == ArrowOptions::Schema::fixed_with_spellings && depends_on_values(form.type);
  if (form.type.kind == TypeKind::decimal && !form.type.places) form.type.places = arrow_usual_places;
  return form;
}

void ValueFacts::add(TypeKind kind, CellColumn cells) {
  for (std::size_t row = 0; row < cells.size; ++row) {
    if (cells[row].is_null()) continue;
    const std::string_view plain = cells[row].text();
    if (kind == TypeKind::decimal) {
      const DigitCounts digits = digit_counts(plain);
      fewest_places = std::min(fewest_places, digits.places);
      most_places = std::max(most_places, digits.places);
      most_whole_digits = std::max(most_whole_digits, digits.whole);
    } else if (kind == TypeKind::date) {
      is_respelt |= plain.size() != date_size;
    } else {
      const Moment moment = Moment::from_plain(plain, kind);
      (moment.offset ? has_zone : lacks_zone) = true;
      is_unfit |= is_end_of_day(kind, moment);
      is_respelt |= (moment.offset && !(moment.zulu && kind == TypeKind::datetime)) || moment.hour == 24 ||
                    moment.fraction.size() > fraction_digits || moment.fraction.ends_with('0');
    }
  }
}

void ValueFacts::add(const ValueFacts& others) {
  fewest_places = std::min(fewest_places, others.fewest_places);
  most_places = std::max(most_places, others.most_places);
  most_whole_digits = std::max(most_whole_digits, others.most_whole_digits);
  has_zone |= others.has_zone;
  lacks_zone |= others.lacks_zone;
  is_respelt |= others.is_respelt;
  is_unfit |= others.is_unfit;
}

ArrowForm ValueFacts::fitted_form(const ColumnLayout& column) const {
  if (is_unfit || most_whole_digits + most_places > arrow_decimal_digits) return {{column.name}};
  if (column.type.kind != TypeKind::decimal) {
    return {{column.name, column.type, has_zone && column.type.kind == TypeKind::datetime},
            is_respelt || (has_zone && lacks_zone)};
  }
  const int places = static_cast<int>(most_places);
  return {{column.name, {TypeKind::decimal, places}}, fewest_places < most_places || places == arrow_usual_places};
}

}  // namespace xmlmap
