#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "mapper/building/append/new_rows.hpp"
#include "mapper/building/append/outline.hpp"
#include "model/value/decimal.hpp"

namespace xmlmap::building {

/// What has been seen of one item in one occurrence.
struct Sighting {
  std::uint64_t occurrence = 0;  ///< for any other, nothing has
  Spot spot;
  std::optional<std::string> value;
  std::string name;
  std::size_t matches = 0;           ///< in the current parent, for a numbered step
  std::uint64_t fulfilled = 0;       ///< a bit for each predicate that a descendant has met
  struct Occurrence* row = nullptr;  ///< the open one of a `$sequence` or `$choice`

  void reset(std::uint64_t number) {
    occurrence = number;
    spot = {};
    value.reset();
    matches = fulfilled = 0;
    row = nullptr;
  }
};

/// The document, or one of its groups or rows, while it is being read.
struct Occurrence {
  /// A key that waits for a carried value, or for a predicate of an element around it.
  struct WaitingKey {
    const Level* level = nullptr;
    std::vector<std::optional<std::string>> values;
    std::string scope;
    std::string target;
  };

  const Level* level = nullptr;
  const OutlinePlan::LevelRole* role = nullptr;
  Occurrence* parent = nullptr;
  std::uint64_t number = 0;
  bool is_noted = false;  ///< a new row may match it, or something inside it
  bool has_noted_inside = false;
  std::size_t identity_missing = 0;
  const Item* last_child = nullptr;  ///< of a `$sequence` or `$choice`

  Target target;
  std::uint16_t parent_size = 0;
  const Target* key_scope = nullptr;  ///< of the nearest loop around it
  std::vector<Sighting> sightings;    ///< for each of `role->items`
  std::vector<Decimal> totals;        ///< for each measure
  std::vector<WaitingKey> waiting;

  [[nodiscard]] bool is_of_interest() const { return is_noted || role->is_counted || role->is_tested; }
  Sighting& operator[](std::size_t index) {
    Sighting& sighting = sightings[index];
    if (sighting.occurrence != number) sighting.reset(number);
    return sighting;
  }
};

/// Turns the occurrences that new rows may match into `existing` records, and makes them known to the linker.
class Occurrences {
 public:
  Occurrences(Job& job, const OutlinePlan& outline, const NewRows& new_rows, Linker& linker, std::string document);

  [[nodiscard]] Occurrence& open(const Level& level, Occurrence* parent);
  /// Once a column has its value. It may end the interest in the occurrence.
  void note_value(Occurrence& occurrence, FieldId field);
  /// `matched`: false if it has failed a predicate.
  void close(Occurrence& occurrence, bool matched);

  /// Elements whose predicates are still open; what is found inside them may yet be taken back.
  std::size_t undecided = 0;
  const XmlPosition* position = nullptr;

 private:
  [[nodiscard]] Cell value_of(Occurrence& occurrence, FieldId field, bool must_fit);
  [[nodiscard]] const std::string& identity_of(Occurrence& occurrence);
  void add_up(Occurrence& occurrence);
  void add_record(Occurrence& occurrence);
  void add_parts(Occurrence& occurrence);
  void enrol(Occurrence& occurrence);
  void pass_on_waiting(Occurrence& occurrence);
  void part_target(Occurrence& owner, const Level& part, Target& target);
  void enter(Target& target, const Target& parent, const Level& level, std::uint64_t ordinal) const;

  Job& job_;
  const Plan& plan_;
  const OutlinePlan& outline_;
  const NewRows& new_rows_;
  Linker& linker_;
  std::string document_;
  std::vector<ValueReader> readers_;  ///< by field
  const Target top_;
  Target part_;

  std::deque<Occurrence> all_;
  std::vector<std::vector<Occurrence*>> unused_;  ///< by level
  std::vector<Cell> values_;
  Arena arena_;
  std::string identity_;
  ByteBuffer payload_;
};

}  // namespace xmlmap::building
