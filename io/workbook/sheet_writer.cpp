#include "io/workbook/sheet_writer.hpp"

#include <xlsxwriter.h>

#include <algorithm>
#include <numeric>
#include <optional>
#include <utility>

#include "io/files/spill_file.hpp"
#include "io/tables/cell_reader.hpp"
#include "io/workbook/conventions.hpp"
#include "io/workbook/read_back.hpp"
#include "model/support/shared_library.hpp"
#include "model/support/utf8.hpp"
#include "model/value/date_pattern.hpp"
#include "model/value/moment.hpp"
#include "model/value/number.hpp"

namespace xmlmap {
namespace {

struct Xlsxwriter : SharedLibrary {
  Xlsxwriter() : SharedLibrary("libxlsxwriter.so." LXW_SOVERSION, "libxlsxwriter-dev") {}
  XMLMAP_IMPORT(workbook_new_opt);
  XMLMAP_IMPORT(workbook_add_worksheet);
  XMLMAP_IMPORT(workbook_add_format);
  XMLMAP_IMPORT(workbook_close);
  XMLMAP_IMPORT(lxw_workbook_free);
  XMLMAP_IMPORT(lxw_worksheet_write_single_row);
  XMLMAP_IMPORT(lxw_strerror);
  XMLMAP_IMPORT(format_set_bold);
  XMLMAP_IMPORT(format_set_num_format);
  XMLMAP_IMPORT(worksheet_write_string);
  XMLMAP_IMPORT(worksheet_write_number);
  XMLMAP_IMPORT(worksheet_write_boolean);
  XMLMAP_IMPORT(worksheet_set_column);
  XMLMAP_IMPORT(worksheet_freeze_panes);
  XMLMAP_IMPORT(worksheet_hide);
};

std::string format_with_places(std::size_t places) { return places == 0 ? "0" : "0." + std::string(places, '0'); }

/// A date pattern as a spreadsheet spells it. Empty if that has no code for one of its parts.
std::string format_code_for(const DatePattern& pattern) {
  std::string code;
  for (const DatePattern::Part& part : pattern.parts()) {
    const char letter = part.letter;
    if (letter == 'D' || letter == 'S') return "";
    if (letter == '\0') {
      if (starts_character(part.literal)) code += '\\';
      code += part.literal;
    } else if (letter == 'a') {
      code += "AM/PM";
    } else if (letter == 'y') {
      code.append(part.width == 2 ? 2 : 4, 'y');
    } else if (letter == 'E') {
      code.append(std::max(part.width, 3), 'd');
    } else if (letter != 'X' && letter != 'Z') {
      code.append(part.width, static_cast<char>(letter | 0x20));
    }
  }
  return code;
}

std::string format_code_of(const Type& type, const std::string& pattern) {
  if (std::string code = format_code_for(DatePattern(pattern)); !code.empty()) return code;
  if (type.kind == TypeKind::date) return "yyyy\\-mm\\-dd";
  if (type.kind == TypeKind::time) return "hh:mm:ss";
  if (type.kind == TypeKind::datetime) return "yyyy\\-mm\\-dd\\ hh:mm:ss";
  if (type.kind == TypeKind::integer || (type.places && *type.places <= static_cast<int>(spreadsheet_digits))) {
    return format_with_places(type.places.value_or(0));
  }
  return type.is_verbatim() ? "@" : "General";
}

std::optional<double> serial_of(std::string_view plain, TypeKind kind) {
  const Moment moment = Moment::from_plain(plain, kind);
  const std::int64_t days = kind == TypeKind::time ? 0 : moment.days() + serial_of_1970;
  if (moment.offset || !moment.fraction.empty() || moment.hour == 24) return std::nullopt;
  if (kind != TypeKind::time && days < first_safe_serial) return std::nullopt;
  const std::int64_t seconds = (moment.hour * 60 + moment.minute) * 60 + moment.second;
  return static_cast<double>(days * seconds_a_day + seconds) / seconds_a_day;
}

std::optional<double> exact_number(std::string_view plain) {
  const std::string_view digits = plain.substr(0, plain.find_first_of("eE"));
  const auto count =
      static_cast<std::size_t>(std::ranges::count_if(digits, [](char c) { return c >= '0' && c <= '9'; }));
  return count > 0 && count <= spreadsheet_digits ? std::optional(parse_double(plain)) : std::nullopt;
}

/// Fails with the cure if there is no room for temporary files.
std::filesystem::path swept_temp_folder(const std::filesystem::path& temp_dir) {
  SpillFile trial(temp_dir);
  trial.descriptor();
  StagingFolder::sweep(trial.folder());
  return trial.folder();
}

}  // namespace

SheetWriter::SheetWriter(const std::filesystem::path& file, std::string name, const std::filesystem::path& temp_dir)
    : file_(file), name_(std::move(name)), temporary_files_(swept_temp_folder(temp_dir)) {
  const auto& library = loaded<Xlsxwriter>();
  std::string folder = temporary_files_.path();
  lxw_workbook_options options{.constant_memory = 1, .tmpdir = folder.data()};
  workbook_ = library.workbook_new_opt(file.c_str(), &options);
  if (workbook_ == nullptr) throw std::bad_alloc();
  text_format_ = number_format("@");
  heading_format_ = library.workbook_add_format(workbook_);
  library.format_set_bold(heading_format_);
}

SheetWriter::~SheetWriter() {
  if (workbook_ == nullptr) return;
  // libxlsxwriter closes these only as it packs them.
  for (const Sheet& sheet : sheets_) std::fclose(std::exchange(sheet.handle->optimize_tmpfile, nullptr));
  loaded<Xlsxwriter>().lxw_workbook_free(workbook_);
}

std::size_t SheetWriter::add_sheet(const std::string& name, Use use) {
  const auto& library = loaded<Xlsxwriter>();
  lxw_worksheet* const sheet = library.workbook_add_worksheet(workbook_, name.c_str());
  if (sheet == nullptr) fail("cannot add the sheet " + name);
  if (use == Use::hidden) library.worksheet_hide(sheet);
  if (use == Use::table) library.worksheet_freeze_panes(sheet, 1, 0);
  sheets_.push_back({sheet});
  return sheets_.size() - 1;
}

void SheetWriter::write_heading(Position at, const std::string& heading, const Type& type, const std::string& pattern) {
  const std::size_t extra_for_names =
      pattern.find("MMMM") == std::string::npos && pattern.find("EEEE") == std::string::npos ? 0 : 10;
  write_text(at, heading, heading_format_);
  sheets_[at.sheet].columns.push_back({.width = std::max(heading.size(), pattern.size() + extra_for_names),
                                       .format = number_format(format_code_of(type, pattern)),
                                       .spelling = ValueWriter(type, {.pattern = pattern})});
}

void SheetWriter::write(Position at, Cell value, const Type& type) {
  const auto& library = loaded<Xlsxwriter>();
  Sheet& sheet = sheets_[at.sheet];
  const std::string_view text = value.text();
  lxw_format* format = nullptr;
  if (at.column < sheet.columns.size()) {
    sheet.columns[at.column].width = std::max(sheet.columns[at.column].width, text.size());
    format = sheet.columns[at.column].format;
  }
  if (type.kind == TypeKind::boolean) {
    return check(library.worksheet_write_boolean(sheet.handle, at.row, at.column, text == "true" ? 1 : 0, format));
  }
  std::optional<double> number;
  if (type.is_temporal()) number = serial_of(text, type.kind);
  if (type.is_number()) number = exact_number(text);
  if (!number) {
    // Reading tries the column's pattern first, and ISO 8601 second.
    const bool has_pattern = type.is_temporal() && sheet.columns[at.column].spelling.keeps(value);
    arena_.clear();
    return write_text(at, has_pattern ? sheet.columns[at.column].spelling.write(value, arena_).text() : text,
                      text_format_);
  }
  if (type == Type{TypeKind::decimal} && text.ends_with('0')) {
    // The format keeps the zeros of 1.50.
    format = number_format(format_with_places(text.size() - std::min(text.find('.'), text.size() - 1) - 1));
  }
  check(library.worksheet_write_number(sheet.handle, at.row, at.column, *number, format));
}

void SheetWriter::write_text(Position at, std::string_view text, lxw_format* format) {
  lxw_worksheet* const sheet = sheets_[at.sheet].handle;
  // libxlsxwriter would write an empty text as a blank cell, which is null; as ready markup it passes.
  escape_sheet_text(text.empty() ? "<t/>" : text, escaped_);
  check(loaded<Xlsxwriter>().worksheet_write_string(sheet, at.row, at.column, escaped_.c_str(), format));
  if (text.empty()) sheet->array[at.column]->type = INLINE_RICH_STRING_CELL;
}

lxw_format* SheetWriter::number_format(const std::string& code) {
  lxw_format*& format = formats_[code];
  if (format != nullptr) return format;
  format = loaded<Xlsxwriter>().workbook_add_format(workbook_);
  loaded<Xlsxwriter>().format_set_num_format(format, code.c_str());
  return format;
}

void SheetWriter::close() {
  constexpr std::size_t narrowest = 8;
  constexpr std::size_t widest = 50;
  constexpr std::uint64_t most_without_zip64 = 2'000'000'000;
  const auto& library = loaded<Xlsxwriter>();
  std::vector<std::uint64_t> row_bytes;
  for (const Sheet& sheet : sheets_) {
    for (std::size_t index = 0; index < sheet.columns.size(); ++index) {
      const auto width = static_cast<double>(std::clamp(sheet.columns[index].width, narrowest, widest) + 2);
      check(library.worksheet_set_column(sheet.handle, index, index, width, sheet.columns[index].format));
    }
    library.lxw_worksheet_write_single_row(sheet.handle);
    FILE* const rows = sheet.handle->optimize_tmpfile;
    if (std::fflush(rows) != 0 || std::ferror(rows) != 0) fail("cannot write a temporary file");
    row_bytes.push_back(std::ftell(rows));
  }
  workbook_->options.use_zip64 = std::reduce(row_bytes.begin(), row_bytes.end()) > most_without_zip64 ? 1 : 0;
  check(library.workbook_close(std::exchange(workbook_, nullptr)));
  if (!reads_back_whole(file_, name_, row_bytes)) fail("cannot write: it does not read back whole");
}

void SheetWriter::check(int status) const {
  if (status != LXW_NO_ERROR)
    fail(std::string("cannot write: ") + loaded<Xlsxwriter>().lxw_strerror(lxw_error(status)));
}

void SheetWriter::fail(const std::string& cause) const {
  throw Error(ErrorCode::io, {name_}, cause, "see that there is room both there and in --temp-dir");
}

}  // namespace xmlmap
