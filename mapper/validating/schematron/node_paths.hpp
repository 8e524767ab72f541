#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "model/xpath/mode.hpp"
#include "model/xpath/tree/document.hpp"

namespace xmlmap::validating::schematron {

/// Writes the XPath of a document's nodes. Siblings are counted once, so any number of paths takes linear time.
class NodePaths {
 public:
  /// For people: `/Invoice/cac:InvoiceLine[2]/@id`.
  [[nodiscard]] std::string path_of(xpath::Node node);
  /// For programs, and so with no prefixes: `/*:Invoice[namespace-uri()='…'][1]`, or its like in XPath 1.0.
  [[nodiscard]] std::string location_of(xpath::Node node, xpath::Mode mode);

 private:
  struct Position {
    std::uint32_t number = 0;  ///< among the siblings of its name; 0 until they are counted
    bool is_only = true;
  };

  template <class WriteStep>
  std::string write(xpath::Node node, const WriteStep& write_step);
  Position position_of(xpath::Node node);

  std::uint64_t serial_ = 0;
  std::vector<Position> positions_;
};

}  // namespace xmlmap::validating::schematron
