#include <fmt/core.h>

#include <algorithm>

#include "importer/talend/components/xml_tree.hpp"
#include "importer/talend/translation.hpp"

namespace xmlmap::importing {
namespace {

YamlDraft dialect_for_writing(const Options& component) {
  YamlDraft text = dialect_of(component);
  text["quoting"] = component.is_on("CSV_OPTION") ? "always" : "never";
  return text;
}

std::vector<NamedValue> written_columns(const Rows& rows, const Component& component) {
  std::vector<NamedValue> values;
  for (const FlowColumn& column : rows.columns) {
    values.push_back({column.column.name, as_text(column, own_column(component, column), marks_of(component))});
  }
  return values;
}

bool is_one_document(const Rows& rows) {
  return rows.columns.size() == 1 && rows.columns[0].value.kind == TypeKind::xml;
}

/// Documents with empty lines between them, each with its declaration.
void add_document_list(Script& script, const Rows& rows, const std::string& encoding, const Run& run) {
  Run build = documents_in(script, rows, rows.columns[0]);
  build.name = run.name;
  build.purpose = run.purpose;
  build.output = run.output;
  build.mapping["embedded"]["separator"] = "\n\n\n";
  build.mapping["xml"]["encoding"] = encoding;
  script.add_run(std::move(build));
}

void publish(Script& script, const Component& component, const ShellWord& made, const ShellWord& file) {
  const bool has_header = component.is_on("INCLUDEHEADER");
  const std::string condition =
      component.is_on("DELETE_EMPTYFILE") ? fmt::format("! longer_than {:d} {} || ", has_header, made.code()) : "";
  const char* function = !component.is_on("APPEND") ? "copy_file" : has_header ? "append_rows" : "append_file";
  script.add_command(condition + function, {made, file});
}

/// The flows of one reader of several schemas go to a shared file in the order of their source.
bool interleave(const DelimitedFile& first, const DelimitedFile& other) {
  const auto is_plain = [](const DelimitedFile& each) {
    return each.component->is_on("APPEND") && !each.component->is_on("INCLUDEHEADER") && each.table.rows.joins.empty();
  };
  return is_plain(first) && is_plain(other) && first.table.rows.source == other.table.rows.source &&
         first.table.rows.all_loops.size() > 1;
}

/// One flow of a tFileOutputMSDelimited.
struct StoredRecords {
  std::string label;
  std::string file;
  std::vector<std::string> path;
  std::vector<std::string> numbers;          ///< the columns that number it and its parents
  std::map<std::string, std::string> names;  ///< of the flow's columns in the file
};

class RecordNester {
 public:
  explicit RecordNester(const Translation& translation) : translation_(translation) {
    all_.names.fresh(present_column);
  }

  void add_flow(const Options& entry) {
    const Component& component = translation_.component;
    Rows rows = settled(translation_.script, translation_.input(entry.raw("SCHEMA")));
    const std::string loop = all_.names.fresh_table(rows.label);
    StoredRecords stored{rows.label, "", {"records"}};
    std::vector<NamedValue> values = link_to_parent(entry, rows, stored);
    stored.path.push_back(loop);
    stored.numbers.push_back(loop + "_row");
    values.push_back({stored.numbers.back(), rows.row_number()});

    YamlDraft& node = all_.mapping["tree"].at(stored.path);
    node["$loop"] = loop;
    all_.all_loops.push_back(loop);
    OutputTable table{.text = dialect_for_writing(component)};
    if (component.is_on("USEMULTISEPARATOR")) table.text["delimiter"] = entry.text("FIELD_SEPARATOR", ";");
    table.rows.loops = {loop};
    for (const FlowColumn& column : rows.columns) {
      const std::string name = stored.names[column.column.name] = all_.names.fresh(column.column.name);
      node[name]["$column"] = name;
      values.push_back({name, as_text(column, column.column, marks_of(component))});
      table.columns.push_back({name, {name}});
    }
    stored.file = store(translation_.script, rows, values);
    inputs_.push_back(ShellWord::literal(loop + '=') + ShellWord::temporary(stored.file));
    flows_.push_back(std::move(stored));
    tables_.push_back(std::move(table));
  }

  void write() {
    Script& script = translation_.script;
    const Component& component = translation_.component;
    if (tables_.empty()) throw Untranslatable("it has no schemas");
    all_.source->file = ShellWord::temporary(script.fresh_file(component.name, "xml"));
    script.add_run({"build", component.name + "_nested", "Puts each record under its parent.", all_.mapping, inputs_,
                    all_.source->file});
    all_.mapping["text"] = dialect_for_writing(component);
    for (OutputTable& table : tables_) {
      all_.loops = table.rows.loops;
      table.rows = all_;
    }
    const ShellWord made = ShellWord::temporary(script.fresh_file(component.name, tables_.size() > 1 ? "txt" : "csv"));
    add_flatten(
        script,
        {.name = component.name, .purpose = fmt::format("Writes the file of {}.", component.name), .output = made},
        tables_);
    publish(script, component, made, translation_.file());
  }

 private:
  std::vector<NamedValue> link_to_parent(const Options& entry, Rows& rows, StoredRecords& stored) {
    if (entry.text("PARENT_ROW").empty()) return {};
    const auto parent = std::ranges::find(flows_, entry.text("PARENT_ROW"), &StoredRecords::label);
    if (parent == flows_.end() || !parent->names.contains(entry.text("PARENT_KEY_COLUMN"))) {
      throw Untranslatable(fmt::format("the parent of {} and its key are not listed before it", rows.label));
    }
    translation_.note("as in Talend, a row with no parent is not written; a key that two parents share is an error.");
    const std::string lookup = rows.names.fresh("parent");
    rows.mapping["lookups"][lookup]["file"] = fmt::format("{{{}}}/{}", Script::work_parameter, parent->file);
    YamlDraft& join = rows.joins.add({});
    join["lookup"] = lookup;
    const FlowColumn& key = rows.column(entry.text("KEY_COLUMN"));
    join["by"][parent->names[entry.text("PARENT_KEY_COLUMN")]] =
        converted(as_text(key, key.column, {}), TypeKind::text).sql;
    join["missing"] = "drop";
    stored.path = parent->path;
    stored.numbers = parent->numbers;
    std::vector<NamedValue> values;
    for (const std::string& number : parent->numbers)
      values.push_back({number, {fmt::format("{}.{}", lookup, number)}});
    return values;
  }

  const Translation& translation_;
  Rows all_;
  std::vector<StoredRecords> flows_;
  std::vector<OutputTable> tables_;
  std::vector<ShellWord> inputs_;
};

}  // namespace

void write_delimited(const Translation& translation) {
  const Component& component = translation.component;
  component.refuse_if_on({"USESTREAM", "COMPRESS", "SPLIT"});
  const Rows rows = translation.input();
  YamlDraft text = dialect_for_writing(component);
  if (component.is_on("INCLUDEHEADER")) text["header"] = "true";
  translation.state.delimited_files.push_back(
      {&component, translation.file(), {rows, written_columns(rows, component), text}});
  translation.give(rows);
}

void write_next_delimited_file(JobState& state) {
  const DelimitedFile first = state.delimited_files.front();
  const Component& component = *first.component;
  std::vector<OutputTable> tables;
  std::erase_if(state.delimited_files, [&](const DelimitedFile& other) {
    const bool is_shared = !tables.empty() && other.file == first.file;
    const auto has_its_loop = [&](const OutputTable& table) { return table.rows.loops == other.table.rows.loops; };
    if (!tables.empty() && !(is_shared && interleave(first, other) && std::ranges::none_of(tables, has_its_loop))) {
      if (is_shared)
        state.script.note(fmt::format("{} and {} write one file; all rows of the first come first.", component.name,
                                      other.component->name));
      return false;
    }
    tables.push_back(other.table);
    return true;
  });

  const Rows& rows = first.table.rows;
  const bool lists_documents =
      is_one_document(rows) && !component.is_on("CSV_OPTION") && !component.is_on("INCLUDEHEADER");
  const ShellWord made = ShellWord::temporary(
      state.script.fresh_file(component.name, tables.size() > 1 || lists_documents ? "txt" : "csv"));
  Run run{.name = component.name,
          .purpose = fmt::format("Writes {} to the file of {}.", rows.label, component.name),
          .output = made};
  if (lists_documents) {
    add_document_list(state.script, rows, component.encoding(), run);
  } else {
    if (tables.size() > 1) tables.front().rows.mapping["text"] = first.table.text;
    add_flatten(state.script, std::move(run), std::move(tables));
  }
  publish(state.script, component, made, first.file);
}

void write_multi_delimited(const Translation& translation) {
  RecordNester nester(translation);
  for (const Options& entry : translation.component.table("SCHEMAS")) nester.add_flow(entry);
  nester.write();
}

void log_rows(const Translation& translation) {
  const Component& component = translation.component;
  const Rows rows = translation.input();
  Run run{.name = component.name, .purpose = fmt::format("Prints {}.", rows.label)};
  if (is_one_document(rows)) {
    add_document_list(translation.script, rows, "UTF-8", run);
  } else {
    const bool is_table = component.is_on("TABLE_PRINT") || component.is_on("VERTICAL");
    if (is_table) translation.note("rows are printed as delimited lines under a header.");
    YamlDraft text;
    text["delimiter"] = component.text("FIELDSEPARATOR", "|");
    text["header"] = is_table || component.is_on("PRINT_HEADER") ? "true" : "false";
    text["quoting"] = "never";
    add_flatten(translation.script, std::move(run), {{rows, written_columns(rows, component), text}});
  }
  translation.give(rows);
}

}  // namespace xmlmap::importing
