#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <deque>
#include <set>

#include "io/files/file_choice.hpp"
#include "io/files/input.hpp"
#include "io/files/names.hpp"
#include "io/files/packed/unpack.hpp"
#include "io/files/prefetcher.hpp"

namespace xmlmap {
namespace {

Document opened_document(std::string name, std::unique_ptr<ByteSource> content) {
  return {std::move(name), std::nullopt,
          [held = std::make_shared<std::unique_ptr<ByteSource>>(std::move(content))] { return std::move(*held); }};
}

/// What cannot be opened fails as a malformed document does, so that it can be a reject.
Document failing_document(std::string name, const Error& error) {
  return {std::move(name), std::nullopt, [error]() -> std::unique_ptr<ByteSource> { throw Error(error); }};
}

/// One of the caller's inputs, and what became of the files in it.
struct GivenInput {
  std::string name;
  bool is_folder = false;
  bool is_pdf = false;
  std::size_t documents = 0;
  std::vector<std::string> passed_over;
  bool has_unread_folders = false;
};

/// A file, or a member of an archive.
struct FoundFile {
  enum class Choice {
    given,   ///< the caller named it
    picked,  ///< by a pattern
    usual,   ///< no pattern applies
    search,  ///< no pattern picks it, but one may pick a member
  };
  std::size_t input = 0;
  std::string name;  ///< as `$file` gives it
  std::string path;  ///< through all the archives around it
  Choice choice = Choice::usual;
};

class FileDocuments final : public DocumentSource {
 public:
  FileDocuments(std::span<const DocumentInput> inputs, InputOptions options)
      : options_(std::move(options)), choice_(options_.include) {
    for (const auto& [path, stream] : inputs) {
      const std::optional<FileStatus> status = stream || path == "-" ? std::nullopt : existing(path, status_of(path));
      inputs_.push_back({.name = input_name(path), .is_folder = status && status->is_folder});
      if (inputs_.back().is_folder) {
        std::set<std::pair<std::uint64_t, std::uint64_t>> visited;
        const std::size_t before = waiting_.size();
        add_folder(path, *status, visited);
        if (waiting_.size() == before) refuse_if_empty(inputs_.back());
        continue;
      }
      add_file(path, status, Choice::given).stream = stream;
      if (const auto redirected = path == "-" ? regular_file_at(path) : std::nullopt) files_.push_back(redirected->id);
    }
  }

  std::optional<Document> next() override {
    while (!archives_.empty() || !waiting_.empty()) {
      const std::size_t index = archives_.empty() ? waiting_.front().found.input : archives_.front().found.input;
      GivenInput& input = inputs_[index];
      if (std::optional<Document> document = archives_.empty() ? next_file() : next_member()) {
        ++input.documents;
        return document;
      }
      if (!archives_.empty() || (!waiting_.empty() && waiting_.front().found.input == index)) continue;
      if (input.is_pdf && input.documents == 0) return failing_document(input.name, emptiness_of(input));
      refuse_if_empty(input);
    }
    return std::nullopt;
  }

  [[nodiscard]] std::vector<FileId> files() const override { return files_; }

  [[nodiscard]] std::vector<std::string> notes() const override {
    std::vector<std::string> notes;
    for (const GivenInput& input : inputs_) {
      if (input.passed_over.empty()) continue;
      notes.push_back(fmt::format("{}: passed over {}: {}{}", input.name,
                                  counted(input.passed_over.size(), "other file"), some_of(input.passed_over, 3),
                                  input.has_unread_folders ? "; --recursive reads subfolders" : ""));
    }
    if (*has_signatures_) {
      notes.emplace_back("signed files are checked against their signatures, but who signed them is not judged");
    }
    return notes;
  }

  /// Those of the files in a folder that hold a document.
  [[nodiscard]] std::vector<std::string> paths_with_documents() {
    std::vector<std::string> paths;
    while (!waiting_.empty()) {
      std::string path = waiting_.front().path;
      bool has_document = next_file().has_value();
      while (!has_document && !archives_.empty()) has_document = next_member().has_value();
      archives_.clear();
      if (has_document) paths.push_back(std::move(path));
    }
    inputs_.front().documents = paths.size();
    refuse_if_empty(inputs_.front());
    return paths;
  }

 private:
  using Choice = FoundFile::Choice;

  struct Entry {
    FoundFile found;
    std::string path;
    std::optional<std::uint64_t> size;
    std::shared_ptr<ByteSource> stream;
  };

  struct OpenArchive {
    FoundFile found;
    Contents contents;
    bool is_empty = true;
  };

  static std::optional<FileStatus> existing(const std::string& path, std::optional<FileStatus> status) {
    errno = ENOENT;
    if (!status) throw cannot_open(path);
    return status;
  }

  Entry& add_file(const std::string& path, const std::optional<FileStatus>& status, Choice choice) {
    const std::string name = input_name(path);
    Entry& entry = waiting_.emplace_back(
        Entry{.found = {.input = inputs_.size() - 1, .name = name, .path = name, .choice = choice}, .path = path});
    if (!status || !status->is_regular) return entry;
    entry.size = status->size;
    prefetcher_->add(path, status->size);
    files_.push_back(status->id);
    if (options_.progress != nullptr) options_.progress->total += status->size;
    return entry;
  }

  /// `visited` keeps links from leading to one folder twice.
  void add_folder(const std::string& folder, const FileStatus& own,
                  std::set<std::pair<std::uint64_t, std::uint64_t>>& visited) {
    if (!visited.emplace(own.id.device, own.id.inode).second) return;
    GivenInput& input = inputs_.back();
    for (const FolderEntry& entry : folder_entries(folder)) {
      const std::optional<FileStatus> status = entry.status();
      const std::string path = input_name(entry.path);
      const std::optional<Choice> choice = choice_for(path, choice_.has_patterns());
      const NamedAs kind = named_as(entry.name);
      const bool is_wanted = choice && (choice != Choice::usual || kind < NamedAs::beside_data);
      if (status && status->is_folder && options_.recursive) {
        add_folder(entry.path, *status, visited);
      } else if (status && status->is_folder) {
        input.has_unread_folders = true;
        pass_over(input, path, !choice_.has_patterns());
      } else if (is_wanted && existing(entry.path, status)->is_regular) {
        add_file(entry.path, status, *choice);
      } else if (choice) {
        pass_over(input, path);
      }
    }
  }

  /// Nothing for a file that the patterns leave out.
  [[nodiscard]] std::optional<Choice> choice_for(const std::string& path, bool needs_pattern) const {
    if (!needs_pattern) return Choice::usual;
    if (choice_.picks(path)) return Choice::picked;
    const NamedAs kind = named_as(path);
    const bool is_searched = kind == NamedAs::archive || (kind == NamedAs::pdf && choice_.looks_into(path));
    return is_searched ? std::optional(Choice::search) : std::nullopt;
  }

  void pass_over(GivenInput& input, const std::string& path, bool matters = true) const {
    if (options_.strict && matters) {
      throw Error(ErrorCode::data, {path}, "would be passed over, which --strict does not allow",
                  input.has_unread_folders ? "read subfolders with --recursive, or pick the files with --include GLOB"
                                           : "pick the files to read with --include GLOB");
    }
    const std::size_t start = path.starts_with(input.name) ? path.find_first_not_of('/', input.name.size()) : 0;
    input.passed_over.push_back(path.substr(start == std::string::npos ? 0 : start));
  }

  [[nodiscard]] Error emptiness_of(const GivenInput& input) const {
    const char* const cause = choice_.has_patterns() ? "has no XML file that --include picks"
                              : input.is_pdf         ? "has no XML attached"
                                                     : "has no *.xml file";
    const char* const cure =
        input.has_unread_folders ? "read subfolders with --recursive" : "pick the files to read with --include GLOB";
    return {input.is_pdf ? ErrorCode::malformed : ErrorCode::data,
            {input.name},
            cause,
            input.passed_over.empty() ? "" : fmt::format("{}; it has {}", cure, some_of(input.passed_over, 3))};
  }

  void refuse_if_empty(const GivenInput& input) const {
    if (input.documents == 0 && !(input.is_folder && options_.allows_none)) throw emptiness_of(input);
  }

  // These give nothing if the file turns out to be an archive, or no document.

  std::optional<Document> next_file() {
    const Entry entry = std::move(waiting_.front());
    waiting_.pop_front();
    const std::string& name = entry.found.name;
    Document plain{name, entry.size,
                   [path = entry.path, options = file_options_, signatures = has_signatures_, files = prefetcher_] {
                     return unpack_document(files->open(path, *options), *options, signatures);
                   }};
    // These are left for the threads to open, and to check.
    const bool is_signed = extension_of(name) == ".p7m";
    if (entry.size && extension_of(std::string_view(name).substr(0, name.size() - (is_signed ? 4 : 0))) == ".xml") {
      if (is_signed) *has_signatures_ = true;
      return plain;
    }
    auto file = entry.stream ? std::make_unique<StoredFile>(entry.stream, name, options_.progress)
                             : prefetcher_->open(entry.path, options_);
    Contents contents = open_contents(std::move(file), options_);
    if (entry.size && contents.is_plain) return plain;
    return take(entry.found, [&] { return std::move(contents); });
  }

  std::optional<Document> next_member() {
    OpenArchive& archive = archives_.back();
    GivenInput& input = inputs_[archive.found.input];
    const std::optional<ArchiveReader::Member> member = archive.contents.archive->next();
    if (!member) {
      const bool is_expected_to_hold = archive.found.choice == Choice::usual || archive.found.choice == Choice::picked;
      if (archive.is_empty && is_expected_to_hold) pass_over(input, archive.found.path);
      archives_.pop_back();
      return std::nullopt;
    }
    if (is_hidden_member(member->name)) return std::nullopt;
    archive.is_empty = false;

    const bool is_pdf = archive.contents.envelope == Envelope::pdf;
    const bool is_taken_whole = archive.found.choice == Choice::picked || archive.found.choice == Choice::usual ||
                                (is_pdf && choice_.picks(archive.found.path));
    // Attachments all have the same few names.
    FoundFile found{.input = archive.found.input,
                    .name = is_pdf || archives_.size() > 1 ? archive.found.name + '/' + member->name : member->name,
                    .path = archive.found.path + '/' + member->name};
    const std::optional<Choice> choice = choice_for(found.path, choice_.has_patterns() && !is_taken_whole);
    if (!choice) return std::nullopt;
    found.choice = *choice;
    const NamedAs kind = named_as(member->name);
    if (member->is_link && (kind < NamedAs::beside_data || choice == Choice::picked)) {
      throw Error(ErrorCode::data, {archive.found.path}, fmt::format("{} is a link", in_quotes(member->name)),
                  "pack the files themselves: tar --dereference --hard-dereference");
    }
    if (choice == Choice::usual && (member->is_link || member->is_aside || kind == NamedAs::beside_data)) {
      pass_over(input, found.path);
      return std::nullopt;
    }
    return take(found, [&] {
      std::unique_ptr<ByteSource> bytes = std::make_unique<BorrowedSource>(*archive.contents.archive);
      // A workbook is a zip too, and so are many files that are no archives to their users.
      if (choice == Choice::usual && kind == NamedAs::other) return Contents{.stream = std::move(bytes)};
      return open_inner_contents(std::move(bytes), found.name, archive.contents.wrapping, options_);
    });
  }

  template <class Open>
  std::optional<Document> take(const FoundFile& found, const Open& open) {
    Contents contents;
    try {
      contents = without_envelopes(open(), found.name, options_, *has_signatures_);
      // Members cannot be named one by one, so those called .gpx, .xbrl and so on are known by their start.
      const bool is_doubtful = found.choice == Choice::usual && named_as(found.name) >= NamedAs::signed_file;
      if (contents.stream && is_doubtful && !starts_as_xml(peek(contents.stream, 64))) contents.stream.reset();
    } catch (const Error& error) {
      if (error.code() != ErrorCode::malformed && error.code() != ErrorCode::limit) throw;
      return failing_document(found.name, error);
    }
    if (contents.stream) return opened_document(found.name, std::move(contents.stream));
    if (!contents.archive) {
      pass_over(inputs_[found.input], found.path);
      return std::nullopt;
    }
    if (found.choice == Choice::given) inputs_[found.input].is_pdf = contents.envelope == Envelope::pdf;
    archives_.push_back({.found = found, .contents = std::move(contents)});
    return std::nullopt;
  }

  InputOptions options_;
  /// For documents, which may outlive this.
  std::shared_ptr<const InputOptions> file_options_ = std::make_shared<InputOptions>(options_);
  std::shared_ptr<std::atomic<bool>> has_signatures_ = std::make_shared<std::atomic<bool>>();
  FileChoice choice_;
  std::vector<GivenInput> inputs_;
  std::deque<Entry> waiting_;
  std::shared_ptr<Prefetcher> prefetcher_ = std::make_shared<Prefetcher>();
  std::vector<FileId> files_;
  std::deque<OpenArchive> archives_;  ///< each inside the one before
};

}  // namespace

std::vector<std::string> documents_in_folder(const std::string& folder) {
  const DocumentInput input{.name = folder};
  return FileDocuments({&input, 1}, {}).paths_with_documents();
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
