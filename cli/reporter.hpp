#pragma once

#include <functional>
#include <string>

#include "cli/command.hpp"
#include "mapper/run.hpp"

namespace xmlmap::cli {

/// What the user sees of a run: the progress bar, the summary and the report. It also lets Ctrl-C end the run cleanly.
class Reporter {
 public:
  /// -q and --report.
  void add_options(CLI::App& app);

  /// Calls `work`, with `options.control` and `options.around_publishing` set.
  /// `uses_standard_output` keeps the bar out of the data on a terminal.
  ExitStatus run(RunOptions& options, bool uses_standard_output, const std::function<Summary()>& work) const;

 private:
  bool quiet_ = false;
  std::string report_;
};

}  // namespace xmlmap::cli
