#pragma once

#include <span>
#include <vector>

#include "mapper/flattening/finish/selection.hpp"

// Which input each row and reject comes from.

namespace xmlmap::flattening {

/// Fills `inputs` in the batch of a block that is finished. `selections` are its rows, by `Outputs::tables`.
void list_input_parts(const Outputs& outputs, std::span<const Selection> selections, RowBlock& block);

/// Adds a batch's parts to the inputs so far, and settles which of them start one. Batches come in order.
void tally_inputs(RowBatch& batch, std::vector<InputTally>& inputs);

}  // namespace xmlmap::flattening
