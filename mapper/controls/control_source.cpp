#include <fmt/core.h>

#include <algorithm>

#include "io/tables/forwarding_source.hpp"
#include "mapper/controls/controls.hpp"
#include "mapper/controls/open_lines.hpp"

namespace xmlmap {
namespace {

class ControlSource final : public ForwardingSource {
 public:
  ControlSource(std::unique_ptr<TableSource> source, std::unique_ptr<OpenLines> lines, std::size_t own_tables)
      : ForwardingSource(std::move(source)), lines_(std::move(lines)), own_tables_(own_tables) {}

  bool read(RowBatch& batch) override {
    if (lines_->empty()) return false;
    const bool has_more = source_->next(batch);
    name_ = batch.source;
    if (has_more) {
      follow(batch);
    } else {
      refuse_waiting_header();
      while (!lines_->empty()) close_row();
    }
    batch.tables.resize(own_tables_);
    std::erase_if(batch.order, [&](std::uint32_t table) { return table >= own_tables_; });
    return has_more;
  }

  [[nodiscard]] std::vector<std::string> notes() const override {
    std::vector<std::string> notes = source_->notes();
    if (unchecked_ > 0) {
      notes.push_back(
          fmt::format("{}: could not check {}, because of bad lines", name_, counted(unchecked_, "control record")));
    }
    return notes;
  }

 private:
  /// A header that has come before the row that it is about.
  struct WaitingHeader {
    OpenLines::HeldRecord record;
    Arena arena;
  };

  [[nodiscard]] const ControlRecord& control(std::size_t table) const { return *lines_->types()[table].control; }

  void follow(const RowBatch& batch) {
    std::vector<std::size_t> next(batch.tables.size());
    auto flaw = batch.flaws.begin();
    const auto pass_unknown_lines = [&](std::uint64_t last) {
      for (; flaw != batch.flaws.end() && flaw->row == RowBatch::Flaw::no_row && flaw->bad.place.line <= last; ++flaw) {
        lines_->mark_unsure();
        follows_unknown_line_ = true;
      }
    };
    for (const std::uint32_t table : batch.order) {
      const TableRows& rows = batch.tables[table];
      const std::size_t row = next[table]++;
      pass_unknown_lines(rows.lines[row]);
      const BadRow* bad = nullptr;
      for (; flaw != batch.flaws.end() && flaw->table == table && flaw->row == row; ++flaw) bad = &flaw->bad;
      if (table < own_tables_) {
        take_row(table, rows.row(row), rows.lines[row], bad != nullptr);
      } else if (bad == nullptr) {
        take_control(table, rows.row(row), {.source = name_, .line = rows.lines[row]});
      } else {
        throw Error(ErrorCode::data, bad->place,
                    fmt::format("{}{}{}: {}", bad->table, bad->column.empty() ? "" : ".", bad->column, bad->reason),
                    bad->hint);
      }
    }
    pass_unknown_lines(UINT64_MAX);
  }

  void take_row(std::size_t table, std::span<const Cell> cells, std::uint64_t line, bool is_bad) {
    const std::optional<ScopeId> scope = lines_->types()[table].scope;
    if (!scope) return;
    const ScopeId parent = lines_->file().scopes[*scope].parent;
    // A line with no parent is a bad row.
    if (!lines_->is_open(parent)) return lines_->mark_unsure();
    while (lines_->top().scope != parent) close_row();
    refuse_line_after_trailer(line);
    if (!waiting_.empty() && control(waiting_.front().record.table).subject != *scope) refuse_waiting_header();
    if (is_bad) lines_->mark_unsure();
    lines_->open(table, cells, name_, line);
    if (!lines_->types()[table].is_leaf && (is_bad || follows_unknown_line_)) lines_->mark_unsure();
    for (WaitingHeader& header : waiting_) lines_->hold(header.record.table, header.record.cells, header.record.place);
    waiting_.clear();
    has_rows_ = true;
    follows_unknown_line_ = false;
  }

  void take_control(std::size_t table, std::span<const Cell> cells, Place place) {
    const ControlRecord& record = control(table);
    if (record.kind == ControlRecord::Kind::header && record.subject != document_scope)
      return wait(table, cells, std::move(place));
    refuse_waiting_header();
    const bool has_subject = lines_->is_open(record.subject);
    while (has_subject && lines_->top().scope != record.subject) close_row();
    const bool is_late = record.kind == ControlRecord::Kind::header && has_rows_;
    if (has_subject && !is_late && !holds(table)) return lines_->hold(table, cells, std::move(place));
    if (!lines_->top().is_unsure) refuse_misplaced(record, place);
  }

  void wait(std::size_t table, std::span<const Cell> cells, Place place) {
    const auto excludes_it = [&](const WaitingHeader& other) {
      return other.record.table == table || control(other.record.table).subject != control(table).subject;
    };
    if (std::ranges::any_of(waiting_, excludes_it)) refuse_waiting_header();
    WaitingHeader& header = waiting_.emplace_back(WaitingHeader{.record = {.table = table, .place = std::move(place)}});
    for (const Cell cell : cells) header.record.cells.push_back(header.arena.copy(cell));
  }

  [[nodiscard]] bool holds(std::size_t table) const {
    return std::ranges::count(lines_->top().held, table, &OpenLines::HeldRecord::table) > 0;
  }

  void close_row() {
    const OpenLines::Row& row = lines_->top();
    unchecked_ += row.is_unsure ? row.held.size() : 0;
    for (const std::size_t table : lines_->controls_of(row.scope)) {
      if (row.is_unsure || holds(table)) continue;
      const ControlRecord& record = control(table);
      throw Error(
          ErrorCode::data, {.source = name_, .line = row.place.line},
          fmt::format("{} lacks its {} (record {})", subject_of(record), record.layout.name, *record.layout.record),
          "the input may be cut short, or have lost a line");
    }
    lines_->total();
    lines_->close();
  }

  [[nodiscard]] std::string subject_of(const ControlRecord& record) const {
    return record.subject == document_scope ? "the file" : "a row of " + lines_->file().scopes[record.subject].name;
  }

  void refuse_waiting_header() {
    if (!waiting_.empty() && !follows_unknown_line_) {
      refuse_misplaced(control(waiting_.front().record.table), waiting_.front().record.place);
    }
    waiting_.clear();
  }

  [[noreturn]] void refuse_misplaced(const ControlRecord& record, const Place& place) const {
    throw Error(ErrorCode::data, place,
                fmt::format("{}: this record belongs once {} {}", record.layout.name,
                            record.kind == ControlRecord::Kind::header ? "at the start of" : "at the end of",
                            subject_of(record)),
                "a line may be missing; if two files were joined, give them one at a time");
  }

  void refuse_line_after_trailer(std::uint64_t line) const {
    const OpenLines::Row& parent = lines_->top();
    for (const OpenLines::HeldRecord& held : parent.held) {
      const ControlRecord& record = control(held.table);
      if (record.kind != ControlRecord::Kind::trailer || parent.is_unsure) continue;
      throw Error(ErrorCode::data, {.source = name_, .line = line},
                  fmt::format("this line comes after the {} in line {}, which ends {}", record.layout.name,
                              held.place.line, subject_of(record)),
                  "a line may be missing; if two files were joined, give them one at a time");
    }
  }

  std::unique_ptr<OpenLines> lines_;
  std::size_t own_tables_;  ///< the mapper's; the headers and trailers come after them
  std::string name_;
  std::vector<WaitingHeader> waiting_;
  bool has_rows_ = false;
  bool follows_unknown_line_ = false;  ///< which may have been the next row's header, or the row of the last header
  std::uint64_t unchecked_ = 0;
};

}  // namespace

std::vector<OpenTables> open_checking_controls(
    const Mapping& mapping, std::span<const TableLayout> layouts, const RunOptions& options,
    const std::function<std::vector<OpenTables>(std::span<const TableLayout>)>& open) {
  if (!mapping.controls) return open(layouts);
  for (const std::string& name : mapping.controls->parameters_to_read) static_cast<void>(mapping.parameter(name));
  std::vector<TableLayout> all;
  const auto follow_a_file = [&] {
    all.assign(layouts.begin(), layouts.end());
    return std::make_unique<OpenLines>(*mapping.controls, all, options);
  };
  std::unique_ptr<OpenLines> lines = follow_a_file();
  std::vector<OpenTables> files = open(all);
  for (OpenTables& file : files) {
    if (file.tables.size() < all.size()) continue;
    file.tables.resize(layouts.size());
    file.source = std::make_unique<ControlSource>(std::move(file.source), lines ? std::move(lines) : follow_a_file(),
                                                  layouts.size());
  }
  return files;
}

}  // namespace xmlmap
