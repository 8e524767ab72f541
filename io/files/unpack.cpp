#include "io/files/unpack.hpp"

#include <fmt/core.h>

#include <array>

#include "io/files/gzip.hpp"

namespace xmlmap {
namespace {

constexpr std::size_t tar_mark_at = 257;
constexpr std::size_t bytes_that_tell_packing = tar_mark_at + 6;

Packing packing_of(std::string_view head) {
  using namespace std::string_view_literals;
  if (head.starts_with("\x1F\x8B")) return Packing::gzip;
  if (head.starts_with("PK\3\4") || head.starts_with("PK\5\6")) return Packing::zip;
  const bool is_bzip2 = head.starts_with("BZh") && head.size() >= 10 &&
                        (head.substr(4, 6) == "1AY&SY" || head.substr(4, 6) == "\x17\x72\x45\x38\x50\x90");
  const bool is_zstd = head.starts_with("\x28\xB5\x2F\xFD") || head.starts_with("\x50\x2A\x4D\x18");
  if (is_bzip2) return Packing::bzip2;
  if (is_zstd) return Packing::zstd;
  if (head.starts_with("\3757zXZ\0"sv)) return Packing::xz;
  // Text may have the mark by chance, but not the NUL that ends a member's name.
  const bool is_tar = head.size() >= bytes_that_tell_packing && head.substr(tar_mark_at, 5) == "ustar" &&
                      head.substr(0, tar_mark_at).find('\0') != std::string_view::npos;
  return is_tar ? Packing::tar : Packing::none;
}

/// The bytes that each layer of one file has given.
class Expansion {
 public:
  enum Layer { stored, stream, member, member_stream };

  Expansion(std::string name, const Limits& limits) : name_(std::move(name)), ratio_(limits.archive_expansion) {}

  std::size_t count(Layer layer, std::size_t bytes) {
    constexpr std::uint64_t always_allowed = 10'000'000;
    bytes_[layer] += bytes;
    if (layer != stored && bytes_[layer] > always_allowed && bytes_[layer] / std::max(ratio_, 1UL) > bytes_[stored]) {
      throw Error(ErrorCode::limit, {name_}, fmt::format("unpacks to more than the limit of {} times its size", ratio_),
                  "if you trust it, raise that with --max-archive-expansion");
    }
    return bytes;
  }

 private:
  std::string name_;
  std::size_t ratio_;
  std::array<std::uint64_t, 4> bytes_{};
};

class CountedSource final : public ByteSource {
 public:
  CountedSource(std::unique_ptr<ByteSource> source, std::shared_ptr<Expansion> expansion, Expansion::Layer layer)
      : source_(std::move(source)), expansion_(std::move(expansion)), layer_(layer) {}
  std::size_t read(std::span<char> room) override { return expansion_->count(layer_, source_->read(room)); }

 private:
  std::unique_ptr<ByteSource> source_;
  std::shared_ptr<Expansion> expansion_;
  Expansion::Layer layer_;
};

bool is_compression(Packing packing) {
  return packing != Packing::none && packing != Packing::zip && packing != Packing::tar;
}

std::unique_ptr<ByteSource> decompress(std::unique_ptr<ByteSource> stored, Packing packing, const std::string& name) {
  return packing == Packing::gzip ? gzip_source(std::move(stored), name)
                                  : decompressing_source(std::move(stored), name);
}

/// Counts what members give, and decompresses those that are compressed in their turn.
class UnpackedMembers final : public ArchiveReader {
 public:
  UnpackedMembers(std::unique_ptr<ArchiveReader> archive, std::shared_ptr<Expansion> expansion)
      : archive_(std::move(archive)), expansion_(std::move(expansion)) {}

  std::optional<Member> next() override {
    content_.reset();
    std::optional<Member> member = archive_->next();
    if (member) name_ = member->name;
    return member;
  }

  std::size_t read(std::span<char> room) override {
    if (!content_) {
      content_ =
          std::make_unique<CountedSource>(std::make_unique<BorrowedSource>(*archive_), expansion_, Expansion::member);
      if (const Packing packing = packing_of(peek(content_, bytes_that_tell_packing)); is_compression(packing)) {
        content_ = std::make_unique<CountedSource>(decompress(std::move(content_), packing, name_), expansion_,
                                                   Expansion::member_stream);
      }
    }
    return content_->read(room);
  }

 private:
  std::unique_ptr<ArchiveReader> archive_;
  std::shared_ptr<Expansion> expansion_;
  std::string name_;
  std::unique_ptr<ByteSource> content_;
};

/// `head` was read from `file` already.
Contents contents_of(std::string head, std::unique_ptr<StoredFile> file, const InputOptions& options) {
  const std::string name = file->name();
  const StoredFile& stored = *file;
  std::unique_ptr<ByteSource> stream = prepend(std::move(head), std::move(file));
  Packing packing = packing_of(peek(stream, bytes_that_tell_packing));
  if (packing == Packing::none) return {.stream = std::move(stream), .is_plain = true};
  if (packing == Packing::zip && stored.is_seekable()) {
    return {.archive = open_zip(std::make_shared<SeekableFile>(stored), name, options.limits)};
  }

  const auto expansion = std::make_shared<Expansion>(name, options.limits);
  stream = std::make_unique<CountedSource>(std::move(stream), expansion, Expansion::stored);
  const Packing outermost = packing;
  if (is_compression(packing)) {
    stream =
        std::make_unique<CountedSource>(decompress(std::move(stream), packing, name), expansion, Expansion::stream);
    packing = packing_of(peek(stream, bytes_that_tell_packing));
  }
  if (packing != Packing::zip && packing != Packing::tar)
    return {.stream = std::move(stream), .compression = outermost};
  auto archive = packing == Packing::tar
                     ? tar_reader(std::move(stream), name)
                     : zip_reader(std::make_shared<SeekableFile>(*stream, name, options.temp_dir), name);
  return {.archive = std::make_unique<UnpackedMembers>(std::move(archive), expansion)};
}

class OnlyMember final : public ByteSource {
 public:
  OnlyMember(std::unique_ptr<ArchiveReader> archive, std::string name)
      : archive_(std::move(archive)), name_(std::move(name)) {
    if (!has_another()) throw Error(ErrorCode::data, {name_}, "the archive is empty");
  }

  std::size_t read(std::span<char> room) override {
    const std::size_t got = archive_->read(room);
    if (got == 0 && has_another()) {
      throw Error(ErrorCode::data, {name_}, "the archive has several files, and only one can be read here",
                  "unpack it, and name the file or folder");
    }
    return got;
  }

 private:
  bool has_another() {
    while (const std::optional<ArchiveReader::Member> member = archive_->next()) {
      if (!is_hidden_member(member->name)) return true;
    }
    return false;
  }

  std::unique_ptr<ArchiveReader> archive_;
  std::string name_;
};

/// Looks at the first bytes where the caller wants them anyway.
class UnpackingSource final : public ByteSource {
 public:
  UnpackingSource(std::unique_ptr<StoredFile> file, InputOptions options)
      : file_(std::move(file)), options_(std::move(options)) {}

  std::size_t read(std::span<char> room) override {
    if (content_) return content_->read(room);
    const std::string_view head(room.data(), file_->read(room));
    const bool tells = head.empty() || head.front() == '<' || head.size() >= bytes_that_tell_packing;
    if (tells && packing_of(head) == Packing::none) {
      content_ = std::move(file_);
      return head.size();
    }
    const std::string name = file_->name();
    Contents contents = contents_of(std::string(head), std::move(file_), options_);
    content_ =
        contents.stream ? std::move(contents.stream) : std::make_unique<OnlyMember>(std::move(contents.archive), name);
    return content_->read(room);
  }

 private:
  std::unique_ptr<StoredFile> file_;
  InputOptions options_;
  std::unique_ptr<ByteSource> content_;
};

}  // namespace

Contents open_contents(std::unique_ptr<StoredFile> file, const InputOptions& options) {
  return contents_of({}, std::move(file), options);
}

std::unique_ptr<ByteSource> unpack(std::unique_ptr<StoredFile> file, const InputOptions& options) {
  return std::make_unique<UnpackingSource>(std::move(file), options);
}

std::unique_ptr<ArchiveReader> open_zip(const std::shared_ptr<const SeekableFile>& file, const std::string& name,
                                        const Limits& limits) {
  const auto expansion = std::make_shared<Expansion>(name, limits);
  expansion->count(Expansion::stored, file->size());
  return std::make_unique<UnpackedMembers>(zip_reader(file, name), expansion);
}

bool is_hidden_member(std::string_view name) {
  return name.starts_with("__MACOSX/") || name.substr(name.rfind('/') + 1).starts_with('.');
}

std::string peek(std::unique_ptr<ByteSource>& source, std::size_t count) {
  ByteBuffer head;
  source->read_more(head, count);
  source = prepend(std::string(head.view()), std::move(source));
  return std::string(head.view());
}

}  // namespace xmlmap
