#pragma once

#include "io/tables.hpp"

// What holds for tables in every format.

namespace xmlmap {

/// For a message: "orders, lines".
[[nodiscard]] std::string table_names(std::span<const TableLayout> layouts);

/// False if `mapping` is stored already. Throws if another one is.
[[nodiscard]] bool needs_saving(const std::string& mapping, const std::optional<StoredMapping>& stored);

/// The error for a folder, workbook or database that has `found`, but none of the tables.
[[nodiscard]] Error no_table_found(const std::string& location, std::span<const TableLayout> layouts,
                                   const std::vector<std::string>& found, std::string hint);

}  // namespace xmlmap
