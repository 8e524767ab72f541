#include "io/database/stored_form.hpp"

#include "io/tables/cell_reader.hpp"
#include "model/value/moment.hpp"

namespace xmlmap {

std::string written_column_name(const SqlDialect& dialect, const std::string& column) {
  return dialect.stored_name(column + "$written");
}

bool may_respell(const SqlDialect& dialect, const Type& type) {
  if (dialect.product == Product::sqlite) return false;
  const bool is_free_decimal =
      type.kind == TypeKind::decimal && type.places.value_or(mysql_most_places) >= mysql_most_places;
  return type.is_temporal() || (dialect.product == Product::mysql && is_free_decimal);
}

Cell stored_form(Cell plain, const StoredColumn& column, Arena& arena) {
  const TypeKind kind = column.type.kind;
  if (kind == TypeKind::decimal) return Cell::padded(without_trailing_places(plain.text()));

  constexpr std::size_t microsecond_digits = 6;
  Moment moment = Moment::from_plain(plain.text(), kind);
  moment.fraction = moment.fraction.substr(0, microsecond_digits);
  moment.fraction = moment.fraction.substr(0, moment.fraction.find_last_not_of('0') + 1);
  // Within hours of the years 1 and 9999, UTC may be out of range; the moment's own clock then has to do.
  if (kind == TypeKind::datetime && !moment.set_seconds(moment.utc_seconds()) && moment.hour == 24) moment.hour = 23;
  moment.offset = column.zoned ? std::optional(0) : std::nullopt;
  moment.zulu = column.zoned;
  return moment.write(kind, arena);
}

bool has_offset(std::string_view plain) {
  constexpr std::size_t offset_size = 6;
  if (plain.ends_with('Z')) return true;
  if (plain.size() <= offset_size || plain[plain.size() - 3] != ':') return false;
  const char sign = plain[plain.size() - offset_size];
  return sign == '+' || sign == '-';
}

std::size_t places_of(std::string_view decimal) {
  const std::size_t point = decimal.find('.');
  return point == std::string_view::npos ? 0 : decimal.find_last_not_of('0') - point;
}

}  // namespace xmlmap
