#include "mapper/split.hpp"

#include "io/files/stored_file.hpp"
#include "io/tables/rules.hpp"
#include "mapper/flattening/run.hpp"
#include "mapper/matching/bookmark.hpp"
#include "mapper/overwrites.hpp"

namespace xmlmap {
namespace {

using flattening::Bookmark;

/// Tells a part from one of another mapping, or of a file that has changed in size, or of another version of an object.
std::uint64_t fingerprint_of(const Mapping& mapping, const FileStatus& file) {
  return std::hash<std::string>()(mapping.yaml + file.version) ^ file.size;
}

FileStatus status_of_input(const std::string& path) {
  if (std::optional<FileStatus> status = status_of(path)) return std::move(*status);
  throw cannot_open(path);
}

/// A padded copy, without the checksum at its end.
ByteBuffer verified_context(const FilePart& part) {
  constexpr std::size_t checksum_size = sizeof(std::uint64_t);
  if (part.context.size() <= checksum_size || part.begin > part.end) flattening::Unpacker::refuse();
  ByteBuffer context;
  context.append(std::string_view(part.context).substr(0, part.context.size() - checksum_size));
  if (RawReader(&part.context[context.size()]).raw<std::uint64_t>() != lasting_hash(context.view()))
    flattening::Unpacker::refuse();
  return context;
}

class PartFeed final : public flattening::Feed {
 public:
  PartFeed(const FilePart& file, const FileStatus& status, const flattening::Part& part, const XmlOptions& options)
      : input_(options), piece_bytes_(options.piece_bytes), ends_document_(part.to.rows.empty()) {
    prolog_ = std::make_shared<Prolog>(input_.open(open_input(file.path), input_name(file.path)));
    input_.jump(open_range(file.path, status, file.begin, file.end), part.from.offset, part.from.line);
  }

  bool next(flattening::Load& load, std::string_view next_start) override {
    if (!prolog_) return false;
    load.prolog = prolog_;
    input_.next(load.piece, piece_bytes_, next_start);
    if (load.piece.is_last) prolog_.reset();
    load.ends_part = load.piece.is_last && !ends_document_;
    load.piece.is_last &= ends_document_;
    return true;
  }

  [[nodiscard]] std::vector<std::string> notes() const override { return {}; }

 private:
  XmlInput input_;
  std::size_t piece_bytes_;
  bool ends_document_;
  std::shared_ptr<const Prolog> prolog_;
};

/// The size of the byte-order mark, if offsets in the document are otherwise those in the file.
std::optional<std::size_t> document_start_in(const std::string& path, const XmlOptions& options) {
  ByteBuffer head;
  StoredFile(path, nullptr).read_more(head, 64);
  const std::size_t first = head.view().find_first_not_of("\xEF\xBB\xBF \t\r\n");
  if (first == std::string_view::npos || head.view()[first] != '<') return std::nullopt;
  const XmlStorage storage = XmlInput(options).open(open_input(path), input_name(path)).storage;
  return storage.encoding == "UTF-8" ? std::optional(storage.byte_order_mark.size()) : std::nullopt;
}

}  // namespace

std::vector<FilePart> split_file(const Mapping& mapping, const std::string& path, std::uint64_t part_bytes,
                                 const FlattenOptions& options) {
  const std::uint64_t size = StoredFile(path, nullptr).size().value_or(0);
  const XmlOptions xml = flattening::xml_options_for(mapping, options);
  const auto start = size > part_bytes && !mapping.embedded ? document_start_in(path, xml) : std::nullopt;
  if (!start) return {{path, 0, size}};

  const FileStatus status = status_of_input(path);
  const flattening::Plan plan(mapping);
  const auto documents = open_documents({&path, 1}, options.input_options());
  auto bookmarks =
      flattening::set_bookmarks(plan, *flattening::document_feed(*documents, xml, false), xml, part_bytes, options);
  if (bookmarks.empty()) return {{path, 0, size}};
  bookmarks.insert(bookmarks.begin(), std::make_shared<Bookmark>());
  bookmarks.emplace_back(std::make_shared<Bookmark>())->offset = size - *start;

  std::vector<FilePart> parts;
  for (std::size_t i = 0; i + 1 < bookmarks.size(); ++i) {
    ByteBuffer context;
    flattening::Packer packer(context);
    packer.put(fingerprint_of(mapping, status));
    bookmarks[i]->pack(packer);
    bookmarks[i + 1]->pack(packer);
    packer.put(lasting_hash(context.view()));
    parts.push_back({.path = path,
                     .begin = *start + bookmarks[i]->offset,
                     .end = *start + bookmarks[i + 1]->offset,
                     .context = std::string(context.view())});
  }
  return parts;
}

Summary flatten(const Mapping& mapping, const FilePart& part, const FlattenTarget& target,
                const FlattenOptions& options) {
  if (part.context.empty()) return flatten(mapping, std::span(&part.path, 1), target, options);
  if (options.rejects || options.limit || options.validate) {
    throw Error(ErrorCode::usage, {part.path}, "rejects, limits and validation need the whole file, not a part of it");
  }
  const ByteBuffer context = verified_context(part);
  flattening::Unpacker unpacker(context.view());
  const FileStatus status = status_of_input(part.path);
  if (unpacker.take<std::uint64_t>() != fingerprint_of(mapping, status)) {
    throw Error(ErrorCode::io, {part.path}, "the file or the mapping has changed since the file was split",
                "split it again");
  }
  OverwriteGuard(mapping, {status.id}, options).claim(target.files);
  const flattening::Plan plan(mapping);
  flattening::Part stretch;
  stretch.from.unpack(unpacker, plan);
  stretch.to.unpack(unpacker, plan);
  const XmlOptions xml = flattening::xml_options_for(mapping, options);
  PartFeed feed(part, status, stretch, xml);
  return flattening::run(plan, feed, xml, target, options, &stretch);
}

}  // namespace xmlmap
