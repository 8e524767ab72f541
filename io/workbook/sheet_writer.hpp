#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "io/files/staging_folder.hpp"
#include "model/value/cell.hpp"
#include "model/value/convert.hpp"
#include "model/value/type.hpp"

struct lxw_format;
struct lxw_workbook;
struct lxw_worksheet;

namespace xmlmap {

/// Writes a workbook through libxlsxwriter. Each sheet takes its rows in order, and keeps them in a temporary file.
class SheetWriter {
 public:
  /// `name` is for messages.
  SheetWriter(const std::filesystem::path& file, std::string name, const std::filesystem::path& temp_dir);
  ~SheetWriter();
  SheetWriter(const SheetWriter&) = delete;
  SheetWriter& operator=(const SheetWriter&) = delete;

  struct Position {
    std::size_t sheet = 0;
    std::size_t row = 0;
    std::size_t column = 0;
  };
  enum class Use { table, hidden };
  /// Returns its index.
  std::size_t add_sheet(const std::string& name, Use use);
  /// Writes a column's heading, and gives the column the format that keeps what people type there intact.
  /// Its dates and times are shown by `pattern`, if that is not empty.
  void write_heading(Position at, const std::string& heading, const Type& type, const std::string& pattern);
  /// A value becomes a number, date or boolean if a spreadsheet gives that back unchanged, and else text; never a
  /// formula. `value` is not null, and fits a cell.
  void write(Position at, Cell value, const Type& type);

  void close();

 private:
  struct Column {
    std::size_t width = 0;
    lxw_format* format = nullptr;
    ValueWriter spelling;  ///< of a date or time that goes in as text
  };
  struct Sheet {
    lxw_worksheet* handle = nullptr;
    std::vector<Column> columns;
  };

  void write_text(Position at, std::string_view text, lxw_format* format);
  lxw_format* number_format(const std::string& code);
  void check(int status) const;
  [[noreturn]] void fail(const std::string& cause) const;

  std::filesystem::path file_;
  std::string name_;
  StagingFolder temporary_files_;  ///< libxlsxwriter's have a name for a moment
  lxw_workbook* workbook_ = nullptr;
  std::vector<Sheet> sheets_;
  std::map<std::string, lxw_format*> formats_;
  lxw_format* text_format_ = nullptr;
  lxw_format* heading_format_ = nullptr;
  std::string escaped_;
  Arena arena_;
};

}  // namespace xmlmap
