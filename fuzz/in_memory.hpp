#pragma once

#include <map>
#include <string>
#include <string_view>

#include "mapper/flatten.hpp"

// Runs that touch no file.

namespace xmlmap::fuzz {

/// Small enough for an input to reach them, and for a run to be quick.
inline constexpr Limits small_limits = {.depth = 100, .attributes = 100, .value_bytes = 1 << 16, .aliases = 2'000};

/// Gives `document`, which must outlive it, if there is one.
class OneDocument final : public DocumentSource {
 public:
  explicit OneDocument(std::optional<std::string_view> document) : document_(document) {}
  std::optional<Document> next() override;

 private:
  std::optional<std::string_view> document_;
};

/// Text by the table's name.
using TextTables = std::map<std::string, std::string>;

/// Neither takes a mapping that has lookups or embedded documents, since those name files and databases.
[[nodiscard]] TextTables flattened(const Mapping& mapping, std::string_view document, FlattenOptions options = {},
                                   bool use_libxml2 = false);
[[nodiscard]] std::string built(const Mapping& mapping, const TextTables& tables);
[[nodiscard]] bool stays_in_memory(const Mapping& mapping);

}  // namespace xmlmap::fuzz
