#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <deque>

#include "io/files/input.hpp"
#include "io/files/names.hpp"
#include "io/files/unpack.hpp"

namespace xmlmap {
namespace {

/// Schemas, style sheets and the like are XML, but not the documents that they come with.
bool is_beside_data(std::string_view extension) {
  constexpr std::array<std::string_view, 10> kinds = {".xsd", ".xsl",  ".xslt",  ".dtd", ".sch",
                                                      ".htm", ".html", ".xhtml", ".svg", ".rels"};
  return std::ranges::find(kinds, extension) != kinds.end();
}

/// Members cannot be named one by one, so those called .gpx, .xbrl and so on are known by their start.
bool starts_as_xml(std::unique_ptr<ByteSource>& content) {
  const std::string head = peek(content, 4);
  return head.starts_with('<') || head.starts_with("\xEF\xBB\xBF<");
}

Document opened_document(std::string name, std::unique_ptr<ByteSource> content) {
  return {std::move(name), std::nullopt,
          [held = std::make_shared<std::unique_ptr<ByteSource>>(std::move(content))] { return std::move(*held); }};
}

class FileDocuments final : public DocumentSource {
 public:
  FileDocuments(std::span<const DocumentInput> inputs, InputOptions options) : options_(std::move(options)) {
    for (const auto& [path, stream] : inputs) {
      if (stream) {
        waiting_.push_back({path, std::nullopt, stream});
        continue;
      }
      const std::optional<FileStatus> status = path == "-" ? std::nullopt : status_of(path);
      if (path != "-" && !status) throw cannot_open(path);
      status && status->is_folder ? add_folder(path) : add_file(path, status);
      if (const auto redirected = path == "-" ? regular_file_at(path) : std::nullopt) files_.push_back(redirected->id);
    }
  }

  std::optional<Document> next() override {
    while (archive_ || !waiting_.empty()) {
      if (std::optional<Document> document = archive_ ? next_member() : next_file()) return document;
    }
    return std::nullopt;
  }

  [[nodiscard]] std::vector<FileId> files() const override { return files_; }
  [[nodiscard]] std::vector<std::string> notes() const override { return notes_; }
  [[nodiscard]] std::vector<std::string> waiting_paths() const {
    std::vector<std::string> paths;
    paths.reserve(waiting_.size());
    for (const Entry& entry : waiting_) paths.push_back(entry.path);
    return paths;
  }

 private:
  struct Entry {
    std::string path;
    std::optional<std::uint64_t> size;
    std::shared_ptr<ByteSource> stream;
  };

  struct OpenArchive {
    std::string name;
    std::unique_ptr<ArchiveReader> reader;
    std::size_t documents = 0;
    std::vector<std::string> others;
  };

  void add_file(std::string path, const std::optional<FileStatus>& status) {
    Entry& entry = waiting_.emplace_back(Entry{std::move(path)});
    if (!status || !status->is_regular) return;
    entry.size = status->size;
    files_.push_back(status->id);
    if (options_.progress != nullptr) options_.progress->total += status->size;
  }

  void add_folder(const std::string& folder) {
    const std::size_t before = waiting_.size();
    std::vector<std::string> others;
    for (FolderEntry& entry : folder_entries(folder)) {
      const bool named_xml = format_extension(entry.name) == ".xml";
      const std::optional<FileStatus> status = named_xml ? entry.status() : std::nullopt;
      if (named_xml && !status) throw cannot_open(entry.path);
      status && status->is_regular ? add_file(entry.path, status) : others.push_back(std::move(entry.name));
    }
    account_for(folder, waiting_.size() - before, others);
  }

  void account_for(const std::string& place, std::size_t documents, const std::vector<std::string>& others) {
    if (documents == 0) {
      throw Error(ErrorCode::data, {place}, "has no *.xml file",
                  others.empty() ? "" : fmt::format("name the files to read; it has {}", some_of(others, 3)));
    }
    if (others.empty()) return;
    notes_.push_back(
        fmt::format("{}: passed over {}: {}", place, counted(others.size(), "other file"), some_of(others, 3)));
  }

  /// Nothing if the file turns out to be an archive.
  std::optional<Document> next_file() {
    const Entry entry = std::move(waiting_.front());
    waiting_.pop_front();
    const std::string name = input_name(entry.path);
    Document plain{name, entry.size, [path = entry.path, options = options_] {
                     return unpack(std::make_unique<StoredFile>(path, options.progress, options.cancel), options);
                   }};
    if (entry.size && extension_of(entry.path) == ".xml") return plain;
    Contents contents =
        open_contents(entry.stream ? std::make_unique<StoredFile>(entry.stream, name, options_.progress)
                                   : std::make_unique<StoredFile>(entry.path, options_.progress, options_.cancel),
                      options_);
    if (entry.size && contents.is_plain) return plain;
    if (contents.stream) return opened_document(name, std::move(contents.stream));
    archive_ = std::make_unique<OpenArchive>(OpenArchive{name, std::move(contents.archive)});
    return std::nullopt;
  }

  std::optional<Document> next_member() {
    OpenArchive& archive = *archive_;
    while (std::optional<ArchiveReader::Member> member = archive.reader->next()) {
      if (is_hidden_member(member->name)) continue;
      const std::string extension = format_extension(member->name);
      if (extension == ".xml" && member->is_link) {
        throw Error(ErrorCode::data, {archive.name}, fmt::format("{} is a link", in_quotes(member->name)),
                    "pack the files themselves: tar --dereference --hard-dereference");
      }
      std::unique_ptr<ByteSource> content = std::make_unique<BorrowedSource>(*archive.reader);
      if (extension == ".xml" || (!member->is_link && !is_beside_data(extension) && starts_as_xml(content))) {
        ++archive.documents;
        return opened_document(std::move(member->name), std::move(content));
      }
      archive.others.push_back(std::move(member->name));
    }
    account_for(archive.name, archive.documents, archive.others);
    archive_.reset();
    return std::nullopt;
  }

  InputOptions options_;
  std::deque<Entry> waiting_;
  std::vector<FileId> files_;
  std::unique_ptr<OpenArchive> archive_;
  std::vector<std::string> notes_;
};

}  // namespace

std::vector<std::string> documents_in_folder(const std::string& folder) {
  const DocumentInput input{.name = folder};
  return FileDocuments({&input, 1}, {}).waiting_paths();
}

std::unique_ptr<DocumentSource> open_documents(std::span<const std::string> paths, const InputOptions& options) {
  std::vector<DocumentInput> inputs;
  for (const std::string& path : paths) inputs.push_back({path});
  return open_documents(inputs, options);
}

std::unique_ptr<DocumentSource> open_documents(std::span<const DocumentInput> inputs, const InputOptions& options) {
  return std::make_unique<FileDocuments>(inputs, options);
}

}  // namespace xmlmap
