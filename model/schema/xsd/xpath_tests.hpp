#pragma once

#include <deque>
#include <string>
#include <vector>

#include "model/schema/xsd/node.hpp"
#include "model/xpath/program.hpp"

namespace xmlmap {

/// The `test` of an `xs:assert`, `xs:assertion` or `xs:alternative`.
struct XPathTest {
  std::string text;     ///< on one line
  std::string message;  ///< the author's own words for a failure, if there are any
  const xpath::Expression* expression = nullptr;

  /// What it can see of its element besides the attributes: all, or only the children of these local names.
  bool reads_all = false;
  std::vector<std::string> children_read;
};

/// All the tests of one schema. Once that is loaded they are read-only, and threads share them.
class XPathTests {
 public:
  /// Throws a `mapping` error at the node if its test is no XPath 2.0.
  const XPathTest& add(XsdNode node);

  [[nodiscard]] const xpath::Program& program() const { return program_; }
  /// `$value`
  [[nodiscard]] xpath::Variable value() const { return value_; }

 private:
  xpath::Program program_;
  xpath::Variable value_ = program_.add_variable();
  std::deque<XPathTest> tests_;
};

}  // namespace xmlmap
