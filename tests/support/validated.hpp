#pragma once

#include <string>
#include <vector>

#include "mapper/validate.hpp"
#include "tests/support/scratch.hpp"

namespace xmlmap::test {

/// Validates documents in a scratch folder.
struct Validated : Scratch {
  void use(const std::string& schema, const std::string& name = "s.xsd") {
    options.schema_files = {write(name, schema)};
  }

  std::vector<Finding> findings(const std::string& document) const {
    const std::string input = write("in.xml", document);
    std::vector<Finding> all;
    validate(
        {&input, 1}, [&](const Finding& finding) { all.push_back(finding); }, options);
    return all;
  }
  /// The rule and path of each finding, as in "value /d/@k, missing /d".
  std::string faults(const std::string& document) const {
    std::string seen;
    for (const Finding& finding : findings(document))
      seen += (seen.empty() ? "" : ", ") + finding.rule + ' ' + finding.path;
    return seen;
  }

  ValidateOptions options;
};

}  // namespace xmlmap::test
