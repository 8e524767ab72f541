#pragma once

#include <span>
#include <string>

#include "mapper/flatten.hpp"
#include "mapper/loading/new_documents.hpp"

// Flatten to a target that has a ledger.

namespace xmlmap::loading {

[[nodiscard]] Ledger ledger_of(const std::string& location, const Mapping& mapping);

/// Takes `documents` from their start.
Summary flatten_new(const Mapping& mapping, NewDocuments& documents, FlattenTarget target,
                    const FlattenOptions& options);

Summary flatten_once(const Mapping& mapping, DocumentSource& documents, const FlattenTarget& target,
                     const FlattenOptions& options);
/// With `embedded`, the ledger lists the files that hold the documents.
Summary flatten_once(const Mapping& mapping, std::span<const std::string> inputs, const FlattenTarget& target,
                     const FlattenOptions& options);

}  // namespace xmlmap::loading
