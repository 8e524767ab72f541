#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace xmlmap {

/// Where something stands in a user's file. Lines and columns count from 1; 0 is unknown.
struct Place {
  std::string source;
  std::uint64_t line = 0;
  std::uint64_t column = 0;

  /// "orders.xml:812", with as much as is known.
  [[nodiscard]] std::string text() const;
};

enum class ErrorCode {
  usage,      ///< a wrong call
  mapping,    ///< a wrong mapping, or a wrong schema that it names
  malformed,  ///< an input that is not well-formed, or not the document that the mapping describes
  bad_row,    ///< a row that does not fit, with nowhere to reject it to
  data,       ///< other bad data, such as a table that exists already
  limit,      ///< an input past one of `Limits`
  io,
  cancelled,
};

/// Ends a run. `what()` is "place: cause", and the hint on a second line.
class Error : public std::runtime_error {
 public:
  Error(ErrorCode code, Place place, std::string cause, std::string hint = {});

  [[nodiscard]] ErrorCode code() const { return code_; }
  [[nodiscard]] const Place& place() const { return place_; }
  [[nodiscard]] const std::string& cause() const { return cause_; }
  [[nodiscard]] const std::string& hint() const { return hint_; }

 private:
  ErrorCode code_;
  Place place_;
  std::string cause_;
  std::string hint_;
};

/// An I/O error that ends with the system's words for `errno`: "out.csv: cannot write: No space left on device".
[[nodiscard]] Error system_error(std::string source, std::string_view action, std::string hint = {});

/// A row that may be rejected instead of ending the run.
struct BadRow {
  Place place;
  std::string table;
  std::string column;  ///< empty if no one column is at fault
  std::string reason;
  std::string hint;  ///< the cure, besides --rejects
  std::string data;  ///< the row or value as it was found
};

/// A user's value in double quotes for a message: cut if long, control characters spelt out.
[[nodiscard]] std::string in_quotes(std::string_view text);
/// "1 row", "1,200 rows"
[[nodiscard]] std::string counted(std::uint64_t count, std::string_view noun);
/// "a, b, c and 4 more"
[[nodiscard]] std::string some_of(const std::vector<std::string>& names, std::size_t most = 8);

}  // namespace xmlmap
