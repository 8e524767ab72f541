#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "importer/script/script.hpp"
#include "model/value/type.hpp"

namespace xmlmap::importing {

/// A file that runs read. Copies share the commands that make it, which join the script when it is first needed.
class InputFile {
 public:
  InputFile() = default;
  explicit InputFile(ShellWord name) : name_(std::move(name)) {}
  InputFile(ShellWord name, std::function<void()> add_commands);

  [[nodiscard]] const ShellWord& name() const { return name_; }
  /// The name, once the script makes the file.
  [[nodiscard]] const ShellWord& made() const;

 private:
  ShellWord name_;
  std::shared_ptr<std::function<void()>> add_commands_;
};

struct TableField {
  std::string name;
  TypeKind kind = TypeKind::text;
};

/// The column that is true in every row of a file of ours. So no row is blank, and a join can tell that it found one.
inline const std::string present_column = "present";

/// The layout of a text file that holds one table.
struct TextTable {
  YamlDraft text;  ///< empty for plain CSV
  std::vector<TableField> fields;
  bool has_header = true;
  bool has_present_column = false;
  std::string missing_header;  ///< the line that would name its fields, if one can be put before them
  std::string own_file;        ///< its name, if it lies beside the mappings

  /// Null if there is none.
  [[nodiscard]] const TableField* field(const std::string& name) const;
  /// Draws its fields under `node`, and gives its layout to the table of that `loop`.
  void describe(YamlDraft& node, YamlDraft& mapping, const std::string& loop) const;
};

/// A file, and the one mapping that reads it. Each flow that is written down becomes a table of that mapping.
struct Source {
  /// An XML file, or a table with `embedded` documents. The mapping has no tree yet.
  Source(const std::string& reader, InputFile input);
  /// A table. `field_names` has its fields.
  Source(const std::string& reader, InputFile input, TextTable layout, Names field_names);

  /// Draws a loop on a node of the tree.
  std::string add_loop(YamlDraft& node, std::string_view wish);
  /// Saves the mapping, and gives a flatten of the file with no output. `is_complete` says that it gets no more tables.
  [[nodiscard]] Run start_run(Script& script, bool is_complete = false);

  InputFile file;
  std::optional<TextTable> table;
  MappingDraft mapping;
  Names names;
  std::vector<std::string> loops;
  std::set<std::string> free_loops;  ///< those whose own table a flow may take
  bool goes_on = false;              ///< past bad rows

 private:
  SavedMapping saved_;
  std::size_t saved_lookups_ = 0;
  std::optional<ShellWord> table_as_xml_;
};

/// NAME or NAME TYPE.
[[nodiscard]] std::string declared(const std::string& name, TypeKind kind);
/// A document passes through a table as text.
[[nodiscard]] inline TypeKind as_field(TypeKind kind) { return kind == TypeKind::xml ? TypeKind::text : kind; }

}  // namespace xmlmap::importing
