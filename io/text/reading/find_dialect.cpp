#include "io/text/reading/find_dialect.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

namespace xmlmap {
namespace {

/// True for a header typed as `id, name, price`, whose rows will be typed like that too.
bool has_space_after_each_delimiter(const std::vector<TextField>& fields) {
  const auto is_spaced = [](const TextField& field) { return !field.quoted && field.text.starts_with(' '); };
  return fields.size() > 1 && !is_spaced(fields[0]) && std::all_of(fields.begin() + 1, fields.end(), is_spaced);
}

bool is_needlessly_quoted(const TextField& field, const Dialect& dialect) {
  return field.quoted && !field.text.empty() &&
         field.text.find_first_of(dialect.marked_bytes() + "\r\n") == std::string_view::npos;
}

class HeaderSearch {
 public:
  HeaderSearch(std::string_view head, const TableLayout& layout, char usual_delimiter)
      : head_(head),
        layout_(layout),
        delimiters_(delimiters_to_try(layout.text, usual_delimiter)),
        splitter_(head, marked_bytes(), marks_, arena_) {}

  /// The header, or else the line that comes nearest.
  FoundHeader run() {
    std::size_t at = 0;
    std::size_t lines_above = 0;
    for (std::uint64_t line = 1; lines_above < header_search_lines && at < head_.size() && !is_found(); ++line) {
      if (!starts_with_any(head_.substr(at), layout_.text.comments)) {
        for (const std::string& delimiter : delimiters_) {
          try_line(at, {.dialect = {delimiter}, .line = line, .lines_above = lines_above});
        }
        ++lines_above;
      }
      at = splitter_.next_line(splitter_.line_end(at));
    }
    best_.dialect.quotes_all = is_found() && !layout_.text.null_text && quotes_every_field();
    return std::move(best_);
  }

 private:
  [[nodiscard]] std::string marked_bytes() const {
    std::string bytes;
    for (const std::string& delimiter : delimiters_) bytes += dialect_of(layout_, {delimiter}).marked_bytes();
    return bytes;
  }

  [[nodiscard]] bool is_found() const {
    return layout_.columns.empty() ? !best_.match.headings.empty() : best_.match.is_header();
  }

  /// True if the header's quotes are mere habit, and the head has no bare field that could stand for null.
  [[nodiscard]] bool quotes_every_field() {
    const Dialect dialect = dialect_of(layout_, best_.dialect);
    for (std::size_t at = best_.start; at < head_.size();) {
      fields_.clear();
      const std::size_t end = splitter_.split(at, dialect, fields_).end;
      const auto is_habit = [&](const TextField& field) { return is_needlessly_quoted(field, dialect); };
      if (at == best_.start && std::ranges::count_if(fields_, is_habit) < 2) return false;
      if (end > at && !std::ranges::all_of(fields_, &TextField::quoted)) return false;
      at = splitter_.next_line(end);
    }
    return true;
  }

  void try_line(std::size_t at, FoundHeader found) {
    fields_.clear();
    arena_.clear();
    Splitter::Row row = splitter_.split(at, dialect_of(layout_, found.dialect), fields_);
    if (!layout_.text.delimiter && has_space_after_each_delimiter(fields_)) {
      found.dialect.skips_spaces = true;
      fields_.clear();
      row = splitter_.split(at, dialect_of(layout_, found.dialect), fields_);
    }
    if (row.fault != Splitter::Fault::none || std::ranges::all_of(fields_, &TextField::is_nothing)) return;

    std::vector<std::string> headings;
    for (const TextField& field : fields_) headings.emplace_back(field.text);
    found.match = match_header(layout_.columns, std::move(headings));
    found.start = at;
    found.end = splitter_.next_line(row.end);
    const auto rank = [](const HeaderMatch& match) {
      return std::tuple(match.is_header(), match.found, match.found == 0 ? match.headings.size() : 0);
    };
    if (rank(found.match) > rank(best_.match)) best_ = std::move(found);
  }

  std::string_view head_;
  const TableLayout& layout_;
  std::vector<std::string> delimiters_;
  ByteBuffer marks_;
  Arena arena_;
  Splitter splitter_;
  std::vector<TextField> fields_;
  FoundHeader best_;
};

bool any_line_fits(const FileFormat& format, std::string_view head) {
  TextRecord record;
  ByteBuffer marks;
  Arena arena;
  for (RecordScanner scanner(format, head, 1, record, marks, arena); scanner.next();) {
    if (record.type == nullptr || record.fields.size() < 2) continue;
    if (format.has_codes || record.fields.size() == record.type->size) return true;
  }
  return false;
}

bool lacks_line_ends(const FileFormat& format, std::string_view head) {
  const auto is_as_wide = [&](const RecordType& type) {
    return type.fixed && type.size == format.widest && !type.repeated;
  };
  if (!format.has_codes || format.text.record_length || !std::ranges::all_of(format.types, is_as_wide)) return false;
  head = head.substr(0, head.find_last_not_of("\r\n") + 1);
  return count_lines(head) == 0 &&
         format.ruler.width(head.substr(0, head.find_last_not_of(' ') + 1)) >= 2 * format.widest;
}

}  // namespace

std::vector<std::string> delimiters_to_try(const TextFormat& text, char usual) {
  if (text.delimiter) return {*text.delimiter};
  std::vector<std::string> delimiters = {{usual}};
  for (const char other : {',', ';', '\t', '|'}) {
    if (other != usual) delimiters.push_back({other});
  }
  return delimiters;
}

FoundHeader find_header(const TextInput& input, const TableLayout& layout, char usual_delimiter) {
  FoundHeader found = HeaderSearch(input.head(), layout, usual_delimiter).run();
  check_utf8(input.head().substr(0, found.end), input.name(), 1);
  if (found.match.headings.empty()) {
    throw Error(ErrorCode::data, {input.name()}, "found no header",
                "even a table with no rows needs its line of column names; else state text.header: false");
  }
  if (!layout.columns.empty()) found.match.check({input.name(), found.line});
  return found;
}

FileFormat find_format(const TextInput& input, std::vector<TableLayout> layouts, char usual_delimiter) {
  const std::vector<std::string> delimiters = delimiters_to_try(layouts[0].text, usual_delimiter);
  FileFormat usual(layouts, {delimiters[0]});
  if (lacks_line_ends(usual, input.head())) usual.text.record_length = usual.widest;
  if (delimiters.size() == 1 || usual.families[0].fixed || any_line_fits(usual, input.head())) return usual;
  for (std::size_t i = 1; i < delimiters.size(); ++i) {
    FileFormat other(layouts, {delimiters[i]});
    if (any_line_fits(other, input.head())) return other;
  }
  return usual;
}

}  // namespace xmlmap
