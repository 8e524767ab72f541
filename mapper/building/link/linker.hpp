#pragma once

#include <optional>
#include <unordered_set>
#include <vector>

#include "mapper/building/bad_rows.hpp"
#include "mapper/building/link/packed_row.hpp"
#include "mapper/building/link/routes.hpp"
#include "mapper/building/link/target.hpp"
#include "mapper/building/link/waiting_rows.hpp"

namespace xmlmap::building {

/// Gives each row its place in the document: it finds the row's parent, makes its groups, and adds its records to a
/// store. Tables come one after the other, the outer ones first. One thread at a time.
class Linker {
 public:
  Linker(const Plan& plan, const Routes& routes, Workspace& workspace, BadRows& bad_rows, RecordStore& records);

  /// For append, before any row: an element that rows may match, by the bytes of its `identity_of` within `scope`.
  void add_existing(const Level& level, std::string_view identity, std::string_view scope, const Target& target);
  [[nodiscard]] std::uint64_t take_ordinal() { return ordinals_++; }

  void begin_input(std::span<const Feed> feeds);
  /// Takes what `RowPacker` made of a batch. False once `--limit` wants no more of this input.
  bool link(std::string_view packed_rows);
  /// Completes the rows that had to wait.
  void end_input();

  /// True if the store has records that may have to be left out.
  [[nodiscard]] bool has_doubtful_records() const { return has_doubtful_records_; }

 private:
  /// How far a row has come.
  struct Progress {
    Origin origin = 0;
    std::uint64_t ordinal = 0;
    std::uint64_t parent_ordinal = 0;  ///< of its parent's line, if that had to wait
    std::uint32_t step = 0;
    std::uint16_t route = 0;
    RowState state = RowState::live;
    bool has_waited = false;
  };
  struct Line {
    std::uint64_t ordinal = 0;
    const Route* route = nullptr;
    bool is_linked = false;
    Target target;
  };
  enum class Flow { on, deferred };

  void link_row(const PackedRowHead& head, RawReader reader);
  void apply_limit(const Route& route);
  void note_line(const Route& route);
  void note_unreadable_line(Origin origin);
  [[nodiscard]] bool is_open(const Line& line) const;
  [[nodiscard]] bool is_in_doubt(const Line& line) const;
  bool walk(const Route& route);
  Flow take(const LinkStep& step, const StepValues& values, Target& target);
  Flow take_parent_line(const LinkStep& step, Target& target);
  Flow take_find(const LinkStep& step, const StepValues& values, Target& target);
  Flow take_group(const LinkStep& step, const StepValues& values, Target& target);
  Flow take_row(const LinkStep& step, const StepValues& values, Target& target);
  Flow take_left_out_row(const LinkStep& step, const StepValues& values, Target& target);
  Flow take_line(const LinkStep& step);
  Flow enrol(KeyDirectory::Space space, std::string_view own, std::string_view scope, const Target& target);

  void follow(const Target& parent, const LinkStep& step, const StepValues& values);
  void lose_parent(const LinkStep& step, const StepValues& values);
  void reject_stray_value(const LinkStep& step, const StepValues& values, std::string_view first);
  void doubt_parent(const LinkStep& step, const StepValues& values);
  [[nodiscard]] BadRow child_fault(const LinkStep& step, const StepValues& values) const;
  [[nodiscard]] const Field* field_to_trim(const LinkStep& step, const StepValues& values);
  [[nodiscard]] bool is_in_consecutive_group_already() const;
  void doubt_groups(const LinkStep& step);
  void reject(const BadRow& row);
  void reject_own(const LinkStep& step, const StepValues& values, std::string reason, std::string hint);
  void add_record(const LinkStep& step, const StepValues& values, Target& target, unsigned flags);
  void add_amendment(const LinkStep& step, const StepValues& values, const Target& target, unsigned flags);
  [[nodiscard]] bool is_left_out() const { return row_.state == RowState::filtered || row_.state == RowState::dropped; }
  [[nodiscard]] Target::State left_out_state() const;

  std::string_view saved_row();
  Flow defer();
  Flow wait();
  void resume(std::string_view saved);

  const Plan& plan_;
  const Routes& routes_;
  BadRows& bad_rows_;
  RecordStore& records_;
  KeyDirectory directory_;
  std::uint64_t ordinals_ = 1;
  bool has_doubtful_records_ = false;
  std::optional<Target> existing_roots_[2];  ///< the document and a root that has a level

  /// The hashes of the existing keys inside consecutive groups. A row with one of them must not start a new run.
  std::unordered_set<std::uint64_t> keys_in_runs_;
  Target ambiguous_;
  std::size_t trim_searches_ = 0;

  Progress row_;
  std::vector<StepValues> values_;
  std::vector<Target> targets_;
  std::string_view fault_;
  ByteBuffer own_fault_;          ///< holds `fault_` if it was found here
  bool lead_is_taken_ = false;    ///< the targets of the leading steps are records, which the next row may share
  bool has_stray_value_ = false;  ///< the row differs from its group, so the next one must be compared as well
  ByteBuffer scratch_;
  std::vector<std::uint32_t> hints_;

  std::vector<Line> lines_;                 ///< by level: the latest in a multi-record file
  std::vector<std::uint64_t> outer_lines_;  ///< by number of loops around: the latest line with fewer
  std::uint64_t unreadable_ordinal_ = 0;    ///< of the latest line that has no known code
  Origin unreadable_origin_ = 0;
  bool by_lines_ = false;

  WaitingRows waiting_;
  bool waiting_is_over_ = false;
  std::uint64_t numbered_ = 0;

  std::span<const Feed> feeds_;
  std::vector<std::uint64_t> outermost_rows_;  ///< by level
  bool input_is_cut_ = false;
  bool any_input_is_cut_ = false;
};

}  // namespace xmlmap::building
