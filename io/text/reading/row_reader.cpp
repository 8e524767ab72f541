#include "io/text/reading/row_reader.hpp"

#include <fmt/core.h>

#include <utility>

#include "io/text/fields.hpp"
#include "io/text/nesting.hpp"
#include "model/support/strings.hpp"

namespace xmlmap {
namespace {

RowFault field_count_fault(const RecordType& type, std::size_t expected, std::size_t found) {
  const std::string delimiter = in_quotes(type.dialect.delimiter);
  std::string hint = "add the missing fields, or state text.ragged: true if lines may end early";
  if (found > expected) {
    hint = fmt::format("a value that holds {} needs quotes; for empty fields at the end, state text.ragged: true",
                       delimiter);
  } else if (found == 1) {
    hint = fmt::format("if the fields are not separated by {}, state text.delimiter; for lines to ignore, text.comment",
                       delimiter);
  }
  return {.table = type.layout.name,
          .reason = fmt::format("expected {}, found {}", counted(expected, "field"), found),
          .hint = std::move(hint)};
}

RowFault splitting_fault(const RecordType& type, Splitter::Fault fault) {
  if (fault == Splitter::Fault::too_many_fields) {
    return {.table = type.layout.name, .reason = fmt::format("the row has more than {} fields", Splitter::most_fields)};
  }
  return {.table = type.layout.name,
          .reason = "a field goes on after its closing quote",
          .hint = "double each quote inside a quoted field; if quotes are plain text here, state text.quote: none"};
}

/// Null for a record that is one line with all its fields.
Cell field_counts_of(const TextRecord& record, const DelimitedFields& fields, Arena& arena) {
  std::string counts;
  std::size_t start = 0;
  for (const std::size_t end : record.breaks) {
    if (end < fields.count()) counts += std::to_string(end - std::exchange(start, end)) + ' ';
  }
  if (counts.empty() && fields.count() == fields.taken()) return {};
  return arena.copy(counts + std::to_string(fields.count() - start));
}

std::string known_codes(const FileFormat& format) {
  constexpr std::size_t most_shown = 20;
  std::vector<std::string> codes;
  for (const RecordType& type : format.types) {
    const bool is_first = type.namesakes.empty() || type.namesakes[0] == type.table;
    if (!type.codes.empty() && is_first) codes.push_back(type.code_text());
  }
  return some_of(codes, most_shown);
}

}  // namespace

template <class Fields>
Cell* RowReader::read_row(const RecordType& type, Fields& fields) {
  TableRows& rows = batch_.tables[type.table];
  rows.lines.push_back(record_->line);
  if (format_.has_codes) batch_.order.push_back(type.table);
  rows.cells.resize(rows.cells.size() + rows.width);
  Cell* const row = rows.cells.data() + rows.cells.size() - rows.width;

  for (const Slot& slot : type.slots) {
    if (!slot.is_in(row)) continue;
    if (slot.kind == Slot::Kind::column) [[likely]] {
      Cell& cell = row[slot.index];
      if (!fields.take(type, slot, cell)) {
        note({type.layout.name, type.layout.columns[slot.index].name,
              "expected digits with no decimal mark, found " + in_quotes(std::exchange(cell, {}).text()),
              "check the widths, or remove the column's implied-decimals"});
      } else if (!type.readers[slot.index].read(cell, batch_.arena)) {
        note_misfit(type, slot.index, cell);
      }
    } else if (slot.kind == Slot::Kind::rest) {
      Cell& cell = row[slot.index] = fields.take_rest(type);
      if (!type.readers[slot.index].read(cell, batch_.arena)) note_misfit(type, slot.index, cell);
    } else if (slot.kind == Slot::Kind::repeat) {
      read_repeats(type, fields);
    } else {
      fields.skip(slot);
    }
  }
  return row;
}

template <class Fields>
void RowReader::read_repeats(const RecordType& parent, Fields& fields) {
  const RecordType& type = format_.types[*parent.repeated];
  const RecordRules& rules = type.layout.rules;
  std::optional<std::size_t> stated = rules.fewest == rules.most ? rules.most : std::nullopt;
  if (rules.repeat->counted) {
    const std::string_view text = fields.next_text();
    fields.skip({});
    stated = whole_number<std::size_t>(text);
    if (!stated || *stated > fields.left()) {
      return note({.table = type.layout.name,
                   .reason = "expected the number of rows that follow in the line, found " + in_quotes(text)});
    }
  }
  const bool blanks_may_follow = type.fixed || parent.is_ragged();
  const auto has_another = [&] {
    if (fields.left() == 0 || (blanks_may_follow && fields.is_blank_to_end())) return false;
    const std::vector<std::string>& until = rules.repeat->until;
    return until.empty() ? fields.left() > parent.size_after_repeat : !fields.next_starts_with(until);
  };
  std::size_t count = 0;
  for (; stated ? count < *stated : has_another(); ++count) read_row(type, fields);
  if (!rules.repeat->until.empty() && parent.size_after_repeat > 0 && !fields.next_starts_with(rules.repeat->until)) {
    note({parent.layout.name, "", fmt::format("no field ends the run of {}", type.layout.name),
          "the field after it must start as the repeat's until says"});
  }
  if (count < rules.fewest || count > rules.most.value_or(SIZE_MAX)) {
    note({parent.layout.name, "", occurs_message(type.layout, count), "check the line, or change the table's occurs"});
  }
}

void RowReader::add(const RecordType& type, const TextRecord& record, std::optional<RowFault> known) {
  record_ = &record;
  if (type.fixed) {
    add_fixed(type);
  } else {
    add_delimited(type);
  }
  if (known) fault_ = std::move(known);
  if (fault_) add_flaw(type.table, batch_.tables[type.table].size() - 1);
}

bool RowReader::passes_over_end(const RecordType& type) {
  if (type.layout.text.ragged != TextFormat::Ragged::any_fields) return false;
  ++long_lines_;
  return true;
}

// A line of the wrong shape explains its misfits, so that fault replaces theirs.

inline void RowReader::add_delimited(const RecordType& type) {
  DelimitedFields fields(*record_, batch_.arena);
  Cell* const row = read_row(type, fields);
  if (type.field_counts) row[*type.field_counts] = field_counts_of(*record_, fields, batch_.arena);
  if (record_->row.fault != Splitter::Fault::none) {
    fault_ = splitting_fault(type, record_->row.fault);
  } else if (fields.taken() != fields.count() &&
             !(type.is_ragged() && (fields.is_blank_to_end() || passes_over_end(type)))) {
    fault_ = field_count_fault(type, fields.taken(), fields.count());
  }
}

inline void RowReader::add_fixed(const RecordType& type) {
  FixedFields fields(record_->text, format_.ruler, batch_.arena);
  const std::size_t width = fields.left();
  read_row(type, fields);
  const std::optional<std::size_t> length = format_.text.record_length;
  if (fields.split_a_character()) {
    fault_ = {type.layout.name, "", "a field ends in the middle of a character",
              "check the widths, text.width-unit and text.encoding"};
  } else if (!fields.is_blank_to_end() && !passes_over_end(type)) {
    fault_ = {type.layout.name, "",
              fmt::format("the line is {} wide, and its columns end at {}", width, fields.taken()),
              "check the widths and text.width-unit; for a file with no line ends, state text.record-length"};
  } else if (length && width != *length) {
    fault_ = {type.layout.name, "", fmt::format("the record is {} wide, not {}", width, *length),
              "the file may be cut short; else check text.record-length and text.width-unit"};
  } else if (const ColumnLayout* column = fields.cut_column()) {
    fault_ = {.table = type.layout.name,
              .column = column->name,
              .reason = "the line ends inside this field, before the end of its value",
              .hint = "the line may be cut short; else check the widths, or state align: left"};
  }
}

void RowReader::add_unknown(const TextRecord& record) {
  record_ = &record;
  const std::optional<std::size_t> field = format_.families.back().code_field;
  const bool has_code = field && *field < record.fields.size() && record.fields.size() > 1;
  fault_ = {.reason = has_code ? "unknown record code " + in_quotes(record.fields[*field].text)
                               : "unknown record code in " + in_quotes(record.text),
            .hint = fmt::format("the codes are {}; add a table, or check text.{}record-at and text.comment",
                                known_codes(format_), record.fields.empty() ? "" : "delimiter, text.")};
  add_flaw(0, RowBatch::Flaw::no_row);
}

void RowReader::note_misfit(const RecordType& type, std::size_t column, Cell& cell) {
  Misfit misfit = type.readers[column].misfit(std::exchange(cell, {}).text());
  note({type.layout.name, type.layout.columns[column].name, std::move(misfit.reason), std::move(misfit.hint)});
}

void RowReader::note(RowFault fault) {
  if (!fault_) fault_ = std::move(fault);
}

void RowReader::add_flaw(std::size_t table, std::size_t row) {
  RowFault fault = *std::exchange(fault_, std::nullopt);
  batch_.flaws.push_back({table,
                          row,
                          {{batch_.source, record_->line},
                           std::move(fault.table),
                           std::move(fault.column),
                           std::move(fault.reason),
                           std::move(fault.hint),
                           std::string(record_->text)}});
}

}  // namespace xmlmap
