#include "io/database/matching/value_comparer.hpp"

#include "io/database/stored_form.hpp"
#include "model/support/nearest.hpp"

namespace xmlmap {
namespace {

TableLayout with_compared_types(const LoadTarget& target) {
  TableLayout layout{.name = target.layout.name, .columns = target.layout.columns};
  for (std::size_t column = 0; column < layout.columns.size(); ++column) {
    Type& type = layout.columns[column].type;
    const Type& stored = target.columns[column].stored.type;
    if (type.is_verbatim()) type = {stored.is_number() ? TypeKind::decimal : stored.kind};
  }
  return layout;
}

/// An account's 007 and a telephone's +49 are no numbers, although they read as such.
bool looks_like_identifier(std::string_view text) {
  return text.starts_with('+') || (text.size() > 1 && text[0] == '0' && text[1] >= '0' && text[1] <= '9');
}

}  // namespace

ValueComparer::ValueComparer(const LoadTarget& target) : target_(target), reader_(with_compared_types(target)) {
  TableRows& rows = reader_.start(batch_, {});
  rows.cells.resize(rows.width);
  rows.lines = {0};
}

void ValueComparer::append_incoming(std::string& key, std::size_t column, Cell cell) {
  batch_.arena.clear();
  const Type& type = target_.layout.columns[column].type;
  if (type.is_verbatim()) return append_read(key, column, cell);
  key += 'v';
  append_key(key, type, cell);
}

void ValueComparer::append_stored(std::string& key, std::size_t column, Cell value, Cell written) {
  batch_.arena.clear();
  const Type& type = target_.layout.columns[column].type;
  append_read(key, column, restored(value, written, target_.columns[column].stored, type, batch_.arena));
}

bool ValueComparer::is_same(std::size_t column, Cell incoming, Cell value, Cell written) {
  incoming_key_.clear();
  stored_key_.clear();
  append_incoming(incoming_key_, column, incoming);
  append_stored(stored_key_, column, value, written);
  return incoming_key_ == stored_key_;
}

void ValueComparer::append_read(std::string& key, std::size_t column, Cell cell) {
  const Type& type = reader_.layout().columns[column].type;
  Cell& read = batch_.tables.front().cells[column] = cell;
  batch_.flaws.clear();
  reader_.read(batch_, 0, column, CellReader::Writer::program);
  const bool is_text = target_.layout.columns[column].type.is_verbatim();
  if (!batch_.flaws.empty() || (is_text && type.is_number() && looks_like_identifier(cell.text()))) {
    key += 't';
    return append_key(key, {}, cell);
  }
  if (!read.is_null() && target_.columns[column].declared.type == "uuid") {
    read = batch_.arena.copy(lower_case(read.text()));
  }
  key += 'v';
  append_key(key, type, read);
}

}  // namespace xmlmap
