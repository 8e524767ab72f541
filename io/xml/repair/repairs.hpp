#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "model/error.hpp"
#include "model/repair.hpp"

namespace xmlmap {

enum class RepairKind : std::uint8_t {
  leading_blanks,
  encoding,
  surrogate_pair,
  html_entity,
  following_document,
  // These need `Repair::all`.
  forbidden_character,
  bare_ampersand,
  undeclared_prefix,
  broken_doctype,
  outer_text,
};

[[nodiscard]] constexpr Repair level_of(RepairKind kind) {
  return kind < RepairKind::forbidden_character ? Repair::safe : Repair::all;
}

struct RepairPolicy {
  Repair level = Repair::none;
  bool is_choice = false;  ///< the command has --repair and --xml-encoding, so hints may name them

  [[nodiscard]] bool allows(RepairKind kind) const { return level >= level_of(kind); }
  /// For a fault that the level `needed` mends: the cure `by_hand`, and the option.
  [[nodiscard]] std::string hint(Repair needed, std::string_view by_hand) const;
};

/// How often one kind of repair was made.
struct RepairCount {
  RepairKind kind{};
  std::uint64_t count = 0;
  Place first;

  /// The kind as the report spells it, such as "html_entity".
  [[nodiscard]] std::string_view name() const;
  /// A line for the summary.
  [[nodiscard]] std::string note() const;
};

/// The repairs of a part of a document, of a document, or of a run.
class Repairs {
 public:
  /// These two count within one document, in any order.
  void add(RepairKind kind, std::uint64_t line, std::uint64_t count = 1);
  void add(const Repairs& more);
  /// Counts in those of later documents. Any that has no source yet gets `source`.
  void append(const Repairs& later, const std::string& source = {});
  void append(RepairKind kind, const std::string& source, std::uint64_t line, std::uint64_t count = 1);
  void clear() { counts_.clear(); }

  [[nodiscard]] bool empty() const { return counts_.empty(); }
  /// In the order of the kinds.
  [[nodiscard]] const std::vector<RepairCount>& counts() const { return counts_; }
  /// True if the file is one document that was read byte for byte, so that reading can start again at any offset.
  [[nodiscard]] bool keep_offsets() const;

 private:
  RepairCount& count_of(RepairKind kind);

  std::vector<RepairCount> counts_;
};

}  // namespace xmlmap
