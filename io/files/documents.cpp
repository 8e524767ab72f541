#include <fmt/core.h>
#include <sys/stat.h>

#include <deque>

#include "io/files/input.hpp"
#include "io/files/names.hpp"
#include "io/files/stored_file.hpp"

namespace xmlmap {
namespace {

class FileDocuments final : public DocumentSource {
 public:
  FileDocuments(std::span<const std::string> paths, const InputOptions& options) : options_(options) {
    for (const std::string& path : paths) {
      struct stat status {};
      if (path != "-" && ::stat(path.c_str(), &status) != 0) throw cannot_open(path);
      S_ISDIR(status.st_mode) ? add_folder(path) : add_file(path, status);
    }
  }

  std::optional<Document> next() override {
    if (waiting_.empty()) return std::nullopt;
    const Entry entry = std::move(waiting_.front());
    waiting_.pop_front();
    return Document{input_name(entry.path), entry.size, [path = entry.path, options = options_] {
                      return std::make_unique<StoredFile>(path, options.progress);
                    }};
  }

  [[nodiscard]] std::vector<std::string> notes() const override { return notes_; }

 private:
  struct Entry {
    std::string path;
    std::optional<std::uint64_t> size;
  };

  void add_file(std::string path, const struct stat& status) {
    Entry& entry = waiting_.emplace_back(Entry{std::move(path)});
    if (!S_ISREG(status.st_mode)) return;
    entry.size = status.st_size;
    if (options_.progress != nullptr) options_.progress->total += status.st_size;
  }

  void add_folder(const std::string& folder) {
    const std::string prefix = folder.ends_with('/') ? folder : folder + '/';
    const std::size_t before = waiting_.size();
    std::vector<std::string> others;
    for (std::string& name : list_folder(folder)) {
      struct stat status {};
      const bool named_xml = format_extension(name) == ".xml";
      if (named_xml && ::stat((prefix + name).c_str(), &status) != 0) throw cannot_open(prefix + name);
      S_ISREG(status.st_mode) ? add_file(prefix + name, status) : others.push_back(std::move(name));
    }
    if (waiting_.size() == before) {
      throw Error(ErrorCode::data, {folder}, "has no *.xml file",
                  others.empty() ? "" : fmt::format("name the files to read; it has {}", some_of(others, 3)));
    }
    if (!others.empty()) {
      notes_.push_back(
          fmt::format("{}: passed over {} that are no *.xml file: {}", folder, others.size(), some_of(others, 3)));
    }
  }

  InputOptions options_;
  std::deque<Entry> waiting_;
  std::vector<std::string> notes_;
};

}  // namespace

std::unique_ptr<DocumentSource> open_documents(std::span<const std::string> paths, const InputOptions& options) {
  return std::make_unique<FileDocuments>(paths, options);
}

}  // namespace xmlmap
