#include "mapper/spill/packing.hpp"

#include "mapper/matching/block.hpp"
#include "model/error.hpp"

namespace xmlmap::flattening {
namespace {

enum class CellKind : std::uint8_t { value, null_mark, alias_mark };

}  // namespace

void Packer::put_cell(Cell cell) {
  if (marks::is_mark(cell)) return put(cell.data() == marks::null.data() ? CellKind::null_mark : CellKind::alias_mark);
  put(CellKind::value);
  append_cell(bytes_, cell);
}

Cell Unpacker::take_cell() {
  const auto kind = take<CellKind>();
  if (kind == CellKind::value) return checked(reader_.cell());
  return kind == CellKind::null_mark ? marks::null : marks::alias;
}

void Unpacker::refuse() {
  throw Error(ErrorCode::usage, {}, "the context of this part of a file is damaged",
              "pass it on as split_file gave it");
}

}  // namespace xmlmap::flattening
