#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "mapper/validate.hpp"
#include "studio/server/preview/preview.hpp"

namespace xmlmap::studio {

/// Gathers what a preview has to say besides its rows or XML. Of bad rows and faults it keeps the first few of a kind.
class Report {
 public:
  explicit Report(const PreviewOptions& options) : options_(options) {}

  /// For a run whose bad rows take the place of any that are here. It must not outlive this.
  [[nodiscard]] RunOptions start_run();
  /// With no source, its line is one of the XML that is shown. `steps` lead from its path to the node that is meant.
  void add_fault(const Finding& finding, const std::string& message, std::span<const std::string> steps = {});
  [[nodiscard]] bool has_faults() const { return !faults_.empty(); }

  /// `files` are those whose lines the notes may name.
  [[nodiscard]] Json whole(const Summary& summary, const std::vector<std::string>& files) const;
  /// `read` says in words how much that was.
  [[nodiscard]] Json partial(const std::string& read) const;

 private:
  [[nodiscard]] Json view() const;

  PreviewOptions options_;
  Json rejects_ = Json::array();
  std::map<std::string, std::uint64_t> rejects_by_table_;
  Json faults_ = Json::array();
  std::map<std::string, std::uint64_t> faults_by_kind_;
  std::uint64_t errors_ = 0;
};

/// A command line that a shell splits into these words.
[[nodiscard]] std::string command_line(const std::vector<std::string>& words);

}  // namespace xmlmap::studio
