#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "importer/import.hpp"
#include "importer/script/shell.hpp"
#include "importer/script/words.hpp"
#include "model/write/yaml_draft.hpp"

namespace xmlmap::importing {

/// Parameters of a mapping, and what the script sets them to.
using Arguments = std::map<std::string, ShellWord>;

struct MappingDraft {
  std::string name;     ///< for its file
  std::string purpose;  ///< for the comment that heads it
  YamlDraft yaml;
  Arguments arguments;  ///< other than the job's variables
};

struct SavedMapping {
  std::string file;
  Arguments arguments;
};

/// A run of flatten, build or convert.
struct Run {
  std::string command;
  std::vector<ShellWord> inputs;
  std::vector<SavedMapping> mappings;  ///< two for convert
  std::optional<ShellWord> output;     ///< unset: standard output
  std::vector<ShellWord> options;
  bool goes_on = false;  ///< past bad rows

  void add_option(std::string_view name, std::string_view value);
};

/// Collects the result of an import: run.sh, the files beside it, and the report.
class Script {
 public:
  Script(const std::filesystem::path& source, std::vector<std::pair<std::string, std::string>> variables);

  /// A file name that no other file of the import has.
  [[nodiscard]] std::string fresh_file(std::string_view stem, std::string_view extension);
  [[nodiscard]] ShellWord temporary_file(std::string_view stem, std::string_view extension);
  /// Puts a file beside the script, and gives its name.
  std::string add_file(std::string_view stem, std::string_view extension, std::string content);

  /// Writes a mapping that is complete, unless an equal one is there. Throws `Untranslatable` if it does not load.
  SavedMapping save(const MappingDraft& mapping);
  /// The same for one that may grow, and so has a file of its own.
  SavedMapping save_as(const std::string& file, const MappingDraft& mapping);

  /// What is added until the next step runs, or is refused, as one.
  void begin_step(const std::string& title);
  /// `code` is ours; all that comes from a job is in `words`.
  void add_command(std::string_view code, const std::vector<ShellWord>& words = {});
  /// For a command that changes one of the job's files. It waits until the step's other commands have succeeded.
  void add_last_command(std::string_view code, const std::vector<ShellWord>& words);
  void add_run(const Run& run);

  /// A text file has no end mark. So the step stops if one is empty or lacks its header, and an output would be lost.
  void note_text_input(const ShellWord& file, std::size_t header_lines);
  void note_replaced_output(const ShellWord& file);

  /// Reports what the user should know, such as input for which the result is not the job's.
  void note(const std::string& text);
  /// Reports that the script runs, but does not do quite what the job does.
  void note_difference(const std::string& text);
  /// Reports what was not translated, and makes the script refuse the present step.
  void refuse(const std::string& text);

  [[nodiscard]] Import finish();

 private:
  struct Step {
    std::string title;
    std::string code;
    std::string last_code;
    std::vector<std::string> faults;
    std::vector<std::pair<ShellWord, std::size_t>> text_inputs;
    std::vector<ShellWord> replaced_outputs;

    [[nodiscard]] std::string text() const;
  };
  struct MappingFile {
    std::string name;
    std::vector<std::string> purposes;
    std::string yaml;
    bool is_complete = false;
  };
  [[nodiscard]] std::string yaml_with_parameters(const MappingDraft& mapping, Arguments& arguments) const;
  [[nodiscard]] std::string preamble() const;
  [[nodiscard]] std::string report() const;

  std::string source_;
  std::vector<std::pair<std::string, std::string>> variables_;
  Names file_names_;
  std::vector<ImportedFile> files_;
  std::vector<MappingFile> mappings_;
  std::vector<Step> steps_;
  std::vector<std::string> notes_;
  std::vector<std::string> differences_;
  std::vector<std::string> faults_;
};

}  // namespace xmlmap::importing
