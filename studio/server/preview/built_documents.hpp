#pragma once

#include <filesystem>
#include <string>

#include "mapper/validating/check.hpp"
#include "studio/server/preview/report.hpp"

namespace xmlmap::studio {

/// A private temporary folder for what one build writes.
class BuiltDocuments {
 public:
  explicit BuiltDocuments(const Mapping& mapping);
  ~BuiltDocuments();
  BuiltDocuments(const BuiltDocuments&) = delete;
  BuiltDocuments& operator=(const BuiltDocuments&) = delete;

  /// Outputs for build.
  [[nodiscard]] std::string any_number() const { return folder_ / (is_table_ ? "out.csv" : "{n}.xml"); }
  [[nodiscard]] std::string only_one() const { return folder_ / (is_table_ ? "out.csv" : "out.xml"); }

  /// The start of their text, one after the other. What `check`, which may be null, finds in all of them goes to
  /// `report`.
  [[nodiscard]] Json inspect(const validating::Check* check, const RunControl* control, Report& report) const;

 private:
  std::filesystem::path folder_;
  bool is_table_;
};

}  // namespace xmlmap::studio
