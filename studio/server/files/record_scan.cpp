#include "studio/server/files/record_scan.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "io/files/input.hpp"
#include "io/text/text.hpp"

namespace xmlmap::studio {
namespace {

/// With more codes than this, the first field is data.
constexpr std::size_t most_codes = 500;
constexpr std::size_t lines_of_a_code = 100;

/// A table whose one column is the code, or in fixed width the line.
TableLayout layout_for_codes(TextFormat text, bool is_fixed) {
  text.header = false;
  text.ragged = TextFormat::Ragged::any_fields;
  if (is_fixed) {
    text.delimiter = no_delimiter;
    text.quote.reset();
  }
  return {.name = "records", .columns = {{.name = "code"}}, .text = std::move(text)};
}

}  // namespace

RecordScan::RecordScan(const std::string& file, const TextFormat& text, std::size_t code_width)
    : text_(text),
      code_width_(code_width),
      source_(text_table_source(open_input(file), file, layout_for_codes(text, code_width > 0))) {
  constexpr int batches_at_once = 16;
  for (int batch = 0; batch < batches_at_once; ++batch) {
    if (!read_batch()) return;
  }
  thread_ = std::jthread([this](const std::stop_token& stop) {
    while (!stop.stop_requested() && read_batch()) {
    }
  });
}

bool RecordScan::read_batch() {
  RowBatch batch;
  bool has_rows = false;
  try {
    has_rows = source_->next(batch);
  } catch (const Error&) {
    // The preview meets the same fault, and tells of it.
  }
  const std::scoped_lock lock(mutex_);
  if (has_rows && code_width_ == 0) add_delimited(batch);
  if (has_rows && code_width_ > 0) {
    for (const Cell line : batch.tables.front().cells) add_fixed(line.text());
  }
  state_.is_done = !has_rows || places_.size() == most_codes;
  return !state_.is_done;
}

CodedLines* RecordScan::type_of(std::string_view code) {
  auto place = places_.find(code);
  if (place == places_.end()) {
    if (code.empty() || places_.size() == most_codes) return nullptr;
    place = places_.emplace(code, state_.types.size()).first;
    state_.types.push_back({.code = std::string(code)});
  }
  return &state_.types[place->second];
}

void RecordScan::add_fixed(std::string_view line) {
  if (line.find_first_not_of(text_.filler) == std::string_view::npos) return;
  const std::string_view code = line.substr(0, ruler_.reach(line, code_width_).bytes);
  CodedLines* const type = type_of(code);
  if (type == nullptr) return;
  const std::string_view rest = line.substr(code.size());
  if (type->rows.size() < lines_of_a_code) {
    type->starts.insert(type->code);
    type->rows.push_back({std::string(rest)});
  } else if (rest.size() > type->rows.back().front().size()) {
    // The longest line says how wide the record is.
    type->rows.back() = {std::string(rest)};
  }
}

void RecordScan::add_delimited(const RowBatch& batch) {
  const TableRows& rows = batch.tables.front();
  std::map<std::uint64_t, std::string> texts;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    CodedLines* const type = type_of(rows.row(row).front().text());
    if (type == nullptr || type->rows.size() == lines_of_a_code) continue;
    if (texts.empty()) {
      for (auto& numbered : source_->row_texts(batch)) texts.insert(std::move(numbered));
    }
    const std::string& text = texts[rows.lines[row]];
    const std::string delimiter = text_.delimiter.value_or(",");
    const std::size_t end = text.find(delimiter, type->code.size());
    type->starts.insert(end == std::string::npos ? text : text.substr(0, end + delimiter.size()));
    for (const Line& line : split_text(text, text_, delimiter)) type->rows.emplace_back(line.begin() + 1, line.end());
  }
}

RecordScan::State RecordScan::state() const {
  const std::scoped_lock lock(mutex_);
  return state_;
}

RecordScan::State RecordScans::of(const std::string& file, const TextFormat& text, std::size_t code_width) {
  const std::string stamp =
      fmt::format("{}{} {} {} {} {} {}", stamp_of({file}), code_width, text.delimiter.value_or(""),
                  text.quote.value_or(' '), text.encoding.value_or(""), text.filler, fmt::join(text.comments, "\n"));
  const std::scoped_lock lock(mutex_);
  return scans_[file].get(stamp, [&] { return std::make_shared<RecordScan>(file, text, code_width); })->state();
}

}  // namespace xmlmap::studio
