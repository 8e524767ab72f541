#include <fmt/core.h>

#include <algorithm>
#include <list>

#include "importer/talend/components/text_input.hpp"

namespace xmlmap::importing {
namespace {

/// A file of several record types, which a build nests as XML for a flatten to take each type from.
class RecordFile {
 public:
  struct Type {
    std::string name;  ///< what its children call it
    const FlowSchema* schema = nullptr;
    std::string loop;
    std::vector<std::string> path;
    std::vector<FlowColumn> columns;
  };

  /// `has_whole_fields` says that no column is put together from pieces, so that the tree can do the trimming.
  RecordFile(const Translation& translation, bool has_whole_fields)
      : translation_(translation),
        reading_(translation.component),
        source_(std::make_shared<Source>(translation.component.name + "_flows", InputFile())) {
    const bool trims = translation.component.is_on("TRIMALL", true);
    if (trims && has_whole_fields) tree()["records"]["$trim"] = "true";
    reading_.trims = trims && !has_whole_fields;
    reading_.only_text = true;
  }

  [[nodiscard]] const Type& type(const std::string& name) const {
    const auto found = std::ranges::find(types_, name, &Type::name);
    if (found == types_.end()) throw Untranslatable(fmt::format("the parent {} is not listed before its child", name));
    return *found;
  }

  Type& add_type(const std::string& name, const Options& entry, const std::string& parent) {
    const FlowSchema* schema = translation_.component.schema(entry.raw("SCHEMA"));
    if (schema == nullptr || schema->columns.empty()) throw Untranslatable("there is no schema " + entry.raw("SCHEMA"));
    Type added{name, schema, source_->names.fresh_table(entry.raw("SCHEMA") + "_record")};
    added.path = parent.empty() ? std::vector<std::string>{"records"} : type(parent).path;
    added.path.push_back(added.loop);
    YamlDraft& node = tree().at(added.path);
    node["$loop"] = added.loop;
    source_->loops.push_back(added.loop);
    source_->goes_on |= skips_bad_values(translation_.component, schema->columns);
    node["$position"] = source_->names.fresh(added.loop + "_place");
    return types_.emplace_back(std::move(added));
  }

  YamlDraft& table(const Type& type) { return tables_[type.loop]; }

  std::string add_field(const Type& type, const Column& column) {
    std::string name = source_->names.fresh(column.name);
    tree().at(type.path)[name]["$column"] = name;
    return name;
  }

  void add_column(Type& type, const std::string& text) {
    const Column& column = type.schema->columns[type.columns.size()];
    type.columns.push_back({column, reading_.value(text, column)});
  }

  void give(const ShellWord& file, YamlDraft text) {
    const Component& component = translation_.component;
    Script& script = translation_.script;
    MappingDraft nesting{component.name, fmt::format("Nests the records that {} reads.", component.name),
                         source_->mapping.yaml};
    nesting.yaml["text"] = std::move(text);
    nesting.yaml["tables"] = tables_;
    const bool goes_on = !component.is_on("DIE_ON_ERROR") || !component.is_on("DIE_ON_UNKNOWN_HEADER");
    if (goes_on) {
      translation_.note(
          "a line of an unknown type or with no parent is listed on standard error and left out, and so are the "
          "lines that may belong to it.");
    }
    const ShellWord document = script.temporary_file(component.name, "xml");
    script.add_run({"build", {file}, {script.save(nesting)}, document, {}, goes_on});
    source_->file = InputFile(document);
    source_->mapping.purpose = fmt::format("Takes the flows of {} from its nested records.", component.name);

    for (const Connection* output : translation_.outputs()) {
      const auto found = std::ranges::find(types_, component.schema(output->schema), &Type::schema);
      if (found != types_.end())
        translation_.give(*output, {.source = source_, .loops = {found->loop}, .columns = found->columns});
    }
  }

 private:
  YamlDraft& tree() { return source_->mapping.yaml["tree"]; }

  const Translation& translation_;
  Reading reading_;
  std::shared_ptr<Source> source_;
  YamlDraft tables_;
  std::list<Type> types_;
};

/// Talend's is empty, `n`, `min,max` or `min,*`. Too few children only stop a job that dies on errors.
void limit_occurrences(const Component& component, const Options& entry, YamlDraft& table) {
  std::string cardinality = entry.raw("CARDINALITY");
  std::erase_if(cardinality, [](char character) { return character == '"' || character == ' '; });
  if (cardinality.empty()) return;
  const std::vector<std::string> bounds = parts_of(cardinality, ",");
  const std::string range =
      (component.is_on("DIE_ON_ERROR") ? bounds.front() : "0") + ".." + (bounds.back() == "*" ? "" : bounds.back());
  if (range != "0..") table["occurs"] = range;
}

void add_delimited_type(const Component& component, const Options& entry, std::size_t code_at, RecordFile& file) {
  const std::string code = entry.text("RECORD");
  const std::string parent = entry.text("PARENT_RECORD");
  RecordFile::Type& type = file.add_type(code, entry, parent);
  YamlDraft& table = file.table(type);
  table["record"] = code;
  if (component.is_on("USE_MULTISEPARATORS")) table["text"]["delimiter"] = entry.text("FIELDDELIMITED", ";");
  const std::vector<Column>& columns = type.schema->columns;
  table["columns"] = YamlDraft(std::vector<std::string>());
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const std::string text = i == code_at ? text_literal(code).sql : file.add_field(type, columns[i]);
    if (i != code_at) table["columns"].add(text);
    file.add_column(type, text);
  }
  if (parent.empty()) return;
  limit_occurrences(component, entry, table);
  const RecordFile::Type& outer = file.type(parent);
  Value key{outer.loop + "_row", TypeKind::integer};
  for (const Options& other : component.table("SCHEMAS")) {
    const std::optional<std::size_t> place =
        other.text("RECORD") == parent ? other.count("KEY_COLUMN_INDEX") : std::nullopt;
    if (place && *place >= outer.columns.size()) throw Untranslatable("KEY_COLUMN_INDEX is past the last column");
    if (place) key = outer.columns[*place].value;
  }
  type.columns.back().value = converted(key, columns.back().kind());
}

struct Span {
  std::size_t start = 0;
  std::size_t end = 0;
};

/// Stands for `*`, and for what a line may have after its last field.
constexpr std::size_t rest_of_line = 2000;

std::size_t width_in(const std::string& text) {
  const std::optional<long long> width = stripped(text) == "*" ? rest_of_line : whole_number(stripped(text));
  if (!width || *width < 0 || *width > 1'000'000) throw Untranslatable(text + " is no width or position");
  return *width;
}

/// The record code takes its characters from the columns that it overlaps, so these are put together again.
void add_positional_columns(const Options& entry, Span code_at, RecordFile::Type& type, RecordFile& file) {
  const std::vector<std::string> widths = parts_of(entry.text("PATTERN"), ",");
  if (widths.size() != type.schema->columns.size()) throw Untranslatable("a PATTERN has not one width for each column");
  std::string code = entry.text("HEADER");
  code.resize(code_at.end - code_at.start, ' ');
  YamlDraft& table = file.table(type);
  table["record"] = code;
  const auto list = [&](const std::string& name, std::size_t width) {
    YamlDraft& listed = table["columns"].add({});
    listed["name"] = name;
    listed["width"] = std::to_string(width);
    if (name != "_") listed["pad"] = "none";
    return name;
  };
  Span span;
  for (const Column& column : type.schema->columns) {
    span = {span.end, span.end + width_in(widths[type.columns.size()])};
    const Span shared{std::clamp(code_at.start, span.start, span.end), std::clamp(code_at.end, span.start, span.end)};
    std::vector<std::string> pieces;
    if (span.start < shared.start) pieces.push_back(list(file.add_field(type, column), shared.start - span.start));
    if (shared.start < shared.end)
      pieces.push_back(text_literal(code.substr(shared.start - code_at.start, shared.end - shared.start)).sql);
    if (shared.end < span.end) pieces.push_back(list(file.add_field(type, column), span.end - shared.end));
    file.add_column(type, pieces.size() == 1 ? pieces[0] : fmt::format("concat({})", joined(pieces, ", ")));
  }
  if (stripped(widths.back()) != "*" && !entry.is_on("CHECK_ROW_SIZE")) list("_", rest_of_line);
}

void copy_parent_key(const Options& entry, const RecordFile::Type& parent, RecordFile::Type& child) {
  if (entry.text("KEY_COLUMN").empty()) return;
  const Value key = Rows{.label = parent.name, .columns = parent.columns}.column(entry.text("PARENT_KEY_COLUMN")).value;
  for (FlowColumn& column : child.columns) {
    if (column.column.name == entry.text("KEY_COLUMN")) column.value = converted(key, column.column.kind());
  }
}

}  // namespace

void read_multi_delimited(const Translation& translation) {
  const Component& component = translation.component;
  const std::size_t code_at = component.count("COLUMNINDEX").value_or(0);
  RecordFile file(translation, true);
  if (!component.is_on("TRIMALL", true))
    translation.note("a record type with blanks around it is known, and not skipped.");
  for (const Options& entry : component.table("SCHEMAS")) add_delimited_type(component, entry, code_at, file);
  YamlDraft text = dialect_for_reading(component);
  if (code_at > 0) text["record-at"] = std::to_string(code_at + 1);
  file.give(file_without_margins(translation, "FILENAME"), text);
}

void read_multi_positional(const Translation& translation) {
  const Component& component = translation.component;
  if (component.count("LIMIT")) throw Untranslatable("a LIMIT over several record types has no counterpart");
  const std::vector<std::string> ends = parts_of(component.text("HEADER_RECORD_POSITION", "0-3"), "-");
  const Span code_at{width_in(ends.front()), width_in(ends.back())};
  if (code_at.start >= code_at.end) throw Untranslatable("HEADER_RECORD_POSITION is no range");
  RecordFile file(translation, false);
  for (const Options& entry : component.table("SCHEMAS")) {
    const std::string parent = entry.text("PARENT_ROW");
    RecordFile::Type& type = file.add_type(entry.raw("SCHEMA"), entry, parent);
    add_positional_columns(entry, code_at, type, file);
    if (!parent.empty()) copy_parent_key(entry, file.type(parent), type);
  }
  if (!component.text("ROWSEPARATOR", "\n").ends_with('\n')) throw Untranslatable("ROWSEPARATOR must be a line break");
  YamlDraft text;
  text["encoding"] = component.encoding();
  text["nulls"] = "false";
  if (code_at.start > 0) text["record-at"] = std::to_string(code_at.start + 1);
  file.give(file_without_margins(translation, "FILE_NAME"), text);
}

}  // namespace xmlmap::importing
