#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "model/mapping.hpp"
#include "studio/server/files/layout_guess.hpp"
#include "studio/server/files/record_scan.hpp"

namespace xmlmap::studio {

/// A table that an open file holds, as its first lines show it.
struct TableInput {
  std::string file;
  std::string sheet;                ///< of a workbook that has several, or a table of a database
  std::optional<std::string> code;  ///< of a record type
  /// The file is a workbook, a database or a multi-record file, so it is not named as TABLE=FILE.
  bool holds_several = false;

  std::optional<FileLayout> layout;  ///< unset if the format leaves no choice
  TextFormat text;                   ///< of a text file, with the delimiter that was found
  std::set<std::string> starts;      ///< how the lines of a record type begin
  bool is_scanned = true;            ///< false while further record types may turn up
  Lines top;                         ///< the file's first lines, among which the header may be chosen
  std::vector<std::string> headings;
  std::vector<std::size_t> widths;  ///< of each field, in fixed width
  Lines rows;
  std::optional<Error> problem;

  std::optional<std::size_t> shape;                 ///< the table that reads it
  std::vector<std::optional<std::size_t>> columns;  ///< that table's column for each heading

  [[nodiscard]] bool goes_by_position() const { return layout && layout->kind != FileLayout::Kind::header; }
  /// The name of its sheet or file, as a table can have it.
  [[nodiscard]] std::string stem() const;
  /// What the user's choice of a layout is kept under.
  [[nodiscard]] std::string source() const { return sheet.empty() ? file : file + " (" + sheet + ')'; }
};

/// What the user has said of the inputs, and a mapping has no place for.
struct InputChoices {
  /// It counts until the mapping says how the file is read.
  struct Reading {
    std::optional<FileLayout> layout;
    std::string delimiter;
    std::string encoding;
    std::string filler;
  };
  std::map<std::string, Reading> readings;     ///< by source
  std::map<std::string, std::string> sources;  ///< by the table that reads it
};

[[nodiscard]] std::vector<TableInput> find_table_inputs(const std::vector<std::string>& files, const Mapping& mapping,
                                                        const std::vector<TableShape>& shapes,
                                                        const InputChoices& choices, RecordScans& scans);

}  // namespace xmlmap::studio
