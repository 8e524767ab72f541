// Standards give elements long names with much in common, such as AccountingSupplierParty and AccountingCustomerParty.
// In front of other names, such an element needs only the words that set it apart.

#include <algorithm>
#include <map>
#include <set>

#include "mapper/inference/design/outline.hpp"
#include "mapper/inference/design/words.hpp"

namespace xmlmap::inference {
namespace {

using Words = std::vector<std::string>;

constexpr std::size_t fewest_words_to_shorten = 3;
/// A word that stands in so many names, and in a sixth of all, tells nothing.
constexpr std::size_t fewest_names_with_filler = 5;

void gather_names(const Branch& parent, std::set<std::string>& names) {
  for (const Branch& child : parent.children) {
    if (child.has_elements()) names.insert(child.word);
    gather_names(child, names);
  }
}

std::set<std::string> filler_words(const Branch& top) {
  std::set<std::string> names;
  gather_names(top, names);
  std::map<std::string, std::size_t> uses;
  for (const std::string& name : names) {
    const Words words = words_of(name);
    for (const std::string& word : std::set(words.begin(), words.end())) ++uses[word];
  }
  std::set<std::string> fillers;
  for (const auto& [word, count] : uses) {
    if (count >= fewest_names_with_filler && 6 * count >= names.size()) fillers.insert(word);
  }
  return fillers;
}

/// Without the start and the end that it shares with its likest sibling, if those are two words or more.
Words without_shared(const Words& own, const std::vector<Words>& siblings) {
  Words best = own;
  for (const Words& other : siblings) {
    const auto first = std::ranges::mismatch(own, other).in1;
    const auto last = std::mismatch(own.rbegin(), own.rend(), other.rbegin(), other.rend()).first.base();
    const auto size = static_cast<std::size_t>(last - first);
    if (first < last && size + 2 <= own.size() && size < best.size()) best.assign(first, last);
  }
  return best;
}

/// For values that all start with the same three words or more, as if those were a step of their paths.
void drop_shared_start(Branch& parent) {
  const auto is_named_value = [](const Branch& one) {
    return !one.columns.empty() && !one.is_loop && !one.is_named_by_data;
  };
  if (parent.children.size() < 2 || !std::ranges::all_of(parent.children, is_named_value)) return;
  Words start = words_of(parent.children.front().word);
  for (const Branch& child : parent.children) {
    Words words = words_of(child.word);
    words.pop_back();
    start.erase(std::ranges::mismatch(start, words).in1, start.end());
  }
  const std::size_t size = name_of(start).size() + 1;
  const auto starts_with_digit = [&](const Branch& one) { return one.word[size] <= '9' && one.word[size] >= '0'; };
  if (start.size() < fewest_words_to_shorten || std::ranges::any_of(parent.children, starts_with_digit)) return;
  for (Branch& child : parent.children) child.word.erase(0, size);
}

void shorten_children(Branch& parent, const std::set<std::string>& fillers) {
  drop_shared_start(parent);
  std::vector<Words> siblings;
  for (const Branch& child : parent.children) {
    if (child.has_elements()) siblings.push_back(words_of(child.word));
  }
  std::map<std::string, std::size_t> uses;
  for (Branch& child : parent.children) {
    Words words = words_of(child.word);
    ++uses[child.word];
    shorten_children(child, fillers);
    if (words.size() < fewest_words_to_shorten || !child.has_elements()) continue;
    words = without_shared(words, siblings);
    std::set<std::string> seen;
    std::erase_if(words, [&](const std::string& word) { return fillers.contains(word) || !seen.insert(word).second; });
    child.short_word = name_of(words);
    if (child.short_word != child.word) ++uses[child.short_word];
  }
  for (Branch& child : parent.children) {
    const std::string& word = child.short_word;
    if (!word.empty() && (uses[word] > 1 || is_vague(word) || (word.front() >= '0' && word.front() <= '9')))
      child.short_word.clear();
  }
}

}  // namespace

void shorten_words(Branch& top) { shorten_children(top, filler_words(top)); }

}  // namespace xmlmap::inference
