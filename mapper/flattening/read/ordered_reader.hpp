#pragma once

#include <atomic>
#include <memory>

#include "io/xml/read_ahead.hpp"
#include "mapper/flattening/finish/finisher.hpp"
#include "mapper/flattening/groups/block_queues.hpp"
#include "mapper/flattening/read/work_item.hpp"
#include "mapper/matching/bookmark.hpp"

namespace xmlmap::flattening {

/// For a document that is read in parts: either how far apart to set bookmarks, or the one part to read.
struct Parts {
  std::optional<std::uint64_t> bookmark_every;
  const Part* only = nullptr;
};

/// Goes through each large document from its start, adopts the segments that were read in their true context, and reads
/// what lies between them itself. See io/xml/read_ahead.hpp. Work items must come in order.
class OrderedReader {
 public:
  /// The arguments must outlive it.
  OrderedReader(const Plan& plan, const Checks& checks, const Outputs& outputs, const FlattenOptions& options,
                const TableSink& sink, const Parts& parts);

  /// Takes in the work item's input, and fills its `ready`.
  void advance(WorkItem& item);

  /// Any thread may ask these.
  [[nodiscard]] std::shared_ptr<const Guess> guess() const { return reader_.guess(); }
  [[nodiscard]] bool has_ready_blocks() const { return has_ready_blocks_; }

  [[nodiscard]] Repairs unfinished_repairs() const { return reader_.unfinished_repairs(); }
  [[nodiscard]] const std::vector<std::shared_ptr<Bookmark>>& bookmarks() const { return bookmarks_; }

 private:
  void read_piece(WorkItem& item);
  void scan_piece(WorkItem& item);
  void leave_block();
  void hand_over_block();
  void end_document();
  void give_up_document(WorkItem& item, const std::exception_ptr& failure);
  void give_up_if_too_many_rejects(WorkItem& item);

  // ordered_reader_parts.cpp
  void set_bookmark_if_due(const Piece& piece);
  void start_at_bookmark(const Bookmark& bookmark);
  void end_at_bookmark(const Bookmark& bookmark);

  const Plan& plan_;
  const Outputs& outputs_;
  Automaton automaton_;
  AdoptingReader<Automaton, Automaton::Context> reader_;
  BlockQueues queues_;
  PendingBlocks& pending_ = queues_.first();
  Finisher rehearser_;
  Parts parts_;
  std::uint64_t first_row_number_;
  std::optional<std::uint64_t> most_rejects_;
  std::uint64_t rejects_to_wait_for_ = 100'000;  ///< beyond `most_rejects_`, in one document
  std::vector<std::shared_ptr<Bookmark>> bookmarks_;

  std::shared_ptr<const Prolog> prolog_;  ///< of the last document
  std::shared_ptr<SharedRow> document_;
  std::uint64_t faults_ = 0;  ///< found in it so far
  bool has_given_up_ = false;
  bool has_failed_ = false;
  std::unique_ptr<RowBlock> block_;

  std::atomic<bool> has_ready_blocks_ = false;
};

}  // namespace xmlmap::flattening
