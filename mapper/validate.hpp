#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/files/input.hpp"
#include "mapper/run.hpp"
#include "model/mapping.hpp"

namespace xmlmap {

/// One thing that is wrong with a document.
struct Finding {
  enum class Level { error, warning, info };

  std::string source;
  std::uint64_t line = 0;  ///< 0 if it is unknown
  std::string path;        ///< as XPath; empty if the document is malformed
  std::string rule;  ///< value, missing, unexpected, repeated, dangling, assertion, malformed, limit, unchecked; or an
                     ///< assertion's id
  Level level = Level::error;
  std::string message;                   ///< the path, the cause and the cure; or an assertion's own text
  std::vector<std::string> diagnostics;  ///< of an assertion
  bool is_of_rules = false;

  /// One line for people, without the source and the line.
  [[nodiscard]] std::string text() const;

  [[nodiscard]] std::string_view level_name() const {
    return level == Level::error ? "error" : level == Level::warning ? "warning" : "info";
  }
};

struct ValidateOptions : RunOptions {
  std::vector<std::filesystem::path> schema_files;  ///< XSDs, or one DTD
  /// Gives the schema and the rules where none are named here, and says where `embedded` documents are. It may be null.
  const Mapping* mapping = nullptr;
  std::string query;                              ///< with `embedded`, for a database
  std::vector<std::filesystem::path> rule_files;  ///< Schematron
  std::string phase;                              ///< of the rules; empty: their default
  /// If set, it is given the standard's report (SVRL) on all documents, piece by piece, called as a `FindingReport` is.
  std::function<void(std::string_view)> write_svrl;
};

struct ValidateSummary {
  std::uint64_t documents = 0;
  std::uint64_t invalid = 0;  ///< the documents that have a finding of the level `error`
  std::uint64_t findings = 0;
  std::vector<std::string> notes;  ///< what was passed over
};

/// Is called for one finding at a time, in the order of the input, on any of the run's threads. It may throw.
using FindingReport = std::function<void(const Finding&)>;

/// Checks documents against a schema, rules or both, on all threads. Throws a mapping error for a wrong schema or rule.
/// Memory: `options.memory`, the largest value, and the findings of one document's keys; with rules, one document on
/// each thread.
ValidateSummary validate(std::span<const std::string> inputs, const FindingReport& report,
                         const ValidateOptions& options);
ValidateSummary validate(DocumentSource& documents, const FindingReport& report, const ValidateOptions& options);

}  // namespace xmlmap
