#pragma once

#include <cstdint>
#include <vector>

#include "model/xpath/values/operators.hpp"

namespace xmlmap::xpath {

/// Finds the atomic values that are `=` to a given one, without trying each. It knows texts and numbers.
class ValueIndex {
 public:
  explicit ValueIndex(Mode mode) : mode_(mode) {}

  /// `place` is the caller's. The value's text must outlast the index, unless it went through `keep`. Add all values
  /// before the first search.
  void add(const Item& value, std::uint32_t place);
  [[nodiscard]] Item keep(const Item& value) {
    return value.views_text() ? Item::of_text(texts_.copy(value.text()), value.type()) : value;
  }

  /// False if only trying each value gives the right answer, or the right error.
  [[nodiscard]] bool can_find(const Item& probe);
  /// The same for `eq`, which converts nothing, and takes one value for each place.
  [[nodiscard]] bool can_find_strictly(const Item& probe) {
    return !repeats_a_place_ && (is_text(probe.type()) ? !has_numbers_ : !has_texts_) && can_find(probe);
  }

  /// Gives the places of the equal values in the order in which they were added, until `take` returns true.
  template <class Take>
  bool find(const Item& probe, Take take) {
    const bool is_by_text = is_text(probe.type()) && !has_numbers_;
    const Table& table = is_by_text ? by_text_ : by_number_;
    const std::size_t hash = hash_value(is_by_text ? probe : number_of(probe));
    for (std::uint32_t at = table.heads[hash % table.heads.size()]; at != none; at = table.next[at]) {
      if (compare_generally(entries_[at].value, Operator::equal, probe, mode_, texts_) && take(entries_[at].place)) {
        return true;
      }
    }
    return false;
  }

 private:
  static constexpr std::uint32_t none = ~std::uint32_t{0};
  struct Entry {
    Item value;
    std::uint32_t place = 0;
  };
  struct Table {
    std::vector<std::uint32_t> heads;
    std::vector<std::uint32_t> next;
    bool is_complete = true;
  };

  /// Nothing if comparing it with a number is an error.
  [[nodiscard]] Item number_of(const Item& value);
  void fill(Table& table, bool is_by_text);

  Mode mode_;
  std::vector<Entry> entries_;
  Table by_text_;
  Table by_number_;
  TextStore texts_;
  bool has_texts_ = false;
  bool has_numbers_ = false;
  bool has_others_ = false;
  bool repeats_a_place_ = false;
};

}  // namespace xmlmap::xpath
