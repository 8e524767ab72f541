#include "mapper/flattening/read/load_sizer.hpp"

#include <algorithm>

namespace xmlmap::flattening {

LoadSizer::LoadSizer(const Plan& plan, std::size_t piece_bytes, std::size_t fan_out, std::size_t memory)
    : piece_bytes_(piece_bytes),
      fan_out_(fan_out),
      cells_in_a_load_(std::clamp<std::size_t>(memory / 256, 1 << 17, 1 << 20)) {
  constexpr std::size_t shortest_row = std::string_view("<r/>").size();
  std::size_t widest = 1;
  for (const RowLevel& level : plan.levels()) widest = std::max<std::size_t>(widest, level.width);
  load_bytes_ = std::min(piece_bytes, 1 + cells_in_a_load_ * shortest_row / widest / fan_out);
}

void LoadSizer::note(const WorkItem& item) {
  std::size_t bytes = item.load.prolog ? item.load.piece.bytes.size() : 0;
  for (const Document& file : item.load.files) bytes += file.file_size.value_or(0);
  // Rows that wait for a later value come out with another load, so their absence says nothing.
  if (bytes == 0 || item.ready.empty()) return;
  std::size_t cells = 1;
  for (const std::unique_ptr<RowBlock>& block : item.ready) {
    std::size_t written = 0;
    for (const TableRows& rows : block->batch.tables) written += rows.cells.size();
    // Keys with many matches may come at any time, so a load stays within 16 times the size that would be safe for
    // them.
    cells +=
        std::max({std::size_t{block->cells.size()}, fan_out_ > 1 ? written : 0, block->cells.size() * fan_out_ / 16});
  }
  load_bytes_ = std::min({piece_bytes_, 2 * load_bytes_, 1 + bytes * cells_in_a_load_ / cells});
}

}  // namespace xmlmap::flattening
