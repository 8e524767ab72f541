#include "mapper/matching/left_behind/counter.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

namespace xmlmap::flattening {
namespace {

void keep_first(std::optional<LossCounter::Decided>& first, std::string key, std::uint64_t line) {
  if (!first || std::tie(line, key) < std::tie(first->line, first->key)) first = {.key = std::move(key), .line = line};
}

}  // namespace

void LossCounter::prepare(const XmlName& name) {
  if (!name.own_memo) name.own_memo = std::make_shared<Tally>();
}

LossCounter::Tally& LossCounter::tally_of(const Subject& subject) {
  const XmlName& name = subject.attribute != nullptr ? *subject.attribute : subject.element;
  prepare(name);
  Tally& tally = *static_cast<Tally*>(name.own_memo.get());
  if (!tally.path) tally.path = LossKey::pack_path(subject.element, subject.attribute, namespaces_);
  return tally;
}

std::string LossCounter::key_of(const Subject& subject, Loss loss) {
  return LossKey::pack(*tally_of(subject).path, loss);
}

void LossCounter::start_document(const std::string& source) {
  for (const Counted& counted : counted_) counted.count().earlier = counted.count().fresh;
  if (!document_.certain.empty()) {
    flush();
    earlier_.add(std::move(document_.certain));
  }
  source_ = source;
}

void LossCounter::discard_document() {
  flush();
  document_ = {};
  awaited_ = 0;
}

void LossCounter::count(const Subject& subject, Loss loss, std::uint64_t line) {
  const XmlName& name = subject.attribute != nullptr ? *subject.attribute : subject.element;
  if (!name.own_memo || !count_again(name, loss)) count(tally_of(subject), loss, line);
}

void LossCounter::count(Tally& tally, Loss loss, std::uint64_t line) {
  constexpr std::size_t most_counted = 4 * LossLog::most_keys;
  Tally::Count& count = tally.counts[static_cast<std::size_t>(loss)];
  if (count.fresh++ > 0) {
    // What was postponed may stand before what was counted meanwhile.
    Place& first = counted_[count.entry].first;
    if (count.earlier == 0) first.line = std::min(first.line, line);
    return;
  }
  count.entry = counted_.size();
  counted_.push_back({.tally = tally.shared_from_this(), .loss = loss, .first = {source_, line}});
  if (counted_.size() >= most_counted) flush_counts();
}

void LossCounter::postpone(const Subject& subject, Loss loss, std::uint64_t line, Conditions conditions,
                           std::uint32_t row) {
  Tally& tally = tally_of(subject);
  if (!std::exchange(tally.is_kept, true)) kept_.push_back(tally.shared_from_this());
  postponed_.push_back({.tally = &tally, .loss = loss, .line = line, .conditions = conditions, .row = row});
  awaited_ |= conditions;
}

std::optional<LossCounter::Decided> LossCounter::decide(Conditions condition, std::uint32_t row, bool holds,
                                                        Conditions outer) {
  std::optional<Decided> first;
  if (!document_.undecided.empty()) decide_flushed(condition, holds, outer, first);
  awaited_ = (awaited_ & ~condition) | (holds ? outer : 0);

  // Only what was postponed since the condition's row began can wait for it.
  auto kept = postponed_.end();
  while (kept != postponed_.begin() && std::prev(kept)->row > row) --kept;
  for (Postponed one : std::span(kept, postponed_.end())) {
    if ((one.conditions & condition) != 0) {
      if (holds && outer == 0) continue;
      one.conditions = (one.conditions & ~condition) | (holds ? outer : 0);
    }
    if (one.conditions != 0) {
      *kept++ = one;
      continue;
    }
    count(*one.tally, one.loss, one.line);
    if (names_first_) keep_first(first, LossKey::pack(*one.tally->path, one.loss), one.line);
  }
  postponed_.erase(kept, postponed_.end());
  return first;
}

void LossCounter::decide_flushed(Conditions condition, bool holds, Conditions outer, std::optional<Decided>& first) {
  for (auto waiting = document_.undecided.begin(); waiting != document_.undecided.end();) {
    const auto entry = waiting++;
    if ((entry->first & condition) == 0) continue;
    auto taken = document_.undecided.extract(entry);
    if (holds && outer == 0) continue;
    const Conditions rest = (taken.key() & ~condition) | (holds ? outer : 0);
    if (rest == 0 && names_first_) {
      for (const auto& [key, lost] : taken.mapped().entries()) keep_first(first, key, lost.first.line);
    }
    (rest == 0 ? document_.certain : document_.undecided[rest]).add(std::move(taken.mapped()));
  }
}

void LossCounter::flush_counts() {
  for (const Counted& counted : counted_) {
    const Tally::Count count = std::exchange(counted.count(), {});
    const std::string key = LossKey::pack(*counted.tally->path, counted.loss);
    if (count.earlier > 0) earlier_.add(key, {.count = count.earlier, .first = counted.first});
    if (count.fresh > count.earlier)
      document_.certain.add(key, {.count = count.fresh - count.earlier, .first = counted.first});
  }
  counted_.clear();
}

void LossCounter::flush() {
  flush_counts();
  for (const Postponed& one : postponed_) {
    document_.undecided[one.conditions].add(LossKey::pack(*one.tally->path, one.loss),
                                            {.count = 1, .first = {source_, one.line}});
  }
  postponed_.clear();
  for (const std::shared_ptr<Tally>& tally : kept_) tally->is_kept = false;
  kept_.clear();
}

void LossCounter::adopt(const Result& result, const std::string& path, std::uint64_t line) {
  document_.certain.add(result.certain.inside(path, line));
  for (const auto& [conditions, log] : result.undecided) {
    document_.undecided[conditions].add(log.inside(path, line));
    awaited_ |= conditions;
  }
}

LossCounter::Result LossCounter::take() {
  flush();
  earlier_.add(std::move(document_.certain));
  awaited_ = 0;
  return {.certain = std::exchange(earlier_, {}), .undecided = std::exchange(document_.undecided, {})};
}

}  // namespace xmlmap::flattening
