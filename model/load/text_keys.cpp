#include "model/load/text_keys.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "model/load/headings.hpp"
#include "model/load/text_checks.hpp"
#include "model/support/strings.hpp"
#include "model/value/date_pattern.hpp"

namespace xmlmap {
namespace {

constexpr std::size_t most_width = 1'000'000;

/// A tab is hard to type, in YAML as in a shell.
std::string delimiter_named(const std::string& text) { return text == "tab" || text == "\\t" ? "\t" : text; }

std::size_t positive_number(const Keys& keys, std::string_view name) {
  const std::size_t number = keys.number(name).value_or(0);
  if (number == 0 || number > most_width) {
    fail_at(keys.place(name), fmt::format("{} must be from 1 to {}", name, most_width));
  }
  return number;
}

std::string ascii_character(const Keys& keys, std::string_view name) {
  std::string text = keys.text(name).value_or("");
  if (text.size() != 1 || text == "\n" || text == "\r") {
    fail_at(keys.place(name), fmt::format("{} must be one ASCII character", name));
  }
  return text;
}

void read_punctuation(const Keys& keys, TextFormat& format) {
  for (const char* name : {"delimiter", "newline", "decimal", "encoding"}) {
    if (keys.text(name) == "") fail_at(keys.place(name), fmt::format("{} cannot be empty", name));
  }
  if (const auto delimiter = keys.text("delimiter")) format.delimiter = delimiter_named(*delimiter);
  if (const auto quote = keys.text("quote")) {
    if (*quote != "none" && quote->size() != 1)
      fail_at(keys.place("quote"), "quote must be one ASCII character, or none");
    format.quote = *quote == "none" ? std::nullopt : std::optional(quote->front());
  }
  format.newline = read_newline(keys, format.newline);
  if (keys.find("decimal")) format.decimal = keys.text("decimal");
  format.thousands = keys.text("thousands").value_or(format.thousands);
}

void read_record_framing(const Keys& keys, TextFormat& format) {
  if (keys.find("record-at")) format.record_at = positive_number(keys, "record-at");
  if (keys.find("record-length")) format.record_length = positive_number(keys, "record-length");
  format.widths_in_bytes = keys.word<bool>("width-unit").value_or(format.widths_in_bytes);
  format.initiator = keys.text("initiator").value_or(format.initiator);
  format.terminator = keys.text("terminator").value_or(format.terminator);
  format.continuation = keys.text("continuation").value_or(format.continuation);
  if (keys.find("filler")) format.filler = ascii_character(keys, "filler");
  if (keys.find("blocking-factor")) {
    format.blocking_factor = positive_number(keys, "blocking-factor");
    if (format.filler.empty()) fail_at(keys.place("blocking-factor"), "blocking-factor needs a filler beside it");
  }
}

std::size_t number_in(std::string_view text, const Place& place, std::string_view cause) {
  const std::optional<std::uint32_t> number = whole_number<std::uint32_t>(text);
  if (!number) fail_at(place, std::string(cause));
  return *number;
}

constexpr std::string_view codes_wanted = "positions from 1 with their codes, such as {8: 3, 14: P}";

/// Sorted by position.
std::vector<RecordRules::Code> read_codes(const Yaml& map) {
  const std::string wanted = fmt::format("expected {}", codes_wanted);
  std::vector<RecordRules::Code> codes;
  for (const YamlEntry& entry : map.entries) {
    codes.push_back({number_in(entry.key, entry.place, wanted), scalar_of(entry, "a code")});
    if (codes.back().position == 0 || codes.back().position > most_width || codes.back().text.empty()) {
      fail_at(entry.place, wanted);
    }
  }
  std::ranges::sort(codes, {}, &RecordRules::Code::position);
  return codes;
}

void read_record(const Yaml& record, Table& table) {
  table.rules.codes = read_codes(record);
  table.record = table.rules.codes.empty() ? record.text : table.rules.codes.front().text;
  if (table.record->empty() && !record.is_map()) {
    fail_at(record.place, fmt::format("record needs a code, or {}", codes_wanted));
  }
}

/// `1`, `0..1` or `1..`
void read_occurs(const Yaml& occurs, RecordRules& rules) {
  constexpr std::string_view wanted = "occurs needs a number or a range, such as 1, 0..1 or 1..";
  const std::string_view text = occurs.text;
  const std::size_t dots = text.find("..");
  rules.fewest = number_in(text.substr(0, dots), occurs.place, wanted);
  if (dots == std::string_view::npos) {
    rules.most = rules.fewest;
  } else if (dots + 2 < text.size()) {
    rules.most = number_in(text.substr(dots + 2), occurs.place, wanted);
  }
  if (rules.most && *rules.most < std::max<std::size_t>(rules.fewest, 1)) fail_at(occurs.place, std::string(wanted));
}

std::optional<Condition> read_condition(const Keys& keys) {
  const YamlEntry* stated = keys.entry("when") ? keys.entry("when") : keys.entry("unless");
  if (stated == nullptr) return std::nullopt;
  if (stated->value.entries.size() != 1 || (keys.find("when") && keys.find("unless"))) {
    fail_at(stated->place, "state one condition on one column, such as when: {kind: [A, B]}");
  }
  const auto& [column, place, values] = stated->value.entries.front();
  Condition condition{.column = column, .negated = stated->key == "unless"};
  for (const Yaml& value : values.kind == Yaml::Kind::list ? std::span(values.items) : std::span(&values, 1)) {
    if (!value.is_scalar()) fail_at(place, column + " needs a value or a list of values");
    condition.values.push_back(value.text);
  }
  return condition;
}

RecordRules::Repeat read_repeat(const Keys& keys) {
  RecordRules::Repeat repeat{.after = keys.text("after").value_or(""),
                             .counted = keys.flag("counted").value_or(false),
                             .when = read_condition(keys)};
  for (const Yaml& start : keys.items("until")) {
    if (start.text.empty() || repeat.counted) fail_at(start.place, "until cannot be empty, nor stand beside counted");
    repeat.until.push_back(start.text);
  }
  return repeat;
}

}  // namespace

std::span<const Key> text_keys() {
  using S = Section;
  using K = Key::Kind;
  static constexpr auto keys = std::to_array<Key>({
      {S::text, "delimiter", K::text, "What stands between fields."},
      {S::text, "quote", K::text, "The quote character, or `none`."},
      {S::text, "header", K::flag, "Whether a line names the columns."},
      {S::text, "encoding", K::text, "The encoding."},
      {S::text, "newline", K::text, "The line end to write."},
      {S::text, "decimal", K::text, "The decimal mark."},
      {S::text, "thousands", K::text, "What stands between groups of three digits."},
      {S::text, "date-format", K::text, "The pattern of dates."},
      {S::text, "null-text", K::text, "The text that stands for null."},
      {S::text, "comment", K::texts, "What the lines to ignore start with."},
      {S::text, "record-at", K::number, "The field or character at which a line has its record code."},
      {S::text, "width-unit", K::word, "What the widths of fields count.", "characters bytes"},
      {S::text, "record-length", K::number, "The length of each record, in a file with no line ends."},
      {S::text, "byte-order-mark", K::flag, "Whether to start a UTF-8 file with one."},
      {S::text, "quoting", K::word, "Which fields get quotes.", "needed always never"},
      {S::text, "nulls", K::flag, "Whether an empty field is null, and not the empty string."},
      {S::text, "ragged", K::word, "Whether a line may end early, and go on with empty or any fields.",
       "false true any"},
      {S::text, "initiator", K::text, "What stands before the first field of each line."},
      {S::text, "terminator", K::text, "What stands after the last field of each line."},
      {S::text, "continuation", K::text, "The code of a line that continues the record before it."},
      {S::text, "filler", K::text, "The character of the lines that fill the last block."},
      {S::text, "blocking-factor", K::number, "The number of lines in a block."},

      {S::table, "text", K::map, "This table's dialect, where it differs."},
      {S::table, "record", K::any, "The code of this table's lines in a multi-record file, or codes by position."},
      {S::table, "has-any", K::map, "Texts by position, of which a line of this record has at least one."},
      {S::table, "has-none", K::map, "Texts by position, of which it has none."},
      {S::table, "occurs", K::text, "How many rows a parent has: 1, 0..1, 1.."},
      {S::table, "last", K::flag, "Whether this record ends the data."},
      {S::table, "repeat", K::map, "The rows are fields that repeat within the parent's line or row."},
      {S::table, "header-of", K::text,
       "A computed line with no element, before each row of this table or the `document`."},
      {S::table, "trailer-of", K::text, "The same, after each such row and all that is inside it."},
      {S::table, "check", K::map,
       "Columns of this record, each with what it must equal, from the lines of its parent."},
      {S::table, "rename", K::map, "Columns, each with the heading that it has in place of its name."},
      {S::table, "sheet", K::text, "The table's sheet in a workbook: a name, a pattern with `*`, or a number from 1."},
      {S::repeat, "times", K::number, "In a file with a header: the most rows that a parent has room for."},
      {S::repeat, "headings", K::map, "Columns, each with its numbered heading, such as `image{n}`."},
      {S::repeat, "in", K::text, "The heading of the one cell that lists the rows."},
      {S::repeat, "separator", K::text, "What stands between the items in that cell."},

      {S::repeat, "after", K::text, "The parent's column that they follow."},
      {S::repeat, "until", K::texts, "What the first field after them starts with."},
      {S::repeat, "counted", K::flag, "Whether a field with the number of rows comes first."},
      {S::repeat, "when", K::map, "The values of a column of the parent with which the line has them."},
      {S::repeat, "unless", K::map, "The values with which it does not."},

      {S::column, "format", K::text, "The pattern of a date or time."},
      {S::column, "width", K::number, "The width of the field in a fixed-width line."},
      {S::column, "align", K::word, "The side of the field that the value keeps to.", "left right"},
      {S::column, "pad", K::text, "The character that fills the field, or `none` to keep blanks on reading."},
      {S::column, "implied-decimals", K::number, "How many of the last digits are decimal places."},
      {S::column, "holds", K::word, "What of the line the column takes.", "field rest free-text field-counts"},
      {S::column, "when", K::map, "The values of an earlier column with which the line has this field."},
      {S::column, "unless", K::map, "The values with which it does not."},
  });
  return keys;
}

std::string read_newline(const Keys& keys, const std::string& usual) {
  std::string newline = keys.text("newline").value_or(usual);
  if (newline != "\n" && newline != "\r\n" && newline != "\r") {
    fail_at(keys.place("newline"), R"(newline must be "\n", "\r\n" or "\r", in double quotes)");
  }
  return newline;
}

TextFormat read_text_format(const Yaml& map, TextFormat format) {
  const Keys keys(Section::text, map);
  read_punctuation(keys, format);
  if (keys.find("header")) format.header = keys.flag("header");
  if (keys.find("encoding")) format.encoding = keys.text("encoding");
  if (keys.find("null-text")) format.null_text = keys.text("null-text");
  if (const auto pattern = keys.text("date-format")) {
    if (const auto fault = pattern_fault(*pattern, {TypeKind::date}))
      fail_at(keys.place("date-format"), "date-format: " + *fault);
    format.date_format = *pattern;
  }
  if (keys.find("comment")) format.comments.clear();
  for (const Yaml& prefix : keys.items("comment")) {
    if (prefix.text.empty()) fail_at(prefix.place, "comment cannot be empty");
    format.comments.push_back(prefix.text);
  }
  format.byte_order_mark = keys.flag("byte-order-mark").value_or(format.byte_order_mark);
  format.quoting = keys.word<TextFormat::Quoting>("quoting").value_or(format.quoting);
  format.nulls = keys.flag("nulls").value_or(format.nulls);
  format.ragged = keys.word<TextFormat::Ragged>("ragged").value_or(format.ragged);
  read_record_framing(keys, format);
  return format;
}

void read_table_layout(const Keys& keys, Table& table) {
  if (const Yaml* text = keys.find("text")) table.text = read_text_format(*text, table.text);
  if (const Yaml* record = keys.find("record")) read_record(*record, table);
  if (const Yaml* codes = keys.find("has-any")) table.rules.has_any = read_codes(*codes);
  if (const Yaml* codes = keys.find("has-none")) table.rules.has_none = read_codes(*codes);
  if (const Yaml* map = keys.find("repeat")) {
    const Keys repeat(Section::repeat, *map);
    if (repeat.find("times") || repeat.find("headings") || repeat.find("in") || repeat.find("separator")) {
      table.folded = read_folded_rows(repeat);
    } else {
      table.rules.repeat = read_repeat(repeat);
    }
  }
  read_renames(keys, table);
  if (keys.find("sheet")) table.sheet = read_sheet(keys);
  if (const Yaml* occurs = keys.find("occurs")) read_occurs(*occurs, table.rules);
  table.rules.last = keys.flag("last").value_or(false);
  if (table.record && table.rules.repeat)
    fail_at(keys.place("repeat"), "a table that repeats within a line has no record");
  for (const char* name : {"last", "has-any", "has-none"}) {
    if (keys.find(name) && table.record.value_or("").empty()) {
      fail_at(keys.place(name), fmt::format("{} needs a record code beside it", name));
    }
  }
  if (keys.find("occurs") && !table.record && !table.rules.repeat) {
    fail_at(keys.place("occurs"), "occurs is for the tables of a multi-record file",
            "add record or repeat; in a file with a header, state repeat.times");
  }
}

void read_column_layout(const Keys& keys, ColumnLayout& column) {
  if (const auto pattern = keys.text("format")) {
    if (const auto fault = pattern_fault(*pattern, column.type)) fail_at(keys.place("format"), "format: " + *fault);
    column.format = *pattern;
  }
  column.holds = keys.word<ColumnLayout::Holds>("holds").value_or(column.holds);
  column.when = read_condition(keys);
  if (!keys.find("width")) {
    for (const char* name : {"align", "pad", "implied-decimals"}) {
      if (keys.find(name)) fail_at(keys.place(name), fmt::format("{} needs a width beside it", name));
    }
    return;
  }
  FixedWidth& fixed = column.fixed.emplace();
  fixed.width = positive_number(keys, "width");
  fixed.align = keys.word<FixedWidth::Align>("align").value_or(column.type.is_number() ? FixedWidth::Align::right
                                                                                       : FixedWidth::Align::left);
  fixed.strips = keys.text("pad") != "none";
  if (keys.find("pad") && fixed.strips) fixed.pad = ascii_character(keys, "pad")[0];
  const std::size_t places = keys.number("implied-decimals").value_or(0);
  if (places > fixed.width || (places > 0 && column.type.kind != TypeKind::decimal)) {
    fail_at(keys.place("implied-decimals"), "implied-decimals needs a decimal column that is at least as wide");
  }
  fixed.implied_decimals = static_cast<int>(places);
}

void finish_text_layouts(Mapping& mapping, const MappingOverrides& overrides) {
  const auto apply_overrides = [&](TextFormat& format) {
    if (overrides.delimiter) format.delimiter = delimiter_named(*overrides.delimiter);
    if (overrides.encoding) format.encoding = overrides.encoding;
    if (overrides.decimal) format.decimal = overrides.decimal;
  };
  apply_overrides(mapping.text);
  for (Table& table : mapping.tables) {
    apply_overrides(table.text);
  }
  finish_headings(mapping);
  check_text_layouts(mapping);
}

}  // namespace xmlmap
