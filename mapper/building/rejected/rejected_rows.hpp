#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "io/files/output.hpp"
#include "mapper/building/rejected/input_rows.hpp"
#include "mapper/building/store/record_store.hpp"
#include "mapper/overwrites.hpp"

namespace xmlmap::building {

/// For `--rejected-rows`: notes which rows of the inputs were bad or went with a bad one, and writes them as tables
/// that build reads in the same way as it read those inputs. One thread at a time.
class RejectedRows {
 public:
  /// Claims the names of its files.
  RejectedRows(const Plan& plan, std::span<const Input> inputs, Workspace& workspace, OverwriteGuard& overwrites);

  void add(Origin origin);
  /// While records are settled: the one with this key is lost, with all inside it. The key is padded.
  void add_record(std::string_view key);
  /// Afterwards, with the records as they were before: finds the rows of those that were lost.
  void find_rows_in(RecordStore& records);

  /// Writes a file for each input, with no rows if none of them was lost. Returns notes for the summary.
  std::vector<std::string> write(InputRows& rows);
  /// Puts the files in place and calls `then`; if that fails, they are taken back.
  void publish_with(const std::function<void()>& then) { files_.publish(OutputFiles::Sync::no, then); }

 private:
  struct File {
    std::string path;
    std::vector<std::size_t> inputs;
    bool is_found_by_name = true;
  };

  const Plan& plan_;
  std::span<const Input> inputs_;
  Workspace& workspace_;
  std::vector<File> planned_;
  RecordStore lost_;
  std::unique_ptr<RecordStore> lost_records_;
  OutputFiles files_;
};

}  // namespace xmlmap::building
