#include "tests/faults/watched_run.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <poll.h>
#include <sched.h>
#include <spawn.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <climits>
#include <csignal>
#include <future>
#include <iterator>
#include <map>
#include <sstream>
#include <vector>

#include "io/files/descriptor.hpp"
#include "tests/support/locations.hpp"

namespace xmlmap::test {
namespace {

/// Which arguments name the file: a descriptor, a path, or a folder's descriptor and a path.
struct WatchedCall {
  static constexpr int none = -1;
  const char* name;
  Call::Kind kind;
  int descriptor;
  int path;
};

#define ON_DESCRIPTOR(name, kind)                           \
  {                                                         \
    SYS_##name, { #name, Call::kind, 0, WatchedCall::none } \
  }
#define ON_PATH(name, kind, path)                              \
  {                                                            \
    SYS_##name, { #name, Call::kind, WatchedCall::none, path } \
  }
#define ON_PATH_AT(name, kind, folder)                      \
  {                                                         \
    SYS_##name, { #name, Call::kind, folder, (folder) + 1 } \
  }
// clang-format off
const std::map<int, WatchedCall> watched_calls = {
    ON_DESCRIPTOR(read, read), ON_DESCRIPTOR(pread64, read), ON_DESCRIPTOR(getdents64, read),
    ON_DESCRIPTOR(write, write), ON_DESCRIPTOR(pwrite64, write), ON_DESCRIPTOR(writev, write),
    ON_DESCRIPTOR(ftruncate, write), ON_DESCRIPTOR(fsync, sync), ON_DESCRIPTOR(fdatasync, sync),
    ON_DESCRIPTOR(close, close), ON_DESCRIPTOR(flock, lock), ON_DESCRIPTOR(fstat, look),
    ON_DESCRIPTOR(sendto, send), ON_DESCRIPTOR(recvfrom, receive),
    ON_PATH_AT(openat, open, 0), ON_PATH_AT(newfstatat, look, 0), ON_PATH_AT(faccessat, look, 0),
    ON_PATH_AT(mkdirat, create, 0), ON_PATH_AT(linkat, link, 2), ON_PATH_AT(renameat, rename, 2),
    ON_PATH_AT(unlinkat, remove, 0), ON_PATH_AT(fchmodat, permit, 0), ON_PATH_AT(fchownat, permit, 0),
#ifdef SYS_rename
    ON_PATH(access, look, 0), ON_PATH(mkdir, create, 0), ON_PATH(link, link, 1), ON_PATH(rename, rename, 1),
    ON_PATH(unlink, remove, 0), ON_PATH(rmdir, remove, 0), ON_PATH(chmod, permit, 0), ON_PATH(chown, permit, 0),
#endif
    {SYS_clone, {"clone", Call::start_thread, WatchedCall::none, WatchedCall::none}},
    {SYS_clone3, {"clone3", Call::start_thread, WatchedCall::none, WatchedCall::none}},
};
// clang-format on

/// From now on this thread, and the processes that it starts, wait at those calls for an answer on the descriptor.
int stop_at_watched_calls() {
  std::vector<sock_filter> steps = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr))};
  for (const auto& [number, call] : watched_calls) {
    steps.push_back(BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, static_cast<unsigned>(number), 0, 1));
    steps.push_back(BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_USER_NOTIF));
  }
  steps.push_back(BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW));
  const sock_fprog filter{static_cast<unsigned short>(steps.size()), steps.data()};
  ::prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
  return static_cast<int>(::syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_NEW_LISTENER, &filter));
}

std::string target_of_descriptor(pid_t thread, int descriptor) {
  std::error_code closed;
  return std::filesystem::read_symlink(fmt::format("/proc/{}/fd/{}", thread, descriptor), closed);
}

std::string text_at(pid_t thread, std::uint64_t address) {
  const Descriptor memory(::open(fmt::format("/proc/{}/mem", thread).c_str(), O_RDONLY | O_CLOEXEC));
  char text[PATH_MAX + 1] = {};
  return ::pread(memory.get(), text, PATH_MAX, static_cast<off_t>(address)) > 0 ? text : "/";
}

/// Nothing for a call on anything but a socket, or `folder` and what is in it.
std::optional<Call> call_of(const seccomp_notif& request, const std::string& folder) {
  const WatchedCall& watched = watched_calls.at(request.data.nr);
  const auto thread = static_cast<pid_t>(request.pid);
  Call call{watched.kind, watched.name};
  if (request.data.nr == SYS_clone && (request.data.args[0] & CLONE_THREAD) == 0) return std::nullopt;
  if ((call.kind & (Call::send | Call::receive | Call::start_thread)) != 0) return call;

  if (watched.path != WatchedCall::none) call.path = text_at(thread, request.data.args[watched.path]);
  if (!call.path.starts_with('/')) {
    const int base = watched.descriptor == WatchedCall::none ? AT_FDCWD : int(request.data.args[watched.descriptor]);
    call.path =
        (base == AT_FDCWD ? folder : target_of_descriptor(thread, base)) + (call.path.empty() ? "" : "/") + call.path;
  }
  const std::string unnamed = "/proc/self/fd/";
  if (call.path.starts_with(unnamed))
    call.path = target_of_descriptor(thread, std::stoi(call.path.substr(unnamed.size())));
  if (call.path != folder && !call.path.starts_with(folder + '/')) return std::nullopt;
  call.path.erase(0, folder.size() + 1);
  const std::uint64_t flags = request.data.args[2];
  if (call.kind == Call::open && ((flags & O_CREAT) != 0 || (flags & O_TMPFILE) == O_TMPFILE)) call.kind = Call::create;
  return call;
}

std::vector<char*> pointers_to(std::vector<std::string>& texts) {
  std::vector<char*> pointers;
  pointers.reserve(texts.size() + 1);
  for (std::string& text : texts) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

pid_t start_program(const std::string& folder, const std::string& arguments, const Scratch& streams) {
  std::istringstream words("xmlmap " + arguments);
  std::vector<std::string> command(std::istream_iterator<std::string>(words), {});
  std::vector<std::string> environment = {"TMPDIR=" + folder + "/tmp"};
  for (char** entry = environ; *entry != nullptr; ++entry) environment.emplace_back(*entry);

  posix_spawn_file_actions_t actions;
  ::posix_spawn_file_actions_init(&actions);
  ::posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
  ::posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, streams.path("out").c_str(), O_WRONLY | O_CREAT, 0600);
  ::posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, streams.path("err").c_str(), O_WRONLY | O_CREAT, 0600);
  // The tests may have been started with Ctrl-C ignored, which the program would respect.
  posix_spawnattr_t attributes;
  sigset_t all_signals;
  ::sigfillset(&all_signals);
  ::posix_spawnattr_init(&attributes);
  ::posix_spawnattr_setsigdefault(&attributes, &all_signals);
  ::posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);
  pid_t program = 0;
  errno = ::posix_spawn(&program, (binary_folder() / "xmlmap").c_str(), &actions, &attributes,
                        pointers_to(command).data(), pointers_to(environment).data());
  ::posix_spawn_file_actions_destroy(&actions);
  if (program == 0) throw system_error("xmlmap", "cannot start");
  return program;
}

/// Puts a socket with nothing at its other end in the place of the one that the call is about.
void replace_socket(const Descriptor& listener, const seccomp_notif& request) {
  int ends[2] = {};
  if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) throw system_error("socket", "cannot create");
  const Descriptor dead(ends[0]);
  ::close(ends[1]);
  seccomp_notif_addfd replacement{.id = request.id,
                                  .flags = SECCOMP_ADDFD_FLAG_SETFD,
                                  .srcfd = static_cast<unsigned>(dead.get()),
                                  .newfd = static_cast<unsigned>(request.data.args[0])};
  ::ioctl(listener.get(), SECCOMP_IOCTL_NOTIF_ADDFD, &replacement);
}

/// What the thread that starts the program tells the one that answers. These are plain atomics, since the first must
/// make no watched call until the second listens, and a sanitizer makes some as it checks a promise.
struct Launch {
  static constexpr int not_yet = -2;
  std::atomic<int> listener = not_yet;
  std::atomic<pid_t> starter = 0;
  std::atomic<pid_t> program = 0;
};

/// Answers calls until the program and the thread that started it are gone. A program that hangs is killed.
void answer_calls(const Launch& launch, const std::string& folder, const CallWatcher& watcher) {
  launch.listener.wait(Launch::not_yet);
  const Descriptor listener(launch.listener);
  if (!listener) return;
  constexpr int patience_in_milliseconds = 60'000;
  // Since Linux 6.6, this hands the core straight from the one process to the other. Older headers lack its names.
  constexpr unsigned long set_flags = SECCOMP_IOW(4, std::uint64_t);
  constexpr unsigned long wake_up_on_this_core = 1;
  ::ioctl(listener.get(), set_flags, wake_up_on_this_core);
  for (pollfd waiting{listener.get(), POLLIN, 0}; (waiting.revents & POLLHUP) == 0;) {
    if (::poll(&waiting, 1, patience_in_milliseconds) == 0 && launch.program > 0) ::kill(launch.program, SIGABRT);
    seccomp_notif request{};
    if ((waiting.revents & POLLIN) == 0 || ::ioctl(listener.get(), SECCOMP_IOCTL_NOTIF_RECV, &request) != 0) continue;
    const auto caller = static_cast<pid_t>(request.pid);
    const std::optional<Call> call = caller == launch.starter ? std::nullopt : call_of(request, folder);
    const int verdict = call ? watcher(*call, caller) : 0;
    if (verdict == cut_connection) replace_socket(listener, request);
    seccomp_notif_resp answer{.id = request.id, .error = -std::max(verdict, 0)};
    if (answer.error == 0 && !(call && call->kind == Call::sync)) answer.flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE;
    ::ioctl(listener.get(), SECCOMP_IOCTL_NOTIF_SEND, &answer);
  }
}

}  // namespace

std::filesystem::path quick_folder() {
  return ::access("/dev/shm", W_OK) == 0 ? "/dev/shm" : std::filesystem::temp_directory_path();
}

bool can_watch_calls() {
  const pid_t probe = ::fork();
  if (probe == 0) ::_exit(stop_at_watched_calls() >= 0 ? 0 : 1);
  int status = 0;
  return ::waitpid(probe, &status, 0) == probe && status == 0;
}

Scratch::Outcome run_watched(const Scratch& folder, const std::string& arguments, const CallWatcher& watcher) {
  const Scratch streams(quick_folder());
  const std::string place = std::filesystem::canonical(folder.path());
  Launch launch;
  // A filter cannot be taken off again, so it gets a thread of its own.
  std::future<int> ending = std::async(std::launch::async, [&] {
    launch.starter = ::gettid();
    launch.listener = stop_at_watched_calls();
    launch.listener.notify_one();
    launch.program = start_program(place, arguments, streams);
    int status = 0;
    ::waitpid(launch.program, &status, 0);
    return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
  });
  answer_calls(launch, place, watcher);
  return {ending.get(), streams.read("out"), streams.read("err")};
}

}  // namespace xmlmap::test
