#include "cli/signals.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <csignal>

#include "cli/command.hpp"
#include "io/files/output.hpp"

namespace xmlmap::cli {
namespace {

RunControl the_run;
std::atomic<bool> is_seen_through = false;

/// For a run that never sees the request, as it waits for a lock or a pipe, or is packing a workbook.
void end_stuck_run(int /*signal*/) {
  if (is_seen_through) return;
  discard_outputs_at_exit();
  ::_exit(interrupted);
}

/// A second signal changes nothing, since `timeout` sends each one twice.
void ask_run_to_end(int /*signal*/) {
  constexpr unsigned patience_in_seconds = 2;
  if (the_run.cancel.exchange(true)) return;
  std::signal(SIGALRM, end_stuck_run);
  ::alarm(patience_in_seconds);
}

}  // namespace

RunControl& cancel_on_signals() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    if (std::signal(signal, ask_run_to_end) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
  return the_run;
}

void see_run_through() { is_seen_through = true; }

void turn_stream_faults_into_errors() {
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  // Or else the next file to be opened would take the stream's number, and get what is meant for the stream.
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (::fcntl(stream, F_GETFD) < 0) ::open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
  }
}

}  // namespace xmlmap::cli
