#pragma once

#include <map>
#include <string>
#include <vector>

#include "importer/java/java.hpp"
#include "importer/script/rows.hpp"
#include "importer/talend/job.hpp"

namespace xmlmap::importing {

/// Rows on their way into a delimited file.
struct DelimitedFile {
  const Component* component = nullptr;
  ShellWord file;
  OutputTable table;
};

/// What the components of a job share while they are translated.
struct JobState {
  const Job& job;
  Script script;
  std::map<const Connection*, Rows> flows;
  /// The last number of each `Numeric.sequence`; unset once it depends on the data.
  std::map<std::string, std::optional<long long>> sequences;
  /// They wait for the end of their subjob, since several flows may share one.
  std::vector<DelimitedFile> delimited_files;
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

/// Writes the first of `JobState::delimited_files`, with those that share its file, and removes them.
void write_next_delimited_file(JobState& state);

/// That many rows with no columns.
[[nodiscard]] Rows blank_rows(const Translation& translation, std::size_t count);

/// Gives a reader's outputs their rows. `texts` names the text behind each column, or is empty for one that is not
/// read. Rows with a value that cannot be read go to the reject output, if there is one, with `extras` as further
/// columns.
void give_with_rejects(const Translation& translation, Rows rows, const std::vector<std::string>& texts,
                       const std::vector<NamedValue>& extras = {});
[[nodiscard]] bool has_reject_output(const Translation& translation);

/// `text:` for the options that delimited files share.
[[nodiscard]] YamlDraft dialect_of(const Options& component);

}  // namespace xmlmap::importing
