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
};

[[nodiscard]] Value text_literal(const std::string& text);
[[nodiscard]] Value condition(std::string sql);
/// `a and b and …`; true if there are none.
[[nodiscard]] Value all_of(const std::vector<Value>& conditions);
[[nodiscard]] Value converted(const Value& value, TypeKind kind);
/// A text that differs for any two values, also when several are joined.
[[nodiscard]] std::string in_key(const Value& value);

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

/// How a component makes values of the texts that it reads.
struct Reading {
  explicit Reading(const Options& component);

  /// The column's name for the tree, with its type if the tree can do the reading.
  [[nodiscard]] std::string declaration(const std::string& name, const Column& column) const;
  /// The value of a column that is declared so.
  [[nodiscard]] Value value(const std::string& name, const Column& column) const;

  NumberMarks marks;
  bool checks_dates = false;
  bool trims = false;
  bool only_text = false;  ///< expressions read all types, so that a bad value spoils nothing but its own row

 private:
  [[nodiscard]] TypeKind declared_kind(const Column& column) const;
  [[nodiscard]] std::string parsed(const std::string& text, const Column& column) const;
};

}  // namespace xmlmap::importing
