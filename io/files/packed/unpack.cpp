#include "io/files/packed/unpack.hpp"

#include <fmt/core.h>

#include <array>
#include <vector>

#include "io/envelopes/pdf_attachments.hpp"
#include "io/envelopes/signed_file.hpp"
#include "io/files/names.hpp"
#include "io/files/packed/gzip.hpp"

namespace xmlmap {

/// The bytes that each layer of one file has given.
class UnpackedBytes {
 public:
  /// At depth 0, `stored` is the file itself.
  enum Layer { stored, decompressed };

  UnpackedBytes(std::string name, const Limits& limits)
      : name_(std::move(name)), ratio_(std::max(limits.archive_expansion, 1UL)) {}

  std::size_t count(std::size_t depth, Layer layer, std::size_t bytes) {
    if (depth >= bytes_.size()) bytes_.resize(depth + 1);
    if ((bytes_[depth][layer] += bytes) > most_at(ratio_)) {
      throw Error(ErrorCode::limit, {name_}, fmt::format("unpacks to more than the limit of {} times its size", ratio_),
                  "if you trust it, raise that with --max-archive-expansion");
    }
    return bytes;
  }

  /// What a layer may give, if the limit is `ratio`.
  [[nodiscard]] std::uint64_t most_at(std::size_t ratio) const {
    constexpr std::uint64_t always_allowed = 10'000'000;
    constexpr std::uint64_t endless = UINT64_MAX >> 16;
    const std::uint64_t size = bytes_[0][stored] + 1;
    return std::max(always_allowed, ratio > endless / size ? endless : size * ratio - 1);
  }

 private:
  std::string name_;
  std::size_t ratio_;
  std::vector<std::array<std::uint64_t, 2>> bytes_{1};
};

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

/// A name counts too, so that an envelope whose start is damaged is refused as one.
Envelope envelope_of(std::string_view head, std::string_view name) {
  if (starts_as_xml(head)) return Envelope::none;
  if (starts_as_pdf(head)) return Envelope::pdf;
  const std::string extension = format_extension(name);
  if (starts_as_signed_file(head) || extension == ".p7m") return Envelope::signature;
  return extension == ".pdf" ? Envelope::pdf : Envelope::none;
}

class CountedSource final : public ByteSource {
 public:
  CountedSource(std::unique_ptr<ByteSource> source, Wrapping wrapping, UnpackedBytes::Layer layer)
      : source_(std::move(source)), wrapping_(std::move(wrapping)), layer_(layer) {}
  std::size_t read(std::span<char> room) override {
    return wrapping_.unpacked->count(wrapping_.depth, layer_, source_->read(room));
  }

 private:
  std::unique_ptr<ByteSource> source_;
  Wrapping wrapping_;
  UnpackedBytes::Layer layer_;
};

/// The wrapping inside an archive or envelope that lies at `outer`.
Wrapping inside(Wrapping outer, const std::string& name, const Limits& limits) {
  if (++outer.depth <= limits.archive_depth) return outer;
  throw Error(
      ErrorCode::limit, {name},
      fmt::format("archives and envelopes lie inside each other deeper than the limit of {}", limits.archive_depth),
      "if you trust it, raise that with --max-archive-depth");
}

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
  UnpackedMembers(std::unique_ptr<ArchiveReader> archive, Wrapping wrapping)
      : archive_(std::move(archive)), wrapping_(std::move(wrapping)) {}

  std::optional<Member> next() override {
    content_.reset();
    std::optional<Member> member = archive_->next();
    if (member) name_ = member->name;
    return member;
  }

  std::size_t read(std::span<char> room) override {
    if (!content_) {
      content_ = std::make_unique<CountedSource>(std::make_unique<BorrowedSource>(*archive_), wrapping_,
                                                 UnpackedBytes::stored);
      if (const Packing packing = packing_of(peek(content_, bytes_that_tell_packing)); is_compression(packing)) {
        content_ = std::make_unique<CountedSource>(decompress(std::move(content_), packing, name_), wrapping_,
                                                   UnpackedBytes::decompressed);
      }
    }
    return content_->read(room);
  }

 private:
  std::unique_ptr<ArchiveReader> archive_;
  Wrapping wrapping_;
  std::string name_;
  std::unique_ptr<ByteSource> content_;
};

/// `stream` is not compressed.
Contents contents_at(std::unique_ptr<ByteSource> stream, const std::string& name, const Wrapping& wrapping,
                     const InputOptions& options) {
  const std::string head = peek(stream, bytes_that_tell_packing);
  const Packing packing = packing_of(head);
  if (packing != Packing::zip && packing != Packing::tar) {
    return {.stream = std::move(stream), .envelope = envelope_of(head, name), .wrapping = wrapping};
  }
  const Wrapping members = inside(wrapping, name, options.limits);
  auto archive = packing == Packing::tar
                     ? tar_reader(std::move(stream), name)
                     : zip_reader(std::make_shared<SeekableFile>(*stream, name, options.temp_dir), name);
  return {.archive = std::make_unique<UnpackedMembers>(std::move(archive), members), .wrapping = members};
}

Contents decompressed_contents_at(std::unique_ptr<ByteSource> stream, const std::string& name, const Wrapping& wrapping,
                                  const InputOptions& options) {
  const Packing packing = packing_of(peek(stream, bytes_that_tell_packing));
  if (!is_compression(packing)) return contents_at(std::move(stream), name, wrapping, options);
  stream = std::make_unique<CountedSource>(decompress(std::move(stream), packing, name), wrapping,
                                           UnpackedBytes::decompressed);
  Contents contents = contents_at(std::move(stream), name, wrapping, options);
  if (contents.stream) contents.compression = packing;
  return contents;
}

Contents zip_contents(const std::shared_ptr<const SeekableFile>& file, const std::string& name, const Limits& limits) {
  const Wrapping members{.unpacked = std::make_shared<UnpackedBytes>(name, limits), .depth = 1};
  members.unpacked->count(0, UnpackedBytes::stored, file->size());
  return {.archive = std::make_unique<UnpackedMembers>(zip_reader(file, name), members), .wrapping = members};
}

/// `head` was read from `file` already.
Contents contents_of(std::string head, std::unique_ptr<StoredFile> file, const InputOptions& options) {
  const std::string name = file->name();
  const StoredFile& stored = *file;
  std::unique_ptr<ByteSource> stream = prepend(std::move(head), std::move(file));
  head = peek(stream, bytes_that_tell_packing);
  const Packing packing = packing_of(head);
  if (packing == Packing::none && envelope_of(head, name) == Envelope::none) {
    return {.stream = std::move(stream), .is_plain = true};
  }
  if (packing == Packing::zip && stored.is_seekable()) {
    return zip_contents(std::make_shared<SeekableFile>(stored), name, options.limits);
  }
  const Wrapping top{.unpacked = std::make_shared<UnpackedBytes>(name, options.limits)};
  return decompressed_contents_at(std::make_unique<CountedSource>(std::move(stream), top, UnpackedBytes::stored), name,
                                  top, options);
}

std::string whole_envelope(ByteSource& stream, const std::string& name, const Limits& limits) {
  constexpr std::size_t step = 64 << 10;
  // OpenSSL counts in ints.
  const std::size_t most = std::min<std::size_t>(limits.value_bytes, INT32_MAX - step);
  std::string bytes;
  for (std::size_t size = 0, count = 1; count > 0; bytes.resize(size += count)) {
    if (size > most) {
      throw Error(ErrorCode::limit, {name},
                  fmt::format("a signed file or PDF is larger than the limit of {} bytes", most),
                  "raise it with --max-value, to at most 2G");
    }
    bytes.resize(size + step);
    count = stream.read({bytes.data() + size, step});
  }
  return bytes;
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
  /// With `has_signatures` it opens envelopes too.
  UnpackingSource(std::unique_ptr<StoredFile> file, InputOptions options,
                  std::shared_ptr<std::atomic<bool>> has_signatures)
      : file_(std::move(file)), options_(std::move(options)), has_signatures_(std::move(has_signatures)) {}

  std::size_t read(std::span<char> room) override {
    if (content_) return content_->read(room);
    const std::string_view head(room.data(), file_->read(room));
    const bool tells = head.empty() || head.front() == '<' || head.size() >= bytes_that_tell_packing;
    if (tells && packing_of(head) == Packing::none &&
        (!has_signatures_ || envelope_of(head.substr(0, bytes_that_tell_packing), file_->name()) == Envelope::none)) {
      content_ = std::move(file_);
      return head.size();
    }
    const std::string name = file_->name();
    Contents contents = contents_of(std::string(head), std::move(file_), options_);
    if (has_signatures_) contents = without_envelopes(std::move(contents), name, options_, *has_signatures_);
    content_ =
        contents.stream ? std::move(contents.stream) : std::make_unique<OnlyMember>(std::move(contents.archive), name);
    return content_->read(room);
  }

 private:
  std::unique_ptr<StoredFile> file_;
  InputOptions options_;
  std::shared_ptr<std::atomic<bool>> has_signatures_;
  std::unique_ptr<ByteSource> content_;
};

}  // namespace

Contents open_contents(std::unique_ptr<StoredFile> file, const InputOptions& options) {
  return contents_of({}, std::move(file), options);
}

Contents open_inner_contents(std::unique_ptr<ByteSource> bytes, const std::string& name, const Wrapping& wrapping,
                             const InputOptions& options) {
  return contents_at(std::move(bytes), name, wrapping, options);
}

Contents without_envelopes(Contents contents, const std::string& name, const InputOptions& options,
                           std::atomic<bool>& has_signatures) {
  while (contents.stream && contents.envelope != Envelope::none) {
    const Wrapping inner = inside(contents.wrapping, name, options.limits);
    std::string file = whole_envelope(*contents.stream, name, options.limits);
    if (contents.envelope == Envelope::pdf) {
      // A lower limit is applied to what an attachment does unpack to, not to what it could.
      const std::uint64_t most =
          inner.unpacked->most_at(std::max(options.limits.archive_expansion, Limits().archive_expansion));
      return {.archive = std::make_unique<UnpackedMembers>(pdf_attachments(std::move(file), name, most), inner),
              .envelope = Envelope::pdf,
              .wrapping = inner};
    }
    std::unique_ptr<ByteSource> content = prepend(signed_content(file, name), std::make_unique<MemorySource>(""));
    has_signatures = true;
    contents = decompressed_contents_at(std::move(content), name, inner, options);
    // The name is that of the signed file, and says nothing about what was in it.
    if (contents.stream) contents.envelope = envelope_of(peek(contents.stream, bytes_that_tell_packing), "");
  }
  return contents;
}

std::unique_ptr<ByteSource> unpack(std::unique_ptr<StoredFile> file, const InputOptions& options) {
  return std::make_unique<UnpackingSource>(std::move(file), options, nullptr);
}

std::unique_ptr<ByteSource> unpack_document(std::unique_ptr<StoredFile> file, const InputOptions& options,
                                            std::shared_ptr<std::atomic<bool>> has_signatures) {
  return std::make_unique<UnpackingSource>(std::move(file), options, std::move(has_signatures));
}

std::unique_ptr<ArchiveReader> open_zip(const std::shared_ptr<const SeekableFile>& file, const std::string& name,
                                        const Limits& limits) {
  return zip_contents(file, name, limits).archive;
}

bool starts_as_xml(std::string_view head) {
  const std::size_t first = head.find_first_not_of(std::string_view("\xEF\xBB\xBF\xFF\xFE \t\r\n\0", 10));
  // Binary files often start with zeros.
  return first != std::string_view::npos && head[first] == '<' && !head.starts_with(std::string_view("\0\0\0", 3));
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
