#include "mapper/validating/warning_log.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

namespace xmlmap::validating {

void WarningLog::add(const Fault& fault, Place place) {
  constexpr std::size_t most_examples = 5;
  const auto order_of = [](const Place& at, const Fault& one) {
    return std::tie(at.source, at.line, one.offset, one.path, one.cause);
  };
  const std::lock_guard lock(mutex_);
  auto& [count, examples] = rules_[fault.rule];
  ++count;
  const auto later = std::ranges::find_if(
      examples, [&](const Example& kept) { return order_of(place, fault) < order_of(kept.place, kept.fault); });
  if (later - examples.begin() == most_examples) return;
  examples.insert(later, {.place = std::move(place), .fault = fault});
  examples.resize(std::min(examples.size(), most_examples));
}

std::vector<WarningLog::Example*> WarningLog::examples_last_first() {
  std::vector<Example*> all;
  for (auto& [id, rule] : rules_) {
    for (Example& example : rule.examples) all.push_back(&example);
  }
  std::ranges::sort(all, std::greater(), [](const Example* example) { return example->fault.offset; });
  return all;
}

std::vector<std::string> WarningLog::notes() const {
  std::vector<std::string> notes;
  for (const auto& [id, rule] : rules_) {
    std::vector<std::string> places;
    for (const Example& example : rule.examples) {
      const std::string place = example.place.source.empty() ? example.fault.full_path() : example.place.text();
      if (std::ranges::count(places, place) == 0) places.push_back(place);
    }
    const std::uint64_t more = rule.count - rule.examples.size();
    const Fault& first = rule.examples.front().fault;
    notes.push_back(fmt::format("{}{}: {} {}", some_of(places), more > 0 ? " and " + counted(more, "more place") : "",
                                first.finding({}).level_name(), first.brief()));
  }
  return notes;
}

}  // namespace xmlmap::validating
