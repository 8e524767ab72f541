#include "io/database/stored_form.hpp"

#include "io/tables/cell_reader.hpp"
#include "model/value/base64.hpp"
#include "model/value/moment.hpp"
#include "model/value/number.hpp"

namespace xmlmap {

std::string written_column_name(const SqlDialect& dialect, const std::string& column) {
  return dialect.stored_name(column + "$written");
}

bool respells(const StoredColumn& column, const Type& type) {
  if (column.type.kind != type.kind) return false;
  return type.is_temporal() || (type.kind == TypeKind::decimal && column.decimals != StoredColumn::Decimals::exact);
}

Cell stored_form(Cell plain, const StoredColumn& column, Arena& arena) {
  const TypeKind kind = column.type.kind;
  if (column.decimals == StoredColumn::Decimals::as_doubles) return write_double(parse_double(plain.text()), arena);
  if (kind == TypeKind::decimal) return Cell::padded(without_trailing_places(plain.text()));

  Moment moment = Moment::from_plain(plain.text(), kind);
  moment.fraction = moment.fraction.substr(0, column.fraction_digits);
  moment.fraction = moment.fraction.substr(0, moment.fraction.find_last_not_of('0') + 1);
  // Within hours of the years 1 and 9999, UTC may be out of range; the moment's own clock then has to do.
  if (kind == TypeKind::datetime && !moment.set_seconds(column.holds_utc ? moment.utc_seconds() : moment.seconds()) &&
      moment.hour == 24) {
    moment.hour = 23;
  }
  moment.offset = column.zoned ? std::optional(0) : std::nullopt;
  moment.zulu = column.zoned;
  return moment.write(kind, arena);
}

bool double_loses_digits(Cell plain, const Type& type, Arena& arena) {
  const std::string_view text = plain.text();
  if (!type.places && text.ends_with('0') && text.find('.') != std::string_view::npos) return true;
  if (text.size() <= double_digits) return false;
  return without_exponent(write_double(parse_double(text), arena), arena).text() != without_trailing_places(text);
}

Cell restored(Cell value, Cell written, const StoredColumn& column, const Type& type, Arena& arena) {
  if (type.kind == TypeKind::binary && column.holds_bytes && !value.is_null())
    return encode_base64(value.text(), arena);
  if (type.kind == TypeKind::date && column.type.kind == TypeKind::datetime) {
    const std::size_t midnight = value.text().find("T00:00:00");
    const bool is_date = midnight != std::string_view::npos && value.text().find('.') == std::string_view::npos;
    return is_date ? Cell::padded(value.text().substr(0, midnight)) : value;
  }
  if (written.is_null() || !respells(column, column.type)) return value;
  if (!ValueReader({column.type.kind}).read(written, arena) || written.is_null()) return value;
  if (stored_form(written, column, arena) == value) return written;
  // The type of a column with no zone does not tell whether it holds UTC or each value's own clock.
  if (column.type.kind != TypeKind::datetime || column.zoned) return value;
  const StoredColumn other{
      .type = column.type, .holds_utc = !column.holds_utc, .fraction_digits = column.fraction_digits};
  return stored_form(written, other, arena) == value ? written : value;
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
