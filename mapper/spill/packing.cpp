#include "mapper/spill/packing.hpp"

#include "mapper/matching/block.hpp"

namespace xmlmap::flattening {
namespace {

// A cell starts with its size, or is one of these.
constexpr std::uint32_t packed_null = UINT32_MAX;
constexpr std::uint32_t packed_null_mark = UINT32_MAX - 1;
constexpr std::uint32_t packed_alias_mark = UINT32_MAX - 2;

}  // namespace

void Packer::put_cell(Cell cell) {
  std::uint32_t size = cell.is_null() ? packed_null : cell.size();
  if (marks::is_mark(cell)) size = cell.data() == marks::null.data() ? packed_null_mark : packed_alias_mark;
  put(size);
  bytes_.append(cell.text());
}

Cell Unpacker::take_cell() {
  const auto size = take<std::uint32_t>();
  if (size >= packed_alias_mark)
    return size == packed_null ? Cell() : size == packed_null_mark ? marks::null : marks::alias;
  const Cell cell = Cell::padded(bytes_.substr(0, size));
  bytes_.remove_prefix(size);
  return cell;
}

}  // namespace xmlmap::flattening
