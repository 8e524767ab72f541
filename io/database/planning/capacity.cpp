#include "io/database/planning/capacity.hpp"

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <initializer_list>
#include <map>

#include "io/database/stored_form.hpp"
#include "model/value/moment.hpp"
#include "model/value/number.hpp"

namespace xmlmap {

/// A type such as "numeric(10,2) unsigned", taken apart.
struct ColumnCapacity::Declaration {
  explicit Declaration(std::string text) : name(std::move(text)) {
    const std::size_t open = name.find('(');
    const std::size_t close = name.find(')');
    if (open < close && close != std::string::npos) {
      char* end = nullptr;
      size = std::strtol(&name[open + 1], &end, 10);
      if (*end == ',') scale = std::strtol(end + 1, nullptr, 10);
      name.erase(open, close + 1 - open);
    }
    constexpr std::string_view no_sign = " unsigned";
    is_unsigned = name.ends_with(no_sign);
    if (is_unsigned) name.resize(name.size() - no_sign.size());
  }

  [[nodiscard]] bool is(std::initializer_list<std::string_view> names) const {
    return std::ranges::count(names, name) > 0;
  }
  [[nodiscard]] bool has(std::string_view part) const { return name.find(part) != std::string::npos; }

  std::string name;
  std::optional<long> size;
  long scale = 0;
  bool is_unsigned = false;
};

namespace {

bool is_uuid(std::string_view text) {
  return std::ranges::equal(text, std::string_view("00000000-0000-0000-0000-000000000000"), [](char c, char pattern) {
    return pattern == '-' ? c == '-' : std::isxdigit(static_cast<unsigned char>(c)) != 0;
  });
}

}  // namespace

ColumnCapacity::ColumnCapacity(Product product, const Type& type, const TargetColumn& column)
    : product_(product), type_(type), column_(column) {
  const Declaration declared(column.declared.type);
  if (product == Product::sqlite) {
    learn_sqlite(declared);
  } else if (column.stored.type.is_temporal()) {
    if (type.is_verbatim() || type.kind == column.stored.type.kind) moments_ = column.stored.type.kind;
  } else if (column.stored.type.is_verbatim()) {
    learn_server_text(declared);
  } else {
    learn_server_number(declared);
  }
  holds_all_ |= column.stored.holds_bytes && (product != Product::mysql || declared.name == "longblob");
  holds_all_ |= type.kind == TypeKind::boolean && (numbers_ || column.stored.type.kind == TypeKind::boolean);
}

/// By its rules of affinity: a column that is not for text turns whatever looks like a number into one.
void ColumnCapacity::learn_sqlite(const Declaration& declared) {
  const TypeKind kind = column_.stored.type.kind;
  const bool is_for_text =
      !declared.has("int") && (declared.has("char") || declared.has("clob") || declared.has("text"));
  const bool is_real = declared.has("real") || declared.has("floa") || declared.has("doub");
  const bool is_sent_as_text = kind == TypeKind::text || declared.name == "decimal_text";
  holds_all_ = (is_sent_as_text && (is_for_text || declared.name.empty())) || type_.is_temporal() ||
               (type_.kind == TypeKind::integer && !is_real) ||
               (type_.kind == TypeKind::floating && kind == TypeKind::floating) ||
               (type_.kind == TypeKind::decimal && declared.name == "decimal_real" && column_.keeps_spelling());
  if (kind != TypeKind::text) {
    const bool is_sent_as_double = kind == TypeKind::floating || kind == TypeKind::decimal;
    numbers_ = {
        .whole_digits = double_digits, .places = is_sent_as_double ? double_digits : 0, .digits = double_digits};
  } else if (declared.is({"date", "datetime", "timestamp"})) {
    moments_ = declared.name == "date" ? TypeKind::date : TypeKind::datetime;
  }
}

void ColumnCapacity::learn_server_text(const Declaration& declared) {
  const bool is_mysql = product_ == Product::mysql;
  is_unicode_ = !is_mysql || column_.declared.collation.starts_with("utf8mb4");
  is_padded_ = declared.is({"character", "char"});
  if (is_padded_ || declared.is({"character varying", "varchar"})) {
    text_bytes_ = declared.size ? *declared.size : SIZE_MAX;
  } else if (declared.is({"text", "mediumtext"})) {
    // A character of MySQL's takes up to four bytes.
    text_bytes_ = is_mysql ? UINT16_MAX / 4 : SIZE_MAX;
  } else if (declared.is({"longtext", "citext"})) {
    text_bytes_ = SIZE_MAX;
  }
  holds_uuids_ = declared.name == "uuid";
  holds_all_ = (text_bytes_ == SIZE_MAX && is_unicode_) || (declared.name == "xml" && type_.is_markup());
}

void ColumnCapacity::learn_server_number(const Declaration& declared) {
  constexpr std::size_t float_digits = 6;
  static const std::map<std::string, std::size_t> integer_digits = {{"tinyint", 2}, {"smallint", 4}, {"mediumint", 6},
                                                                    {"int", 9},     {"integer", 9},  {"bigint", 18}};
  const auto floating = [](std::size_t digits) {
    return Numbers{.whole_digits = digits, .places = digits, .digits = digits};
  };
  if (const auto integer = integer_digits.find(declared.name); integer != integer_digits.end()) {
    numbers_ = {.whole_digits = integer->second};
    holds_all_ = type_.kind == TypeKind::integer && declared.name == "bigint" && !declared.is_unsigned;
  } else if (declared.is({"numeric", "decimal"}) && !declared.size) {
    numbers_ = floating(SIZE_MAX);
    holds_all_ = type_.kind == TypeKind::integer || type_.kind == TypeKind::decimal;
  } else if (declared.is({"numeric", "decimal"}) && declared.scale >= 0 && declared.scale < declared.size) {
    numbers_ = {.whole_digits = static_cast<std::size_t>(declared.size.value_or(0) - declared.scale),
                .places = static_cast<std::size_t>(declared.scale)};
  } else if (declared.is({"double precision", "double"}) && !declared.size) {
    numbers_ = floating(double_digits);
    holds_finite_doubles_ = type_.kind == TypeKind::floating && !declared.is_unsigned;
  } else if (declared.is({"real", "float"}) && !declared.size) {
    numbers_ = floating(float_digits);
  }
  if (numbers_) numbers_->has_sign = !declared.is_unsigned;
}

bool ColumnCapacity::surely_holds(Cell cell) const {
  const std::string_view text = cell.text();
  if (holds_all_) return true;
  if (holds_finite_doubles_) return !text.ends_with('F') && !text.ends_with('N');
  if (numbers_) return holds_number(cell, *numbers_);
  if (moments_) return holds_moment(text);
  return holds_uuids_ ? is_uuid(text) : holds_text(text);
}

bool ColumnCapacity::holds_text(std::string_view text) const {
  if (!text_bytes_ || text.size() > *text_bytes_ || (is_padded_ && text.ends_with(' '))) return false;
  return is_unicode_ || std::ranges::all_of(text, [](char c) { return (c & 0x80) == 0; });
}

bool ColumnCapacity::holds_number(Cell cell, const Numbers& numbers) const {
  const bool is_exact = type_.kind == TypeKind::integer || type_.kind == TypeKind::decimal;
  if (!is_exact && (cell.size() == 0 || !is_plain_number(cell, {TypeKind::decimal}))) return false;
  std::string_view text = cell.text();
  if (text.starts_with('-')) {
    if (!numbers.has_sign) return false;
    text.remove_prefix(1);
  }
  const std::size_t whole = std::min(text.find('.'), text.size());
  // Only a decimal has its trailing zeros cut for a column of whole numbers.
  const std::size_t places = is_exact ? places_of(text) : text.size() - std::min(whole + 1, text.size());
  return whole <= numbers.whole_digits && places <= numbers.places && whole + places <= numbers.digits;
}

bool ColumnCapacity::holds_moment(std::string_view text) const {
  const TypeKind kind = moments_.value_or(TypeKind::date);
  if (type_.is_verbatim() && !Moment::is_plain(text, kind)) return false;
  if (product_ == Product::sqlite) return true;
  const StoredColumn& stored = column_.stored;
  const Moment moment = Moment::from_plain(text, kind);
  // MySQL's TIMESTAMP runs from 1970 to 2038.
  if (stored.zoned && product_ == Product::mysql && (moment.year <= 1970 || moment.year >= 2038)) return false;
  if (!type_.is_verbatim() && column_.keeps_spelling()) return true;
  if (moment.offset.has_value() != stored.zoned || moment.hour == 24) return false;
  if (moment.offset &&
      (moment.year == 1 || moment.year == 9999 || (type_.is_verbatim() && product_ == Product::mysql))) {
    return false;
  }
  return moment.fraction.find_last_not_of('0') + 1 <= stored.fraction_digits;
}

}  // namespace xmlmap
