#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "mapper/validate.hpp"

// The standard's report, in the Schematron Validation Report Language. Each function gives whole lines of it.

namespace xmlmap::validating::schematron {

struct Assertion;
struct Pattern;
struct Rule;
struct RuleSet;

[[nodiscard]] std::string svrl_head(std::span<const std::unique_ptr<RuleSet>> sets);
inline constexpr std::string_view svrl_tail = "</svrl:schematron-output>\n";

[[nodiscard]] std::string svrl_of(const Pattern& pattern, const std::string& document);
[[nodiscard]] std::string svrl_of(const Rule& rule);

/// What an assertion says about one node.
struct Outcome {
  std::string location;
  std::string message;
  std::vector<std::string> diagnostics;  ///< one for each of the assertion's, or none if its test failed
  std::vector<std::string> properties;   ///< likewise
  bool is_unevaluated = false;           ///< the test failed, and so it is an error whatever its level
};
[[nodiscard]] std::string svrl_of(const Assertion& assertion, const Outcome& outcome);

/// A finding that is of no assertion, as if it were, in a pattern of its own.
[[nodiscard]] std::string svrl_of(const Finding& finding);

}  // namespace xmlmap::validating::schematron
