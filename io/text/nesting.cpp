#include "io/text/nesting.hpp"

#include <fmt/core.h>

#include "model/error.hpp"

namespace xmlmap {

std::string occurs_message(const TableLayout& layout, std::size_t count) {
  const RecordRules& rules = layout.rules;
  const bool too_few = count < rules.fewest;
  const std::size_t bound = too_few ? rules.fewest : rules.most.value_or(0);
  return fmt::format("expected {}{} of {}, found {}",
                     rules.fewest == rules.most ? "" : (too_few ? "at least " : "at most "), counted(bound, "row"),
                     layout.name, count);
}

Nesting::Nesting(const FileFormat& format, Repeats repeats) : format_(format), levels_(format.types.size()) {
  file_.line = 0;
  for (const RecordType& type : format.types) {
    const TableLayout& layout = type.layout;
    if (layout.rules.repeat && repeats == Repeats::left_out) continue;
    (layout.parent ? levels_[*layout.parent] : file_).children.push_back(type.table);
    needed_ = needed_ || layout.rules.fewest > 0 || layout.rules.most || layout.rules.last || !type.namesakes.empty();
  }
}

const RecordType& Nesting::meant_by(const RecordType& type) const {
  for (std::optional<std::size_t> above = latest_;; above = format_.types[*above].layout.parent) {
    for (const std::size_t table : type.namesakes) {
      if (format_.types[table].layout.parent == above) return format_.types[table];
    }
    if (!above) return type;
  }
}

std::optional<RowFault> Nesting::add(std::size_t table, const std::string& source, std::uint64_t line) {
  Parent& level = levels_[table];
  close(level, source);
  level.line = line;
  latest_ = table;
  const TableLayout& layout = format_.types[table].layout;
  if (++level.count <= layout.rules.most.value_or(SIZE_MAX)) return std::nullopt;
  const std::string within = layout.parent ? "one row of " + format_.types[*layout.parent].layout.name : "the file";
  return RowFault{.table = layout.name,
                  .reason = fmt::format("{} in {}", occurs_message(layout, level.count), within),
                  .hint = "a line before it may be missing; else change the table's occurs"};
}

void Nesting::close(Parent& level, const std::string& source) {
  for (const std::size_t table : level.children) {
    Parent& child = levels_[table];
    if (child.count > 0) close(child, source);
    const RecordType& type = format_.types[table];
    if (level.line && child.count < type.layout.rules.fewest) {
      const std::string& parent = type.layout.parent ? format_.types[*type.layout.parent].layout.name : "the file";
      const std::string code = type.codes.empty() ? "" : fmt::format(" (record {})", type.code_text());
      throw Error(ErrorCode::data, {source, *level.line},
                  fmt::format("{}: {}{}", parent, occurs_message(type.layout, child.count), code),
                  "the input may be cut short; else change the table's occurs");
    }
    child.count = 0;
  }
  level.line.reset();
}

void Nesting::finish(const std::string& source) { close(file_, source); }

}  // namespace xmlmap
