#include "mapper/building/settle/settle.hpp"

#include <algorithm>

#include "mapper/building/settle/settle_values.hpp"

namespace xmlmap::building {
namespace {

class Settler {
 public:
  Settler(const Plan& plan, const Routes& routes, RecordStore& settled, BadRows& bad_rows)
      : plan_(plan), settled_(settled), bad_rows_(bad_rows), values_(plan, routes, bad_rows), frames_(1) {
    frames_.front().added.resize(plan.measures.size());
    for (const Level& level : plan.levels) levels_.push_back(&level);
  }

  void take(Record record) {
    while (!record.parent_key().starts_with(top().key.view())) close();
    if (top().key.size() != record.head().parent_size) return;
    if (record.is(Record::amends)) return take_amendment(record);
    if (plan_.options.split && starts_next_document(record)) split();
    open(record);
  }

  void finish() {
    while (depth_ > 0) close();
  }

 private:
  Frame& top() { return frames_[depth_]; }
  std::span<Frame> open_frames() { return std::span(frames_).subspan(1, depth_); }

  void open(Record record) {
    if (++depth_ == frames_.size()) frames_.emplace_back();
    const Frame& parent = frames_[depth_ - 1];
    Frame& frame = top();
    frame.head = record.head();
    frame.level = levels_[frame.head.level];
    frame.key.clear();
    append_padded(frame.key, record.key());
    frame.payload.clear();
    append_padded(frame.payload, record.payload());
    frame.amendment.clear();
    begin(frame, parent);
    if (frame.level->rooted) outermost_ = 0;
    if (frame.level->computes_late && frame.is_open() && !frame.is(Record::existing | Record::blank)) {
      values_.compute_from_outer_rows(open_frames());
    }
  }

  void begin(Frame& frame, const Frame& parent) {
    frame.fate = !parent.is_open()       ? Frame::Fate::lost
                 : frame.is(Record::bad) ? Frame::Fate::rejected
                                         : Frame::Fate::open;
    frame.has_bad_row = frame.has_content = frame.has_blank = false;
    frame.rows = 0;
    frame.added.assign(plan_.measures.size(), Decimal());
    if (!plan_.options.split) return;
    frame.split_key.clear();
    frame.split_key.append(parent.split_key.view());
    frame.split_key.append(frame.key.view().substr(parent.key.size()));
    if (frame.level->kind == Level::Kind::document) append_ordered(frame.split_key, documents_++);
  }

  void take_amendment(Record record) {
    Frame& frame = top();
    if (!frame.is_open()) return;
    if (record.is(Record::bad)) {
      frame.fate = Frame::Fate::rejected;
      frame.head.flags |= Record::bad;
    } else {
      values_.amend(open_frames(), record);
    }
  }

  static bool is_outermost(const Level& level) {
    const bool is_row_or_group = level.kind == Level::Kind::loop || level.kind == Level::Kind::group;
    return is_row_or_group && !level.rooted && level.parent->owner->rooted;
  }

  [[nodiscard]] bool starts_next_document(Record record) const {
    return outermost_ >= *plan_.options.split && is_outermost(*levels_[record.head().level]);
  }

  /// Ends the open records and starts them again, as those of another document.
  void split() {
    const std::size_t depth = depth_;
    finish();
    for (depth_ = 1; depth_ <= depth; ++depth_) {
      top().head.flags |= Record::implied;
      begin(top(), frames_[depth_ - 1]);
    }
    depth_ = depth;
    outermost_ = 0;
  }

  void close() {
    Frame& frame = top();
    Frame& parent = frames_[depth_ - 1];
    const Level& level = *frame.level;
    const bool is_row = level.kind == Level::Kind::loop && !frame.is(Record::blank) &&
                        (!frame.is(Record::existing) || !frame.amendment.empty());
    if (frame.is_open() && frame.has_bad_row && level.kind != Level::Kind::part && level.scope->whole) {
      frame.fate = Frame::Fate::taken_along;
    }
    const bool is_wanted = frame.is_open() && has_reason(frame);
    if (is_wanted && !frame.is(Record::blank)) values_.complete(open_frames());
    --depth_;

    const bool is_reported = frame.fate == Frame::Fate::rejected || frame.is(Record::bad);
    const std::uint64_t rows = frame.rows + (is_row && !is_reported ? 1 : 0);
    if (frame.fate == Frame::Fate::filtered) {
      bad_rows_.filtered += rows;
    } else if (frame.fate == Frame::Fate::rejected || frame.fate == Frame::Fate::taken_along) {
      bad_rows_.taken_along += rows;
      parent.has_bad_row = true;
    } else {
      parent.rows += rows;
      parent.has_bad_row |= frame.has_bad_row;
      if (is_wanted) keep(frame, parent);
    }
  }

  bool has_reason(const Frame& frame) {
    const auto is_amended = [](const Frame& outer) { return !outer.amendment.empty(); };
    if (frame.is(Record::has_copies) && std::ranges::any_of(open_frames(), is_amended)) return true;
    if (frame.level->kind == Level::Kind::part)
      return frame.has_content || frame.has_blank || !frame.is(Record::implied);
    if (frame.is(Record::existing)) return frame.has_content || frame.has_blank || !frame.amendment.empty();
    return frame.has_content || frame.has_blank || !frame.is(Record::implied);
  }

  void keep(Frame& frame, Frame& parent) {
    const bool is_part = frame.level->kind == Level::Kind::part;
    if (frame.is(Record::blank) || (is_part && frame.is(Record::implied) && !frame.has_content)) {
      // It stays in the store, as the reason for its groups when they are settled again.
      parent.has_blank = true;
      frame.head.flags |= Record::blank;
    } else if (!is_part || frame.has_content) {
      parent.has_content = true;
      values_.add_up(frame, parent);
      if (is_outermost(*frame.level)) ++outermost_;
    }
    Record::Head head = frame.head;
    if (frame.has_bad_row) head.flags |= Record::lost_rows;
    if (plan_.options.split) head.parent_size = parent.split_key.size();
    settled_.add(head.level, head, (plan_.options.split ? frame.split_key : frame.key).view(), frame.payload.view());
    if (!frame.amendment.empty()) settled_.add(levels_.size() + head.level, Record(frame.amendment.data()));
  }

  const Plan& plan_;
  RecordStore& settled_;
  BadRows& bad_rows_;
  FrameValues values_;
  std::vector<const Level*> levels_;
  std::vector<Frame> frames_;  ///< the top, then the open records; those past `depth_` wait to be used again
  std::size_t depth_ = 0;
  std::uint64_t documents_ = 0;
  std::uint64_t outermost_ = 0;  ///< rows and groups in this document
};

}  // namespace

bool always_settles(const Plan& plan) {
  return plan.options.append || plan.options.split || !plan.measures.empty() ||
         std::ranges::any_of(plan.levels, &Level::computes_late);
}

std::unique_ptr<RecordStore> settle(const Plan& plan, const Routes& routes, RecordStore& records, Workspace& workspace,
                                    BadRows& bad_rows) {
  auto settled = std::make_unique<RecordStore>(workspace);
  Settler settler(plan, routes, *settled, bad_rows);
  RecordCursor cursor(records);
  while (const Record record = cursor.next()) {
    plan.stop_if_cancelled();
    settler.take(record);
  }
  settler.finish();
  return settled;
}

}  // namespace xmlmap::building
