#include "model/load/text_keys.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

#include "model/value/date_pattern.hpp"

namespace xmlmap {
namespace {

/// A tab is hard to type, in YAML as in a shell.
std::string delimiter_named(const std::string& text) { return text == "tab" || text == "\\t" ? "\t" : text; }

std::size_t positive_number(const Keys& keys, std::string_view name) {
  const std::size_t number = keys.number(name).value_or(0);
  if (number == 0) fail_at(keys.place(name), fmt::format("{} must be 1 or more", name));
  return number;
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
  format.newline = keys.text("newline").value_or(format.newline);
  if (format.newline != "\n" && format.newline != "\r\n" && format.newline != "\r") {
    fail_at(keys.place("newline"), R"(newline must be "\n", "\r\n" or "\r", in double quotes)");
  }
  if (keys.find("decimal")) format.decimal = keys.text("decimal");
  format.thousands = keys.text("thousands").value_or(format.thousands);
  if (format.thousands == format.decimal.value_or(".")) {
    fail_at(keys.place("thousands"), "thousands and decimal are the same mark", "set decimal too");
  }
}

void check_fixed_widths(const Table& table) {
  if (!table.columns) return;
  const auto is_fixed = [](const ListedColumn& column) { return column.layout.fixed.has_value(); };
  const auto loose = std::ranges::find_if_not(*table.columns, is_fixed);
  if (loose != table.columns->end() && std::ranges::any_of(*table.columns, is_fixed)) {
    fail_at(loose->place,
            fmt::format("the column {} has no width, though others in {} have", loose->layout.name, table.name));
  }
}

void check_record_codes(const Mapping& mapping) {
  std::map<std::string, std::string> tables_by_code;
  for (const Table& table : mapping.tables) {
    if (!table.record) {
      if (!table.output || table.rules.repeat) continue;
      fail_at(table.place, fmt::format("the table {} has no record code, though others have", table.name),
              fmt::format("add tables.{}.record, or output: false", table.name));
    }
    const auto [other, is_new] = tables_by_code.emplace(*table.record, table.name);
    if (!is_new) fail_at(table.place, fmt::format("{} and {} have the same record code", other->second, table.name));
  }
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

      {S::table, "text", K::map, "This table's dialect, where it differs."},
      {S::table, "record", K::text, "The code of this table's lines in a multi-record file."},

      {S::column, "format", K::text, "The pattern of a date or time."},
      {S::column, "width", K::number, "The width of the field in a fixed-width line."},
      {S::column, "align", K::word, "The side of the field that the value keeps to.", "left right"},
      {S::column, "pad", K::text, "The character that fills the field."},
      {S::column, "implied-decimals", K::number, "How many of the last digits are decimal places."},
  });
  return keys;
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
  if (keys.find("record-at")) format.record_at = positive_number(keys, "record-at");
  if (keys.find("record-length")) format.record_length = positive_number(keys, "record-length");
  format.widths_in_bytes = keys.word<bool>("width-unit").value_or(format.widths_in_bytes);
  return format;
}

void read_table_layout(const Keys& keys, Table& table) {
  if (const Yaml* text = keys.find("text")) table.text = read_text_format(*text, table.text);
  table.record = keys.text("record");
  if (table.record == "") fail_at(keys.place("record"), "a record code cannot be empty");
}

void read_column_layout(const Keys& keys, ColumnLayout& column) {
  if (const auto pattern = keys.text("format")) {
    if (const auto fault = pattern_fault(*pattern, column.type)) fail_at(keys.place("format"), "format: " + *fault);
    column.format = *pattern;
  }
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
  fixed.pad = keys.text("pad").value_or(fixed.pad);
  if (std::ranges::count_if(fixed.pad, [](char c) { return (c & 0xC0) != 0x80; }) != 1)
    fail_at(keys.place("pad"), "pad must be one character");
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
    check_fixed_widths(table);
  }
  if (mapping.has_record_codes()) check_record_codes(mapping);
}

}  // namespace xmlmap
