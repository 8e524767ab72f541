#include "model/value/convert.hpp"

#include <cmath>
#include <utility>

#include "model/support/nearest.hpp"
#include "model/value/base64.hpp"
#include "model/value/date_pattern.hpp"
#include "model/value/number.hpp"

namespace xmlmap {
namespace {

std::shared_ptr<const DatePattern> compile_pattern(const Type& type, const Spelling& spelling) {
  return type.is_temporal() && !spelling.pattern.empty() ? std::make_shared<DatePattern>(spelling.pattern) : nullptr;
}

std::optional<bool> read_boolean(std::string_view text, const Spelling& spelling) {
  if (text == "1" || text == "true") return true;
  if (text == "0" || text == "false") return false;
  if (!spelling.as_typed_by_people) return std::nullopt;
  const std::string word = lower_case(text);
  if (word == "true" || word == "yes" || word == "y" || word == "t") return true;
  if (word == "false" || word == "no" || word == "n" || word == "f") return false;
  return std::nullopt;
}

std::string_view without_trailing_zeros(std::string_view digits) {
  return digits.substr(0, digits.find_last_not_of('0') + 1);
}

template <class Number>
void append_bytes(std::string& key, Number number) {
  key.append(reinterpret_cast<const char*>(&number), sizeof number);
}

void append_sized(std::string& key, std::string_view text) {
  constexpr std::size_t long_mark = 255;
  key += static_cast<char>(std::min(text.size() + 1, long_mark));
  if (text.size() + 1 >= long_mark) append_bytes(key, text.size());
  key += text;
}

}  // namespace

ValueReader::ValueReader(Type type, Spelling spelling)
    : type_(type), spelling_(std::move(spelling)), pattern_(compile_pattern(type_, spelling_)) {
  const bool has_other_mark = spelling_.decimal != "." || spelling_.either_decimal_mark;
  reads_plain_form_ = !pattern_ && type_.kind != TypeKind::binary &&
                      !(type_.is_number() && type_.kind != TypeKind::integer && has_other_mark);
  has_decimal_comma_ = type_.is_number() && (spelling_.decimal == "," || spelling_.either_decimal_mark);
}

[[gnu::flatten]] bool ValueReader::read_typed(Cell& cell, Arena& arena) const {
  if (reads_plain_form_) {
    const bool plain = type_.is_number()     ? is_plain_number(cell, type_)
                       : type_.is_temporal() ? Moment::is_plain(cell.text(), type_.kind)
                                             : cell.text() == "true" || cell.text() == "false";
    if (plain) return true;
  } else if (has_decimal_comma_ && is_plain_number(cell, type_, ',')) {
    cell = with_decimal_mark(cell, ',', '.', arena);
    return true;
  }
  return read_respelt(cell, arena);
}

[[gnu::noinline]] bool ValueReader::read_respelt(Cell& cell, Arena& arena) const {
  const std::string_view text = trimmed(cell).text();
  std::optional<Cell> plain;
  if (type_.kind == TypeKind::binary) {
    plain = read_base64(cell, arena);
  } else if (text.empty()) {
    plain = Cell();
  } else if (type_.is_number()) {
    plain = read_number(text, type_, spelling_, arena);
  } else if (type_.is_temporal()) {
    std::optional<Moment> moment = pattern_ ? pattern_->read(text) : Moment::from_iso(text, type_.kind);
    if (!moment && !pattern_ && spelling_.as_typed_by_people) moment = Moment::from_typed(text, type_.kind);
    if (moment) plain = moment->write(type_.kind, arena);
  } else if (const std::optional<bool> truth = read_boolean(text, spelling_)) {
    plain = boolean_cell(*truth);
  }
  if (plain) cell = *plain;
  return plain.has_value();
}

ValueWriter::ValueWriter(Type type, Spelling spelling)
    : type_(type), spelling_(std::move(spelling)), pattern_(compile_pattern(type_, spelling_)) {
  const bool has_other_mark = type_.kind != TypeKind::integer && spelling_.decimal != ".";
  plain_ = !pattern_ && !(type_.is_number() && (has_other_mark || !spelling_.thousands.empty()));
}

Cell ValueWriter::respell(Cell cell, Arena& arena) const {
  if (pattern_) return pattern_->write(Moment::from_plain(cell.text(), type_.kind), arena);
  return write_number(cell, spelling_, arena);
}

bool ValueWriter::pattern_keeps(Cell cell) const {
  return pattern_->keeps(Moment::from_plain(cell.text(), type_.kind));
}

void append_key(std::string& key, const Type& type, Cell plain) {
  std::string_view text = plain.text();
  if (plain.is_null()) {
    key += '\0';
  } else if (type.kind == TypeKind::floating) {
    const double number = parse_double(text);
    key += '\1';
    append_bytes(key, number == 0 ? 0.0 : number);
  } else if (type.is_temporal()) {
    const Moment moment = Moment::from_plain(text, type.kind);
    append_sized(key, without_trailing_zeros(moment.fraction));
    append_bytes(key, moment.utc_seconds() * 2 + (moment.offset ? 1 : 0));
  } else {
    if (type.kind == TypeKind::decimal && text.find('.') != std::string_view::npos) {
      text = without_trailing_zeros(text);
      if (text.ends_with('.')) text.remove_suffix(1);
    }
    append_sized(key, text);
  }
}

Cell boolean_cell(bool truth) {
  static constexpr char words[sizeof "truefalse" + padding] = "truefalse";
  return Cell::padded(truth ? std::string_view(words, 4) : std::string_view(words + 4, 5));
}

Cell trimmed(Cell cell) {
  const auto is_space = [](char c) { return c == ' ' || c == '\n' || c == '\t' || c == '\r'; };
  std::string_view text = cell.text();
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return Cell::padded(text);
}

}  // namespace xmlmap
