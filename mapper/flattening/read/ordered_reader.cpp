#include "mapper/flattening/read/ordered_reader.hpp"

#include <algorithm>
#include <utility>

namespace xmlmap::flattening {
namespace {

std::vector<std::uint64_t> last_numbers_in(const TableSink& sink, const Outputs& outputs, const Part* part,
                                           std::uint64_t offset) {
  std::vector<std::uint64_t> numbers = part != nullptr ? part->from.last_numbers : std::vector<std::uint64_t>();
  numbers.resize(outputs.levels.size());
  for (std::uint64_t& number : numbers) number += offset;
  for (const TablePlan& table : outputs.tables) {
    std::uint64_t& number = numbers[table.loops[0]->index];
    if (table.output) number = std::max(number, sink.last_row_number(*table.output));
  }
  return numbers;
}

std::optional<Automaton::Context> context_inside(const Automaton& automaton, const KnownTag& element) {
  return element.depth > automaton.depth() ? std::nullopt : automaton.context_at(element.depth);
}

}  // namespace

OrderedReader::OrderedReader(const Plan& plan, const Checks& checks, const Outputs& outputs,
                             const FlattenOptions& options, const TableSink& sink, const Parts& parts)
    : plan_(plan),
      outputs_(outputs),
      automaton_(plan, checks),
      reader_(automaton_, options.limits, context_inside),
      queues_(outputs, options, sink, last_numbers_in(sink, outputs, parts.only, options.first_row_number)),
      rehearser_(outputs, sink, nullptr),
      parts_(parts),
      first_row_number_(options.first_row_number),
      most_rejects_(outputs.has_rejects && !options.limit ? options.max_rejects : std::nullopt) {}

void OrderedReader::advance(WorkItem& item) {
  if (has_failed_) return;
  if (item.load.is_piece()) read_piece(item);
  if (item.documents && !item.documents->rows.empty()) pending_.add(std::move(item.documents));
  has_failed_ = item.failure != nullptr;

  // What has waited comes out a little at a time, so that it never is in memory all at once.
  constexpr std::size_t enough_rows = 4'000;
  const std::size_t fresh = 2 * item.segments.size() + 2;
  for (std::size_t rows = 0; item.ready.size() < fresh || rows < enough_rows;) {
    std::unique_ptr<RowBlock> block = queues_.take_ready(item.pool);
    if (!block) break;
    rows += block->rows.size() + enough_rows / 4;
    item.ready.push_back(std::move(block));
  }
  queues_.put_away(item.pool);
  has_ready_blocks_ = !has_failed_ && queues_.has_ready();
}

void OrderedReader::read_piece(WorkItem& item) {
  const Load& load = item.load;
  const bool is_first = std::exchange(prolog_, load.prolog) != load.prolog;
  if (has_given_up_ && !is_first) return;
  block_ = item.pool.take();
  automaton_.use_projections(load.projections);
  try {
    if (is_first) {
      has_given_up_ = false;
      document_.reset();
      faults_ = 0;
      ++item.document_count;
      reader_.start(*prolog_);
      if (parts_.only != nullptr && parts_.only->from.offset > 0) {
        start_at_bookmark(parts_.only->from);
      } else {
        automaton_.start_document(*block_, prolog_->source, prolog_->first_line);
        block_->rows[0].follows_document = prolog_->follows_another;
      }
    } else {
      automaton_.resume(*block_);
    }
    if (load.failure) std::rethrow_exception(load.failure);
    scan_piece(item);
    if (load.projection_failure) std::rethrow_exception(load.projection_failure);
  } catch (const Error&) {
    return give_up_document(item, std::current_exception());
  }
  item.repairs = reader_.take_repairs();
  if (load.piece.is_last || load.ends_part) item.left_behind = automaton_.losses().take().certain;
  if (load.piece.is_last) return end_document();
  automaton_.suspend(outputs_.output_at_start);
  if (parts_.bookmark_every) set_bookmark_if_due(load.piece);
  if (load.ends_part) end_at_bookmark(parts_.only->to);
  hand_over_block();
  give_up_if_too_many_rejects(item);
}

void OrderedReader::scan_piece(WorkItem& item) {
  reader_.read_adopting(item.load.piece, item.guess, item.segments, [&](Segment& segment) {
    if (automaton_.keeps_tags() || !automaton_.adopt_checked(segment.checked.get())) return false;
    leave_block();
    automaton_.adopt(*segment.block, segment.children, segment.positions);
    faults_ += segment.block->faults.size();
    pending_.add(std::move(segment.block));
    block_ = item.pool.take();
    automaton_.resume(*block_);
    automaton_.adopt_losses(segment.losses);
    return true;
  });
  automaton_.end_piece();
}

void OrderedReader::leave_block() {
  automaton_.suspend(outputs_.output_at_start);
  hand_over_block();
}

void OrderedReader::hand_over_block() {
  document_ = block_->links.front().shared;
  faults_ += block_->faults.size();
  const auto goes_on = [](const RowBlock::Link& link) { return link.goes_on; };
  const bool is_idle = block_->rows.size() == block_->inherited && std::ranges::all_of(block_->links, goes_on) &&
                       std::ranges::none_of(block_->matched, std::identity());
  if (!is_idle || block_->bookmark) pending_.add(std::move(block_));
}

void OrderedReader::end_document() {
  automaton_.end_document();
  pending_.add(std::move(block_));
  // A pass over groups of rows finishes every block beforehand anyway.
  if (!outputs_.has_rejects || !document_ || outputs_.groups) return;

  // A row that spans blocks may be rejected in one of them. The others must know before any is written.
  const auto may_decide = [&](const RowBlock& block) {
    return !block.links.empty() && block.links[0].shared == document_ &&
           std::ranges::any_of(block.links, [&](const RowBlock::Link& link) {
             const Scope* scope = link.shared->level->scope;
             return link.row >= block.inherited || (scope != nullptr && scope->whole);
           });
  };
  pending_.rehearse(may_decide, [&](RowBlock& block) {
    rehearser_.finish(block);
    Finisher::share_fates(block);
    return true;
  });
}

/// A document's rejects wait for its end, since it may turn out malformed, and is then a single one. Where they are far
/// too many already, this hands on just enough of them to end the run, and leaves the rest of the document unread.
void OrderedReader::give_up_if_too_many_rejects(WorkItem& item) {
  if (!most_rejects_ || outputs_.groups || faults_ <= *most_rejects_ + rejects_to_wait_for_) return;
  std::vector<BadRow> rejects;
  const auto is_settled = [&](const RowBlock::Link& link) {
    const bool may_be_filtered = outputs_.programs && link.shared->level->is_loop() && !link.shared->has_ended;
    return !may_be_filtered && pending_.has_carried_values(*link.shared);
  };
  const auto is_decided = [&](const RowBlock& block) {
    return !block.links.empty() && block.links[0].shared == document_ && std::ranges::all_of(block.links, is_settled);
  };
  pending_.rehearse(is_decided, [&](RowBlock& block) {
    rehearser_.finish(block);
    Finisher::share_fates(block);
    std::ranges::move(block.rejects, std::back_inserter(rejects));
    return rejects.size() <= *most_rejects_;
  });
  if (rejects.size() <= *most_rejects_) {
    rejects_to_wait_for_ = 2 * faults_;
    return;
  }
  has_given_up_ = true;
  block_ = item.pool.take();
  pending_.discard(document_.get(), *block_);
  for (BadRow& bad : rejects) add_bad_document(*block_, plan_, std::move(bad));
  pending_.add(std::move(block_));
}

void OrderedReader::give_up_document(WorkItem& item, const std::exception_ptr& failure) {
  has_given_up_ = true;
  automaton_.losses().discard_document();
  if (outputs_.has_rejects) {
    const std::unique_ptr<RowBlock> last = std::exchange(block_, item.pool.take());
    block_->add_matched(*last);
    pending_.discard(document_.get(), *block_);
    if (reject_document(failure, plan_, prolog_->source, *block_)) {
      block_->rows[0].follows_document = prolog_->follows_another;
      return pending_.add(std::move(block_));
    }
  } else {
    // A bad row before the failure is what the user should hear of, and a limit may be reached before it.
    leave_block();
  }
  item.failure = failure;
}

}  // namespace xmlmap::flattening
