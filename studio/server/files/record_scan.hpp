#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <thread>
#include <vector>

#include "io/text/fixed_width.hpp"
#include "studio/server/files/cached.hpp"
#include "studio/server/files/first_lines.hpp"

namespace xmlmap::studio {

/// The first lines that have one record code.
struct CodedLines {
  std::string code;
  std::set<std::string> starts;  ///< how they begin: the code as it is spelt, and the delimiter after it
  Lines rows;                    ///< the fields after the code; in fixed width, the rest of the line
};

/// Finds the record codes that lead the lines of a file. It reads the first megabyte at once, and the rest on a thread
/// of its own. Memory: a hundred lines of each code.
class RecordScan {
 public:
  /// With a `code_width` of 0 the code is the first field, and `text` states the delimiter.
  RecordScan(const std::string& file, const TextFormat& text, std::size_t code_width);

  struct State {
    std::vector<CodedLines> types;  ///< in order of first appearance
    bool is_done = false;
  };
  [[nodiscard]] State state() const;

 private:
  /// False at the end.
  bool read_batch();
  [[nodiscard]] CodedLines* type_of(std::string_view code);
  void add_fixed(std::string_view line);
  void add_delimited(const RowBatch& batch);

  const TextFormat text_;
  const Ruler ruler_{text_};
  const std::size_t code_width_;
  std::unique_ptr<TableSource> source_;
  std::map<std::string, std::size_t, std::less<>> places_;
  mutable std::mutex mutex_;
  State state_;
  std::jthread thread_;
};

/// The latest scan of each file. Threads share it.
class RecordScans {
 public:
  [[nodiscard]] RecordScan::State of(const std::string& file, const TextFormat& text, std::size_t code_width);

 private:
  std::mutex mutex_;
  std::map<std::string, Cached<RecordScan>> scans_;
};

}  // namespace xmlmap::studio
