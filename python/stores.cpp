#include "python/stores.hpp"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <deque>

#include "io/cancel.hpp"
#include "io/files/store.hpp"
#include "io/s3/settings.hpp"
#include "mapper/overwrites.hpp"
#include "mapper/validating/check.hpp"

namespace nb = nanobind;

namespace xmlmap {
namespace {

/// The size and version of an object.
using Version = std::tuple<std::uint64_t, std::string>;

/// A reference that a thread without the GIL may drop.
class HeldObject {
 public:
  explicit HeldObject(nb::object object = {}) : value(std::move(object)) {}
  HeldObject(const HeldObject&) = delete;
  HeldObject& operator=(const HeldObject&) = delete;
  ~HeldObject() {
    const nb::gil_scoped_acquire held;
    value.reset();
  }

  nb::object value;
};

class PythonDownload final : public Download {
 public:
  PythonDownload(FileStatus status, nb::object chunks, const std::atomic<bool>* cancel)
      : status_(std::move(status)), chunks_(std::move(chunks)), cancel_(cancel) {}

  [[nodiscard]] const FileStatus& status() const override { return status_; }

  std::size_t read(std::span<char> room) override {
    if (unread_.empty()) {
      stop_if_cancelled(cancel_);
      const nb::gil_scoped_acquire held;
      const auto bytes =
          nb::cast<nb::bytes>(nb::module_::import_("builtins").attr("next")(chunks_.value, nb::bytes("")));
      unread_ = {bytes.c_str(), bytes.size()};
      chunk_.value = bytes;
    }
    const std::size_t count = unread_.copy(room.data(), room.size());
    unread_.remove_prefix(count);
    return count;
  }

 private:
  FileStatus status_;
  HeldObject chunks_;
  HeldObject chunk_;
  std::string_view unread_;  ///< of `chunk_`
  const std::atomic<bool>* cancel_;
};

/// The object has the methods of `_Store` in _native.pyi.
class PythonStore final : public Store {
 public:
  explicit PythonStore(nb::object store) : store_(std::move(store)) {}

  [[nodiscard]] std::optional<FileStatus> status_at(const std::string& address) const override {
    const nb::gil_scoped_acquire held;
    if (const auto found = nb::cast<std::optional<Version>>(store_.value.attr("version")(address))) {
      return FileStatus(address, std::get<0>(*found), std::get<1>(*found));
    }
    return names_folder(address) ? std::optional(FileStatus(address + '/')) : std::nullopt;
  }

  [[nodiscard]] bool names_folder(const std::string& address) const override {
    const nb::gil_scoped_acquire held;
    return nb::cast<bool>(store_.value.attr("is_folder")(address));
  }

  [[nodiscard]] std::vector<FolderEntry> entries_below(const std::string& address) const override {
    using Entries = std::vector<std::tuple<std::string, std::optional<std::uint64_t>>>;
    const nb::gil_scoped_acquire held;
    const std::string folder = address.ends_with('/') ? address : address + '/';
    std::vector<FolderEntry> entries;
    for (const auto& [name, size] : nb::cast<Entries>(store_.value.attr("entries")(address))) {
      const std::string path = folder + name;
      entries.push_back(
          {.name = name, .path = path, .listed_as = size ? FileStatus(path, *size) : FileStatus(path + '/')});
    }
    return entries;
  }

  [[nodiscard]] std::unique_ptr<Download> open(const std::string& address,
                                               const DownloadOptions& options) const override {
    const nb::gil_scoped_acquire held;
    const auto [version, chunks] =
        nb::cast<std::tuple<Version, nb::object>>(store_.value.attr("read")(address, options.begin, options.end));
    return std::make_unique<PythonDownload>(FileStatus(address, std::get<0>(version), std::get<1>(version)), chunks,
                                            options.cancel);
  }

 private:
  HeldObject store_;
};

using Mounts = std::deque<MountedStore>;

/// Python's handle on some `MountedStore`s.
struct Mount {
  Mount(const std::vector<std::string>& prefixes, const nb::object& store) {
    const auto shared = std::make_shared<PythonStore>(store);
    for (const std::string& prefix : prefixes) mounts->emplace_back(prefix, shared);
  }
  std::shared_ptr<Mounts> mounts = std::make_shared<Mounts>();
};

}  // namespace

void define_stores(nb::module_& native) {
  nb::class_<Mount>(native, "Mount")
      .def(nb::init<const std::vector<std::string>&, const nb::object&>())
      .def("close", [](Mount& mount) { mount.mounts->clear(); });
  native.def("s3_endpoint", s3::configured_endpoint);
  const auto files_with_rules = [](const Mapping& mapping) {
    std::vector<std::string> files = files_read_by(mapping);
    const auto rules = validating::make_check(nullptr, mapping.rules, mapping.limits);
    if (rules) std::ranges::move(rules->rule_files(), std::back_inserter(files));
    return files;
  };
  native.def("files_read_by", files_with_rules, nb::call_guard<nb::gil_scoped_release>());
}

}  // namespace xmlmap
