// Saving the state of the automaton between two pieces, and going on from it in another process.

#include "mapper/matching/automaton.hpp"
#include "mapper/spill/packing.hpp"

namespace xmlmap::flattening {

void Automaton::pack(Packer& packer) const {
  for (const Frame& frame : frames_) packer.put(frame);
  packer.put(matches_.size());
  for (const Match& match : matches_) {
    packer.put(match);
    packer.put(match.node->index);
  }
  packer.put(counters_.size());
  for (const std::uint32_t counter : counters_) packer.put(counter);
  rows_.pack(packer);
}

void Automaton::unpack(Unpacker& unpacker, std::span<const Tag* const> open, RowBlock& block,
                       const std::string& source) {
  if (checker_) {
    throw Error(ErrorCode::usage, {source}, "a part of a document cannot be validated by itself",
                "split it with validation on, too");
  }
  reset(block, source);
  frames_.push() = unpacker.take<Frame>();
  frames_.back().state = &states_.of_document();
  frames_.back().tag = &outer_tag_;
  for (const Tag* tag : open) {
    const State& state = states_.of_element(*tag, *frames_.back().state);
    frames_.push() = unpacker.take<Frame>();
    frames_.back().state = &state;
    frames_.back().tag = tag;
  }
  for (auto count = unpacker.take<std::uint32_t>(); count > 0; --count) {
    matches_.push() = unpacker.take<Match>();
    matches_.back().node = &plan_.nodes()[unpacker.take_below<std::uint32_t>(plan_.nodes().size())];
  }
  for (auto count = unpacker.take<std::uint32_t>(); count > 0; --count)
    counters_.push() = unpacker.take<std::uint32_t>();
  rows_.start(block);
  rows_.unpack(unpacker, plan_);
  resume(block);
}

void RowBuilder::pack(Packer& packer) const {
  packer.put(open_.size());
  for (Handle handle = 0; handle < open_.size(); ++handle) {
    packer.put(has_row(handle));
    if (!has_row(handle)) continue;
    packer.put(open_[handle].level->index);
    packer.put(open_[handle].parent);
    packer.put(extras_[handle].line);
    for (const Cell cell : extras_[handle].shared->cells) packer.put_cell(cell);
  }
}

void RowBuilder::unpack(Unpacker& unpacker, const Plan& plan) {
  for (auto count = unpacker.take<std::uint32_t>(); count > 0; --count) {
    const Handle handle = push();
    if (!unpacker.take<bool>()) continue;
    open_[handle].level = &plan.levels()[unpacker.take_below<std::uint32_t>(plan.levels().size())];
    open_[handle].parent = unpacker.take<Handle>();
    Extras& extras = extras_of(handle);
    extras.line = unpacker.take<std::uint64_t>();
    extras.shared = std::make_shared<SharedRow>();
    extras.shared->level = open_[handle].level;
    extras.shared->unpack_cells(unpacker);
  }
}

}  // namespace xmlmap::flattening
