#pragma once

#include <chrono>
#include <map>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "model/xpath/evaluate/expression.hpp"

namespace xmlmap::xpath {

/// A name that some test asks for. Each document finds its own key for it, once.
struct TestedName {
  NodeKind kind = NodeKind::element;
  std::string uri;
  std::string local;
};
using TestedNameId = std::uint32_t;

struct UserFunction {
  FunctionSignature signature;
  std::vector<Slot> parameters;
  const Expression* body = nullptr;
};

struct Key {
  struct Definition {
    const Expression* match = nullptr;
    const Expression* use = nullptr;
  };
  std::vector<Definition> definitions;
  Dependencies uses;
};

/// What a `Program` holds.
struct ProgramParts {
  ProgramOptions options;
  std::vector<NewExpression> expressions;
  std::unordered_map<std::string_view, const Expression*> by_identity;
  std::vector<TestedName> names;
  std::unordered_map<std::string, TestedNameId> name_ids;
  std::map<std::pair<ExpandedName, std::size_t>, UserFunction> functions;  ///< by name and number of parameters
  std::map<ExpandedName, Key> keys;
  /// What `current-dateTime()` gives, on all threads.
  std::chrono::system_clock::time_point now = std::chrono::system_clock::now();
  Slot slots = any_variable_slot + 1;
  std::uint32_t caches = 0;

  [[nodiscard]] TestedNameId id_of(const NodeTest& exact_test);
};

}  // namespace xmlmap::xpath
