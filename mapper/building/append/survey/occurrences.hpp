#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "mapper/building/append/new_rows.hpp"
#include "mapper/building/append/survey/outline.hpp"
#include "mapper/matching/row_builder.hpp"
#include "model/value/decimal.hpp"

namespace xmlmap::building {

/// The document, or one of its groups or rows, while it is being read.
struct Occurrence {
  /// A key that waits for a carried value, or for a predicate of an element around it.
  struct WaitingKey {
    const Level* level = nullptr;
    std::vector<std::optional<std::string>> values;
    std::string scope;
    std::string target;
  };

  /// What `restore` needs to take back all that was found since.
  struct Snapshot {
    std::size_t first = 0;
    std::vector<SourceRange> ranges;
    std::size_t doubtful_records = 0;
    std::size_t waiting = 0;
  };

  const Level* level = nullptr;
  const OutlinePlan::LevelRole* role = nullptr;
  Occurrence* parent = nullptr;
  flattening::RowBuilder::Handle row = 0;  ///< has its values
  std::uint64_t number = 0;
  bool may_match = false;    ///< a new row may match it, or something inside it
  bool is_outlined = false;  ///< it may have to be edited, for that reason or to renew its copies or numbers
  bool awaits_key = false;   ///< once its key is known, that may settle `may_match`
  bool has_record_inside = false;

  Target target;
  std::uint16_t parent_size = 0;
  const Target* key_scope = nullptr;  ///< of the nearest loop around it
  ByteBuffer doubtful_records;        ///< those from inside it that wait for a predicate of an element around them
  std::vector<WaitingKey> waiting;

  [[nodiscard]] bool is_of_interest() const { return is_outlined || role->is_counted; }
  /// An entry of its outline.
  SourceRange& operator[](std::size_t index) {
    Entry& entry = outline[index];
    if (entry.occurrence != number) entry = {number};
    return entry.range;
  }
  /// Covers the entries from `first` up to `end`.
  [[nodiscard]] Snapshot snapshot(std::size_t first, std::size_t end);
  void restore(const Snapshot& snapshot);

  /// Occurrences are used again and again. An entry that an earlier one left counts as empty, which saves clearing
  /// them.
  struct Entry {
    std::uint64_t occurrence = 0;
    SourceRange range;
  };
  std::vector<Entry> outline;
};

/// Turns the occurrences that new rows may match into `existing` records, and makes them known to the linker.
class Occurrences {
 public:
  Occurrences(Job& job, const OutlinePlan& outline, const NewRows& new_rows, Linker& linker, std::string document);

  /// Before the first `open`.
  void read_values_from(const flattening::Plan& matching_plan, const flattening::RowBuilder& rows);

  [[nodiscard]] Occurrence& open(const Level& level, Occurrence* parent, flattening::RowBuilder::Handle row);
  /// Ends the interest in the occurrence if its key has been read, and no new row has it.
  void check_key(Occurrence& occurrence) {
    if (occurrence.awaits_key) check_awaited_key(occurrence);
  }
  void close(Occurrence& occurrence);

  /// How many elements have predicates that are still open. What is found inside them may yet be taken back.
  std::size_t undecided = 0;
  /// How many occurrences have become records with their outlines.
  std::uint64_t outlines_kept = 0;

 private:
  void check_awaited_key(Occurrence& occurrence);
  [[nodiscard]] Cell value_of(const Occurrence& occurrence, FieldId field, bool must_fit);
  [[nodiscard]] Place place_of(const Occurrence& occurrence) const;
  [[nodiscard]] const std::string& identity_of(Occurrence& occurrence);
  void store(Occurrence& occurrence, Record::Head head, std::string_view key, std::string_view payload);
  void pass_on_records(Occurrence& occurrence);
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
  const flattening::RowBuilder* rows_ = nullptr;
  std::vector<const flattening::Slot*> slots_;  ///< by field; null for one that the document does not hold
  std::vector<ValueReader> plain_readers_;      ///< likewise
  const Target top_;
  Target part_;

  std::deque<Occurrence> all_;
  std::vector<std::vector<Occurrence*>> unused_;  ///< by level
  std::vector<bool> is_totalled_;                 ///< by slot
  std::vector<Cell> values_;
  Arena arena_;
  std::string identity_;
  ByteBuffer payload_;
};

}  // namespace xmlmap::building
