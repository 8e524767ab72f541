#pragma once

#include <map>
#include <string>
#include <vector>

#include "importer/java/java.hpp"
#include "importer/script/rows.hpp"
#include "importer/talend/job.hpp"

namespace xmlmap::importing {

/// Rows on their way into a delimited file or a log.
struct TextOutput {
  const Component* component = nullptr;
  std::optional<ShellWord> file;  ///< unset for a log
  Rows rows;
  std::vector<NamedValue> columns;
  YamlDraft text;
};

/// Equal for flows of one column that have the same documents.
using DocumentsKey = std::pair<std::shared_ptr<Source>, std::string>;
[[nodiscard]] inline DocumentsKey documents_key(const Rows& rows) {
  return {rows.source, rows.maker + ' ' + joined(rows.loops, " ")};
}

/// What the components of a job share while they are translated.
struct JobState {
  const Job& job;
  Script script;
  std::map<const Connection*, Rows> flows;
  /// The last number of each `Numeric.sequence`; unset once it depends on the data.
  std::map<std::string, std::optional<long long>> sequences;
  /// They wait for the end of their subjob, since several may share a run or a file.
  std::vector<TextOutput> text_outputs;
  /// The files that documents went to, which a log of the same documents prints.
  std::map<DocumentsKey, ShellWord> written_documents;
};

/// One component's view of the job. What cannot be translated throws `Untranslatable`.
class Translation {
 public:
  Translation(JobState& job_state, const Component& the_component)
      : state(job_state), script(job_state.script), component(the_component) {}

  [[nodiscard]] std::vector<Rows> inputs() const;
  [[nodiscard]] Rows input() const;
  [[nodiscard]] Rows input(const std::string& label) const;
  [[nodiscard]] std::vector<const Connection*> outputs() const;
  void give(const Connection& output, Rows rows) const;
  /// Hands the rows to each output that is not for rejects.
  void give(const Rows& rows) const;
  /// The name of the main output, or else the component's.
  [[nodiscard]] std::string label() const;

  /// An option that names a file.
  [[nodiscard]] ShellWord file(const std::string& option = "FILENAME") const;
  /// An expression that has no counterpart is reported, and becomes a call of `error`, so that all of them are listed.
  [[nodiscard]] Value value(const std::string& java, const JavaScope& scope = {}, TypeKind kind = TypeKind::text) const;
  /// Numbers rows for `Numeric.sequence`. `count` is how many there are, if that is known.
  [[nodiscard]] Value sequence(const std::string& name, long long start, long long step, const Value& row_number,
                               std::optional<long long> count) const;
  void note(const std::string& text) const { script.note(component.name + ": " + text); }
  void note_difference(const std::string& text) const { script.note_difference(component.name + ": " + text); }

  JobState& state;
  Script& script;
  const Component& component;
};

/// Each translates the components that its name says.
void read_xml_file(const Translation& translation);
void extract_xml_field(const Translation& translation);
void read_multi_xml(const Translation& translation);
void read_delimited(const Translation& translation);
void read_fixed_flow(const Translation& translation);
void read_multi_delimited(const Translation& translation);
void read_multi_positional(const Translation& translation);
void map_rows(const Translation& translation);
void write_advanced_xml(const Translation& translation);
void write_multi_xml(const Translation& translation);
void write_xml_field(const Translation& translation);
void write_simple_xml(const Translation& translation);
void write_delimited(const Translation& translation);
void write_multi_delimited(const Translation& translation);
void log_rows(const Translation& translation);

/// Writes all of `JobState::text_outputs`, and reports those that it cannot.
void write_text_outputs(JobState& state);

/// That many rows with no columns.
[[nodiscard]] Rows blank_rows(const Translation& translation, std::size_t count);

/// Gives a reader's outputs their rows. `texts` names the text behind each column, or is empty for one that is not
/// read. Rows with a value that cannot be read go to the reject output, if there is one, with `extras` as further
/// columns.
void give_with_rejects(const Translation& translation, Rows rows, const std::vector<std::string>& texts,
                       const std::vector<NamedValue>& extras = {});
[[nodiscard]] bool has_reject_output(const Translation& translation);

/// True if the component does not die on errors, and one of these columns has a type that a text may not fit.
[[nodiscard]] bool skips_bad_values(const Component& component, const std::vector<Column>& columns);

[[nodiscard]] std::string row_separator_of(const Options& component);
/// `text:` for the options that delimited files share.
[[nodiscard]] YamlDraft dialect_of(const Options& component);

}  // namespace xmlmap::importing
