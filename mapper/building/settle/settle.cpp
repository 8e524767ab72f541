#include "mapper/building/settle/settle.hpp"

#include <algorithm>

#include "mapper/building/settle/sequence_rows.hpp"
#include "mapper/building/settle/settle_values.hpp"

namespace xmlmap::building {
namespace {

/// True for an append with totals in which some row may be left out, so that another pass must follow.
bool may_count_existing_again(const Plan& plan) {
  return plan.options.append && std::ranges::any_of(plan.groups->scopes, &ScopePlan::counts) &&
         (plan.options.rejects || std::ranges::any_of(plan.levels, &Level::computes_late));
}

/// One pass. With no `settled` it leaves no trace, but for the rows that its values collect.
class Settler {
 public:
  Settler(const Plan& plan, const Routes& routes, RecordStore* settled, BadRows& bad_rows)
      : plan_(plan),
        settled_(settled),
        bad_rows_(bad_rows),
        values_(plan, routes, settled != nullptr ? &bad_rows : nullptr),
        sequences_(plan, routes),
        frames_(1),
        counts_existing_(may_count_existing_again(plan)) {
    for (const Level& level : plan.levels) levels_.push_back(&level);
  }

  [[nodiscard]] FrameValues& values() { return values_; }

  /// False if the result must be settled again, since rows were left out that others had already counted on.
  bool run(RecordStore& records) {
    RecordCursor cursor(records);
    while (const Record record = cursor.next()) {
      plan_.stop_if_cancelled();
      take(record);
    }
    while (depth_ > 0) close();
    return is_final_;
  }

 private:
  Frame& top() { return frames_[depth_]; }
  std::span<Frame> open_frames() { return std::span(frames_).subspan(1, depth_); }

  void take(Record record) {
    while (!record.parent_key().starts_with(top().key.view())) close();
    const Level& level = *levels_[record.head().level];
    if (level.is_summary && !record.is(Record::existing)) {
      // Summaries are made anew in each pass, so a rejected one can only go with its parent.
      if (record.is(Record::bad) && top().level == level.parent && top().is_open())
        top().fate = Frame::Fate::taken_along;
      return;
    }
    if (top().key.size() != record.head().parent_size) return;
    if (record.is(Record::amends)) return take_amendment(record);
    if (top().is_frozen && !record.is(Record::existing)) return;
    if (plan_.options.split && split_rows_ >= *plan_.options.split && is_split_by(level) && top().is_open()) split();
    open(record);
  }

  void open(Record record) {
    if (++depth_ == frames_.size()) frames_.emplace_back();
    Frame& frame = top();
    frame.head = record.head();
    if (frame.is(Record::existing)) frame.head.flags &= ~(Record::blank | Record::differs);
    frame.level = levels_[frame.head.level];
    frame.key.clear();
    append_padded(frame.key, record.key());
    frame.payload.clear();
    append_padded(frame.payload, record.payload());
    frame.amendment.clear();
    begin(frame, frames_[depth_ - 1]);
    if (frame.level->rooted) split_rows_ = 0;
  }

  void begin(Frame& frame, const Frame& parent) {
    frame.is_frozen = frame.is(Record::existing) && (parent.is_frozen || frame.is(Record::bad));
    if (frame.is_frozen) frame.head.origin = 0;
    frame.fate = !parent.is_open()                           ? Frame::Fate::lost
                 : frame.is(Record::bad) && !frame.is_frozen ? Frame::Fate::rejected
                                                             : Frame::Fate::open;
    frame.has_content = frame.has_blank = frame.must_wait = false;
    frame.has_bad_row = may_lack_a_row(frame);
    frame.rows = 0;
    frame.first_place = frame.last_place = std::nullopt;
    frame.sequence_ends.clear();
    frame.cause = frame.head.origin;
    values_.open(frame);
    if (!plan_.options.split) return;
    frame.split_key.clear();
    frame.split_key.append(parent.split_key.view());
    frame.split_key.append(frame.key.view().substr(parent.key.size()));
    if (frame.level->kind == Level::Kind::document) append_ordered(frame.split_key, documents_++);
  }

  [[nodiscard]] bool may_lack_a_row(const Frame& frame) const {
    if (!bad_rows_.doubtful_groups.has_any(*frame.level)) return false;
    std::vector<Cell> values(plan_.constants.size());
    const Frame* outer = &frame;
    for (; outer->level != nullptr && outer->level->kind != Level::Kind::loop; --outer)
      unpack_record(*outer->level, outer->payload.view(), values);
    return bad_rows_.doubtful_groups.contains(plan_, *frame.level, outer->key.view(), values.data());
  }

  void check_sequence_row(Frame& frame) {
    const std::optional<BadRow> fault = sequences_.check(open_frames());
    if (!fault) return;
    frame.fate = Frame::Fate::rejected;
    if (settled_ != nullptr) bad_rows_.add(frame.head.origin, *fault);
  }

  void take_amendment(Record record) {
    Frame& frame = top();
    if (!frame.is_open() || frame.is_frozen) return;
    if (record.is(Record::bad)) {
      frame.fate = Frame::Fate::rejected;
      frame.head.flags |= Record::bad;
    } else {
      values_.amend(open_frames(), record);
    }
  }

  /// True if `--split` counts the level's records.
  [[nodiscard]] bool is_split_by(const Level& level) const {
    if (plan_.split_level != nullptr) return &level == plan_.split_level;
    const bool is_row_or_group = level.kind == Level::Kind::loop || level.kind == Level::Kind::group;
    return is_row_or_group && !level.rooted && level.parent->owner->rooted;
  }

  /// Ends the open records and starts them again, as those of another document. One that has nothing in it yet is
  /// written only there.
  void split() {
    const std::size_t depth = depth_;
    while (depth_ > 0) {
      Frame& frame = top();
      const unsigned flags = frame.head.flags;
      if (!frame.has_content) frame.head.flags |= Record::implied;
      close();
      frame.head.flags = flags | (frame.has_content ? Record::implied : 0);
    }
    while (depth_ < depth) {
      ++depth_;
      begin(top(), frames_[depth_ - 1]);
    }
    split_rows_ = 0;
  }

  void close() {
    Frame& frame = top();
    Frame& parent = frames_[depth_ - 1];
    const Level& level = *frame.level;
    if (frame.is_open() && frame.has_bad_row && level.kind != Level::Kind::part && level.scope->whole) {
      frame.fate = Frame::Fate::taken_along;
    }
    const bool is_wanted = frame.is_open() && has_reason(frame);
    const bool is_untouched = frame.is(Record::existing) && frame.is_open() && !is_wanted;
    if (is_untouched || (is_wanted && !frame.is(Record::blank) && !frame.must_wait)) {
      add_summary_rows(frame);
      if (is_untouched) values_.pass_over(frame);
      if (!is_untouched && frame.is_open()) values_.complete(open_frames());
      if (level.item->kind == Step::Kind::sequence && frame.is_open() && !frame.is(Record::existing))
        check_sequence_row(frame);
    }
    values_.close(frame, is_untouched || (is_wanted && frame.is_open()));
    --depth_;

    count_rows(frame, parent);
    parent.must_wait |= frame.must_wait;
    if (is_wanted && frame.is_open()) {
      keep(frame, parent);
    } else if (counts_existing_ && frame.is(Record::existing)) {
      keep_unchanged(frame, parent);
    }
  }

  void count_rows(const Frame& frame, Frame& parent) {
    const bool is_row = frame.level->kind == Level::Kind::loop && !frame.is(Record::blank) &&
                        (!frame.is(Record::existing) || !frame.amendment.empty());
    const bool is_reported = frame.fate == Frame::Fate::rejected || frame.is(Record::bad);
    const std::uint64_t rows = frame.rows + (is_row && !is_reported ? 1 : 0);
    const bool is_bad = frame.fate == Frame::Fate::rejected || frame.fate == Frame::Fate::taken_along;
    if (!is_bad && frame.fate != Frame::Fate::filtered) {
      parent.rows += rows;
      parent.has_bad_row |= frame.has_bad_row;
      return;
    }
    parent.has_bad_row |= is_bad;
    if (settled_ != nullptr) (is_bad ? bad_rows_.taken_along : bad_rows_.filtered) += rows;
    if (settled_ != nullptr && is_bad && bad_rows_.rejected_rows() != nullptr) {
      bad_rows_.rejected_rows()->add_record(frame.key.view());
    }
    is_final_ &= !plan_.groups->has_table_joins;
  }

  bool has_reason(const Frame& frame) {
    const auto is_amended = [](const Frame& outer) { return !outer.amendment.empty(); };
    if (frame.is(Record::has_copies) && std::ranges::any_of(open_frames(), is_amended)) return true;
    if (frame.has_content || frame.has_blank) return true;
    if (frame.level->kind == Level::Kind::part || !frame.is(Record::existing)) return !frame.is(Record::implied);
    return !frame.amendment.empty() || values_.is_renumbered(frame);
  }

  void add_summary_rows(Frame& parent) {
    const ByteBuffer& path = plan_.options.split ? parent.split_key : parent.key;
    for (std::uint64_t ordinal = 0; values_.next_summary_row(parent, summary_row_); ++ordinal) {
      Frame& row = summary_row_;
      row.key.clear();
      row.key.append(path.view());
      append_ordered(row.key, row.level->place);
      append_ordered(row.key, ordinal);
      row.head.level = row.level->id;
      row.head.parent_size = path.size();
      if (settled_ != nullptr) settled_->add(row.head.level, row.head, row.key.view(), row.completed.view());
    }
  }

  void keep(Frame& frame, Frame& parent) {
    const bool is_part = frame.level->kind == Level::Kind::part;
    if (frame.is(Record::blank) || (is_part && frame.is(Record::implied) && !frame.has_content)) {
      // It stays in the store, as the reason for its groups when they are settled again.
      parent.has_blank = true;
      frame.head.flags |= Record::blank;
    } else if (!is_part || frame.has_content) {
      parent.has_content = true;
      parent.last_place = frame.level->place;
      if (!parent.first_place) parent.first_place = parent.last_place;
      if (parent.cause == 0) parent.cause = frame.cause;
      if (plan_.options.split && is_split_by(*frame.level)) ++split_rows_;
    }
    if (settled_ == nullptr) return;
    Record::Head head = frame.head;
    if (frame.has_bad_row) head.flags |= Record::lost_rows;
    if (plan_.options.split) head.parent_size = parent.split_key.size();
    settled_->add(head.level, head, (plan_.options.split ? frame.split_key : frame.key).view(), frame.latest_payload());
    if (!frame.amendment.empty()) settled_->add(levels_.size() + head.level, Record(frame.amendment.data()));
  }

  /// An existing element that is not edited stays in the store, out of the writer's sight, for the totals of any
  /// later pass. If its changes have only now been left out, this pass has not counted it, and so another must follow.
  void keep_unchanged(Frame& frame, Frame& parent) {
    if (!frame.is_open() && frame.fate != Frame::Fate::lost) {
      frame.head.flags |= Record::bad;
      parent.must_wait = true;
      is_final_ = false;
    }
    frame.head.flags |= Record::blank;
    if (settled_ != nullptr) settled_->add(frame.head.level, frame.head, frame.key.view(), frame.payload.view());
  }

  const Plan& plan_;
  RecordStore* settled_;
  BadRows& bad_rows_;
  FrameValues values_;
  SequenceRows sequences_;
  std::vector<const Level*> levels_;
  std::vector<Frame> frames_;  ///< the top, then the open records; those past `depth_` wait to be used again
  std::size_t depth_ = 0;
  Frame summary_row_;
  const bool counts_existing_;
  bool is_final_ = true;
  std::uint64_t documents_ = 0;
  std::uint64_t split_rows_ = 0;  ///< in this document
};

}  // namespace

bool always_settles(const Plan& plan) { return plan.options.append || plan.options.split || !plan.groups->empty(); }

void settle(const Plan& plan, const Routes& routes, std::unique_ptr<RecordStore>& records, Workspace& workspace,
            BadRows& bad_rows) {
  for (bool is_final = false; !is_final;) {
    JoinedRows joined(plan.programs.table_joins());
    if (plan.groups->has_table_joins) {
      Settler collector(plan, routes, nullptr, bad_rows);
      collector.values().collect_into(joined, bad_rows);
      collector.run(*records);
      joined.finish();
    }
    auto settled = std::make_unique<RecordStore>(workspace);
    Settler settler(plan, routes, settled.get(), bad_rows);
    settler.values().join_with(&joined);
    is_final = settler.run(*records);
    if (RejectedRows* const rejected = bad_rows.rejected_rows()) rejected->find_rows_in(*records);
    records = std::move(settled);
  }
}

}  // namespace xmlmap::building
