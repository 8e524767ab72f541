#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "io/files/spill_file.hpp"
#include "mapper/building/inputs.hpp"
#include "mapper/building/store/record.hpp"

namespace xmlmap::building {

/// The rows of the inputs as they had them. A row may turn out bad long after its batch is gone, so a run that goes on
/// past bad rows keeps them all: a text file's bytes, and other sources' values. Memory: a sixteenth of the run's, and
/// the rest on disk. One thread at a time, but for `pack_text` and `pack_values`.
class InputRows {
 public:
  struct Row {
    Origin origin = 0;
    std::optional<std::size_t> table;  ///< among the input's; unset for a line of none
    std::optional<std::string> text;   ///< if the input is text, or the row could not be taken apart
    std::vector<std::optional<std::string>> values;

    /// For the list of rejects: its text, or its values as a line of CSV.
    [[nodiscard]] std::string data(const Input& input) const;
  };
  struct KeptBatch {
    std::size_t input = 0;
    Origin base = 0;
    Origin last = 0;
    std::string bytes;  ///< unless they are on disk
    std::optional<SpillFile::Extent> extent;
  };

  InputRows(std::span<const Input> inputs, const RunOptions& options);

  /// Replaces `out` with what is kept of a batch: first before it is decoded, and then after.
  void pack_text(std::size_t input, const RowBatch& batch, ByteBuffer& out) const;
  void pack_values(std::size_t input, const RowBatch& batch, ByteBuffer& out) const;
  /// In the order of the input, whose lines count from `base`.
  void add(std::size_t input, Origin base, Origin last, std::string_view packed);

  [[nodiscard]] const std::vector<KeptBatch>& blocks() const { return blocks_; }
  /// They last until the next call of this or `data_of`.
  [[nodiscard]] const std::vector<Row>& rows_of(const KeptBatch& block);
  [[nodiscard]] std::optional<std::string> data_of(Origin origin);

 private:
  std::span<const Input> inputs_;
  std::vector<bool> is_text_;  ///< by input
  std::size_t room_;
  SpillFile file_;
  std::vector<KeptBatch> blocks_;
  std::optional<std::size_t> unpacked_;  ///< the block that `rows_` are of
  std::vector<Row> rows_;
};

}  // namespace xmlmap::building
