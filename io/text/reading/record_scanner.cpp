#include "io/text/reading/record_scanner.hpp"

#include <boost/container/small_vector.hpp>

#include <algorithm>

#include "model/support/strings.hpp"

namespace xmlmap {
namespace {

/// Codes are a few bytes long, too few to be worth a call.
bool starts_with_code(std::string_view text, std::string_view code) {
  if (text.size() < code.size()) return false;
  for (std::size_t at = 0; at < code.size(); ++at) {
    if (text[at] != code[at]) return false;
  }
  return true;
}

/// Walks a row of `type` from the field `at`, and returns where its rest-of-line column starts, or else where it ends.
std::size_t fields_before_rest(const FileFormat& format, const RecordType& type, const std::vector<TextField>& fields,
                               std::size_t at) {
  boost::container::small_vector<Cell, 16> row(type.layout.columns.size());
  for (const Slot& slot : type.slots) {
    if (at >= fields.size() || slot.kind == Slot::Kind::rest) break;
    if (!slot.is_in(row.data())) continue;
    const std::string_view text = fields[at++].text;
    if (slot.kind == Slot::Kind::column) row[slot.index] = Cell::padded(text);
    if (slot.kind != Slot::Kind::repeat) continue;
    // The loader has seen to it that the run is counted.
    for (std::size_t count = std::min(whole_number<std::size_t>(text).value_or(0), fields.size()); count > 0; --count) {
      at = fields_before_rest(format, format.types[slot.index], fields, at);
    }
  }
  return at;
}

}  // namespace

RecordScanner::RecordScanner(const FileFormat& format, std::string_view text, std::uint64_t first_line,
                             TextRecord& record, ByteBuffer& marks, Arena& arena)
    : format_(format),
      text_(text),
      splitter_(text, format.marked_bytes, marks, arena),
      record_(record),
      line_(first_line) {}

bool RecordScanner::next() {
  while (at_ < text_.size()) {
    if (skip_comment()) continue;
    record_.line = line_;
    record_.breaks.clear();
    identify();
    if (record_.type != nullptr && record_.type->has_free_text) extend_free_text(record_.row);
    pass(record_.row);
    if (is_empty()) {
      ++empty_rows_;
    } else if (!is_filler()) {
      if (!format_.text.continuation.empty() && record_.type != nullptr) take_continuations();
      return true;
    }
  }
  return false;
}

inline void RecordScanner::pass(const Splitter::Row& row) {
  const bool ends_line = row.end < text_.size() && is_line_end(text_[row.end]);
  at_ = ends_line ? splitter_.next_line(row.end) : row.end;
  // With no line ends, a record counts as a line.
  line_ += row.inner_lines + (ends_line || format_.text.record_length ? 1 : 0);
}

inline bool RecordScanner::skip_comment() {
  if (!starts_with_any(text_.substr(at_), format_.text.comments)) return false;
  pass({.end = splitter_.line_end(at_)});
  return true;
}

inline void RecordScanner::identify() {
  for (const FileFormat::Family& family : format_.families) {
    record_.fields.clear();
    record_.row =
        family.fixed ? Splitter::Row{fixed_record_end()} : splitter_.split(at_, family.dialect, record_.fields);
    record_.text = {text_.data() + at_, record_.row.end - at_};
    const bool is_keyed = family.code_field && *family.code_field < record_.fields.size();
    if (find_type(family, is_keyed)) return;
    if (!is_keyed) continue;
    // A code may have blanks around it, as in a file whose fields are lined up.
    std::string_view& code = record_.fields[*family.code_field].text;
    const std::string_view bare = without_outer_space(code);
    if (bare.empty() || bare.size() == code.size()) continue;
    code = bare;
    if (find_type(family, true)) return;
  }
  record_.type = nullptr;
}

inline bool RecordScanner::find_type(const FileFormat::Family& family, bool is_keyed) {
  const std::size_t bucket = is_keyed ? FileFormat::Family::bucket_of(record_.fields[*family.code_field].text) : 0;
  for (const std::size_t table : family.buckets[bucket]) {
    record_.type = &format_.types[table];
    if (has_codes(*record_.type)) return true;
  }
  return false;
}

std::size_t RecordScanner::fixed_record_end() const {
  if (!format_.text.record_length) return splitter_.line_end(at_);
  const std::size_t length = *format_.text.record_length;
  std::string_view record = text_.substr(at_, length);
  if (is_plain_ascii(record)) return at_ + record.size();
  record = text_.substr(at_, format_.ruler.reach(text_.substr(at_), length).bytes);
  return at_ + (std::ranges::find_if(record, is_line_end) - record.begin());
}

inline bool RecordScanner::has_code(const RecordType& type, const RecordRules::Code& code) const {
  const std::size_t before = code.position - 1;
  if (type.fixed) {
    const std::string_view line = record_.text;
    const std::size_t offset =
        is_plain_ascii(line.substr(0, before)) ? before : format_.ruler.reach(line, before).bytes;
    return offset <= line.size() && starts_with_code(line.substr(offset), code.text);
  }
  if (before >= record_.fields.size()) return false;
  const std::string_view field = record_.fields[before].text;
  return field.size() == code.text.size() && starts_with_code(field, code.text);
}

inline bool RecordScanner::has_codes(const RecordType& type) const {
  for (const RecordRules::Code& code : type.codes) {
    if (!has_code(type, code)) return false;
  }
  if (!type.has_signs()) return true;
  const RecordRules& rules = type.layout.rules;
  const auto is_there = [&](const RecordRules::Code& code) { return has_code(type, code); };
  return (rules.has_any.empty() || std::ranges::any_of(rules.has_any, is_there)) &&
         std::ranges::none_of(rules.has_none, is_there);
}

/// The splitter has ended `row` at a terminator. If the free text had begun there, the row runs to the line's end.
void RecordScanner::extend_free_text(Splitter::Row& row) {
  std::vector<TextField>& fields = record_.fields;
  const std::size_t first = fields_before_rest(format_, *record_.type, fields, 0);
  if (first >= fields.size() || (first + 1 == fields.size() && fields.back().text.empty())) return;
  row.end = splitter_.line_end(row.end);
  fields.back().text = {fields.back().text.data(), text_.data() + row.end};
  record_.text = {record_.text.data(), text_.data() + row.end};
}

inline bool RecordScanner::is_empty() const {
  const std::vector<TextField>& fields = record_.fields;
  if (fields.size() > 1) {
    return fields[0].is_nothing() && format_.text.nulls && std::ranges::all_of(fields, &TextField::is_nothing) &&
           record_.row.fault == Splitter::Fault::none;
  }
  // Blanks are a value where one field is the whole row. Ctrl-Z ends some files from banks.
  const bool is_lone_field = !fields.empty() && !format_.has_codes && format_.widest == 1;
  if (!record_.text.empty() && record_.text[0] > ' ') return false;
  return is_lone_field ? record_.text.empty() : record_.text.find_first_not_of(" \t\x1A") == std::string_view::npos;
}

inline bool RecordScanner::is_filler() const {
  const std::string& filler = format_.text.filler;
  if (filler.empty() || !record_.text.starts_with(filler[0])) return false;
  const std::string_view line = words::without_trailing(record_.text, ' ');
  return line.size() >= format_.widest && line.find_first_not_of(filler[0]) == std::string_view::npos;
}

void RecordScanner::take_continuations() {
  const Dialect& dialect = record_.type->dialect;
  const std::string start = dialect.initiator + format_.text.continuation + dialect.delimiter;
  while (at_ < text_.size()) {
    if (skip_comment()) continue;
    if (is_line_end(text_[at_])) {
      ++empty_rows_;
      pass({.end = at_});
      continue;
    }
    if (!text_.substr(at_).starts_with(start)) return;
    const std::size_t first = record_.fields.size();
    Splitter::Row row = splitter_.split(at_, dialect, record_.fields);
    if (row.fault == Splitter::Fault::none) {
      record_.fields.erase(record_.fields.begin() + static_cast<std::ptrdiff_t>(first));
      record_.breaks.push_back(first);
      if (record_.type->has_free_text) extend_free_text(row);
    } else {
      record_.row.fault = row.fault;
    }
    record_.text = {record_.text.data(), text_.data() + row.end};
    pass(row);
  }
}

}  // namespace xmlmap
