#include "mapper/flattening/read/feed.hpp"

#include <algorithm>
#include <utility>

#include "model/value/convert.hpp"

namespace xmlmap::flattening {
namespace {

class DocumentFeed final : public Feed {
 public:
  DocumentFeed(DocumentSource& documents, const XmlOptions& options, bool allow_whole)
      : documents_(documents), input_(options), piece_bytes_(options.piece_bytes), allow_whole_(allow_whole) {}

  bool next(Load& load, std::string_view next_start) override {
    // A document that has failed is passed over bit by bit, since its error may end the run.
    if (!prolog_ && !input_.skip_rest(piece_bytes_)) return true;
    const bool is_following = !prolog_ && input_.has_following();
    if (is_following && allow_whole_) {
      input_.take_following(load.following, piece_bytes_);
      if (!load.following.bytes.empty()) return true;
    } else if (!prolog_ && !is_following) {
      input_.close();
      take_small_files(load);
      if (!load.files.empty() || !waiting_) return !load.files.empty();
    }
    try {
      if (!prolog_) is_following ? open_following() : open(*std::exchange(waiting_, std::nullopt));
      load.prolog = prolog_;
      // The first pieces are read before there is a guess for threads to start on, so they are small.
      next_size_ = std::min(2 * next_size_, piece_bytes_);
      input_.next(load.piece, next_size_, next_start);
      load.is_whole = allow_whole_ && load.piece.offset == 0 && load.piece.is_last;
      if (load.piece.is_last) prolog_.reset();
    } catch (const Error&) {
      load.prolog = std::exchange(prolog_, nullptr);
      load.failure = std::current_exception();
    }
    return true;
  }

  void set_load_bytes(std::size_t bytes) override { piece_bytes_ = bytes; }
  [[nodiscard]] std::vector<std::string> notes() const override { return documents_.notes(); }

 private:
  void take_small_files(Load& load) {
    constexpr std::uint64_t cost_of_opening = 4 << 10;
    for (std::uint64_t bytes = 0; bytes < piece_bytes_;) {
      if (!waiting_) waiting_ = documents_.next();
      if (!allow_whole_ || !waiting_ || !waiting_->file_size || *waiting_->file_size > 4 * piece_bytes_) return;
      bytes += *waiting_->file_size + cost_of_opening;
      load.files.push_back(*std::exchange(waiting_, std::nullopt));
    }
  }

  void open(const Document& document) {
    // If opening fails, this names the document.
    prolog_ = std::make_shared<Prolog>(Prolog{name_ = document.name});
    prolog_ = std::make_shared<Prolog>(input_.open(document.open(), document.name));
    next_size_ = std::max<std::size_t>(piece_bytes_ / 16, 1);
  }

  void open_following() {
    prolog_ = std::make_shared<Prolog>(Prolog{.source = name_, .follows_another = true});
    prolog_ = std::make_shared<Prolog>(input_.open_following());
  }

  DocumentSource& documents_;
  XmlInput input_;
  std::size_t piece_bytes_;
  bool allow_whole_;
  std::optional<Document> waiting_;
  std::string name_;
  std::shared_ptr<const Prolog> prolog_;  ///< of the document being read
  std::size_t next_size_ = 0;
};

}  // namespace

void Load::clear() {
  prolog.reset();
  failure = projection_failure = nullptr;
  is_whole = ends_part = false;
  projections.clear();
  files.clear();
  following.bytes.clear();
  table = nullptr;
}

void Load::for_each_embedded(const std::function<void(const BadRow&)>& refuse,
                             const std::function<bool(std::string_view, std::uint64_t, std::span<const Cell>)>& take) {
  table->decode(rows);
  const TableRows& decoded = rows.tables.front();
  auto flaw = rows.flaws.begin();
  for (std::size_t index = 0; index < decoded.size(); ++index) {
    if (flaw != rows.flaws.end() && flaw->row == index) {
      refuse((flaw++)->bad);
      continue;
    }
    const std::span<const Cell> row = decoded.row(index);
    std::string_view text = row[0].text();
    if (text.starts_with("\uFEFF")) text.remove_prefix(3);
    const std::string_view document = trimmed(Cell::padded(text)).text();
    if (document.empty()) continue;
    if (!take(document, decoded.lines[index] + std::count(text.data(), document.data(), '\n'), row.subspan(1))) return;
  }
}

std::unique_ptr<Feed> document_feed(DocumentSource& documents, const XmlOptions& options, bool allow_whole) {
  return std::make_unique<DocumentFeed>(documents, options, allow_whole);
}

}  // namespace xmlmap::flattening
