#include "io/text/reading/splitter.hpp"

#include <algorithm>
#include <climits>

namespace xmlmap {
namespace {

std::string_view with_single_quotes(std::string_view text, char quote, Arena& arena) {
  char* const start = arena.reserve(text.size());
  char* out = start;
  for (std::size_t at = text.find(quote); at != std::string_view::npos; at = text.find(quote)) {
    out += text.copy(out, at + 1);
    text.remove_prefix(at + 2);
  }
  out += text.copy(out, text.size());
  return arena.keep(out - start).text();
}

/// The size of `line` before its terminator and any blanks after that; all of it if it has none.
std::size_t size_before_terminator(std::string_view line, std::string_view terminator) {
  const std::string_view filled = line.substr(0, line.find_last_not_of(' ') + 1);
  return filled.ends_with(terminator) ? filled.size() - terminator.size() : line.size();
}

}  // namespace

std::string Dialect::marked_bytes() const {
  std::string bytes = delimiter.substr(0, 1) + terminator.substr(0, 1);
  return quote ? bytes + *quote : bytes;
}

std::size_t Dialect::next_record_in(std::string_view text) const {
  if (openings.empty() || !text.starts_with(terminator)) return 0;
  // With no blank it is more likely a date in a text, such as 12/01, than a record.
  const std::size_t start = text.find_first_not_of(' ', terminator.size());
  return start > terminator.size() && start < text.size() && starts_with_any(text.substr(start), openings) ? start : 0;
}

Splitter::Splitter(std::string_view text, std::string_view marked, ByteBuffer& marks, Arena& arena)
    : text_(text), arena_(arena) {
  mark_bytes(text, marked, marks);
  marks_ = marks.data();
}

std::size_t Splitter::record_end(std::size_t at, const Dialect& dialect) const {
  for (at = next_mark(at); at < text_.size() && !is_line_end(text_[at]); at = next_mark(at + 1)) {
    if (const std::size_t next = dialect.next_record_in(text_.substr(at))) return at + next;
  }
  return at;
}

inline std::size_t Splitter::field_end(std::size_t at, std::size_t limit, std::string_view delimiter) const {
  for (;; ++at) {
    at = next_mark(at);
    if (at >= limit) return limit;
    const char byte = text_[at];
    if (byte == delimiter[0] && (delimiter.size() == 1 || text_.substr(at, limit - at).starts_with(delimiter))) {
      return at;
    }
    if (is_line_end(byte)) return at;
  }
}

inline std::size_t Splitter::take_quoted(std::size_t at, const Dialect& dialect, Row& row, TextField& field) const {
  const char quote = *dialect.quote;
  const std::size_t start = at + 1;
  std::size_t lines = 0;
  bool doubled = false;
  for (at = next_mark(start);; at = next_mark(at + 1)) {
    if (at == text_.size()) {
      row.fault = Fault::unclosed_quote;
      field = {text_.substr(start), true};
      return at;
    }
    if (text_[at] == quote) {
      if (at + 1 == text_.size() || text_[at + 1] != quote) break;
      doubled = true;
      ++at;
    } else if (text_[at] == '\r' || (text_[at] == '\n' && text_[at - 1] != '\r')) {
      ++lines;
    }
  }
  row.inner_lines += lines;
  const std::string_view inside(text_.data() + start, at - start);
  field = {doubled ? with_single_quotes(inside, quote, arena_) : inside, !(inside.empty() && dialect.quotes_all)};

  const std::size_t end = field_end(++at, text_.size(), dialect.delimiter);
  if (end > at && text_.substr(at, end - at).find_first_not_of(' ') != std::string_view::npos) {
    row.fault = Fault::text_after_quote;
  }
  return end;
}

Splitter::Row Splitter::split(std::size_t at, const Dialect& dialect, std::vector<TextField>& fields) const {
  Row row;
  std::size_t limit = text_.size();
  if (!dialect.initiator.empty() && text_.substr(at).starts_with(dialect.initiator)) at += dialect.initiator.size();
  if (!dialect.terminator.empty()) {
    row.end = record_end(at, dialect);
    limit = at + size_before_terminator(text_.substr(at, row.end - at), dialect.terminator);
  }
  const std::string_view delimiter = dialect.delimiter;
  const int quote = dialect.quote ? *dialect.quote : INT_MAX;
  const bool skips_spaces = dialect.skips_spaces;
  for (std::size_t count = fields.size();; ++count) {
    if (count == most_fields) [[unlikely]] {
      row.fault = Fault::too_many_fields;
      fields.resize(count = 1);
    }
    TextField& field = fields.emplace_back();
    if (at < limit && text_[at] == quote) {
      at = take_quoted(at, dialect, row, field);
    } else {
      const std::size_t start = at;
      at = field_end(at, limit, delimiter);
      field.text = {text_.data() + start, at - start};
    }
    if (at == limit || is_line_end(text_[at])) break;
    at += delimiter.size();
    while (skips_spaces && at < limit && text_[at] == ' ') ++at;
  }
  row.end = std::max(row.end, at);
  return row;
}

}  // namespace xmlmap
