#include "io/arrow/encode.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "model/value/base64.hpp"
#include "model/value/moment.hpp"
#include "model/value/number.hpp"

namespace xmlmap {
namespace {

template <class Value>
Value* room_for(ByteBuffer& buffer, std::size_t count) {
  auto* const values = reinterpret_cast<Value*>(buffer.reserve(count * sizeof(Value)));
  buffer.extend(count * sizeof(Value));
  return values;
}

template <class Test>
void put_bits(CellColumn cells, ByteBuffer& buffer, Test test) {
  auto* bytes = room_for<std::uint8_t>(buffer, (cells.size + 7) / 8);
  for (std::size_t row = 0; row < cells.size;) {
    unsigned byte = 0;
    for (unsigned bit = 0; bit < 8 && row < cells.size; ++bit) byte |= static_cast<unsigned>(test(cells[row++])) << bit;
    *bytes++ = byte;
  }
}

/// These two return whether a cell is null.
template <class Value, class Parse>
bool put_values(CellColumn cells, ByteBuffer& buffer, Parse parse) {
  auto* const values = room_for<Value>(buffer, cells.size);
  bool has_null = false;
  for (std::size_t row = 0; row < cells.size; ++row) {
    const Cell cell = cells[row];
    has_null |= cell.is_null();
    values[row] = cell.is_null() ? Value{} : static_cast<Value>(parse(cell.text()));
  }
  return has_null;
}

bool put_texts(CellColumn cells, ByteBuffer& offset_buffer, ByteBuffer& text_buffer) {
  constexpr std::size_t short_text = 32;
  auto* const offsets = room_for<std::int32_t>(offset_buffer, cells.size + 1);
  std::size_t size = 0;
  offsets[0] = 0;
  for (std::size_t row = 0; row < cells.size; ++row) offsets[row + 1] = static_cast<int>(size += cells[row].size());
  if (size > INT32_MAX) throw Error(ErrorCode::limit, {}, "a column of one Arrow batch cannot hold 2 GB of text");

  char* const text = room_for<char>(text_buffer, size);
  bool has_null = false;
  for (std::size_t row = 0; row < cells.size; ++row) {
    const Cell cell = cells[row];
    if (cell.is_null()) {
      has_null = true;
    } else if (cell.size() <= short_text) {
      std::memcpy(text + offsets[row], cell.data(), short_text);
    } else {
      std::memcpy(text + offsets[row], cell.data(), cell.size());
    }
  }
  return has_null;
}

bool put_bytes(CellColumn cells, ByteBuffer& offset_buffer, ByteBuffer& byte_buffer) {
  Arena arena;
  std::vector<Cell> decoded(cells.size);
  for (std::size_t row = 0; row < cells.size; ++row) {
    if (cells[row].is_null()) continue;
    char* const bytes = arena.reserve(decoded_size(cells[row].text()));
    decoded[row] = arena.keep(decode_base64(cells[row].text(), bytes) - bytes);
  }
  return put_texts({.first = decoded.data(), .size = decoded.size()}, offset_buffer, byte_buffer);
}

/// A plain number times ten to the power of `places`, in two's complement.
template <class Unsigned>
Unsigned scaled(std::string_view plain, int places) {
  const bool is_negative = plain.starts_with('-');
  const char* at = plain.data() + (is_negative ? 1 : 0);
  const char* const end = plain.data() + plain.size();
  Unsigned number = 0;
  for (; at != end && *at != '.'; ++at) number = number * 10 + (*at - '0');
  if (at != end) ++at;
  for (; places > 0; --places) number = number * 10 + (at == end ? 0 : *at++ - '0');
  return is_negative ? -number : number;
}

std::int64_t microseconds_of(std::string_view plain, TypeKind kind) {
  const Moment moment = Moment::from_plain(plain, kind);
  std::int64_t count = kind == TypeKind::time ? moment.seconds() : moment.utc_seconds();
  for (std::size_t at = 0; at < 6; ++at)
    count = count * 10 + (at < moment.fraction.size() ? moment.fraction[at] - '0' : 0);
  return count;
}

bool put_column(CellColumn cells, const Type& type, ByteBuffer& values, ByteBuffer& text) {
  using Plain = std::string_view;
  const int places = type.places.value_or(0);
  switch (type.kind) {
    case TypeKind::integer:
      return put_values<std::uint64_t>(cells, values, [](Plain plain) { return scaled<std::uint64_t>(plain, 0); });
    case TypeKind::decimal:
      return put_values<__uint128_t>(cells, values, [=](Plain plain) { return scaled<__uint128_t>(plain, places); });
    case TypeKind::floating:
      return put_values<double>(cells, values, parse_double);
    case TypeKind::boolean:
      put_bits(cells, values, [](Cell cell) { return cell.text().starts_with('t'); });
      return true;
    case TypeKind::date:
      return put_values<std::int32_t>(cells, values,
                                      [](Plain plain) { return Moment::from_plain(plain, TypeKind::date).days(); });
    case TypeKind::time:
    case TypeKind::datetime:
      return put_values<std::int64_t>(cells, values, [&](Plain plain) { return microseconds_of(plain, type.kind); });
    case TypeKind::binary:
      return put_bytes(cells, values, text);
    default:
      return put_texts(cells, values, text);
  }
}

/// What a structure points to. Each child has its own, since a consumer may move a child out of its parent.
template <class Structure>
struct Exported {
  std::string format;
  std::string name;
  std::array<ByteBuffer, buffers_per_column> buffers;
  std::array<const void*, buffers_per_column> addresses{};
  std::vector<ArrowOwner<Structure>> children;
  std::vector<Structure*> child_addresses;
};

template <class Structure>
ArrowOwner<Structure> owning(Structure structure, std::unique_ptr<Exported<Structure>> parts) {
  for (ArrowOwner<Structure>& child : parts->children) parts->child_addresses.push_back(child.get());
  structure.n_children = std::ssize(parts->children);
  structure.children = parts->child_addresses.data();
  structure.private_data = parts.release();
  structure.release = [](Structure* released) {
    delete static_cast<Exported<Structure>*>(released->private_data);
    released->release = nullptr;
  };
  return ArrowOwner(structure);
}

ArrowOwner<ArrowSchema> export_field(std::string format, std::string name,
                                     std::vector<ArrowOwner<ArrowSchema>> children = {}) {
  constexpr std::int64_t nullable = 2;
  auto parts = std::make_unique<Exported<ArrowSchema>>();
  parts->format = std::move(format);
  parts->name = std::move(name);
  parts->children = std::move(children);
  const ArrowSchema field{.format = parts->format.c_str(), .name = parts->name.c_str(), .flags = nullable};
  return owning(field, std::move(parts));
}

ArrowOwner<ArrowArray> export_column(std::int64_t rows, ColumnBuffers buffers) {
  auto parts = std::make_unique<Exported<ArrowArray>>();
  const bool has_nulls = !buffers[0].empty();
  const bool is_text = buffers[2].capacity() > 0;
  for (std::size_t index = has_nulls ? 0 : 1; index < buffers_per_column; ++index) {
    parts->buffers[index] = std::move(buffers[index]);
    parts->addresses[index] = parts->buffers[index].data();
  }
  const ArrowArray column{.length = rows,
                          .null_count = has_nulls ? -1 : 0,
                          .n_buffers = is_text ? 3 : 2,
                          .buffers = parts->addresses.data()};
  return owning(column, std::move(parts));
}

}  // namespace

void encode_column(CellColumn cells, const Type& type, ColumnBuffers buffers) {
  buffers[0].clear();
  buffers[1].clear();
  buffers[2] = {};
  if (put_column(cells, type, buffers[1], buffers[2])) {
    put_bits(cells, buffers[0], [](Cell cell) { return !cell.is_null(); });
  }
}

void encode_spellings(CellColumn cells, const ArrowForm& form, ColumnBuffers buffers) {
  Arena arena;
  std::vector<Cell> spellings(cells.size);
  for (std::size_t row = 0; row < cells.size; ++row) {
    if (!cells[row].is_null() && form.respells(cells[row], arena)) spellings[row] = cells[row];
  }
  encode_column({spellings.data(), 1, cells.size}, {}, buffers);
}

std::vector<Cell> text_cells(ColumnBuffers buffers, std::size_t rows) {
  const auto* const offsets = reinterpret_cast<const std::int32_t*>(buffers[1].data());
  std::vector<Cell> cells(rows);
  for (std::size_t row = 0; row < rows; ++row) {
    if (!buffers[0].empty() && (buffers[0].data()[row / 8] >> row % 8 & 1) == 0) continue;
    cells[row] = Cell::padded({buffers[2].data() + offsets[row], buffers[2].data() + offsets[row + 1]});
  }
  return cells;
}

ArrowOwner<ArrowSchema> export_schema(std::span<const ArrowForm> forms) {
  std::vector<ArrowOwner<ArrowSchema>> fields;
  for (const ArrowForm& form : forms) fields.push_back(export_field(form.format(), form.name));
  for (const ArrowForm& form : forms) {
    if (form.has_spellings) fields.push_back(export_field("u", form.name + std::string(spelling_suffix)));
  }
  return export_field("+s", "", std::move(fields));
}

ArrowOwner<ArrowArray> export_batch(std::size_t rows, std::span<ByteBuffer> buffers) {
  auto parts = std::make_unique<Exported<ArrowArray>>();
  const auto length = static_cast<std::int64_t>(rows);
  for (; !buffers.empty(); buffers = buffers.subspan(buffers_per_column)) {
    parts->children.push_back(export_column(length, buffers.first<buffers_per_column>()));
  }
  const ArrowArray batch{.length = length, .n_buffers = 1, .buffers = parts->addresses.data()};
  return owning(batch, std::move(parts));
}

}  // namespace xmlmap
