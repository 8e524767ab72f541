#include "io/files/output.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <deque>
#include <map>
#include <optional>
#include <thread>
#include <unordered_set>
#include <vector>

#include "io/files/descriptor.hpp"
#include "io/files/names.hpp"
#include "io/files/packed/compress.hpp"
#include "io/files/pending_file.hpp"
#include "io/files/staging_folder.hpp"
#include "io/s3/address.hpp"
#include "io/s3/pending_objects.hpp"

namespace xmlmap {
namespace {

namespace fs = std::filesystem;

/// An unnamed file and a staging folder each hold a descriptor until the end, and descriptors are few.
constexpr std::size_t most_held_open = 64;

class FileSink final : public ByteSink {
 public:
  FileSink(Descriptor file, std::string name) : file_(std::move(file)), name_(std::move(name)) {}

  void write(std::string_view bytes) override { write_all(file_.get(), bytes, name_); }
  void finish() override {
    // Network file systems report a full disk only now.
    if (file_ && ::close(file_.release()) != 0 && errno != EINTR) throw system_error(name_, "cannot write");
  }

 private:
  Descriptor file_;
  std::string name_;
};

fs::path folder_of(const fs::path& path) { return path.has_parent_path() ? path.parent_path() : "."; }

/// A destination, and what stands there now.
struct OutputTarget {
  std::string path;  ///< with links followed
  std::optional<struct stat> status;

  [[nodiscard]] bool is_stream() const { return status && !S_ISREG(status->st_mode); }
};

OutputTarget examine(fs::path path) {
  struct stat status {};
  for (bool dangles = true; dangles;) {
    if (::lstat(path.c_str(), &status) != 0) {
      if (errno == ENOENT) return {path};
      throw system_error(path, "cannot write");
    }
    if (!S_ISLNK(status.st_mode)) break;
    dangles = ::stat(path.c_str(), &status) != 0;
    if (dangles && errno != ENOENT) throw system_error(path, "cannot write");
    if (dangles) path = path.parent_path() / fs::read_symlink(path);
    if (!dangles && S_ISREG(status.st_mode)) path = fs::canonical(path);
  }
  if (S_ISDIR(status.st_mode)) throw Error(ErrorCode::io, {path}, "is a folder", "name a file to write");
  if (::access(path.c_str(), W_OK) != 0) throw system_error(path, "cannot write");
  return {path, status};
}

/// A run holds this lock only for some renames. One that is held for long is for something else, so the wait ends.
Descriptor locked_folder(const fs::path& path) {
  using namespace std::chrono_literals;
  Descriptor folder(::open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  const auto end = std::chrono::steady_clock::now() + 10s;
  while (folder && ::flock(folder.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK &&
         std::chrono::steady_clock::now() < end) {
    std::this_thread::sleep_for(2ms);
  }
  return folder;
}

}  // namespace

/// The nearest folder to a destination that exists; files wait there, on the same file system.
struct OutputAnchor {
  fs::path path;
  dev_t device = 0;
  std::shared_ptr<StagingFolder> staging;
};

struct OutputFiles::State {
  std::deque<PendingFile> files;
  std::unordered_set<std::string_view> paths;
  std::map<std::string, OutputAnchor> anchors;
  std::map<std::string, OutputAnchor*> anchor_by_folder;
  std::vector<OutputAnchor*> staging_anchors;
  std::vector<fs::path> folders_made;
  fs::path folder_to_lock;
  std::function<void()> check_under_lock;
  std::optional<s3::PendingObjects> objects;

  OutputAnchor& anchor_for(const fs::path& folder) {
    OutputAnchor*& anchor = anchor_by_folder[folder.native()];
    if (anchor != nullptr) return *anchor;
    struct stat status {};
    if (::stat(folder.c_str(), &status) != 0) {
      if (errno != ENOENT || folder == ".") throw system_error(folder, "cannot write in this folder");
      return *(anchor = &anchor_for(folder_of(folder)));
    }
    StagingFolder::sweep(folder);
    return *(anchor = &(anchors[folder.native()] = {folder, status.st_dev}));
  }

  std::string staging_path_at(OutputAnchor& anchor) {
    if (!anchor.staging && staging_anchors.size() >= most_held_open) {
      const auto neighbour = std::ranges::find(staging_anchors, anchor.device, &OutputAnchor::device);
      if (neighbour != staging_anchors.end()) anchor.staging = (*neighbour)->staging;
    }
    if (!anchor.staging) {
      anchor.staging = std::make_shared<StagingFolder>(anchor.path);
      staging_anchors.push_back(&anchor);
    }
    return anchor.staging->new_path();
  }

  PendingFile& add(const OutputTarget& target) {
    if (paths.contains(target.path)) {
      throw Error(ErrorCode::data, {target.path}, "would be written twice", "give each output a name of its own");
    }
    OutputAnchor& anchor = anchor_for(folder_of(target.path));
    PendingFile& file =
        files.emplace_back(PendingFile{target.path, [this, &anchor] { return staging_path_at(anchor); }});
    paths.insert(file.path);
    if (target.status) file.replaces = {target.status->st_mode & 07777, target.status->st_uid, target.status->st_gid};
    return file;
  }

  Descriptor open(PendingFile& file) {
    static const bool can_name_descriptors = ::access("/proc/self/fd", X_OK) == 0;
    if (can_name_descriptors && files.size() <= most_held_open) {
      const fs::path& folder = anchor_for(folder_of(file.path)).path;
      file.unnamed = Descriptor(::open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666));
      if (file.unnamed) return Descriptor::copy_of(file.unnamed.get());
    }
    file.staged = file.new_staging_path();
    return Descriptor(::open(file.staged.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666));
  }

  void make_folder(const fs::path& folder) {
    if (anchors.contains(folder.native())) return;
    make_folder(folder_of(folder));
    if (::mkdir(folder.c_str(), 0777) == 0) {
      folders_made.push_back(folder);
    } else if (errno != EEXIST) {
      throw system_error(folder, "cannot create the folder");
    }
  }

  void sync_folders() const {
    for (const auto& [folder, anchor] : anchor_by_folder) sync_path(folder, folder);
  }

  /// Undoes the first `count` files after `failure`, or throws that it cannot.
  void take_back(std::size_t count, const std::exception_ptr& failure) {
    std::vector<std::string> stuck = objects ? objects->take_back() : std::vector<std::string>();
    for (std::size_t index = 0; index < count; ++index) {
      const PendingFile& file = files[index];
      if (file.take_back()) continue;
      stuck.push_back(file.backup.empty() ? file.path : fmt::format("{} (the old one is {})", file.path, file.backup));
    }
    for (; !folders_made.empty(); folders_made.pop_back()) ::rmdir(folders_made.back().c_str());
    if (stuck.empty()) return;
    for (const OutputAnchor* anchor : staging_anchors) anchor->staging->leave_to_a_sweep();
    try {
      std::rethrow_exception(failure);
    } catch (const Error& error) {
      throw OutputInDoubt(ErrorCode::io, error.place(),
                          fmt::format("{}; new, and could not be taken back: {}", error.cause(), some_of(stuck)),
                          objects ? "run again, which writes them all"
                                  : "run again, which removes the old files, or move them back first");
    }
  }
};

std::unique_ptr<ByteSink> standard_output() {
  widen_pipe(STDOUT_FILENO);
  return std::make_unique<FileSink>(Descriptor::copy_of(STDOUT_FILENO), "<stdout>");
}

void discard_outputs_at_exit() { StagingFolder::remove_all_at_exit(); }

OutputFiles::OutputFiles(fs::path temp_dir, const std::atomic<bool>* cancel)
    : temp_dir_(std::move(temp_dir)), cancel_(cancel), state_(std::make_unique<State>()) {}
OutputFiles::~OutputFiles() = default;

s3::PendingObjects* OutputFiles::objects_for(const std::string& destination) {
  if (!s3::is_address(destination)) {
    refuse_address_as_path(destination);
    return nullptr;
  }
  return state_->objects ? &*state_->objects : &state_->objects.emplace(destination, temp_dir_, cancel_);
}

std::unique_ptr<ByteSink> OutputFiles::create(const fs::path& destination) {
  return create(destination, packing_by_name(destination));
}

std::unique_ptr<ByteSink> OutputFiles::create(const fs::path& destination, Packing packing) {
  // Were it a file that the shell opened with >>, following the link would replace it.
  if (destination == "/dev/stdout") return standard_output();
  if (destination == "/dev/stderr") return std::make_unique<FileSink>(Descriptor::copy_of(STDERR_FILENO), "<stderr>");
  if (s3::PendingObjects* const objects = objects_for(destination)) {
    return packed(objects->create(destination), packing, destination);
  }
  const OutputTarget target = examine(destination);
  Descriptor file = target.is_stream() ? Descriptor(::open(target.path.c_str(), O_WRONLY | O_CLOEXEC))
                                       : state_->open(state_->add(target));
  if (!file) throw system_error(destination, "cannot create");
  if (target.is_stream()) widen_pipe(file.get());
  return packed(std::make_unique<FileSink>(std::move(file), destination), packing, destination);
}

fs::path OutputFiles::stage(const fs::path& destination, IfTaken if_taken) {
  if (s3::PendingObjects* const objects = objects_for(destination)) {
    fs::path staged = objects->stage(destination);
    if (if_taken == IfTaken::refuse) replace_only(destination, std::nullopt);
    return staged;
  }
  const OutputTarget target = examine(destination);
  if (target.is_stream()) {
    throw Error(ErrorCode::io, {destination}, "this format cannot go to a pipe or device", "name a file to write");
  }
  PendingFile& file = state_->add(target);
  file.may_replace = if_taken == IfTaken::replace;
  return file.staged = file.new_staging_path();
}

void OutputFiles::replace_only(const std::string& destination, const std::optional<FileStatus>& status) {
  if (s3::PendingObjects* const objects = objects_for(destination)) {
    objects->expect_version(destination, status ? status->version : "");
  }
}

void OutputFiles::remove(const fs::path& file) {
  if (s3::PendingObjects* const objects = objects_for(file)) return objects->remove(file);
  state_->add({.path = file}).is_removal = true;
}

void OutputFiles::lock_while_publishing(fs::path folder, std::function<void()> check) {
  state_->folder_to_lock = std::move(folder);
  state_->check_under_lock = std::move(check);
}

void OutputFiles::publish(Sync sync, const std::function<void()>& then) {
  State& state = *state_;
  for (PendingFile& file : state.files) {
    file.take_over_permissions();
    if (sync == Sync::to_disk) file.sync();
    const bool is_last_step = &file == &state.files.back() && sync == Sync::no && !then && !state.objects;
    file.get_ready(!is_last_step);
  }
  if (state.objects) state.objects->get_ready(then != nullptr);
  std::size_t placed = 0;
  Descriptor lock;
  try {
    for (const auto& [folder, anchor] : state.anchor_by_folder) state.make_folder(folder);
    if (state.check_under_lock) {
      if (!state.objects) lock = locked_folder(state.folder_to_lock);
      state.check_under_lock();
    }
    for (; placed < state.files.size(); ++placed) state.files[placed].put_in_place();
    if (sync == Sync::to_disk) state.sync_folders();
    if (state.objects) state.objects->put_in_place();
    if (then) then();
  } catch (const OutputInDoubt&) {
    throw;
  } catch (...) {
    state.take_back(placed, std::current_exception());
    throw;
  }
  state_ = std::make_unique<State>();
}

}  // namespace xmlmap
