#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "io/cancel.hpp"
#include "io/packing.hpp"
#include "io/xml/events.hpp"
#include "io/xml_writer/escape.hpp"
#include "mapper/build.hpp"
#include "mapper/rows/groups/group_plan.hpp"
#include "model/value/convert.hpp"

namespace xmlmap::building {

/// The place of a value in an array of them. The mapping's fields come first, each at its `FieldId`.
using Slot = FieldId;
using ItemId = std::uint32_t;
struct Level;

/// One node of the written tree, with all that the writer asks of it worked out.
struct Item {
  enum class Content { text, cdata, inner_markup, whole_markup };

  const Node* node = nullptr;
  Step::Kind kind = Step::Kind::child;
  ItemId id = 0;
  ItemId end = 0;                ///< the items inside this one have the ids from `id` up to here
  const Level* level = nullptr;  ///< set if it is written once for each record of this level

  std::optional<Slot> value;
  std::optional<Slot> fallback;  ///< written for a null value: that of a predicate on the same node
  /// In place of `value`, at a path of a column that build writes at another. Append may find the value here.
  std::optional<Slot> read_only_value;
  Content content = Content::text;
  ValueWriter spelling = ValueWriter();
  bool has_open_name = false;  ///< `a|b` or `*`
  std::optional<Slot> name;    ///< of an open name

  bool may_keep_space = false;  ///< it has xml:space, so no indentation may go inside it
  std::vector<const Item*> attributes;
  const Item* text = nullptr;
  std::vector<const Item*> children;
  std::vector<Slot> lists;  ///< the `$many: join` values whose pieces repeat this element

  /// Given its parent, it is written `always`, or for a cue that is not null, a flag that is true, a record inside it,
  /// or the sake of the `next_numbered` sibling.
  bool always = false;
  std::vector<Slot> cues;
  std::vector<Slot> flags;
  std::vector<Slot> read_only_cues;  ///< each `read_only_value` at or inside it, which keeps an existing element
  bool holds_levels = false;
  const Item* next_numbered = nullptr;

  std::vector<const Item*> rivals;  ///< earlier siblings in another branch of a choice
  bool nil = false;
  bool is_escaped = false;       ///< its children are written as its text
  bool is_escaped_root = false;  ///< one of those, which inherits no namespaces
  bool is_plain_leaf = false;    ///< an element with a text and nothing else to consider

  /// The value that an existing element has here.
  [[nodiscard]] std::optional<Slot> held_value() const { return value ? value : read_only_value; }
};

/// An item that has records: the document, a group, a loop, or a part. A part is an element that occurs once but has a
/// `$position`, so it needs a record to be sorted by; its values are in its owner's record.
struct Level {
  enum class Kind { document, group, loop, part };

  Kind kind = Kind::document;
  std::uint16_t id = 0;
  const Item* item = nullptr;
  const Scope* scope = nullptr;
  const Level* parent = nullptr;
  const Level* owner = nullptr;      ///< the level that has its values: itself, but for a part or a `$like`
  const Level* recursion = nullptr;  ///< the `$like` of this loop
  std::vector<const Level*> parts;   ///< those that it owns, each before those inside it

  ItemId place = 0;  ///< its item, or the first of the siblings that are ordered by position with it
  std::optional<Slot> position;
  std::size_t depth = 0;  ///< of elements, below its parent's
  bool rooted = false;    ///< the document, or its root element

  std::vector<Slot> stored;  ///< the values in a record
  ScopeId scope_id = document_scope;
  bool computes_late = false;  ///< its table's `build:` needs more than the row brings along
  bool is_summary = false;     ///< its records are made by `settle`

  [[nodiscard]] bool is_recursion() const { return kind == Kind::loop && owner != this; }
};

/// A mapping compiled for build. Immutable; threads share it.
struct Plan {
  Plan(const Mapping& the_mapping, const BuildOptions& the_options);
  Plan(const Plan&) = delete;
  Plan& operator=(const Plan&) = delete;

  const Mapping& mapping;
  const BuildOptions& options;
  const Node tree;
  const RowPrograms programs;
  std::optional<GroupPlan> groups;  ///< always set

  std::deque<Item> items;                  ///< the document first, and each before those inside it
  std::deque<Level> levels;                ///< likewise
  std::vector<const Level*> scope_levels;  ///< null for a scope that is not written
  std::vector<const Item*> field_items;    ///< the item that each field of the tree is on
  const Level* split_level = nullptr;      ///< of `--split TABLE=N`

  Arena arena;
  std::vector<ScannedCell> constants;  ///< for each slot; null but for constants
  std::vector<NamespaceDeclaration> root_bindings;
  std::optional<Slot> root_namespace;  ///< `$namespace`
  std::vector<std::string> root_uris;  ///< by version: what that column may hold
  std::string prolog;

  /// The version whose root is in the namespace `uri`; nothing if the mapping does not list that.
  [[nodiscard]] std::optional<std::size_t> version_named(std::string_view uri) const;
  [[nodiscard]] const Item& root() const { return items[1]; }
  /// The level that has a record for each document.
  [[nodiscard]] const Level& document_level() const { return root().level != nullptr ? *root().level : levels.front(); }
  /// Where a record that computes late keeps a column as it was read.
  [[nodiscard]] Slot input_slot(FieldId field) const { return mapping.fields.size() + field; }
  /// True for a total, a number or a `$compute`, which `settle` fills in.
  [[nodiscard]] bool is_worked_out(Slot slot) const {
    return slot < mapping.fields.size() && mapping.fields[slot].is_worked_out();
  }
  [[nodiscard]] bool is_late(const Computation& computation) const {
    return has_any(programs.field_needs(computation.field), late_needs);
  }
  /// The loops' own tables that are written, each before those inside it.
  [[nodiscard]] std::vector<TableId> tables() const;
  [[nodiscard]] const Level& level_of(TableId table) const {
    return *scope_levels[mapping.tables[table].loops.front()];
  }
  void stop_if_cancelled() const { xmlmap::stop_if_cancelled(options.cancel()); }
  [[nodiscard]] bool has_work(TableId table) const { return !mapping.tables[table].build.empty(); }
};

/// Reads the packed `cells` of a record into an array by slot.
inline void unpack_record(const Level& level, std::string_view cells, std::span<Cell> values) {
  RawReader reader(cells.data());
  for (const Slot slot : level.stored) values[slot] = reader.cell();
}

/// True if the values alone, without records inside it, give a reason to write `item`.
template <class CellAt>
[[nodiscard]] bool is_cued(const Item& item, CellAt cell_at) {
  for (const Slot cue : item.cues) {
    if (!cell_at(cue).is_null()) return true;
  }
  for (const Slot flag : item.flags) {
    if (cell_at(flag).text() == "true") return true;
  }
  return false;
}

}  // namespace xmlmap::building
