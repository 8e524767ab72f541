#include "studio/server/files/link_candidates.hpp"

#include <algorithm>
#include <set>
#include <tuple>
#include <unordered_map>

#include "io/tables/open.hpp"
#include "model/support/nearest.hpp"

namespace xmlmap::studio {
namespace {

constexpr std::size_t most_parent_values = 2'000'000;
constexpr std::size_t most_child_rows = 10'000;

/// Every field of the input as a column of text.
TableLayout layout_of_fields(const TableInput& input) {
  TableLayout layout{.name = input.sheet.empty() ? input.stem() : input.sheet, .text = input.text};
  if (input.goes_by_position()) layout.text.header = false;
  layout.text.ragged = TextFormat::Ragged::any_fields;
  for (std::size_t field = 0; field < input.headings.size(); ++field) {
    const std::string& heading = input.headings[field];
    const bool is_telling = !heading.empty() && std::ranges::count(input.headings, heading) == 1;
    layout.columns.push_back({.name = is_telling ? heading : "_"});
    if (field < input.widths.size()) layout.columns.back().fixed = {input.widths[field]};
  }
  return layout;
}

struct RowsRead {
  std::size_t count = 0;
  bool is_partial = false;
};

/// Calls `take` with each field that has a value, and that value.
template <class Take>
RowsRead read_values(const TableInput& input, std::size_t row_limit, const Take& take) {
  const TableLayout layout = layout_of_fields(input);
  RowsRead read;
  for (const OpenTables& opened : open_sources(input.file, medium_of(input.file, false), {&layout, 1}, {})) {
    for (RowBatch batch; opened.source->next(batch);) {
      const TableRows& rows = batch.tables.front();
      for (std::size_t row = 0; row < rows.size(); ++row, ++read.count) {
        if (read.count == row_limit) return {read.count, true};
        for (std::size_t field = 0; field < rows.width; ++field) {
          if (const std::string_view value = rows.row(row)[field].text(); !value.empty()) take(field, value);
        }
      }
    }
  }
  return read;
}

struct Candidate {
  std::size_t parent = 0;
  std::size_t child = 0;
  std::size_t matched = 0;
  bool is_unique = false;
  int likeness = 0;  ///< of the two names
};

/// order_id points to an id more surely than another id does, which is mostly the row's own.
int likeness_of(const std::string& parent, const std::string& child) {
  return parent == child ? 1 : child.ends_with(parent) ? 2 : 0;
}

}  // namespace

Json link_candidates(const TableInput& parent, const TableInput& child) {
  constexpr std::hash<std::string_view> hash;
  std::unordered_map<std::size_t, std::vector<std::size_t>> fields_by_value;
  std::set<std::size_t> repeating;
  const RowsRead parents = read_values(parent, most_parent_values / std::max<std::size_t>(1, parent.headings.size()),
                                       [&](std::size_t field, std::string_view value) {
                                         std::vector<std::size_t>& fields = fields_by_value[hash(value)];
                                         if (std::ranges::count(fields, field) > 0) {
                                           repeating.insert(field);
                                         } else {
                                           fields.push_back(field);
                                         }
                                       });
  std::map<std::pair<std::size_t, std::size_t>, std::size_t> matches;
  const RowsRead children = read_values(child, most_child_rows, [&](std::size_t field, std::string_view value) {
    const auto found = fields_by_value.find(hash(value));
    if (found == fields_by_value.end()) return;
    for (const std::size_t other : found->second) ++matches[{other, field}];
  });

  std::vector<Candidate> candidates;
  candidates.reserve(matches.size());
  for (const auto& [fields, matched] : matches) {
    const auto [ours, theirs] = fields;
    candidates.push_back({ours, theirs, matched, !repeating.contains(ours),
                          likeness_of(lower_case(parent.headings[ours]), lower_case(child.headings[theirs]))});
  }
  std::ranges::stable_sort(candidates, std::greater(),
                           [](const Candidate& one) { return std::tuple(one.is_unique, one.matched, one.likeness); });
  Json views = Json::array();
  for (const Candidate& one : candidates) {
    views.push_back({{"parent", parent.headings[one.parent]},
                     {"child", child.headings[one.child]},
                     {"matched", one.matched},
                     {"isUnique", one.is_unique}});
  }
  return {{"rows", children.count}, {"partial", parents.is_partial || children.is_partial}, {"candidates", views}};
}

}  // namespace xmlmap::studio
