// RowWriter's checks that a line which it has spelt reads back as the same row.

#include <fmt/core.h>

#include "io/text/writing/line_folder.hpp"
#include "io/text/writing/row_writer.hpp"
#include "model/error.hpp"

namespace xmlmap {
namespace {

bool holds_record_end(std::string_view line, const Dialect& dialect) {
  for (std::size_t at = 0; (at = line.find(dialect.terminator, at)) != std::string_view::npos; ++at) {
    if (dialect.next_record_in(line.substr(at)) > 0) return true;
  }
  return false;
}

}  // namespace

bool RowWriter::check_end_of_repeats(const RecordType& type, std::string_view tail) {
  const TableLayout& repeated = format_.types[*type.repeated].layout;
  const std::vector<std::string>& until = repeated.rules.repeat->until;
  if (until.empty() || tail.empty()) return true;
  tail.remove_prefix(type.fixed ? 0 : type.dialect.delimiter.size());
  return starts_with_any(tail, until) ||
         refuse(type, std::nullopt, fmt::format("{} would read back as more {}", in_quotes(tail), repeated.name),
                "the field after them must start as the repeat's until says");
}

bool RowWriter::check_reads_back(const RecordType& type, std::string_view line, const RowText& text) {
  if (starts_misleadingly(type, line)) {
    return refuse(type, std::nullopt, in_quotes(line) + " would not read back as a row",
                  "change the first value, or state text.quote or another text.comment");
  }
  const std::string_view before_free_text = line.substr(0, line.size() - (type.has_free_text ? text.rest_size : 0));
  if (!type.dialect.openings.empty() && holds_record_end(before_free_text, type.dialect)) {
    return refuse(type, std::nullopt, in_quotes(line) + " would read back as two records",
                  "change the value that has the terminator, a blank and a record code");
  }
  if (format_.has_rival_codes && !type.codes.empty()) {
    RecordScanner scanner(format_, line, 1, read_back_, scratch_, arena_);
    const bool is_record = scanner.next();
    if (is_record && read_back_.type == nullptr && type.has_signs()) {
      return refuse(type, std::nullopt, in_quotes(line) + " would not read back as a row",
                    "change the value that the table's has-any or has-none looks at");
    }
    if (is_record && read_back_.type != nullptr && !read_back_.type->codes.empty() &&
        !read_back_.type->is_known_like(type)) {
      return refuse(type, std::nullopt,
                    fmt::format("{} would read back as a row of {}", in_quotes(line), read_back_.type->layout.name),
                    "change the value that spells the code " + read_back_.type->code_text());
    }
  }
  return true;
}

bool RowWriter::check_values(const RecordType& type, const Cell* row, std::string_view line) {
  if (type.field_counts && !parse_field_counts(row[*type.field_counts].text())) {
    return refuse(type, type.field_counts,
                  "expected numbers of fields, such as 12 9, found " + in_quotes(row[*type.field_counts].text()),
                  "remove the value to get one whole line");
  }
  if (!format_.text.encoding) return true;
  if (!encoder_) encoder_.emplace(*format_.text.encoding);
  return (encoder_->holds_ascii() && is_plain_ascii(line)) || check_encoding(type, row);
}

bool RowWriter::check_encoding(const RecordType& type, const Cell* row) {
  const std::string& encoding = *format_.text.encoding;
  for (std::size_t column = 0; column < type.layout.columns.size(); ++column) {
    const std::string_view text = row[column].text();
    const std::string_view left = text.substr(encoder_->size_held(text));
    if (left.empty()) continue;
    const std::string_view character = left.substr(0, format_.ruler.reach(left, 1).bytes);
    return refuse(type, column, fmt::format("{} has no {}, in {}", encoding, in_quotes(character), in_quotes(text)),
                  "change the value, or text.encoding");
  }
  return true;
}

}  // namespace xmlmap
