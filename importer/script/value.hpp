#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "importer/talend/job.hpp"

namespace xmlmap::importing {

/// An expression of the mapping language.
struct Value {
  std::string sql = "null";
  TypeKind kind = TypeKind::text;
  bool nullable = true;
  std::optional<std::string> constant;  ///< the text of a literal

  [[nodiscard]] bool is_null() const { return sql == "null"; }
  /// In brackets, if an operator beside it could split it.
  [[nodiscard]] std::string operand() const;
  /// True if it names this column of its own row.
  [[nodiscard]] bool reads(std::string_view column) const;
};

[[nodiscard]] Value text_literal(const std::string& text);
[[nodiscard]] Value condition(std::string sql, bool nullable = true);
/// True where `value` is false or null.
[[nodiscard]] Value is_not_true(const Value& value);
/// The plainest spelling of a condition for `where`, to which null is as false.
[[nodiscard]] std::string as_filter(const Value& value);
/// `a and b and …`; true if there are none.
[[nodiscard]] Value all_of(const std::vector<Value>& conditions);
[[nodiscard]] Value converted(const Value& value, TypeKind kind);
/// A text that differs whenever one of the values does.
[[nodiscard]] Value key_of(const std::vector<Value>& values);

/// These take any of Java's patterns that has only letters that we know.
[[nodiscard]] std::string formatted_date(const std::string& date, const std::string& pattern);
[[nodiscard]] std::string parsed_date(const std::string& text, const std::string& pattern, bool is_strict);

/// The marks in numbers, if a component has its own.
struct NumberMarks {
  std::string thousands;
  std::string decimal;
};
[[nodiscard]] NumberMarks marks_of(const Options& component);

/// How Talend writes a value. Integers and booleans keep their kind, since we spell them alike.
[[nodiscard]] Value as_written(const Value& value, const Column& column = {}, const NumberMarks& marks = {});

/// What Java gives a column of a primitive type that has no value, and null for any other.
[[nodiscard]] Value zero_of(const Column& column);

/// How a component makes values of the texts that it reads.
struct Reading {
  explicit Reading(const Options& component);

  /// The column's type if the tree can do the reading, and else text.
  [[nodiscard]] TypeKind declared_kind(const Column& column) const;
  /// The column's name for the tree, with that type.
  [[nodiscard]] std::string declaration(const std::string& name, const Column& column) const;
  /// The value of a column that is declared so.
  [[nodiscard]] Value value(const std::string& name, const Column& column) const;

  NumberMarks marks;
  bool checks_dates = false;
  bool trims = false;
  bool only_text = false;  ///< expressions read all types, so that a bad value spoils nothing but its own row

 private:
  [[nodiscard]] std::string parsed(const std::string& text, const Column& column) const;
};

}  // namespace xmlmap::importing
