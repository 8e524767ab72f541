#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "io/files/spill_file.hpp"
#include "mapper/building/store/record.hpp"
#include "mapper/run.hpp"

namespace xmlmap::building {

class RecordStore;

/// The memory that the stores and the index of one run share. One thread at a time.
class Workspace {
 public:
  explicit Workspace(const RunOptions& options);

  [[nodiscard]] std::size_t limit() const { return limit_; }
  /// Counts memory that was taken or given back.
  void account(std::ptrdiff_t bytes) { used_ += bytes; }
  /// Has the largest store spill, if more than the limit is in use.
  void relieve();

 private:
  friend class RecordStore;
  std::size_t limit_;
  std::size_t used_ = 0;
  std::filesystem::path temp_dir_;
  std::vector<RecordStore*> stores_;
};

/// Takes records in any order and gives them back by key, spilling to a temporary file when its workspace is full.
/// Records are added to lanes, and a lane that is filled in order is never sorted.
class RecordStore {
 public:
  explicit RecordStore(Workspace& workspace);
  ~RecordStore();
  RecordStore(const RecordStore&) = delete;
  RecordStore& operator=(const RecordStore&) = delete;

  /// Sets the sizes in `head`. `key` and `payload` must be padded. Not while a cursor is open.
  void add(std::size_t lane, Record::Head head, std::string_view key, std::string_view payload);
  void add(std::size_t lane, Record record) { add(lane, record.head(), record.key(), record.payload()); }
  [[nodiscard]] bool empty() const { return lanes_.empty(); }

 private:
  friend class Workspace;
  friend class RecordCursor;

  struct Unmap {
    std::size_t capacity;
    void operator()(char* bytes) const;
  };
  struct Slab {
    std::unique_ptr<char, Unmap> bytes;
    std::size_t capacity = 0;
    std::size_t size = 0;
  };
  struct SortEntry {
    std::uint64_t prefix = 0;  ///< the first bytes of the key that not all of the lane have in common
    Record record;
  };
  using Run = std::vector<SpillFile::Extent>;
  struct Lane {
    std::vector<Slab> blocks;
    std::size_t count = 0;
    Record last;
    bool in_order = true;
    std::vector<SortEntry> sorted;   ///< of a lane that is not in order, once it has been read
    std::optional<std::size_t> run;  ///< the run that its last records went to
    std::string run_end;             ///< that run's last key
  };
  class Reader;

  void add_block(Lane& lane, std::size_t size);
  void account(std::ptrdiff_t bytes);
  static void sort(Lane& lane);
  void spill();
  template <class Source>
  std::string write_run(Source& source, Run& run);
  void prepare_to_read();

  Workspace& workspace_;
  std::vector<Lane> lanes_;
  std::size_t memory_ = 0;
  SpillFile file_;
  std::vector<Run> runs_;
  bool being_read_ = false;
};

/// Adds a record that `amends` the one at `path`. It sorts before the records inside that one.
void amend(RecordStore& store, std::size_t lane, Record::Head head, std::string_view path, std::uint64_t ordinal,
           std::string_view payload);

/// Reads a store in the order of the keys. One at a time for each store.
class RecordCursor {
 public:
  explicit RecordCursor(RecordStore& store);
  ~RecordCursor();
  RecordCursor(const RecordCursor&) = delete;
  RecordCursor& operator=(const RecordCursor&) = delete;

  /// Null at the end. The record lasts until the next call.
  [[nodiscard]] Record next();

 private:
  friend class RecordStore;
  RecordCursor(const SpillFile& file, std::span<const RecordStore::Run> runs);
  void start();
  void sift_down();

  RecordStore* store_ = nullptr;
  std::vector<RecordStore::Reader> readers_;
  std::vector<RecordStore::Reader*> heap_;
  bool started_ = false;
};

}  // namespace xmlmap::building
