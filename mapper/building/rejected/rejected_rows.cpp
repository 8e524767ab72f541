#include "mapper/building/rejected/rejected_rows.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "mapper/building/rejected/row_file.hpp"

namespace xmlmap::building {
namespace {

/// Where a row's place in the file says which row it belongs to, the rows around a lost one are written too.
class RowsInContext {
 public:
  RowsInContext(const Input& input, RowFile& file) : input_(input), file_(file) {}

  void pass(const InputRows::Row& row, bool is_lost) {
    if (!row.table) {
      if (is_lost) file_.add(row);
      return;
    }
    while (!open_.empty() && !lies_in(row, open_.back())) open_.pop_back();
    written_ = std::min(written_, open_.size());
    open_.push_back(row);
    if (!is_lost) return;
    // The text of a row that could not be taken apart holds the rows inside it.
    const bool is_text = input_.source->text_description().has_value();
    if (!is_text &&
        std::any_of(open_.begin(), open_.end() - 1, [](const auto& outer) { return outer.text.has_value(); }))
      return;
    while (written_ < open_.size()) file_.add(open_[written_++]);
  }

 private:
  [[nodiscard]] bool lies_in(const InputRows::Row& row, const InputRows::Row& outer) const {
    const TableLayout& layout = input_.shapes[row.table.value_or(0)].layout;
    if (layout.enclosing_row && layout.row_number && !row.values.empty() && row.values[*layout.enclosing_row]) {
      return outer.table == row.table && outer.values[*layout.row_number] == row.values[*layout.enclosing_row];
    }
    return outer.table == parent_within(input_, row.table.value_or(0));
  }

  const Input& input_;
  RowFile& file_;
  std::vector<InputRows::Row> open_;
  std::size_t written_ = 0;  ///< how many of them, from the outermost
};

/// Origins in rising order.
class LostOrigins {
 public:
  explicit LostOrigins(RecordStore& store) : cursor_(store), next_(cursor_.next()) {}

  /// The first that is not below `origin`.
  Origin from(Origin origin) {
    while (next_ && next_.head().origin < origin) next_ = cursor_.next();
    return next_ ? next_.head().origin : UINT64_MAX;
  }

 private:
  RecordCursor cursor_;
  Record next_;
};

}  // namespace

RejectedRows::RejectedRows(const Plan& plan, std::span<const Input> inputs, Workspace& workspace,
                           OverwriteGuard& overwrites)
    : plan_(plan), inputs_(inputs), workspace_(workspace), lost_(workspace), files_(plan.options.temp_dir) {
  if (!plan.options.rejects) {
    throw Error(ErrorCode::usage, {}, "--rejected-rows needs --rejects", "add --rejects FILE, which lists the reasons");
  }
  for (std::size_t index = 0; index < inputs.size(); ++index) {
    const Input& input = inputs[index];
    const auto is_of_same_table = [&](const File& file) {
      return inputs[file.inputs.front()].shapes.front().table == input.shapes.front().table;
    };
    const auto alike = std::ranges::find_if(planned_, [&](const File& file) {
      return is_of_same_table(file) && RowFile::are_alike(inputs[file.inputs.front()], input);
    });
    if (alike != planned_.end()) {
      alike->inputs.push_back(index);
      continue;
    }
    const bool is_record_file = input.medium == Medium::records && input.source->text_description();
    const auto earlier = std::ranges::count_if(planned_, is_of_same_table);
    const std::string name = fmt::format("{}{}{}", is_record_file ? "records" : input.shapes.front().layout.name,
                                         earlier > 0 ? fmt::format(".{}", earlier + 1) : "",
                                         is_record_file ? ".txt" : RowFile::extension_for(input));
    planned_.push_back({.path = std::filesystem::path(plan.options.rejected_rows.value_or("")) / name,
                        .inputs = {index},
                        .is_found_by_name = earlier == 0 && !is_record_file});
    overwrites.claim({{.path = planned_.back().path}});
  }
}

void RejectedRows::add(Origin origin) {
  ByteBuffer key;
  append_ordered(key, origin);
  lost_.add(0, {.origin = origin}, key.view(), Cell::empty().text());
}

void RejectedRows::add_record(std::string_view key) {
  if (!lost_records_) lost_records_ = std::make_unique<RecordStore>(workspace_);
  lost_records_->add(0, {}, key, Cell::empty().text());
}

void RejectedRows::find_rows_in(RecordStore& records) {
  const std::unique_ptr<RecordStore> lost = std::move(lost_records_);
  if (!lost) return;
  RecordCursor tops(*lost);
  Record top = tops.next();
  RecordCursor cursor(records);
  for (Record record = cursor.next(); record && top; record = cursor.next()) {
    while (top && top.key() < record.key() && !record.key().starts_with(top.key())) top = tops.next();
    if (!top || !record.key().starts_with(top.key())) continue;
    const Record::Head head = record.head();
    const bool is_row = plan_.levels[head.level].kind == Level::Kind::loop && !record.is(Record::existing);
    if (is_row && head.origin != 0) add(head.origin);
  }
}

std::vector<std::string> RejectedRows::write(InputRows& rows) {
  std::vector<std::unique_ptr<RowFile>> files;
  std::vector<std::size_t> file_of(inputs_.size());
  for (const File& file : planned_) {
    for (const std::size_t input : file.inputs) file_of[input] = files.size();
    files.push_back(RowFile::open(inputs_[file.inputs.front()], files_.create(file.path), plan_.options));
  }
  std::vector<std::uint64_t> counts(files.size());
  LostOrigins lost(lost_);
  std::optional<RowsInContext> context;
  std::optional<std::size_t> current;
  Origin first = 0;
  for (const InputRows::KeptBatch& block : rows.blocks()) {
    plan_.stop_if_cancelled();
    const Input& input = inputs_[block.input];
    RowFile& file = *files[file_of[block.input]];
    if (std::exchange(current, block.input) != block.input) context.emplace(input, file);
    const bool needs_context =
        input.medium == Medium::records || (input.shapes.size() > 1 && !input.source->text_description());
    const Origin next = lost.from(std::exchange(first, block.last + 1));
    if (next == UINT64_MAX) break;
    if (next > block.last && !needs_context) continue;
    for (const InputRows::Row& row : rows.rows_of(block)) {
      const bool is_lost = lost.from(row.origin) == row.origin;
      counts[file_of[block.input]] += is_lost ? 1 : 0;
      if (needs_context && context) {
        context->pass(row, is_lost);
      } else if (is_lost) {
        file.add(row);
      }
    }
  }
  std::vector<std::string> notes;
  for (std::size_t index = 0; index < files.size(); ++index) {
    files[index]->finish();
    const File& file = planned_[index];
    if (counts[index] == 0) continue;
    notes.push_back(fmt::format("{} to correct in {}{}", counted(counts[index], "row"), file.path,
                                file.is_found_by_name ? "" : "; name that file when you give it again"));
  }
  return notes;
}

}  // namespace xmlmap::building
