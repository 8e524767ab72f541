#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "importer/import.hpp"
#include "importer/script/words.hpp"
#include "model/write/yaml_draft.hpp"

namespace xmlmap::importing {

/// One word for the shell. Text gets into it only through `literal`, which quotes it.
class ShellWord {
 public:
  ShellWord() = default;
  [[nodiscard]] static ShellWord literal(std::string_view text);
  /// A variable of the job.
  [[nodiscard]] static ShellWord variable(std::string_view name);
  /// A file beside run.sh, and one that lasts for a run.
  [[nodiscard]] static ShellWord beside_script(std::string_view name);
  [[nodiscard]] static ShellWord temporary(std::string_view name);
  /// What one of the script's functions prints for a word.
  [[nodiscard]] static ShellWord result_of(const char* function, const ShellWord& argument);

  [[nodiscard]] ShellWord operator+(const ShellWord& next) const { return ShellWord(quoted_ + next.quoted_); }
  [[nodiscard]] std::string code() const { return '"' + quoted_ + '"'; }
  friend bool operator==(const ShellWord&, const ShellWord&) = default;

 private:
  explicit ShellWord(std::string quoted) : quoted_(std::move(quoted)) {}
  std::string quoted_;  ///< as it stands between double quotes
};

/// A run of flatten or build.
struct Run {
  std::string command;
  std::string name;     ///< for its mapping's file
  std::string purpose;  ///< for the comment that heads it
  YamlDraft mapping;
  std::vector<ShellWord> inputs;
  std::optional<ShellWord> output;  ///< unset: standard output
  std::vector<ShellWord> options;
  bool goes_on = false;                  ///< past bad rows
  std::vector<ShellWord> stored_tables;  ///< those of its inputs that have a header, and a line for each row
};

/// Collects the result of an import: run.sh, the files beside it, and the report.
class Script {
 public:
  Script(const std::filesystem::path& source, std::vector<std::pair<std::string, std::string>> variables);

  /// The parameter that carries a variable into mappings, and the one that holds the folder of temporary files.
  [[nodiscard]] static std::string parameter_of(const std::string& variable) { return "context_" + variable; }
  static constexpr std::string_view work_parameter = "work_folder";

  /// A file name that no other file of the import has.
  [[nodiscard]] std::string fresh_file(std::string_view stem, std::string_view extension);
  ShellWord add_file(std::string_view stem, std::string_view extension, std::string content);

  /// What is added until the next step runs, or is refused, as one.
  void begin_step(const std::string& title);
  /// `code` is ours; all that comes from a job is in `words`.
  void add_command(std::string_view code, const std::vector<ShellWord>& words = {}, std::string_view ending = {});
  /// Throws `Untranslatable` if the mapping does not load.
  void add_run(Run run);

  void note(const std::string& text);
  /// Reports what was not translated, and makes the script refuse the present step.
  void refuse(const std::string& text);

  [[nodiscard]] Import finish();

 private:
  struct Step {
    std::string title;
    std::string code;
    std::vector<std::string> faults;
  };
  void pass_parameters(Run& run) const;
  [[nodiscard]] std::string preamble(const std::string& body) const;
  [[nodiscard]] std::string report() const;

  std::string source_;
  std::vector<std::pair<std::string, std::string>> variables_;
  Names file_names_;
  std::vector<ImportedFile> files_;
  std::vector<Step> steps_;
  std::vector<std::string> contents_;
  std::vector<std::string> notes_;
  std::vector<std::string> faults_;
};

}  // namespace xmlmap::importing
