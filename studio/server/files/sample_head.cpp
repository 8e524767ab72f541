#include "studio/server/files/sample_head.hpp"

#include <algorithm>
#include <utility>

#include "io/xml/document_reader.hpp"
#include "io/xml/repair/document_bounds.hpp"
#include "model/error.hpp"

namespace xmlmap::studio {
namespace {

/// Finds the last of the least deep end tags in the second half of what it reads.
class Cutter final : public XmlHandler {
 public:
  /// Each piece is given before its events.
  void add(const Piece& piece, const Prolog& prolog) {
    // The sum may wrap around, since a repair may have dropped bytes before this piece.
    document_start_ = text_.size() - piece.offset;
    const std::size_t start = text_.size();
    text_ += piece.bytes.view();
    // It is UTF-8 now, whatever it declares. Lines keep their numbers.
    if (piece.offset == 0)
      blank_out(std::span(text_).subspan(start).first(std::min(prolog.declaration_end, piece.bytes.size())));
  }
  /// Makes up for the lines before a document that a repair has dropped.
  void start_document(const Prolog& prolog) {
    lines_ += count_newlines(std::string_view(text_).substr(std::exchange(counted_, text_.size())));
    text_.append(prolog.first_line - std::min(lines_, prolog.first_line), '\n');
  }
  void start(const Tag& /*tag*/, std::span<const Attribute> /*attributes*/, const XmlPosition& /*at*/) override {
    ++depth_;
  }
  void text(std::string_view /*piece*/) override {}

  void end(const Tag& tag, const XmlPosition& position) override {
    --depth_;
    const std::uint64_t end = document_start_ + position.extent().end;
    if (depth_ > cut_depth_ && cut_ > SampleHead::most_bytes / 2) return;
    cut_ = end;
    cut_depth_ = depth_;
    open_.clear();
    for (const Tag* open = tag.parent; open != nullptr; open = open->parent) open_ += "</" + open->qualified + '>';
  }

  [[nodiscard]] bool has_cut() const { return cut_ > 0; }

  [[nodiscard]] std::string closed_document() const { return text_.substr(0, cut_) + open_; }

 private:
  std::string text_;
  std::uint64_t document_start_ = 0;  ///< in `text_`
  std::size_t counted_ = 0;
  std::uint64_t lines_ = 1;  ///< up to `counted_`
  std::size_t depth_ = 0;
  std::uint64_t cut_ = 0;
  std::size_t cut_depth_ = 0;
  std::string open_;
};

std::string closed_early(std::string_view bytes, const std::string& name, const XmlOptions& options) {
  Cutter cutter;
  try {
    XmlInput input(options);
    DocumentReader<XmlHandler> reader(cutter, options.limits);
    Piece piece;
    for (Prolog prolog = input.open(std::make_unique<MemorySource>(bytes), name);; prolog = input.open_following()) {
      cutter.start_document(prolog);
      reader.start(prolog);
      do {
        input.next(piece, options.piece_bytes);
        piece.prepare();
        cutter.add(piece, prolog);
        reader.read(piece);
      } while (!piece.is_last);
      if (!input.has_following()) break;
    }
  } catch (const Error&) {
    // The bytes end in mid-document. If the sample has a fault of its own, the scan reports it.
  }
  return cutter.has_cut() ? cutter.closed_document() : std::string(bytes);
}

}  // namespace

class SampleHead::Source final : public DocumentSource {
 public:
  explicit Source(std::span<const Kept> kept) : left_(kept) {}

  std::optional<Document> next() override {
    if (left_.empty()) return std::nullopt;
    const Kept& kept = left_.front();
    left_ = left_.subspan(1);
    return Document{kept.name, kept.bytes.size(), [&kept] { return std::make_unique<MemorySource>(kept.bytes); }};
  }

 private:
  std::span<const Kept> left_;
};

SampleHead::SampleHead(const std::vector<std::string>& samples, const XmlOptions& options) {
  const auto documents = open_documents(samples);
  std::size_t total = 0;
  while (const std::optional<Document> document = documents->next()) {
    ByteBuffer bytes;
    is_partial_ = total >= most_bytes;
    if (is_partial_) return;
    is_partial_ = document->open()->read_more(bytes, most_bytes);
    total += bytes.size();
    kept_.push_back({document->name,
                     is_partial_ ? closed_early(bytes.view(), document->name, options) : std::string(bytes.view())});
  }
}

std::unique_ptr<DocumentSource> SampleHead::documents() const { return std::make_unique<Source>(kept_); }

}  // namespace xmlmap::studio
