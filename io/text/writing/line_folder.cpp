#include "io/text/writing/line_folder.hpp"

#include <algorithm>
#include <charconv>
#include <numeric>

namespace xmlmap {

std::optional<std::vector<std::size_t>> parse_field_counts(std::string_view text) {
  std::vector<std::size_t> counts;
  std::size_t total = 0;
  for (const char *at = text.data(), *end = at + text.size(); at != end;) {
    if (*at == ' ') {
      ++at;
      continue;
    }
    std::size_t count = 0;
    at = std::from_chars(at, end, count).ptr;
    if (count == 0 || count > Splitter::most_fields - total) return std::nullopt;
    total += counts.emplace_back(count);
  }
  return counts;
}

bool LineFolder::is_needed(const FileFormat& format) {
  return !format.text.continuation.empty() ||
         std::ranges::any_of(format.types, [](const RecordType& type) { return type.repeated || type.field_counts; });
}

bool LineFolder::add(const RecordType& type, const Cell* row, std::string_view text, const RowText& parts,
                     ByteBuffer& out) {
  if (type.layout.rules.repeat) {
    while (!open_.empty() && open_.back().type->repeated != type.table) close_row();
    if (open_.empty()) return false;
    ++open_.back().repeats;
  } else {
    flush(out);
    type_ = &type;
    rest_size_ = parts.rest_size;
    if (type.field_counts) field_counts_ = parse_field_counts(row[*type.field_counts].text()).value();
  }
  record_ += text.substr(0, parts.repeat_at.value_or(text.size()));
  if (parts.repeat_at) open_.push_back({&type, record_.size(), 0, std::string(text.substr(*parts.repeat_at))});
  return true;
}

void LineFolder::close_row() {
  const OpenRow& row = open_.back();
  if (format_.types[*row.type->repeated].layout.rules.repeat->counted) {
    record_.insert(row.repeat_at, row.type->dialect.delimiter + std::to_string(row.repeats));
  }
  record_ += row.tail;
  open_.pop_back();
}

void LineFolder::flush(ByteBuffer& out) {
  if (type_ == nullptr) return;
  while (!open_.empty()) close_row();
  if (field_counts_.empty() && record_.find('\n', record_.size() - rest_size_) == std::string::npos) {
    out.append(record_);
    end_line(format_, *type_, {.size = record_.size(), .rest_size = rest_size_}, out);
    ++lines_;
  } else {
    append_in_lines(out);
  }
  type_ = nullptr;
  record_.clear();
  field_counts_.clear();
}

/// With as many empty fields at the end as the field counts ask for. A record that is broken up has no quotes.
std::vector<std::string_view> LineFolder::fields() const {
  const std::string& delimiter = type_->dialect.delimiter;
  const std::size_t rest_at = record_.size() - rest_size_;
  std::vector<std::string_view> fields;
  std::size_t start = type_->dialect.initiator.size();
  for (std::size_t end = 0; (end = record_.find(delimiter, start)) < rest_at; start = end + delimiter.size()) {
    fields.emplace_back(record_.data() + start, end - start);
  }
  fields.push_back(std::string_view(record_).substr(start));

  const std::size_t wanted = std::reduce(field_counts_.begin(), field_counts_.end());
  const std::size_t fewest = type_->is_ragged() && rest_size_ == 0 && wanted > 0 ? wanted : fields.size();
  while (fields.size() > fewest && fields.back().empty()) fields.pop_back();
  fields.resize(std::max(fields.size(), fewest));
  return fields;
}

void LineFolder::append_in_lines(ByteBuffer& out) {
  const Dialect& dialect = type_->dialect;
  const auto continue_line = [&](const RowText& line_so_far) {
    end_line(format_, *type_, line_so_far, out);
    ++lines_;
    out.append(dialect.initiator + format_.text.continuation + dialect.delimiter);
  };
  const std::vector<std::string_view> all = fields();
  const std::size_t last_line =
      format_.text.continuation.empty() ? 0 : std::max<std::size_t>(field_counts_.size(), 1) - 1;
  std::size_t line = 0;
  std::size_t in_line = 0;
  std::size_t rest_written = 0;
  out.append(dialect.initiator);
  for (std::string_view field : all) {
    if (line < last_line && in_line == field_counts_[line]) {
      continue_line({});
      ++line;
      in_line = 0;
    }
    if (in_line++ > 0) out.append(dialect.delimiter);
    for (std::size_t end = 0; (end = field.find('\n')) != std::string_view::npos; field.remove_prefix(end + 1)) {
      out.append(field.substr(0, end));
      rest_written += end;
      continue_line({.rest_size = rest_written++});
    }
    out.append(field);
  }
  end_line(format_, *type_, {.rest_size = rest_size_}, out);
  ++lines_;
}

}  // namespace xmlmap
