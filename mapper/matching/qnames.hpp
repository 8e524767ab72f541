#pragma once

#include "io/xml/events.hpp"
#include "mapper/matching/row_builder.hpp"

namespace xmlmap::flattening {

/// As `RowBuilder::take`, for a QName in `tag`: the row gets it with the mapping's prefix. See model/qname.hpp.
void take_qname(const Plan& plan, RowBuilder& rows, RowBuilder::Handle row, const Slot& slot, Cell text, const Tag& tag,
                const XmlPosition& position);

}  // namespace xmlmap::flattening
