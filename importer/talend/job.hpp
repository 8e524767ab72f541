#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "importer/element.hpp"
#include "model/value/type.hpp"

namespace xmlmap::importing {

/// A column of a Talend schema, or a node of a mapper's tree.
struct Column {
  std::string name;
  std::string type = "String";  ///< Java's name for it
  bool nullable = true;
  std::string pattern;        ///< as Java
  std::string default_value;  ///< as Java
  std::optional<long long> precision;

  /// Throws `Untranslatable` for a type that we lack.
  [[nodiscard]] TypeKind kind() const;
  [[nodiscard]] std::string date_pattern() const;
};

[[nodiscard]] Column column_of(const Element& element);

/// The values of a component's options, or of one row of a table among them.
/// What is not as a method expects is `Untranslatable`.
struct Options {
  std::map<std::string, std::string> values;

  /// As it is stored; empty if it is missing.
  [[nodiscard]] std::string raw(const std::string& name) const;
  [[nodiscard]] bool is_on(const std::string& name, bool by_default = false) const;
  /// Of a Java constant.
  [[nodiscard]] std::string text(const std::string& name, const std::string& by_default = "") const;
  /// Nothing if it is empty or negative.
  [[nodiscard]] std::optional<std::size_t> count(const std::string& name) const;
  [[nodiscard]] std::string encoding() const { return text("ENCODING", "ISO-8859-15"); }
  void refuse_if_on(std::initializer_list<const char*> names) const;
};

struct FlowSchema {
  std::string name;
  std::string label;
  std::string connector = "FLOW";
  std::vector<Column> columns;
};

struct Component : Options {
  std::string name;
  std::string type;
  std::map<std::string, std::vector<Options>> tables;
  std::vector<FlowSchema> schemas;
  Element map;  ///< what the editor of a tMap or tXMLMap holds

  [[nodiscard]] const std::vector<Options>& table(const std::string& table_name) const;
  /// Those of the first schema of that connector.
  [[nodiscard]] const std::vector<Column>& columns(const std::string& connector = "FLOW") const;
  /// By its name or its label; null if there is none.
  [[nodiscard]] const FlowSchema* schema(const std::string& wanted) const;
};

struct Connection {
  enum class Kind { rows, on_success, other };

  Kind kind = Kind::rows;
  std::string connector = "FLOW";
  std::string label;
  std::string source;
  std::string target;
  std::string schema;
  long long order = 0;  ///< among the inputs of its target, or the triggers of its source
};

struct Job {
  std::vector<std::pair<std::string, std::string>> variables;  ///< with their defaults
  std::map<std::string, std::string> variable_types;           ///< as `Column::type`
  std::vector<Component> components;                           ///< without those that are switched off
  std::vector<Connection> connections;
  std::vector<std::string> notes;
  bool loads_context = false;  ///< from a file or database, by the job's settings
};

[[nodiscard]] Job read_job(const Element& root, const std::filesystem::path& file, const Limits& limits);

/// A job that moves the file of an XML metadata item to CSV, or for an output item the other way.
[[nodiscard]] Job job_of_metadata(const Element& root, const Element& connection);

}  // namespace xmlmap::importing
