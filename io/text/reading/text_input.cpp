#include "io/text/reading/text_input.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "io/encoding.hpp"
#include "io/text/reading/header.hpp"

namespace xmlmap {
namespace {

constexpr std::size_t usual_head_bytes = std::size_t{1} << 14;
constexpr std::size_t most_head_bytes = std::size_t{1} << 23;
constexpr std::string_view encoding_hint =
    "state the file's encoding with --encoding or text.encoding; a spreadsheet on Windows often saves windows-1252";

std::unique_ptr<ByteSource> as_utf8(std::unique_ptr<ByteSource> stream, const std::string& name,
                                    const TextFormat& text) {
  ByteBuffer start;
  stream->read_more(start, utf8_byte_order_mark.size());
  if (start.view() == utf8_byte_order_mark) return stream;
  const bool is_utf16 = start.view().starts_with("\xFF\xFE") || start.view().starts_with("\xFE\xFF");
  const bool is_utf32 = text.encoding && text.encoding->find("32") != std::string::npos;
  const std::string encoding = is_utf16 && !is_utf32 ? "UTF-16" : text.encoding.value_or("UTF-8");
  stream = prepend(std::string(start.view()), std::move(stream));
  return is_utf8(encoding) ? std::move(stream) : decode(std::move(stream), encoding, name);
}

std::string_view whole_lines(std::string_view text) {
  return text.substr(0, text.rend() - std::find_if(text.rbegin(), text.rend(), is_line_end));
}

bool may_have_quotes(const FileFormat& format, std::string_view text) {
  return std::ranges::any_of(format.families, [&](const FileFormat::Family& family) {
    return !family.fixed && family.dialect.quote && text.find(*family.dialect.quote) != std::string_view::npos;
  });
}

}  // namespace

void check_utf8(std::string_view text, const std::string& source, std::uint64_t first_line) {
  const std::optional<std::size_t> at = find_invalid_utf8(text);
  if (!at) return;
  throw Error(ErrorCode::malformed, {source, first_line + count_lines(text.substr(0, *at))},
              fmt::format("byte 0x{:02X} is not valid UTF-8", static_cast<unsigned char>(text[*at])),
              std::string(encoding_hint));
}

TextInput::TextInput(std::unique_ptr<ByteSource> stream, std::string name, const TextFormat& text,
                     const TextOptions& options)
    : stream_(as_utf8(std::move(stream), name, text)), name_(std::move(name)), options_(options) {
  read_head();
  const std::string_view start = head_.substr(0, 2);
  if (start.find('\0') != std::string_view::npos) {
    throw Error(ErrorCode::malformed, {name_, 1}, "the file starts with a zero byte, as UTF-16 and binary files do",
                "state the file's encoding, such as UTF-16LE, with --encoding or text.encoding");
  }
}

void TextInput::read_head() {
  for (std::size_t size = usual_head_bytes;; size *= 2) {
    ended_ = !stream_->read_more(ahead_, size - ahead_.size());
    head_ = ahead_.view();
    if (ended_) return;
    if (size >= most_head_bytes || count_lines(head_) > header_search_lines) break;
  }
  const std::string_view lines = whole_lines(head_.substr(0, head_.size() - 1));
  if (!lines.empty()) head_ = lines;
}

void TextInput::start(std::size_t offset) {
  passed_over_ = head_.substr(0, offset);
  const std::string_view ahead = ahead_.view();
  line_ += count_lines(ahead.substr(0, offset));
  if (std::exchange(ended_, false)) stream_ = std::make_unique<MemorySource>("");
  stream_ = prepend(std::string(ahead.substr(offset)), std::move(stream_));
  ahead_.clear();
  head_ = {};
}

std::uint64_t TextInput::next(const FileFormat& format, ByteBuffer& block) {
  block.clear();
  block.append(ahead_.view());
  ahead_.clear();
  // Besides a row of the greatest size there is its line end, of which a CR is known only by the byte after it.
  const auto most = [&] { return options_.limits.value_bytes + (block.view().ends_with('\r') ? 2 : 1); };
  for (std::size_t size = options_.block_bytes; !ended_; size = 2 * block.size()) {
    size = std::min(std::max(size, 2 * block.size()), most());
    ended_ = !stream_->read_more(block, size - std::min(size, block.size()));
    if (ended_) break;
    if (const Cut cut = find_cut(format, block.view()); cut.bytes > 0) {
      ahead_.append(block.view().substr(cut.bytes));
      block.truncate(cut.bytes);
      return std::exchange(line_, line_ + cut.lines);
    }
    if (block.size() >= most()) refuse_long_row(format, block.view());
  }
  return line_;
}

TextInput::Cut TextInput::find_cut(const FileFormat& format, std::string_view text) {
  if (format.text.record_length) return cut_by_scanning(format, text);
  text = whole_lines(text.substr(0, text.size() - (text.ends_with('\r') ? 1 : 0)));
  if (!format.text.continuation.empty()) return cut_by_scanning(format, text);
  if (may_have_quotes(format, text)) {
    const Dialect& dialect = format.families[0].dialect;
    const bool can_count = format.families.size() == 1 && format.text.comments.empty() && dialect.delimiter.size() == 1;
    const auto end = can_count ? end_of_last_row(text, dialect.delimiter[0], *dialect.quote) : std::nullopt;
    if (!end) return cut_by_scanning(format, text);
    text = text.substr(0, *end);
  }
  return {text.size(), count_lines(text)};
}

/// Cuts before the last record, if more of it may follow.
TextInput::Cut TextInput::cut_by_scanning(const FileFormat& format, std::string_view text) {
  arena_.clear();
  RecordScanner scanner(format, text, 0, record_, marks_, arena_);
  std::optional<Cut> before_last;
  while (scanner.next()) {
    before_last = {static_cast<std::size_t>(record_.text.data() - text.data()), record_.line};
    if (record_.row.fault == Splitter::Fault::unclosed_quote) return *before_last;
  }
  if (format.text.record_length) return before_last.value_or(Cut());
  return before_last && !format.text.continuation.empty() ? *before_last : Cut{text.size(), count_lines(text)};
}

void TextInput::refuse_long_row(const FileFormat& format, std::string_view text) const {
  const bool is_quoted = count_lines(text.substr(0, text.size() - 2)) > 0 && may_have_quotes(format, text);
  throw Error(
      ErrorCode::limit, {name_, line_},
      fmt::format("{} the limit of {} bytes for a row",
                  is_quoted ? "a quote is not closed within" : "the line is longer than", options_.limits.value_bytes),
      is_quoted ? "close the quote, or raise --max-value; if quotes are plain text here, state text.quote: none"
                : "raise it with --max-value; for fixed-width records with no line ends, state text.record-length");
}

}  // namespace xmlmap
