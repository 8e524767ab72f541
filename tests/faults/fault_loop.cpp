#include "tests/faults/fault_loop.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdlib>

namespace xmlmap::test {
namespace {

namespace fs = std::filesystem;

constexpr unsigned taking_room = Call::create | Call::write | Call::link;
constexpr unsigned changing = taking_room | Call::rename | Call::remove | Call::permit;

std::string_view name_of(Fault fault) {
  constexpr std::array names = {"failed call", "full disk", "dead disk", "kill", "interrupt", "shrunk input"};
  return names.at(static_cast<std::size_t>(fault));
}

/// One run with a fault at one call.
struct Trial {
  Fault fault;
  std::size_t target = 0;  ///< among the calls that the fault can meet
  Call call;
  Scratch::Outcome outcome;

  [[nodiscard]] bool succeeded() const { return outcome.status == 0 || outcome.status == 3; }
};

class Trials {
 public:
  Trials(const Scratch& folder, const std::string& arguments, std::size_t threads)
      : folder_(folder),
        arguments_(fmt::format("{} --threads {}", arguments, threads)),
        threads_(threads),
        before_(state_of(folder)) {
    fs::copy(folder_.path(), original_.path(), fs::copy_options::recursive);
    undisturbed_ = run_watched(folder_, arguments_, [&](const Call& call, pid_t) {
      calls_.push_back(call);
      return 0;
    });
    after_ = state_of(folder_);
    BOOST_TEST_REQUIRE((undisturbed_.status == 0 || undisturbed_.status == 3), arguments_ << ": " << undisturbed_.err);
    BOOST_TEST(take_working_files(after_) == "");
    BOOST_TEST_REQUIRE(differences(before_, after_) != "");
    restore();
  }

  /// Returns how many runs it made.
  std::size_t run_all(Fault fault, std::size_t stride) {
    const std::size_t count = std::ranges::count_if(calls_, [&](const Call& call) { return can_meet(fault, call); });
    std::size_t runs = 0;
    for (std::size_t target = (count - 1) % stride; target < count; target += stride, ++runs) {
      const Trial trial = run(fault, target);
      if (fault == Fault::shrunk_input && !trial.call.name.empty())
        folder_.write(trial.call.path, original_.read(trial.call.path));
      const std::string wrong = what_is_wrong(trial, state_of(folder_));
      BOOST_TEST(wrong.empty(),
                 fmt::format("{}: {} at {} of {} ({}): {}; status {}: {}", arguments_, name_of(fault), trial.call.name,
                             trial.call.path, target, wrong, trial.outcome.status, trial.outcome.err));
      restore();
    }
    return runs;
  }

 private:
  void restore() const {
    for (const fs::directory_entry& entry : fs::directory_iterator(folder_.path())) fs::remove_all(entry);
    fs::copy(original_.path(), folder_.path(), fs::copy_options::recursive);
  }

  [[nodiscard]] bool can_meet(Fault fault, const Call& call) const {
    switch (fault) {
      case Fault::failed_call:
        // Most are a search for what killed runs left, in eight places that are all alike.
        return call.kind != Call::open || !contains(call.path, ".xmlmap-partial-") || contains(call.path, "partial-0");
      case Fault::full_disk:
        return (call.kind & taking_room) != 0;
      case Fault::shrunk_input:
        return call.kind == Call::read && call.path.starts_with("in") && fs::is_regular_file(original_.path(call.path));
      case Fault::interrupt:
        return (call.kind & (Call::read | Call::write | Call::rename | Call::sync)) != 0;
      default:
        return (call.kind & changing) != 0;
    }
  }

  [[nodiscard]] Trial run(Fault fault, std::size_t target) const {
    Trial trial{fault, target};
    std::size_t met = 0;
    trial.outcome = run_watched(folder_, arguments_, [&](const Call& call, pid_t program) {
      if (!can_meet(fault, call) || met++ < target) return 0;
      if (met == target + 1) strike(trial, call, program);
      if (fault == Fault::full_disk) return ENOSPC;
      return fault == Fault::dead_disk || (met == target + 1 && (fault == Fault::failed_call || fault == Fault::kill))
                 ? EIO
                 : 0;
    });
    return trial;
  }

  void strike(Trial& trial, const Call& call, pid_t program) const {
    constexpr std::array interrupts = {SIGINT, SIGTERM, SIGHUP};
    trial.call = call;
    if (trial.fault == Fault::kill) ::kill(program, SIGKILL);
    if (trial.fault == Fault::interrupt) ::kill(program, interrupts.at(trial.target % interrupts.size()));
    if (trial.fault == Fault::shrunk_input)
      fs::resize_file(folder_.path(call.path), fs::file_size(folder_.path(call.path)) / 2);
  }

  [[nodiscard]] std::string what_is_wrong(const Trial& trial, State state) const {
    // With one thread, the Nth call is the same in every run. With several, a run may make fewer.
    if (trial.call.name.empty())
      return threads_ == 1 ? "the run never made that call" : wrong_after_success(trial, state);
    const std::string left = take_working_files(state);
    // The folders that hold them stay too.
    if (!left.empty() && !trial.succeeded())
      std::erase_if(state, [&](const auto& entry) { return is_new_folder(entry.first); });
    std::string wrong = trial.fault == Fault::kill ? wrong_after_kill(trial, state)
                        : trial.succeeded()        ? wrong_after_success(trial, state)
                                                   : wrong_after_failure(trial, state);
    if (!wrong.empty() || left.empty()) return wrong;
    if (!may_leave_working_files(trial)) return "left " + left;
    static_cast<void>(run_watched(folder_, arguments_, [](const Call&, pid_t) { return 0; }));
    state = state_of(folder_);
    wrong = take_working_files(state);
    return wrong.empty() ? "" : "even the next run left " + wrong;
  }

  [[nodiscard]] std::string wrong_after_success(const Trial& trial, const State& state) const {
    if (trial.outcome.status != undisturbed_.status) return "another status";
    return state == after_ ? "" : "succeeded with wrong " + differences(state, after_);
  }

  [[nodiscard]] std::string wrong_after_failure(const Trial& trial, const State& state) const {
    if (!says_why(trial)) return "no clear error";
    if (trial.fault != Fault::dead_disk)
      return state == before_ ? "" : "failed, but changed " + differences(state, before_);
    // Nothing could be put back, so the message must name what is new, and the old content must still be somewhere.
    for (const auto& [name, content] : state) {
      const bool is_old = before_.contains(name) && before_.at(name) == content;
      if (is_old || fs::is_directory(folder_.path(name))) continue;
      // The rejects and the report stay with the data that could not be taken back.
      if (contains(trial.outcome.err, "could not be taken back") && (name == "bad.csv" || name == "report.json"))
        continue;
      if (!contains(trial.outcome.err, name)) return "does not say that it changed " + name;
      if (before_.contains(name) && !has_copy_of(name)) return "lost the old " + name;
    }
    return "";
  }

  [[nodiscard]] bool has_copy_of(const std::string& name) const {
    return std::any_of(fs::recursive_directory_iterator(folder_.path()), {}, [&](const fs::directory_entry& entry) {
      return entry.is_regular_file() && read_file(entry) == original_.read(name);
    });
  }

  /// Each file is whole. Only between the renames are some old and some new.
  [[nodiscard]] std::string wrong_after_kill(const Trial& trial, const State& state) const {
    if (trial.outcome.status != 128 + SIGKILL) return "not killed";
    for (const auto& [name, content] : before_) {
      if (!state.contains(name)) return "lost " + name;
    }
    for (const auto& entry : state) {
      if (std::ranges::count(before_, entry) + std::ranges::count(after_, entry) == 0) return "damaged " + entry.first;
    }
    // SQLite writes as it commits, which is after the rejects are in place.
    const bool is_writing = trial.call.kind == Call::write && !contains(arguments_, ".db");
    return is_writing && state != before_ ? "too early for " + differences(state, before_) : "";
  }

  [[nodiscard]] bool is_new_folder(const std::string& name) const {
    return !before_.contains(name) && fs::is_directory(folder_.path(name));
  }

  static bool says_why(const Trial& trial) {
    const auto& [status, out, message] = trial.outcome;
    if (trial.fault == Fault::interrupt) return status == 130;
    // The prefix marks an exception that is none of ours, and so has no place or cure.
    if ((status != 1 && status != 2) || message.starts_with("xmlmap: ")) return false;
    if (trial.fault == Fault::shrunk_input)
      return contains(message, "while it was read") || contains(message, "cut off");
    // SQLite and libxlsxwriter do not pass the system's words on.
    return contains(message, trial.fault == Fault::full_disk ? "No space left" : "Input/output error") ||
           contains(message, ".db: ") || contains(message, ".xlsx: ");
  }

  /// The fault hit the very steps that look after them.
  static bool may_leave_working_files(const Trial& trial) {
    if (trial.fault == Fault::kill || trial.fault == Fault::dead_disk) return true;
    return trial.fault == Fault::failed_call && is_working_file(trial.call.path) &&
           (trial.call.kind & (Call::look | Call::open | Call::read | Call::lock | Call::remove)) != 0;
  }

  const Scratch& folder_;
  const std::string arguments_;
  const std::size_t threads_;
  const Scratch original_{quick_folder()};
  const State before_;
  State after_;
  Scratch::Outcome undisturbed_;
  std::vector<Call> calls_;
};

}  // namespace

boost::unit_test::precondition needs_watching() {
  return boost::unit_test::precondition([](boost::unit_test::test_unit_id /*test*/) {
    boost::test_tools::assertion_result result = can_watch_calls();
    result.message() << "this system has no seccomp notifications";
    return result;
  });
}

std::size_t fault_stride(std::size_t usual) {
  if (std::getenv("XMLMAP_TEST_EVERY_FAULT") != nullptr) return 1;
#ifdef XMLMAP_SANITIZED
  return usual * 23;
#else
  return usual;
#endif
}

FaultLoop::FaultLoop() : Scratch(quick_folder()) {
  write("m.yaml", "tree: {d/o: {$loop: orders, $key: id, '@id': id integer, r: {$loop: lines, $column: item}}}");
  write("in.xml", "<d><o id='1'><r>salt</r><r>rye</r></o><o id='two'/><o id='3'><r>tea</r></o></d>");
  fs::create_directory(path("tmp"));
}

void FaultLoop::try_faults(const std::string& arguments, std::initializer_list<Fault> faults) {
  for (const std::size_t threads : {1, 3}) {
    Trials trials(*this, arguments, threads);
    for (const Fault fault : faults) {
      const std::size_t runs = trials.run_all(fault, fault_stride(stride * threads));
      BOOST_TEST_MESSAGE(fmt::format("faults\t{}\t{}\t{} --threads {}", runs, name_of(fault), arguments, threads));
    }
  }
}

}  // namespace xmlmap::test
