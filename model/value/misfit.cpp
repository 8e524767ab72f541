#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "model/error.hpp"
#include "model/support/nearest.hpp"
#include "model/value/convert.hpp"
#include "model/value/date_pattern.hpp"

// Finds the cure for a value that does not fit, by trying the settings that might read it.

namespace xmlmap {
namespace {

bool would_read(std::string_view text, const Type& type, const Spelling& spelling) {
  Arena arena;
  Cell cell = arena.copy(text);
  return ValueReader(type, spelling).read(cell, arena);
}

std::string expectation(const Type& type, const Spelling& spelling) {
  if (type.is_temporal() && !spelling.pattern.empty()) return fmt::format("a {} as {}", type.name(), spelling.pattern);
  switch (type.kind) {
    case TypeKind::integer:
      return "an integer";
    case TypeKind::decimal:
      return "a decimal number";
    case TypeKind::floating:
      return "a number";
    case TypeKind::date:
      return "a date such as 2027-01-31";
    case TypeKind::time:
      return "a time such as 13:45:00";
    case TypeKind::datetime:
      return "a datetime such as 2027-01-31T13:45:00";
    case TypeKind::binary:
      return "base64";
    default:
      return "true or false";
  }
}

/// The `text` settings for other marks under which the number would be read.
std::string other_marks(std::string_view text, const Type& type) {
  constexpr std::array<std::pair<const char*, const char*>, 8> marks = {
      {{".", ""}, {",", ""}, {".", ","}, {",", "."}, {",", " "}, {".", " "}, {".", "'"}, {",", "'"}}};
  std::string settings;
  int found = 0;
  for (const auto& [decimal, thousands] : marks) {
    const bool has_thousands = *thousands != '\0';
    const bool is_used = *thousands == ' ' ? found == 0 : !has_thousands || text.find(thousands) != std::string::npos;
    if (found == 2 || !is_used || !would_read(text, type, {decimal, thousands})) continue;
    settings += fmt::format("{}text: {{decimal: \"{}\"{}}}", found++ == 0 ? "" : " or ", decimal,
                            has_thousands ? fmt::format(", thousands: \"{}\"", thousands) : "");
  }
  return settings;
}

void explain_number(std::string_view text, const Type& type, const Spelling& spelling, Misfit& misfit) {
  Spelling with_point = spelling;
  with_point.either_decimal_mark = false;
  const bool is_decimal = would_read(text, {TypeKind::decimal}, spelling);
  const std::string marks = spelling.as_typed_by_people ? other_marks(text, type) : "";
  if (spelling.either_decimal_mark && !is_decimal && would_read(text, {TypeKind::decimal}, with_point)) {
    misfit.reason = fmt::format("the point in {} may be a decimal mark, or stand between thousands", in_quotes(text));
  } else if (is_decimal && type.places) {
    misfit.reason = fmt::format("{} has more than {} decimal places", in_quotes(text), *type.places);
    misfit.hint = "round it, or give the column more places, or the type decimal, which keeps them all";
  } else if (is_decimal && text.find_first_of(".,") == std::string_view::npos) {
    misfit.reason = fmt::format("{} is too large for an integer", in_quotes(text));
    misfit.hint = "give the column the type decimal or text";
  } else if (is_decimal) {
    misfit.hint = "give the column the type decimal";
  } else if (would_read(text, {TypeKind::floating}, spelling)) {
    misfit.hint = "only the type double reads exponents, INF and NaN";
    if (spelling.as_typed_by_people) misfit.hint += "; a spreadsheet drops digits when it saves a long number this way";
  }
  if (marks.empty()) return;
  // A number that can be read as it stands may well be meant so.
  misfit.hint = is_decimal ? fmt::format("{}; only if its mark stands between thousands, state {}", misfit.hint, marks)
                           : "say how the file writes numbers: " + marks;
}

void explain_moment(std::string_view text, const Type& type, const Spelling& spelling, Misfit& misfit) {
  constexpr std::array dates = {"dd/MM/yyyy",  "MM/dd/yyyy", "dd-MM-yyyy",  "MM-dd-yyyy",
                                "dd.MM.yyyy",  "yyyyMMdd",   "yyyy/MM/dd",  "yyyy-MM-dd",
                                "dd/MM/yy",    "MM/dd/yy",   "dd.MM.yy",    "dd-MMM-yy",
                                "dd-MMM-yyyy", "d MMM yyyy", "MMM d, yyyy", "EEE, dd MMM yyyy"};
  constexpr std::array times = {"",       " HH:mm:ss", " HH:mm",     "'T'HH:mm",
                                "HHmmss", " h:mm a",   " h:mm:ss a", " HH:mm:ss Z"};
  std::string patterns;
  for (const char* date :
       type.kind == TypeKind::time ? std::span(times).first(1) : std::span<const char* const>(dates)) {
    for (const std::string_view time : times) {
      const std::string pattern = date + std::string(*date == '\0' && time.starts_with(' ') ? time.substr(1) : time);
      if (pattern_fault(pattern, type) || !DatePattern(pattern).read(text)) continue;
      patterns += fmt::format("{}{}: \"{}\"", patterns.empty() ? "" : " or ",
                              spelling.as_typed_by_people ? "format" : "$format", pattern);
      break;
    }
  }
  if (!patterns.empty()) {
    misfit.hint = "say how it is written: " + patterns;
    if (spelling.as_typed_by_people) misfit.hint += " on the column, or text.date-format for all dates";
  } else if (type.kind == TypeKind::date && would_read(text, {TypeKind::datetime}, {.as_typed_by_people = true})) {
    misfit.hint = "give the column the type datetime";
  }
}

bool stands_for_null(std::string_view text) {
  constexpr auto usual = std::to_array<std::string_view>({"null", "none", "na", "n/a", "\\n", "-"});
  return std::ranges::count(usual, lower_case(text)) > 0;
}

}  // namespace

Misfit ValueReader::misfit(std::string_view text) const {
  Misfit misfit{fmt::format("expected {}, found {}", expectation(type_, spelling_), in_quotes(text))};
  Arena arena;
  const std::string_view value = trimmed(arena.copy(text)).text();
  if (type_.is_number()) explain_number(value, type_, spelling_, misfit);
  if (type_.is_temporal()) explain_moment(value, type_, spelling_, misfit);
  if (type_.kind == TypeKind::binary && spelling_.as_typed_by_people && value.find('.') != std::string_view::npos)
    misfit.hint = "if it is the name of a file, give its folder with --attachments DIR";
  if (spelling_.as_typed_by_people && stands_for_null(value)) {
    misfit.hint = fmt::format("if that stands for null, state text.null-text: '{}'", value);
  }
  return misfit;
}

Misfit ValueWriter::loss(Cell cell) const {
  Arena arena;
  const Cell written = write(cell, arena);
  Cell read_back = written;
  const bool is_read = ValueReader(type_, spelling_).read(read_back, arena);
  return {.reason = fmt::format("{} would be written as {}, which {}", cell.text(), in_quotes(written.text()),
                                is_read ? fmt::format("means {}", read_back.text()) : "cannot be read"),
          .hint = fmt::format("add what is lost to the pattern {0}; to lose it on purpose, compute a text column with "
                              "format_date(…, '{0}')",
                              spelling_.pattern)};
}

}  // namespace xmlmap
