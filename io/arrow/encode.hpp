#pragma once

#include <span>
#include <vector>

#include "io/arrow/column_form.hpp"
#include "io/bytes.hpp"

// From cells to Arrow's buffers, and from those to the structures of the C interface.

namespace xmlmap {

/// A column lies in this many buffers: validity (empty if nothing is null), values or offsets, and text.
inline constexpr std::size_t buffers_per_column = 3;
using ColumnBuffers = std::span<ByteBuffer, buffers_per_column>;

/// A value that `ArrowForm::misfit` would refuse is cut to fit.
void encode_column(CellColumn cells, const Type& type, ColumnBuffers buffers);
/// The column NAME$written.
void encode_spellings(CellColumn cells, const ArrowForm& form, ColumnBuffers buffers);
/// The cells of a column that was encoded as text. They lie in its buffers.
[[nodiscard]] std::vector<Cell> text_cells(ColumnBuffers buffers, std::size_t rows);

/// A field for each form, and then those for spellings.
[[nodiscard]] ArrowOwner<ArrowSchema> export_schema(std::span<const ArrowForm> forms);
/// Takes the buffers of the columns, in the schema's order.
[[nodiscard]] ArrowOwner<ArrowArray> export_batch(std::size_t rows, std::span<ByteBuffer> buffers);

}  // namespace xmlmap
