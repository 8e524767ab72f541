#include "mapper/flattening/read/load_sizer.hpp"

#include <algorithm>

namespace xmlmap::flattening {
namespace {

constexpr std::size_t cells_in_a_load = 1 << 20;

}  // namespace

LoadSizer::LoadSizer(const Plan& plan, std::size_t piece_bytes) : piece_bytes_(piece_bytes) {
  constexpr std::size_t shortest_row = std::string_view("<r/>").size();
  std::size_t widest = 1;
  for (const RowLevel& level : plan.levels()) widest = std::max<std::size_t>(widest, level.width);
  load_bytes_ = std::min(piece_bytes, 1 + cells_in_a_load * shortest_row / widest);
}

void LoadSizer::note(const WorkItem& item) {
  std::size_t bytes = item.load.prolog ? item.load.piece.bytes.size() : 0;
  for (const Document& file : item.load.files) bytes += file.file_size.value_or(0);
  // Rows that wait for a later value come out with another load, so their absence says nothing.
  if (bytes == 0 || item.ready.empty()) return;
  std::size_t cells = 1;
  for (const std::unique_ptr<RowBlock>& block : item.ready) cells += block->cells.size();
  load_bytes_ = std::min({piece_bytes_, 2 * load_bytes_, 1 + bytes * cells_in_a_load / cells});
}

}  // namespace xmlmap::flattening
