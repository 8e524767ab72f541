#include "mapper/flattening/finish/input_parts.hpp"

#include <algorithm>

namespace xmlmap::flattening {
namespace {

/// Returns the first row of each part.
std::vector<std::uint32_t> start_parts(const Outputs& outputs, RowBlock& block) {
  // The documents in the rows of a table are all of one input.
  const bool is_embedded = outputs.plan.mapping().embedded.has_value();
  std::vector<RowBatch::InputPart>& parts = block.batch.inputs;
  std::vector<std::uint32_t> starts;
  for (std::uint32_t index = 0; index < block.rows.size(); ++index) {
    const Row& row = block.rows[index];
    if (row.parent != Row::none) continue;
    const std::string_view source = block.cells_of(index)[Plan::source_slot].text();
    const bool starts_input = index >= block.inherited && !is_embedded && !row.follows_document;
    if (parts.empty() || starts_input || source != parts.back().tally.source) {
      parts.push_back({.tally = {.source = std::string(source)},
                       .starts_input = starts_input,
                       .rows = std::vector<std::uint32_t>(outputs.layouts.size())});
      starts.push_back(index);
    }
    parts.back().tally.has_bad_document |= row.fate == Fate::rejected && !is_embedded;
    // A block with a stretch of a document has no other.
    if (!block.links.empty()) break;
  }
  return starts;
}

}  // namespace

void list_input_parts(const Outputs& outputs, std::span<const Selection> selections, RowBlock& block) {
  std::vector<RowBatch::InputPart>& parts = block.batch.inputs;
  parts.clear();
  const std::vector<std::uint32_t> starts = start_parts(outputs, block);
  const auto part_of = [&](std::uint32_t row) -> RowBatch::InputPart& {
    return parts[std::ranges::upper_bound(starts, row) - starts.begin() - 1];
  };
  for (std::size_t index = 0; index < outputs.tables.size() && !parts.empty(); ++index) {
    const std::optional<std::size_t> table = outputs.tables[index].output;
    if (!table) continue;
    const Selection& selection = selections[index];
    if (parts.size() == 1) {
      parts.front().rows[*table] = selection.size();
      continue;
    }
    for (std::size_t entry = 0; entry < selection.size(); ++entry) ++part_of(selection.entry(entry)[0]).rows[*table];
  }
  for (const RowBlock::Fault& fault : block.faults) {
    const Row& row = block.rows[fault.row];
    if (row.fate == Fate::rejected && row.is_output) ++part_of(fault.row).tally.rejects;
  }
}

void tally_inputs(RowBatch& batch, std::vector<InputTally>& inputs) {
  for (RowBatch::InputPart& part : batch.inputs) {
    part.starts_input |= inputs.empty() || inputs.back().source != part.tally.source;
    InputTally& input = part.starts_input ? inputs.emplace_back(InputTally{part.tally.source}) : inputs.back();
    for (const std::uint32_t rows : part.rows) input.rows += rows;
    input.rejects += part.tally.rejects;
    input.has_bad_document |= part.tally.has_bad_document;
    input.status = input.rows == 0 && input.rejects > 0 ? InputTally::Status::rejected : InputTally::Status::loaded;
  }
}

}  // namespace xmlmap::flattening
