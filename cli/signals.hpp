#pragma once

#include "mapper/run.hpp"

namespace xmlmap::cli {

/// The control of this process's one run. From now on Ctrl-C, SIGTERM and SIGHUP cancel it, and end the process if the
/// run has not stopped two seconds later.
[[nodiscard]] RunControl& cancel_on_signals();

/// Call it just before outputs appear. From then on no such signal ends the process, which would leave only some.
void see_run_through();

/// Makes a closed pipe, a file size limit or a closed standard stream fail the call that meets it, so that the run
/// cleans up and says why it ended.
void turn_stream_faults_into_errors();

}  // namespace xmlmap::cli
