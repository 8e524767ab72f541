#include "importer/talend/components/text_output.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "importer/talend/components/xml_tree.hpp"

namespace xmlmap::importing {
namespace {

bool lists_documents(const TextOutput& output) {
  const std::vector<FlowColumn>& columns = output.rows.columns;
  return columns.size() == 1 && columns[0].value.kind == TypeKind::xml && !output.component->is_on("CSV_OPTION") &&
         !output.component->is_on("INCLUDEHEADER");
}

/// The flows of one reader of several schemas go to a shared file in the order of their source.
bool interleave(const TextOutput& first, const TextOutput& other) {
  const auto is_plain = [](const TextOutput& each) {
    return each.component->is_on("APPEND") && !each.component->is_on("INCLUDEHEADER") && each.rows.joins.empty() &&
           each.rows.loops.size() == 1;
  };
  return first.file == other.file && is_plain(first) && is_plain(other) && first.rows.source == other.rows.source &&
         first.rows.loops != other.rows.loops;
}

bool prints_header(const Component& log) {
  return log.is_on("TABLE_PRINT") || log.is_on("VERTICAL") || log.is_on("PRINT_HEADER");
}

/// Writes the delimited files and logs of a subjob. Those from one source take one run.
class TextWriter {
 public:
  explicit TextWriter(JobState& state) : script_(state.script), documents_(state.written_documents) {
    for (TextOutput& output : std::exchange(state.text_outputs, {}))
      (output.file ? files_ : logs_).push_back({std::move(output)});
  }

  void write() {
    for (Entry& file : files_) guarded(file, &TextWriter::describe);
    for (Entry& file : files_) guarded(file, &TextWriter::make);
    for (Entry& log : logs_) guarded(log, &TextWriter::print);
    for (Entry& file : files_) guarded(file, &TextWriter::publish);
  }

 private:
  struct Entry : TextOutput {
    std::string table;              ///< in the mapping of its source
    std::optional<ShellWord> made;  ///< the temporary file
    bool is_done = false;           ///< refused, or part of another's file
  };

  void guarded(Entry& entry, void (TextWriter::*step)(Entry&)) {
    try {
      if (!entry.is_done) (this->*step)(entry);
    } catch (const Untranslatable& fault) {
      script_.refuse(entry.component->name + ": " + fault.what());
      entry.is_done = true;
    }
  }

  void describe(Entry& first) {
    std::vector<Entry*> sharers{&first};
    for (Entry& other : files_) {
      if (&other <= &first || other.file != first.file) continue;
      if (std::ranges::all_of(sharers, [&](const Entry* sharer) { return interleave(*sharer, other); })) {
        sharers.push_back(&other);
      } else {
        script_.note_difference(fmt::format("{} and {} write one file; all rows of the first come first.",
                                            first.component->name, other.component->name));
      }
    }
    if (sharers.size() > 1) return make_interleaved(sharers);
    if (!lists_documents(first)) first.table = add_table(first.rows, first.columns, first.text);
  }

  /// A mapping with record types writes one file, so this one is a copy of the source's.
  void make_interleaved(const std::vector<Entry*>& sharers) {
    Entry& first = *sharers.front();
    const auto source = std::make_shared<Source>(*first.rows.source);
    source->mapping.name = first.component->name;
    source->mapping.purpose = fmt::format("Writes the file of {}.", first.component->name);
    YamlDraft& mapping = source->mapping.yaml;
    mapping["text"] = first.text;
    mapping["tables"] = YamlDraft();
    for (const std::string& loop : source->loops) mapping["tables"][loop]["output"] = "false";
    for (Entry* sharer : sharers) {
      Rows rows = sharer->rows;
      rows.source = source;
      const bool is_like_first = sharer->text.lines(0) == first.text.lines(0);
      mapping["tables"][add_table(rows, sharer->columns, is_like_first ? YamlDraft() : sharer->text)]["record"] =
          YamlDraft();
      sharer->is_done = sharer != &first;
    }
    Run run = source->start_run(script_, true);
    run.output = first.made = script_.temporary_file(first.component->name, "txt");
    script_.add_run(run);
  }

  void make(Entry& first) {
    if (first.made) return;
    if (lists_documents(first)) {
      first.made = script_.temporary_file(first.rows.label, "txt");
      return add_document_list(first, first.component->encoding());
    }
    std::vector<Entry*> together;
    std::vector<std::string> tables;
    for (Entry& file : files_) {
      if (file.table.empty() || file.rows.source != first.rows.source) continue;
      together.push_back(&file);
      tables.push_back(file.table);
    }
    const std::vector<ShellWord> made = flatten_tables(script_, *first.rows.source, tables);
    for (std::size_t i = 0; i < made.size(); ++i) together[i]->made = made[i];
  }

  /// Documents with empty lines between them, each with its declaration.
  void add_document_list(const Entry& entry, const std::string& encoding) {
    Build build = documents_in(script_, entry.rows, entry.rows.columns[0]);
    build.mapping.yaml["embedded"]["separator"] = "\n\n\n";
    build.mapping.yaml["xml"]["encoding"] = encoding;
    Run run = build.start_run(script_);
    run.output = entry.made;
    script_.add_run(run);
    if (!entry.made) return;
    documents_[documents_key(entry.rows)] = *entry.made;
    script_.note("Documents in a delimited file declare its encoding, and have empty lines between them.");
  }

  void print(Entry& log) {
    if (lists_documents(log)) {
      const auto file = documents_.find(documents_key(log.rows));
      if (file == documents_.end()) return add_document_list(log, "UTF-8");
      script_.note(log.component->name + ": documents are printed as their file has them, in its encoding.");
      return script_.add_last_command("cat --", {file->second});
    }
    const auto file = std::ranges::find_if(files_, [&](const Entry& each) { return can_print(each, log); });
    const std::string table = file != files_.end() ? file->table : add_table(log.rows, log.columns, log.text);
    Run run = log.rows.source->start_run(script_);
    run.add_option("--table", table);
    if (file != files_.end()) {
      const std::string delimiter = log.component->text("FIELDSEPARATOR", "|");
      run.add_option("--delimiter", delimiter);
      run.add_option("--encoding", "UTF-8");
      std::vector<std::string> headings;
      for (const NamedValue& column : log.columns) headings.push_back(column.name);
      if (prints_header(*log.component) && !file->component->is_on("INCLUDEHEADER"))
        script_.add_command(R"(printf '%s\n')", {ShellWord::literal(joined(headings, delimiter))});
    }
    script_.add_run(run);
  }

  /// True if a file's table gives the lines of a log, once it has another delimiter and encoding.
  static bool can_print(const Entry& file, const Entry& log) {
    const auto is_same = [](const NamedValue& a, const NamedValue& b) {
      return a.name == b.name && a.value.sql == b.value.sql;
    };
    return !file.table.empty() && file.rows.source == log.rows.source && file.rows.maker == log.rows.maker &&
           file.rows.loops == log.rows.loops && std::ranges::equal(file.columns, log.columns, is_same) &&
           !file.component->is_on("CSV_OPTION") && !file.text.has("newline") &&
           (prints_header(*log.component) || !file.component->is_on("INCLUDEHEADER")) &&
           !file.rows.source->mapping.yaml.has("embedded");
  }

  void publish(Entry& file) {
    if (file.made && file.file) publish_text(script_, *file.component, *file.made, *file.file);
  }

  Script& script_;
  std::map<DocumentsKey, ShellWord>& documents_;
  std::vector<Entry> files_;
  std::vector<Entry> logs_;
};

}  // namespace

YamlDraft dialect_for_writing(const Options& component) {
  YamlDraft text = dialect_of(component);
  text["quoting"] = component.is_on("CSV_OPTION") ? "always" : "never";
  if (component.is_on("INCLUDEHEADER")) text["header"] = "true";
  text.layout = YamlDraft::Layout::braces;
  return text;
}

std::vector<NamedValue> written_columns(const Rows& rows, const Component& component) {
  std::vector<NamedValue> values;
  values.reserve(rows.columns.size());
  for (const FlowColumn& column : rows.columns) {
    values.push_back({column.column.name, as_text(column, own_column(component, column), marks_of(component))});
  }
  return values;
}

void publish_text(Script& script, const Component& component, const ShellWord& made, const ShellWord& file) {
  const bool has_header = component.is_on("INCLUDEHEADER");
  const std::string condition =
      component.is_on("DELETE_EMPTYFILE") ? fmt::format("! longer_than {:d} {} || ", has_header, made.code()) : "";
  const char* function = !component.is_on("APPEND") ? "copy_file" : has_header ? "append_rows" : "append_file";
  if (!component.is_on("APPEND")) script.note_replaced_output(file);
  script.add_last_command(condition + function, {made, file});
}

void write_delimited(const Translation& translation) {
  const Component& component = translation.component;
  component.refuse_if_on({"USESTREAM", "COMPRESS", "SPLIT"});
  const Rows rows = translation.input();
  if (component.is_on("FILE_EXIST_EXCEPTION") && !component.is_on("APPEND"))
    translation.script.add_command("check_absent", {translation.file()});
  translation.state.text_outputs.push_back(
      {&component, translation.file(), rows, written_columns(rows, component), dialect_for_writing(component)});
  translation.give(rows);
}

void log_rows(const Translation& translation) {
  const Component& component = translation.component;
  const Rows rows = translation.input();
  if (component.is_on("TABLE_PRINT") || component.is_on("VERTICAL"))
    translation.note("rows are printed as plain lines, and not in a frame.");
  YamlDraft text;
  text["delimiter"] = component.text("FIELDSEPARATOR", "|");
  text["header"] = prints_header(component) ? "true" : "false";
  text["quoting"] = "never";
  translation.state.text_outputs.push_back({&component, std::nullopt, rows, written_columns(rows, component), text});
  translation.give(rows);
}

void write_text_outputs(JobState& state) { TextWriter(state).write(); }

}  // namespace xmlmap::importing
