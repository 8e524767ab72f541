#include "mapper/matching/bookmark.hpp"

namespace xmlmap::flattening {

void Bookmark::pack(Packer& packer) const {
  packer.put(offset);
  packer.put(line);
  packer.put_text(reading.view());
  packer.put(last_numbers.size());
  for (const std::uint64_t number : last_numbers) packer.put(number);
  packer.put(rows.size());
  for (const std::shared_ptr<SharedRow>& row : rows) {
    packer.put(row->level->index);
    packer.put(row->number);
    for (const Cell cell : row->cells) packer.put_cell(cell);
  }
}

void Bookmark::unpack(Unpacker& unpacker, const Plan& plan) {
  offset = unpacker.take<std::uint64_t>();
  line = unpacker.take<std::uint64_t>();
  reading.append(unpacker.take_text());
  last_numbers.resize(unpacker.take_count<std::size_t>());
  for (std::uint64_t& number : last_numbers) number = unpacker.take<std::uint64_t>();
  rows.resize(unpacker.take_count<std::size_t>());
  for (std::shared_ptr<SharedRow>& row : rows) {
    row = std::make_shared<SharedRow>();
    row->level = &plan.levels()[unpacker.take_below<std::uint32_t>(plan.levels().size())];
    row->number = unpacker.take<std::uint64_t>();
    row->unpack_cells(unpacker);
  }
}

}  // namespace xmlmap::flattening
