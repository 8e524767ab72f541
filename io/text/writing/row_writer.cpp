#include "io/text/writing/row_writer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "io/text/text.hpp"
#include "model/error.hpp"

namespace xmlmap {
namespace {

// Fields are mostly short and always padded, so whole strides beat a call to memcpy or memset.
constexpr std::size_t copy_stride = 16;

void copy_in_strides(std::string_view text, char* out) {
  for (std::size_t at = 0; at < text.size(); at += copy_stride) std::memcpy(out + at, text.data() + at, copy_stride);
}

void fill_in_strides(char* out, std::size_t count, char byte) {
  for (std::size_t at = 0; at < count; at += copy_stride) std::memset(out + at, byte, copy_stride);
}

void append_blanks(ByteBuffer& out, std::size_t count) {
  fill_in_strides(out.reserve(count), count, ' ');
  out.extend(count);
}

/// For a delimiter or code, which is short and not padded.
void append_mark(ByteBuffer& out, std::string_view mark) {
  for (const char byte : mark) out.append(byte);
}

bool quotes_always(const RecordType& type) {
  return type.layout.text.quoting == TextFormat::Quoting::always && !type.fixed && type.dialect.quote;
}

/// The mapping has asked for values as they are, whether or not they read back.
bool writes_as_is(const RecordType& type) { return type.layout.text.quoting == TextFormat::Quoting::never; }

bool has_line_end(std::string_view text) { return std::ranges::any_of(text, is_line_end); }

/// Outer blanks, and zeros on the left, count as padding wherever they come from. Other characters are part of a value.
bool would_lose_to_padding(std::string_view text, const ColumnLayout& column) {
  const FixedWidth& fixed = *column.fixed;
  if (fixed.pad == ' ' || is_zero_filled_date(fixed, column.type)) return false;
  if (fixed.align == FixedWidth::Align::right) return fixed.pad != '0' && text.starts_with(fixed.pad);
  return text.ends_with(fixed.pad) && text != "0";
}

/// `text` is padded.
bool holds_special(std::string_view text, const Dialect& dialect) {
  const char quote = dialect.quote.value_or('\n');
  const char delimiter = dialect.delimiter.size() == 1 ? dialect.delimiter[0] : '\n';
  const bool found = words::any(text, [&](std::uint64_t word) {
    return ~(words::flag_others(word, delimiter) & words::flag_others(word, quote) & words::flag_others(word, '\n') &
             words::flag_others(word, '\r'));
  });
  if (found || dialect.delimiter.size() == 1) return found;
  // The end of the text and the start of the delimiter after it could spell a delimiter too.
  return (std::string(text) + dialect.delimiter).find(dialect.delimiter) < text.size();
}

}  // namespace

void append_quoted(ByteBuffer& out, std::string_view text, char quote) {
  out.append(quote);
  for (std::size_t at = text.find(quote); at != std::string_view::npos; at = text.find(quote)) {
    out.append(text.substr(0, at + 1));
    out.append(quote);
    text.remove_prefix(at + 1);
  }
  out.append(text);
  out.append(quote);
}

void append_csv_row(std::string& out, std::span<const std::string_view> fields) {
  const Dialect dialect;
  ByteBuffer line;
  Arena padded;
  for (const std::string_view& field : fields) {
    if (&field != fields.data()) line.append(dialect.delimiter);
    if (holds_special(padded.copy(field).text(), dialect)) {
      append_quoted(line, field, '"');
    } else {
      line.append(field);
    }
  }
  out.append(line.view()) += '\n';
}

void end_line(const FileFormat& format, const RecordType& type, const RowText& line, ByteBuffer& out) {
  if (const std::optional<std::size_t> length = format.text.record_length) {
    const std::string_view text = out.view().substr(out.size() - line.size);
    const std::size_t width = is_plain_ascii(text) ? text.size() : format.ruler.width(text);
    if (width > *length) {
      throw Error(
          ErrorCode::data, {},
          fmt::format("{}: the record {} is longer than text.record-length", type.layout.name, in_quotes(text)));
    }
    return append_blanks(out, *length - width);
  }
  if (!type.fixed && !(type.has_free_text && line.rest_size > 0)) out.append(type.dialect.terminator);
  append_mark(out, format.text.newline);
}

std::optional<RowText> RowWriter::write(const RecordType& type, const Cell* row) {
  const std::size_t start = out_.size();
  RowText text;
  bool fits = write_slots(type, row, Quotes::if_needed, text);
  if (fits && !type.fixed && type.dialect.quote && starts_misleadingly(type, out_.view().substr(start))) {
    out_.truncate(start);
    fits = write_slots(type, row, Quotes::always, text);
  }
  if (fits && text.repeat_at) fits = check_end_of_repeats(type, out_.view().substr(start + *text.repeat_at));
  const std::string_view line = out_.view().substr(start);
  if (fits && (writes_as_is(type) || check_reads_back(type, line, text)) && check_values(type, row, line)) return text;
  out_.truncate(start);
  return std::nullopt;
}

bool RowWriter::write_slots(const RecordType& type, const Cell* row, Quotes first, RowText& text) {
  const std::size_t start = out_.size();
  bool after_field = type.layout.rules.repeat.has_value();
  if (!type.fixed && !after_field) out_.append(type.dialect.initiator);
  for (const Slot& slot : type.slots) {
    const bool has_value = slot.kind == Slot::Kind::column || slot.kind == Slot::Kind::rest;
    if (!slot.is_in(row)) {
      if (!has_value || row[slot.index].is_null()) continue;
      return refuse(type, slot.index,
                    fmt::format("a line with {} {} has no field for {}", slot.when->column,
                                in_quotes(row[slot.tested_column].text()), in_quotes(row[slot.index].text())),
                    "remove the value, or change " + slot.when->column);
    }
    if (slot.kind == Slot::Kind::repeat) {
      text.repeat_at = out_.size() - start;
      continue;
    }
    if (!type.fixed && std::exchange(after_field, true)) append_mark(out_, type.dialect.delimiter);
    if (!has_value) {
      write_constant(type, slot);
      continue;
    }
    const ValueWriter& spelling = type.writers[slot.index];
    if (!spelling.keeps(row[slot.index])) {
      Misfit loss = spelling.loss(row[slot.index]);
      return refuse(type, slot.index, std::move(loss.reason), std::move(loss.hint));
    }
    const Cell cell = spelling.write(row[slot.index], arena_);
    if (slot.kind == Slot::Kind::rest) {
      text.rest_size = cell.size();
      if (!write_rest(type, slot.index, cell)) return false;
    } else if (type.fixed ? !write_fixed(type, slot.index, cell)
                          : !write_delimited(type, slot.index, cell, std::exchange(first, Quotes::if_needed))) {
      return false;
    }
  }
  text.size = out_.size() - start;
  return true;
}

void RowWriter::write_constant(const RecordType& type, const Slot& slot) {
  if (quotes_always(type)) return append_quoted(out_, slot.code, *type.dialect.quote);
  if (slot.kind == Slot::Kind::code) return append_mark(out_, slot.code);
  if (!type.fixed) return;
  const auto& columns = type.layout.columns;
  const bool is_listed = slot.index < columns.size() && columns[slot.index].fixed;
  fill_in_strides(out_.reserve(slot.size), slot.size, is_listed ? columns[slot.index].fixed->pad : ' ');
  out_.extend(slot.size);
}

inline bool RowWriter::write_delimited(const RecordType& type, std::size_t column, Cell cell, Quotes quotes) {
  const Dialect& dialect = type.dialect;
  const std::optional<std::string>& null_text = type.layout.text.null_text;
  const std::string_view text = cell.text();
  if (quotes_always(type) && !(cell.is_null() && null_text)) quotes = Quotes::always;
  if (cell.is_null() && quotes == Quotes::if_needed) {
    if (null_text) out_.append(*null_text);
    return true;
  }
  // Framed records, which never have quotes, know no difference between null and empty.
  const bool needs_quotes_if_empty = dialect.quote || (!type.layout.text.quote && !null_text);
  const bool reads_as_null = text == null_text || (text.empty() && needs_quotes_if_empty);
  if (writes_as_is(type) || (quotes == Quotes::if_needed && !reads_as_null && !holds_special(text, dialect))) {
    copy_in_strides(text, out_.reserve(text.size()));
    out_.extend(text.size());
  } else if (dialect.quote) {
    append_quoted(out_, text, *dialect.quote);
  } else if (reads_as_null) {
    return refuse(type, column, in_quotes(text) + " would read back as null, since the file has no quotes",
                  "remove the value, or state text.quote or another text.null-text");
  } else {
    return refuse(type, column, in_quotes(text) + " holds the delimiter or a line break, and the file has no quotes",
                  "change the value, or state text.quote or another text.delimiter");
  }
  return true;
}

inline bool RowWriter::write_fixed(const RecordType& type, std::size_t column, Cell cell) {
  const ColumnLayout& layout = type.layout.columns[column];
  const FixedWidth& fixed = *layout.fixed;
  if (fixed.implied_decimals > 0 && !cell.is_null()) {
    const std::optional<Cell> digits = without_decimal_point(cell.text(), fixed.implied_decimals, arena_);
    if (!digits) {
      return refuse(type, column, fmt::format("{} has more than {} decimals", cell.text(), fixed.implied_decimals),
                    "round it, or raise the column's implied-decimals");
    }
    cell = *digits;
  }
  if (const std::optional<std::string>& null_text = type.layout.text.null_text) {
    if (!cell.is_null() && cell.text() == *null_text && !null_text->empty()) {
      return refuse(type, column, in_quotes(*null_text) + " would read back as null", "state another text.null-text");
    }
    if (cell.is_null()) cell = arena_.copy(*null_text);
  }
  const std::string_view text = cell.text();
  std::size_t width = text.size();
  if (!is_plain_ascii(text)) {
    if (has_line_end(text)) return refuse(type, column, in_quotes(text) + " holds a line break", "change the value");
    width = format_.ruler.width(text);
  }
  if (width > fixed.width) {
    return refuse(type, column, fmt::format("{} is {} wide, and its field {}", in_quotes(text), width, fixed.width),
                  "shorten the value, or raise the column's width");
  }

  if (would_lose_to_padding(text, layout)) {
    return refuse(type, column, fmt::format("the {} of {} would read back as padding", fixed.pad, in_quotes(text)),
                  "change the value, or the column's pad");
  }
  const std::size_t gap = fixed.width - width;
  const char pad = text.empty() && !is_zero_filled_date(fixed, layout.type) ? ' ' : fixed.pad;
  char* const field = out_.reserve(text.size() + gap);
  if (fixed.align == FixedWidth::Align::left) {
    copy_in_strides(text, field);
    fill_in_strides(field + text.size(), gap, pad);
  } else {
    fill_in_strides(field, gap, pad);
    copy_in_strides(text, field + gap);
    if (pad == '0' && layout.type.is_number() && (text[0] == '-' || text[0] == '+')) std::swap(field[0], field[gap]);
  }
  out_.extend(text.size() + gap);
  return true;
}

bool RowWriter::write_rest(const RecordType& type, std::size_t column, Cell cell) {
  const std::string_view text = cell.text();
  if (format_.text.continuation.empty() ? has_line_end(text) : text.find('\r') != std::string_view::npos) {
    return refuse(type, column, in_quotes(text) + " holds a line break", "change the value");
  }
  if (type.has_free_text && text.starts_with(type.dialect.terminator)) {
    return refuse(type, column, in_quotes(text) + " starts with the terminator, which would end the record",
                  "change the value");
  }
  out_.append(text);
  return true;
}

bool RowWriter::starts_misleadingly(const RecordType& type, std::string_view line) const {
  if (const auto& repeat = type.layout.rules.repeat) {
    return starts_with_any(line.substr(type.fixed ? 0 : type.dialect.delimiter.size()), repeat->until);
  }
  return line.empty() || starts_with_any(line, format_.text.comments) ||
         (line[0] == utf8_byte_order_mark[0] && line.starts_with(utf8_byte_order_mark) && !has_header(type.layout));
}

bool RowWriter::refuse(const RecordType& type, std::optional<std::size_t> column, std::string reason,
                       std::string hint) {
  fault_ = {type.layout.name, column ? type.layout.columns[*column].name : "", std::move(reason), std::move(hint)};
  return false;
}

}  // namespace xmlmap
