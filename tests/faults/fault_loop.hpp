#pragma once

#include <boost/test/unit_test.hpp>

#include <initializer_list>
#include <string>

#include "tests/faults/folder_state.hpp"
#include "tests/faults/watched_run.hpp"

namespace xmlmap::test {

enum class Fault {
  failed_call,   ///< this one call fails with EIO
  full_disk,     ///< this call, and all later ones that take room, fail with ENOSPC
  dead_disk,     ///< this call, and all later ones that change anything, fail with EIO
  kill,          ///< SIGKILL
  interrupt,     ///< SIGINT, SIGTERM and SIGHUP by turns
  shrunk_input,  ///< the file that is about to be read loses its second half
};

/// Skips a test where no process may watch another's calls.
[[nodiscard]] boost::unit_test::precondition needs_watching();

/// A loop tries every call, or every `usual`th for a job that is slow to run, and fewer still under a sanitizer.
/// With XMLMAP_TEST_EVERY_FAULT set, it always tries them all.
[[nodiscard]] std::size_t fault_stride(std::size_t usual);

/// A folder with m.yaml, which has the tables `orders` and `lines`, and in.xml, whose second order is bad.
class FaultLoop : public Scratch {
 public:
  FaultLoop();

  std::size_t stride = 1;  ///< for `fault_stride`

  /// Runs xmlmap once undisturbed, and then once for each call that each fault can meet, always from the folder as it
  /// is now: on one thread, and for every third call on three. Every run must give the same result as the first, or
  /// else say why not and leave all as it was. What more a kill or a dead disk may leave is in docs/limits.md. With
  /// --log_level=message, it prints how many runs it made.
  void try_faults(const std::string& arguments,
                  std::initializer_list<Fault> faults = {Fault::failed_call, Fault::full_disk, Fault::kill,
                                                         Fault::interrupt, Fault::shrunk_input});
};

}  // namespace xmlmap::test
