#pragma once

#include <string>
#include <string_view>
#include <vector>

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

  /// This path, in a form that means the same from any folder.
  [[nodiscard]] ShellWord absolute() const;
  [[nodiscard]] ShellWord operator+(const ShellWord& next) const { return ShellWord(quoted_ + next.quoted_); }
  [[nodiscard]] std::string code() const { return '"' + quoted_ + '"'; }
  friend bool operator==(const ShellWord&, const ShellWord&) = default;

 private:
  explicit ShellWord(std::string quoted) : quoted_(std::move(quoted)) {}
  std::string quoted_;  ///< as it stands between double quotes
};

/// The name that a variable of the job has in the script and in mappings.
[[nodiscard]] inline std::string parameter_of(const std::string& variable) { return "context_" + variable; }

/// A command, wrapped where it is long. `code` is ours; all that comes from a job is in `words`.
[[nodiscard]] std::string command_line(std::string_view code, const std::vector<ShellWord>& words);

/// The definitions of those of our shell functions that `code` needs.
[[nodiscard]] std::string functions_called_by(std::string code);

}  // namespace xmlmap::importing
