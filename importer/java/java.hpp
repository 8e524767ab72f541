#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "importer/java/java_syntax.hpp"
#include "importer/script/value.hpp"

namespace xmlmap::importing {

/// What an expression can refer to where it stands. Either may be unset.
struct JavaScope {
  /// For `row1.price`, `Var.total`, `context.rate` or `row1.doc:/a/b`.
  std::function<std::optional<Value>(const std::string& name)> value_of;
  /// For `Numeric.sequence`.
  std::function<Value(const std::string& name, long long start, long long step)> next_in_sequence;
};

/// Throws `Untranslatable`.
[[nodiscard]] Value translate_java(std::string_view source, const JavaScope& scope);

/// The variable that `context.NAME`, `context.getProperty("NAME")`, `jobName` or `pid` reads.
[[nodiscard]] std::optional<std::string> variable_in(const Java& java);

/// A method of a value, which is then the first of `operands`, or of `owner`, which is a class or "new".
[[nodiscard]] Value translate_call(const std::string& owner, const std::string& method, std::vector<Value> operands);

/// Java's `equals`, for which null is a value like any other.
[[nodiscard]] Value equality(const Value& left, const Value& right);
/// What a value adds to a string.
[[nodiscard]] Value in_string(const Value& value);

}  // namespace xmlmap::importing
