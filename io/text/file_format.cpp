#include "io/text/file_format.hpp"

#include <fmt/core.h>

#include <utility>

#include "io/text/text.hpp"
#include "model/error.hpp"

namespace xmlmap {
namespace {

using Holds = ColumnLayout::Holds;

[[noreturn]] void refuse_layout(const TableLayout& layout, const std::string& cause, std::string hint) {
  throw Error(ErrorCode::mapping, {}, fmt::format("table {}: {}", layout.name, cause), std::move(hint));
}

std::size_t column_named(const TableLayout& layout, const std::string& name, std::size_t before) {
  for (std::size_t column = 0; column < before; ++column) {
    if (layout.columns[column].name == name) return column;
  }
  refuse_layout(layout, fmt::format("it has no column {} where one is needed", in_quotes(name)),
                "when, unless and repeat name a column that stands earlier in the line");
}

Slot column_slot(const RecordType& type, std::size_t index) {
  const ColumnLayout& column = type.layout.columns[index];
  Slot slot{.kind = column.name == "_" ? Slot::Kind::skipped : Slot::Kind::column, .index = index, .when = column.when};
  if (column.holds == Holds::rest || column.holds == Holds::free_text) slot.kind = Slot::Kind::rest;
  if (type.fixed) slot.size = column.fixed ? column.fixed->width : 0;
  if (slot.when) slot.tested_column = column_named(type.layout, slot.when->column, index);
  return slot;
}

void add_column_slots(RecordType& type) {
  for (std::size_t index = 0; index < type.layout.columns.size(); ++index) {
    const ColumnLayout& column = type.layout.columns[index];
    const bool is_digits_alone = column.fixed && column.fixed->implied_decimals > 0;
    const Spelling spelling =
        is_digits_alone ? Spelling() : spelling_of(column, type.layout.text, type.dialect.delimiter);
    type.readers.emplace_back(column.type, spelling);
    type.writers.emplace_back(column.type, spelling);
    type.has_free_text |= column.holds == Holds::free_text && !type.dialect.terminator.empty();
    if (column.holds == Holds::field_counts) {
      type.field_counts = index;
    } else {
      type.slots.push_back(column_slot(type, index));
    }
  }
}

void add_repeat_slot(RecordType& parent, const RecordType& child) {
  const RecordRules::Repeat& repeat = *child.layout.rules.repeat;
  if (parent.repeated) {
    refuse_layout(parent.layout, "two tables repeat within its line", "give one of them a record code of its own");
  }
  parent.repeated = child.table;
  const std::size_t count = parent.layout.columns.size();
  const std::size_t before = repeat.after.empty() ? count : column_named(parent.layout, repeat.after, count) + 1;
  Slot slot{.kind = Slot::Kind::repeat, .index = child.table, .size = 0, .when = repeat.when};
  if (slot.when) slot.tested_column = column_named(parent.layout, slot.when->column, before);
  const auto next = std::ranges::find_if(parent.slots, [&](const Slot& other) { return other.index >= before; });
  parent.slots.insert(next, std::move(slot));
}

/// Puts each code between the columns, and blanks before one that lies beyond them.
void add_code_slots(RecordType& type, const Ruler& ruler) {
  std::size_t position = 1;
  auto next = type.slots.begin();
  for (const RecordRules::Code& code : type.codes) {
    for (; position < code.position; position += next++->size) {
      if (next == type.slots.end())
        next = type.slots.insert(next, {.index = SIZE_MAX, .size = type.fixed ? code.position - position : 1});
      if (next->when || next->kind == Slot::Kind::rest || next->kind == Slot::Kind::repeat) {
        refuse_layout(type.layout, fmt::format("the code {} comes after a part that varies in size", code.text),
                      "a code needs the same position in every line");
      }
    }
    if (position > code.position) {
      refuse_layout(type.layout, fmt::format("the code {} at {} lies inside a field", code.text, code.position),
                    "the columns fill the places between the codes; check their widths");
    }
    const std::size_t size = type.fixed ? ruler.width(code.text) : 1;
    next = type.slots.insert(next, {.kind = Slot::Kind::code, .size = size, .code = code.text}) + 1;
    position += size;
  }
}

void measure(RecordType& type) {
  for (const Slot& slot : type.slots) {
    if (slot.kind == Slot::Kind::repeat) type.size_after_repeat = 0;
    type.size += slot.when ? 0 : slot.size;
    type.size_after_repeat += slot.when ? 0 : slot.size;
  }
  const std::optional<std::size_t> length = type.layout.text.record_length;
  if (length && type.size > *length) {
    refuse_layout(type.layout, fmt::format("its width is {}, but text.record-length is {}", type.size, *length),
                  "check the widths; the code counts too");
  }
}

std::size_t code_length(const RecordType& type) {
  std::size_t length = type.has_signs() ? 1 : 0;
  for (const RecordRules::Code& code : type.codes) length += code.text.size();
  return length;
}

bool split_alike(const RecordType& a, const RecordType& b) {
  return a.fixed == b.fixed && (a.fixed || a.dialect == b.dialect);
}

/// True if no line can have the codes of both.
bool codes_exclude(const RecordType& a, const RecordType& b) {
  for (const RecordRules::Code& ours : a.codes) {
    for (const RecordRules::Code& theirs : b.codes) {
      if (ours.position != theirs.position || ours.text == theirs.text) continue;
      if (!a.fixed || !(ours.text.starts_with(theirs.text) || theirs.text.starts_with(ours.text))) return true;
    }
  }
  return false;
}

void compare_codes(FileFormat& format) {
  for (RecordType& type : format.types) {
    for (const RecordType& other : format.types) {
      if (type.codes.empty() || other.codes.empty()) continue;
      const bool alike = split_alike(type, other);
      if (alike && type.is_known_like(other)) {
        type.namesakes.push_back(other.table);
      } else if (!alike || !codes_exclude(type, other)) {
        format.has_rival_codes = true;
      }
    }
    format.has_rival_codes |= type.has_signs();
    if (type.namesakes.size() == 1) type.namesakes.clear();
  }
}

FileFormat::Family family_of(std::vector<const RecordType*> members) {
  std::ranges::stable_sort(members, std::greater(), [](const RecordType* type) { return code_length(*type); });
  const RecordType& first = *members.front();
  FileFormat::Family family{.fixed = first.fixed, .dialect = first.dialect};
  const auto starts_alike = [&](const RecordType* type) {
    return !type->codes.empty() && type->codes[0].position == first.codes[0].position;
  };
  if (!first.fixed && std::ranges::all_of(members, starts_alike)) family.code_field = first.codes[0].position - 1;
  family.buckets.resize(family.code_field ? FileFormat::Family::bucket_count : 1);
  for (const RecordType* type : members) {
    family.buckets[family.code_field ? FileFormat::Family::bucket_of(type->codes[0].text) : 0].push_back(type->table);
  }
  return family;
}

void group_into_families(FileFormat& format) {
  std::vector<std::vector<const RecordType*>> groups;
  for (const RecordType& type : format.types) {
    if (type.layout.rules.repeat) continue;
    const auto group = std::ranges::find_if(groups, [&](const auto& others) { return split_alike(*others[0], type); });
    (group == groups.end() ? groups.emplace_back() : *group).push_back(&type);
  }
  // A fixed-width code is only a prefix, so a line that fits both kinds is taken as delimited.
  std::ranges::stable_sort(groups, {}, [](const auto& group) { return group[0]->fixed; });
  for (auto& group : groups) {
    if (!group[0]->fixed) format.marked_bytes += group[0]->dialect.marked_bytes();
    format.families.push_back(family_of(std::move(group)));
  }
}

void add_openings(FileFormat& format) {
  for (RecordType& type : format.types) {
    Dialect& dialect = type.dialect;
    if (dialect.terminator.empty() || dialect.terminator == dialect.delimiter) continue;
    for (const RecordType& other : format.types) {
      if (other.codes.empty() || other.codes[0].position != 1) continue;
      dialect.openings.push_back(other.dialect.initiator + other.codes[0].text + other.dialect.delimiter);
    }
    const std::string& continuation = format.text.continuation;
    if (!continuation.empty()) dialect.openings.push_back(dialect.initiator + continuation + dialect.delimiter);
  }
}

RecordType record_type_of(std::size_t table, TableLayout layout, const FoundDialect& found) {
  RecordType type{.table = table, .fixed = is_fixed_width(layout), .dialect = dialect_of(layout, found)};
  type.codes = layout.rules.codes;
  if (type.codes.empty() && !layout.record.value_or("").empty())
    type.codes.push_back({layout.text.record_at, *layout.record});
  type.layout = std::move(layout);
  add_column_slots(type);
  return type;
}

}  // namespace

Spelling spelling_in(const TextFormat& stated, std::string_view found_delimiter) {
  return {.decimal = stated.decimal.value_or(stated.thousands == "." ? "," : "."),
          .thousands = stated.thousands,
          .pattern = stated.date_format,
          .as_typed_by_people = true,
          .either_decimal_mark =
              !stated.delimiter && found_delimiter == ";" && !stated.decimal && stated.thousands.empty()};
}

Spelling spelling_of(const ColumnLayout& column, const TextFormat& stated, std::string_view found_delimiter) {
  Spelling spelling = spelling_in(stated, found_delimiter);
  if (!column.format.empty() || column.type.kind != TypeKind::date) spelling.pattern = column.format;
  return spelling;
}

std::string RecordType::code_text() const {
  if (codes.size() == 1) return codes[0].text;
  std::string text;
  for (const auto& code : codes)
    text += fmt::format("{}{} at {}", text.empty() ? "" : " with ", code.text, code.position);
  return text;
}

Dialect dialect_of(const TableLayout& layout, const FoundDialect& found) {
  const TextFormat& text = layout.text;
  const bool bare =
      text.quoting == TextFormat::Quoting::never || !text.initiator.empty() || !text.terminator.empty() ||
      !text.continuation.empty() ||
      std::ranges::any_of(layout.columns, [](const auto& column) { return column.holds != Holds::field; });
  return {.delimiter = text.delimiter.value_or(found.delimiter),
          .quote = bare ? std::nullopt : text.quote,
          .initiator = text.initiator,
          .terminator = text.terminator,
          .skips_spaces = found.skips_spaces,
          .quotes_all = found.quotes_all || (text.quoting == TextFormat::Quoting::always && !text.null_text)};
}

bool is_fixed_width(const TableLayout& layout) {
  return std::ranges::any_of(layout.columns, [](const ColumnLayout& column) { return column.fixed.has_value(); });
}

bool has_header(const TableLayout& layout) { return layout.text.header.value_or(!is_fixed_width(layout)); }

TableLayout in_own_file(TableLayout layout) {
  layout.parent.reset();
  if (!layout.record && !layout.rules.repeat) return layout;
  layout.record.reset();
  layout.rules = {};
  TextFormat& text = layout.text;
  text.quote = text.quote.value_or('"');
  text.ragged = TextFormat::Ragged::no;
  text.record_length.reset();
  text.initiator = text.terminator = text.continuation = text.filler = "";
  for (ColumnLayout& column : layout.columns) {
    column.fixed.reset();
    column.holds = Holds::field;
    column.when.reset();
  }
  return layout;
}

FileFormat::FileFormat(std::vector<TableLayout> layouts, const FoundDialect& found)
    : text(layouts.at(0).text), ruler(text) {
  const bool all_fixed = std::ranges::all_of(
      layouts, [](const TableLayout& layout) { return layout.columns.empty() || is_fixed_width(layout); });
  const bool any_fixed = std::ranges::any_of(layouts, is_fixed_width);
  for (TableLayout& layout : layouts) {
    RecordType& type = types.emplace_back(record_type_of(types.size(), std::move(layout), found));
    // A record that is only a code has no widths to tell by.
    type.fixed = type.fixed || (all_fixed && any_fixed);
  }
  for (RecordType& type : types) {
    if (!type.layout.rules.repeat) continue;
    if (!type.layout.parent) refuse_layout(type.layout, "it repeats within its parent's line", "pick that table too");
    type.dialect = types[*type.layout.parent].dialect;
    add_repeat_slot(types[*type.layout.parent], type);
  }
  for (RecordType& type : types) {
    add_code_slots(type, ruler);
    measure(type);
    widest = std::max(widest, type.size);
    has_codes = has_codes || !type.codes.empty();
  }
  add_openings(*this);
  compare_codes(*this);
  group_into_families(*this);
}

}  // namespace xmlmap
