#pragma once

#include "io/tables/open.hpp"
#include "model/support/utf8.hpp"

// What holds for tables in every format.

namespace xmlmap {

/// For a message: "orders, lines".
[[nodiscard]] std::string table_names(std::span<const TableLayout> layouts);

/// The columns of a table of text with these names.
[[nodiscard]] std::vector<ColumnLayout> text_columns(std::span<const std::string> names);
/// A table of text with all of `headings`, and `wanted` spelt as it is there. Throws at `place` if one is missing.
[[nodiscard]] TableLayout text_layout(const std::vector<std::string>& headings, std::span<const ColumnLayout> wanted,
                                      const Place& place);

/// The same on every machine and in every version, since it ends up in names.
[[nodiscard]] std::uint64_t lasting_hash(std::string_view text);
/// `name` if it fits; else its start and a hash of all of it, so that long names stay apart.
[[nodiscard]] std::string shortened_name(std::string_view name, std::size_t most_bytes);

void refuse_other_mapping(const std::string& mapping, const std::optional<StoredMapping>& stored);

/// The error for a folder, workbook or database that has `found`, but none of the tables.
[[nodiscard]] Error no_table_found(const std::string& location, std::span<const TableLayout> layouts,
                                   const std::vector<std::string>& found, std::string hint);

}  // namespace xmlmap
