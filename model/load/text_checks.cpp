#include "model/load/text_checks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>
#include <tuple>

#include "model/load/yaml.hpp"

namespace xmlmap {
namespace {

using Holds = ColumnLayout::Holds;

std::span<const ListedColumn> listed_columns(const Table& table) {
  return table.columns ? std::span(*table.columns) : std::span<const ListedColumn>();
}

bool has_widths(const Table& table) {
  return std::ranges::any_of(listed_columns(table), [](const auto& column) { return column.layout.fixed.has_value(); });
}

const Table* parent_table(const Table& table, const Mapping& mapping) {
  const std::optional<ScopeId> loop = mapping.enclosing_loop(table.loops.front());
  return loop ? &mapping.tables[*mapping.scopes[*loop].table] : nullptr;
}

void check_marks(const TextFormat& text, const Place& place) {
  const std::string delimiter = text.delimiter.value_or(",");
  const std::string reserved = {'\n', '\r', text.quote.value_or('\n')};
  if (delimiter.empty() || delimiter.find_first_of(reserved) != std::string::npos) {
    fail_at(place, "the delimiter cannot be empty, nor hold the quote or a line break");
  }
  if (text.null_text && (text.null_text->find_first_of(reserved) != std::string::npos ||
                         text.null_text->find(delimiter) != std::string::npos)) {
    fail_at(place, "null-text cannot hold the delimiter, the quote or a line break");
  }
  if (text.quoting == TextFormat::Quoting::always && !text.quote) fail_at(place, "quoting: always needs a quote");
  if (text.thousands == text.decimal.value_or(".")) {
    fail_at(place, "thousands and decimal are the same mark", "set decimal too");
  }
}

void check_column(const ListedColumn& listed, std::span<const ListedColumn> before, const Table& table) {
  const ColumnLayout& column = listed.layout;
  const auto refuse = [&](std::string_view cause, std::string hint = {}) {
    fail_at(listed.place, fmt::format("the column {} {}", column.name, cause), std::move(hint));
  };
  if (column.holds == Holds::field && !column.fixed && has_widths(table)) {
    refuse(fmt::format("has no width, though others in {} have", table.name));
  }
  if (column.holds != Holds::field && column.fixed) refuse("is no single field, so it has no width");
  if (column.holds == Holds::field_counts && has_widths(table)) refuse("counts delimited fields, not fixed ones");
  if (column.holds != Holds::field && table.rules.repeat) refuse("repeats within a line, so it can hold only a field");
  if (!table.record && !table.rules.repeat && (column.holds == Holds::field_counts || column.when)) {
    refuse("has a setting of multi-record files", fmt::format("add tables.{}.record", table.name));
  }
  if (column.fixed && column.fixed->align == FixedWidth::Align::left && column.fixed->pad == '0' &&
      column.type.is_number()) {
    refuse("would change its value with zeros on its right", "use align: right");
  }
  const auto is_rest = [](const ListedColumn& other) {
    return other.layout.holds == Holds::rest || other.layout.holds == Holds::free_text;
  };
  if (column.holds != Holds::field_counts && std::ranges::any_of(before, is_rest)) {
    refuse("follows the rest of the line");
  }
  const auto is_tested = [&](const ListedColumn& other) { return other.layout.name == column.when->column; };
  if (column.when && std::ranges::none_of(before, is_tested)) {
    refuse(fmt::format("depends on {}, which is no column before it", in_quotes(column.when->column)));
  }
}

void check_framing(const Table& table) {
  const TextFormat& text = table.text;
  if (has_widths(table)) {
    if (!(text.initiator + text.terminator + text.continuation).empty()) {
      fail_at(table.place, "initiator, terminator and continuation are for delimited lines, not for fixed width");
    }
  } else if ((text.record_length || !text.filler.empty()) && !(table.columns && table.columns->empty()) &&
             table.output) {
    fail_at(table.place, fmt::format("record-length and filler need a width for each column of {}", table.name));
  }
  if (text.record_length && !text.comments.empty()) fail_at(table.place, "a file with no line ends has no comments");
}

void check_repeat(const Table& table, const Mapping& mapping) {
  const Table* parent = parent_table(table, mapping);
  if (parent == nullptr || !(parent->record || parent->rules.repeat)) {
    fail_at(table.place, fmt::format("{} repeats within a line, so it needs a parent with a record code", table.name),
            "in a file with a header, state repeat.times for numbered headings, or repeat.in for a list");
  }
  if (has_widths(table) != has_widths(*parent) && !listed_columns(*parent).empty()) {
    fail_at(table.place,
            fmt::format("{} and {} share a line, so both need widths, or neither", parent->name, table.name));
  }
  if (table.rules.repeat->counted && has_widths(table)) fail_at(table.place, "counted is for delimited lines");
  const auto is_free_text = [](const ListedColumn& column) { return column.layout.holds == Holds::free_text; };
  for (; parent != nullptr && !table.rules.repeat->counted;
       parent = parent->record ? nullptr : parent_table(*parent, mapping)) {
    if (std::ranges::none_of(listed_columns(*parent), is_free_text)) continue;
    fail_at(table.place, fmt::format("{} repeats before a free text, so it must be counted", table.name));
  }
}

auto settings_of_file(const TextFormat& text) {
  return std::tie(text.encoding, text.newline, text.comments, text.widths_in_bytes, text.record_length,
                  text.byte_order_mark, text.continuation, text.filler, text.blocking_factor);
}

std::vector<RecordRules::Code> codes_of(const Table& table) {
  return table.rules.codes.empty() ? std::vector<RecordRules::Code>{{table.text.record_at, *table.record}}
                                   : table.rules.codes;
}

void check_record_table(const Table& table, const Mapping& mapping) {
  if (!table.record) {
    fail_at(table.place, fmt::format("the table {} has no record code, though others have", table.name),
            fmt::format("add tables.{}.record, or output: false", table.name));
  }
  if (settings_of_file(table.text) != settings_of_file(mapping.text)) {
    fail_at(table.place, fmt::format("{} changes a setting of the whole multi-record file", table.name),
            "encoding, newline, comment, width-unit, record-length, continuation and filler go in the mapping's text");
  }
  if (table.record->empty()) return;
  if (table.record == table.text.continuation) fail_at(table.place, table.name + " has the code of a continuation");
  for (const RecordRules::Code& code : codes_of(table)) {
    if (has_widths(table) || code.text.find(table.text.delimiter.value_or(",")) == std::string::npos) continue;
    fail_at(table.place, fmt::format("the record code {} holds the delimiter", in_quotes(code.text)),
            "give a code for each field, such as {1: A, 2: B}");
  }
  for (const Table& other : std::span(mapping.tables.data(), &table)) {
    if (other.record != table.record || codes_of(other) != codes_of(table)) continue;
    if (other.rules.has_any != table.rules.has_any || other.rules.has_none != table.rules.has_none) continue;
    const Table* parent = parent_table(table, mapping);
    const Table* other_parent = parent_table(other, mapping);
    if (parent == other_parent || parent == nullptr || other_parent == nullptr || parent == &other) {
      fail_at(table.place, fmt::format("{} and {} have the same record code", other.name, table.name),
              "tables can share a code only under different parents");
    }
  }
}

}  // namespace

void check_text_layouts(const Mapping& mapping) {
  const bool has_codes = mapping.has_record_codes();
  for (const Table& table : mapping.tables) {
    check_marks(table.text, table.place);
    const std::span<const ListedColumn> columns = listed_columns(table);
    for (std::size_t i = 0; i < columns.size(); ++i) check_column(columns[i], columns.first(i), table);
    check_framing(table);
    if (table.rules.repeat) {
      check_repeat(table, mapping);
    } else if (has_codes && (table.record || table.output)) {
      check_record_table(table, mapping);
    }
  }
}

}  // namespace xmlmap
