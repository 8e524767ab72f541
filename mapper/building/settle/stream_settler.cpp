#include "mapper/building/settle/stream_settler.hpp"

namespace xmlmap::building {

bool StreamSettler::suits(const Plan& plan) {
  const GroupPlan& groups = *plan.groups;
  return !plan.options.append && !plan.options.split && groups.summaries.empty() && !groups.has_table_joins &&
         groups.scopes[document_scope].owned.empty();
}

StreamSettler::StreamSettler(const Plan& plan, const Routes& routes, ChunkChain& chunks)
    : plan_(plan), chunks_(chunks), values_(plan, routes, nullptr), frames_(plan.levels.size()) {
  for (const Level& level : plan.levels) levels_.push_back(&level);
}

StreamSettler::Held StreamSettler::hold(Record::Head head, std::string_view payload) {
  const Held held{.head = head, .at = held_bytes_.size(), .size = payload.size()};
  append_padded(held_bytes_, payload);
  return held;
}

void StreamSettler::pass_on(Record::Head head, std::string_view payload) {
  awaited_.empty() ? chunks_.add_at_depth(head, payload) : held_.push_back(hold(head, payload));
}

bool StreamSettler::add(Record::Head head, std::string_view payload) {
  if (depth_ > head.parent_size && !close_all_but(head.parent_size)) return false;
  // Both buffers may have twice the room that they use, and the chain gets a copy.
  if (held_bytes_.size() + held_.size() * sizeof(Held) > plan_.options.memory / 8) return false;
  const Level& level = *levels_[head.level];
  if (values_.is_plain(level)) {
    values_.add_plain(level, payload);
    pass_on(head, payload);
    return true;
  }
  Frame& frame = frames_[depth_++];
  frame.head = head;
  frame.level = &level;
  frame.payload.clear();
  append_padded(frame.payload, payload);
  values_.open(frame);
  if (has_totals(level)) {
    awaited_.push_back(held_.size());
    held_.push_back({.head = head});
  } else if (frame.is_open()) {
    values_.complete({&frame, 1});
    pass_on(head, frame.latest_payload());
  }
  return frame.is_open();
}

bool StreamSettler::close_all_but(std::size_t depth) {
  while (depth_ > depth) {
    Frame& frame = frames_[--depth_];
    if (has_totals(*frame.level)) {
      values_.complete({&frame, 1});
      if (!frame.is_open()) return false;
      held_[awaited_.back()] = hold(frame.head, frame.latest_payload());
      awaited_.pop_back();
    }
    values_.close(frame, true);
  }
  if (!awaited_.empty()) return true;
  for (const Held& held : held_) chunks_.add_at_depth(held.head, {held_bytes_.data() + held.at, held.size});
  held_.clear();
  held_bytes_.clear();
  return true;
}

}  // namespace xmlmap::building
