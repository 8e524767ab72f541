#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "model/xpath/syntax/syntax.hpp"

// What the text of an expression tells about the nodes that it concerns, without a document.

namespace xmlmap::validating::schematron {

/// The last steps of the path from the document down to a node.
struct PathEnd {
  std::vector<xpath::NodeTest> steps;  ///< the outermost first; one without a kind is any child
  bool starts_at_document = false;
  bool is_exact = true;  ///< false: a node must have this end, but a predicate or a step further out may yet refuse it

  [[nodiscard]] bool fits(xpath::Node node) const;
};

/// A node that matches `pattern` has one of these ends.
[[nodiscard]] std::vector<PathEnd> ends_of_pattern(const xpath::Syntax& pattern);

/// In a document where no node has one of these ends, `test` has the boolean value `truth`, whatever its context is.
/// Nothing if its text does not show that.
[[nodiscard]] std::optional<std::vector<PathEnd>> ends_that_matter(const xpath::Syntax& test, bool truth);

/// A condition on its name alone that a node must meet to match `pattern`, as in `*[ends-with(name(), 'ID')]`.
[[nodiscard]] std::optional<xpath::Syntax> name_condition_of(const xpath::Syntax& pattern);

/// As `Fault::names`: the steps to the only node that `test` looks at. Empty if there is no such node.
[[nodiscard]] std::vector<std::string> only_node_of(const xpath::Syntax& test);

/// True if it has the same value in every document, given that the variables for which `is_fixed` holds do.
[[nodiscard]] bool is_constant(const xpath::Syntax& value,
                               const std::function<bool(const xpath::ExpandedName&)>& is_fixed);

}  // namespace xmlmap::validating::schematron
