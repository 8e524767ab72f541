#pragma once

#include <string>
#include <vector>

#include "mapper/flatten.hpp"

namespace xmlmap::test {

/// Collects tables as CSV. A later run adds its rows to them.
class CsvTables {
 public:
  [[nodiscard]] FlattenTarget target();
  /// With an empty line between the tables.
  [[nodiscard]] std::string text() const;

 private:
  std::vector<std::string> tables_;
};

struct Flattened {
  std::string tables;   ///< as `CsvTables` gives them
  std::string rejects;  ///< without the header
  Summary summary;
};

/// Flattens documents from memory, named 1.xml, 2.xml and so on. If `options.rejects` is set, its value is ignored.
Flattened flatten_documents(const std::string& yaml, const std::vector<std::string>& documents,
                            FlattenOptions options = {}, bool use_libxml2 = false);

/// The tables of one document, which must be the same with any threads and pieces, and through libxml2.
[[nodiscard]] std::string tables_of(const std::string& yaml, const std::string& document,
                                    const FlattenOptions& options = {});

[[nodiscard]] FlattenOptions with_rejects();

}  // namespace xmlmap::test
