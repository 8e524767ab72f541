#pragma once

#include <sys/types.h>

#include <functional>
#include <string>

#include "tests/support/scratch.hpp"

// Runs the real program with its system calls stopped by seccomp, which also catches those that the C library, SQLite
// and the other libraries make themselves, and works under the sanitizers.

namespace xmlmap::test {

/// A system call that the program is about to make, on a socket or on something in its working folder.
struct Call {
  enum Kind : unsigned {
    look = 1U << 0,  ///< stat and access
    open = 1U << 1,
    create = 1U << 2,  ///< a file or a folder
    read = 1U << 3,
    write = 1U << 4,
    sync = 1U << 5,
    close = 1U << 6,
    link = 1U << 7,
    rename = 1U << 8,
    remove = 1U << 9,
    permit = 1U << 10,  ///< chmod and chown
    lock = 1U << 11,
    send = 1U << 12,
    receive = 1U << 13,
    start_thread = 1U << 14,
  };
  Kind kind = look;
  std::string name;  ///< such as pwrite64
  std::string path;  ///< from the working folder; for a link or rename, the new name
};

/// Closes the socket of a call under the program's hands, and lets the call go ahead.
inline constexpr int cut_connection = -1;
/// Returns the error number that the call is to fail with, 0 to let it go ahead, or `cut_connection`.
using CallWatcher = std::function<int(const Call& call, pid_t caller)>;

/// Where to make scratch folders: in memory if possible, since thousands of runs would mostly wait for a disk.
[[nodiscard]] std::filesystem::path quick_folder();

/// False where the system lets no process watch another's calls.
[[nodiscard]] bool can_watch_calls();

/// Runs xmlmap in `folder`, with `folder`/tmp for temporary files. `arguments` are split at spaces.
/// An fsync that goes ahead is skipped, since no test cuts the power.
[[nodiscard]] Scratch::Outcome run_watched(const Scratch& folder, const std::string& arguments,
                                           const CallWatcher& watcher);

}  // namespace xmlmap::test
