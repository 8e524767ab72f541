#include "io/xml/separated_documents.hpp"

#include <fmt/core.h>

#include <utility>

#include "io/encoding.hpp"
#include "io/xml/characters.hpp"
#include "io/xml/scanner/byte_index.hpp"

namespace xmlmap {
namespace {

class SeparatedDocuments final : public TableSource {
 public:
  SeparatedDocuments(std::unique_ptr<ByteSource> stream, std::string name, std::string_view separator,
                     const Limits& limits)
      : stream_(std::move(stream)), name_(std::move(name)), separator_(separator), limits_(limits) {
    separator_.resize(copy_with_unix_newlines(separator, separator_.data()));
  }

  bool read(RowBatch& batch) override {
    batch.clear();
    batch.source = name_;
    batch.tables.resize(1, {.width = 1});
    batch.bytes.resize(1);
    ByteBuffer& text = batch.bytes[0];
    text.append(rest_.view());
    std::size_t cut = std::string_view::npos;
    while (stream_ && (cut = text.view().rfind(separator_)) == std::string_view::npos) read_more(text);
    cut = stream_ ? cut + separator_.size() : text.size();
    rest_.clear();
    rest_.append(text.view().substr(cut));
    text.truncate(cut);
    batch.first_line = std::exchange(line_, line_ + count_newlines(text.view()));
    return !text.empty();
  }

  void decode(RowBatch& batch) const override {
    TableRows& rows = batch.tables[0];
    std::uint64_t line = batch.first_line;
    for (std::string_view rest = batch.bytes[0].view(); !rest.empty();) {
      const std::string_view document = rest.substr(0, rest.find(separator_));
      check_size(document, line);
      rows.cells.push_back(Cell::padded(document));
      rows.lines.push_back(line);
      const std::string_view taken = rest.substr(0, document.size() + separator_.size());
      line += count_newlines(taken);
      rest.remove_prefix(taken.size());
    }
  }

 private:
  void check_size(std::string_view document, std::uint64_t line) const {
    if (document.size() > limits_.value_bytes) {
      throw Error(ErrorCode::limit, {name_, line},
                  fmt::format("no separator within the limit of {} bytes", limits_.value_bytes),
                  "check embedded.separator, or raise the limit with --max-value");
    }
  }

  void read_more(ByteBuffer& text) {
    constexpr std::size_t least = 128 << 10;
    constexpr std::size_t most = 64 << 20;
    // It may end in all but the last byte of a separator.
    check_size(text.view().substr(std::min(text.size(), separator_.size() - 1)), line_);
    raw_.clear();
    if (!stream_->read_more(raw_, std::clamp(text.size(), least, most))) stream_.reset();
    std::string_view bytes = raw_.view();
    if (std::exchange(after_return_, bytes.ends_with('\r')) && bytes.starts_with('\n')) bytes.remove_prefix(1);
    text.extend(copy_with_unix_newlines(bytes, text.reserve(bytes.size())));
  }

  std::unique_ptr<ByteSource> stream_;  ///< null once it has ended
  std::string name_;
  std::string separator_;
  Limits limits_;
  ByteBuffer raw_;
  ByteBuffer rest_;
  bool after_return_ = false;
  std::uint64_t line_ = 1;
};

}  // namespace

std::unique_ptr<TableSource> separated_documents(std::unique_ptr<ByteSource> stream, std::string name,
                                                 std::string_view separator, const std::string& encoding,
                                                 const Limits& limits) {
  if (!is_utf8(encoding)) stream = decode(std::move(stream), encoding, name);
  return std::make_unique<SeparatedDocuments>(std::move(stream), std::move(name), separator, limits);
}

}  // namespace xmlmap
