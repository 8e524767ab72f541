#pragma once

#include <memory>
#include <string>

#include "model/value/cell.hpp"
#include "model/value/type.hpp"

namespace xmlmap {

/// How the values of one column are spelt outside xmlmap. The default is XML Schema's spelling, which is the plain
/// form.
struct Spelling {
  std::string decimal = ".";
  std::string thousands;
  std::string pattern;  ///< of a date or time, such as dd/MM/yyyy; empty: ISO 8601
  /// A text file: also read what can mean only one thing, such as TRUE, 2027/1/4 and 4.1.2027.
  bool as_typed_by_people = false;
  /// Nothing states the decimal mark and the delimiter was found to be `;`: read 1,50 and 1.50, and refuse 1.200.
  bool either_decimal_mark = false;
};

/// Why a text is no value of its type.
struct Misfit {
  std::string reason;  ///< expected an integer, found "3 boxes"
  std::string hint;    ///< the setting that would read it, if there is one
};

class DatePattern;

/// The one converter from outside spellings to plain forms. Immutable; threads share it. The plain forms are:
///
///     integer   -12                  decimal   -0.50 (no plus sign, no leading zeros, no minus zero)
///     boolean   true, false          double    a JSON number as it was written, INF, -INF, NaN
///     date      2027-01-04           time      09:30:00, 09:30:00.250
///     datetime  2027-01-04T09:30:00  and each of these three may end in Z or an offset such as +05:30
///     binary    aGVsbG8= (base64 on one line)
///
/// A pattern must be one that `pattern_fault` accepts.
class ValueReader {
 public:
  explicit ValueReader(Type type = {}, Spelling spelling = {});

  /// Puts `cell` in plain form: most often it stays as it is, else the result lies in `arena`. Null stays null, and
  /// a blank becomes null unless the type is verbatim or binary. False, with `cell` unchanged, if it does not fit.
  [[nodiscard]] bool read(Cell& cell, Arena& arena) const {
    return type_.is_verbatim() || cell.is_null() || read_typed(cell, arena);
  }
  /// Explains a text that `read` refused.
  [[nodiscard]] Misfit misfit(std::string_view text) const;

  [[nodiscard]] const Type& type() const { return type_; }

 private:
  bool read_typed(Cell& cell, Arena& arena) const;
  bool read_respelt(Cell& cell, Arena& arena) const;

  Type type_;
  Spelling spelling_;
  std::shared_ptr<const DatePattern> pattern_;
  bool reads_plain_form_ = true;  ///< a text in plain form means what it means there
  bool has_decimal_comma_ = false;
};

/// From plain forms to an outside spelling. Immutable; threads share it.
class ValueWriter {
 public:
  explicit ValueWriter(Type type = {}, Spelling spelling = {});

  /// True if `write` would return every cell as it is.
  [[nodiscard]] bool is_plain() const { return plain_; }
  [[nodiscard]] Cell write(Cell cell, Arena& arena) const {
    return plain_ || cell.is_null() ? cell : respell(cell, arena);
  }
  /// False if what `write` gives would read back as another value, as 1955 does from `yy`.
  [[nodiscard]] bool keeps(Cell cell) const { return !pattern_ || cell.is_null() || pattern_keeps(cell); }
  /// Explains a value that is not kept.
  [[nodiscard]] Misfit loss(Cell cell) const;

 private:
  Cell respell(Cell cell, Arena& arena) const;
  [[nodiscard]] bool pattern_keeps(Cell cell) const;

  Type type_;
  Spelling spelling_;
  std::shared_ptr<const DatePattern> pattern_;
  bool plain_ = true;
};

/// Appends bytes that are equal exactly for equal typed values (1.5 and 1.50; null and null). They mark their own end,
/// so those of several columns can follow each other.
void append_key(std::string& key, const Type& type, Cell plain);

/// `true` or `false`, lasting as long as the program.
[[nodiscard]] Cell boolean_cell(bool truth);

/// Without outer XML white space. Null stays null.
[[nodiscard]] Cell trimmed(Cell cell);

}  // namespace xmlmap
