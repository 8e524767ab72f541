#pragma once

#include "model/xpath/syntax/cursor.hpp"
#include "model/xpath/syntax/syntax.hpp"

namespace xmlmap::xpath {

/// The part of the parser that reads names, node tests and types.
class TypeParser {
 public:
  TypeParser(Cursor& cursor, const ParseOptions& options) : cursor_(cursor), options_(options) {}

  /// `offset` is where the name stood.
  [[nodiscard]] ExpandedName resolve(std::string_view name, std::string_view default_uri, std::size_t offset) const;
  [[nodiscard]] ExpandedName resolve_element_name(std::string_view name, std::size_t offset) const {
    return resolve(name, options_.default_namespace, offset);
  }
  [[nodiscard]] bool at_kind_test() const;
  NodeTest kind_test();
  NodeTest name_test(NodeKind kind);
  SequenceType sequence_type();
  /// The target of a cast.
  SequenceType single_type();

 private:
  ItemType atomic_type();
  void read_name_and_type(NodeTest& test);

  Cursor& cursor_;
  const ParseOptions& options_;
};

}  // namespace xmlmap::xpath
