#include "io/encoding.hpp"

#include <fmt/core.h>
#include <iconv.h>
#include <simdjson.h>
#include <strings.h>
#include <utf8proc.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <utility>

#include "io/text/scan.hpp"
#include "model/error.hpp"
#include "model/support/utf8.hpp"

namespace xmlmap {
namespace {

constexpr std::string_view encoding_names_hint = "use a name from `iconv --list`, such as UTF-8 or windows-1252";

/// Null if iconv does not know one of the two. A name with a suffix such as //IGNORE would drop text unseen.
void* open_converter(const std::string& to, const std::string& from) {
  if (to.empty() || from.empty() || (to + from).find('/') != std::string::npos) return nullptr;
  iconv_t converter = iconv_open(to.c_str(), from.c_str());
  return reinterpret_cast<std::intptr_t>(converter) == -1 ? nullptr : converter;
}

/// Converts what it can, and takes that off `text`. Returns 0, or the `errno` that stopped it.
int convert(void* converter, std::string_view& text, ByteBuffer& out) {
  while (!text.empty()) {
    char* from = const_cast<char*>(text.data());
    std::size_t left = text.size();
    const std::size_t capacity = 2 * left + padding;
    std::size_t room = capacity;
    char* to = out.reserve(room);
    const int failure = iconv(converter, &from, &left, &to, &room) == SIZE_MAX ? errno : 0;
    out.extend(capacity - room);
    text.remove_prefix(text.size() - left);
    if (failure != E2BIG) return failure;
  }
  return 0;
}

/// Appends what the converter has held back, and returns it to its first state.
void flush_converter(void* converter, ByteBuffer& out) {
  constexpr std::size_t capacity = 64;
  std::size_t room = capacity;
  char* to = out.reserve(room);
  iconv(converter, nullptr, nullptr, &to, &room);
  out.extend(capacity - room);
}

/// Replaces `out` with all of `text`; false if that cannot be converted.
bool convert_whole(void* converter, std::string_view text, ByteBuffer& out) {
  out.clear();
  const bool is_whole = convert(converter, text, out) == 0;
  flush_converter(converter, out);
  return is_whole;
}

std::string_view last_character_of(std::string_view text) {
  std::size_t start = text.size();
  while (start > 0 && !starts_character(text[--start])) continue;
  return text.substr(start);
}

class DecodedSource final : public ByteSource {
 public:
  DecodedSource(std::unique_ptr<ByteSource> source, std::string encoding, std::string name, std::uint64_t line,
                std::string hint)
      : source_(std::move(source)),
        encoding_(std::move(encoding)),
        name_(std::move(name)),
        hint_(std::move(hint)),
        converter_(open_converter("UTF-8", encoding_), iconv_close),
        line_(line) {
    if (!converter_) {
      throw Error(ErrorCode::malformed, {name_, line_}, "unknown encoding " + in_quotes(encoding_),
                  hint_.empty() ? std::string(encoding_names_hint) : hint_);
    }
  }

  std::size_t read(std::span<char> room) override {
    while (unread_.empty()) {
      if (!refill()) return 0;
    }
    const std::size_t count = unread_.copy(room.data(), room.size());
    unread_.remove_prefix(count);
    return count;
  }

 private:
  static constexpr std::size_t piece_bytes = std::size_t{1} << 16;

  /// A fault is thrown only once the text before it has been read.
  bool refill() {
    if (failure_ == EILSEQ) {
      fail(fmt::format("byte 0x{:02X} is not valid {}", static_cast<unsigned char>(raw_.view()[0]), encoding_));
    }
    if (has_ended_) return false;
    const std::size_t got = source_->read({raw_.reserve(piece_bytes), piece_bytes});
    has_ended_ = got == 0;
    if (got == 0 && !raw_.empty()) fail(fmt::format("the input ends inside a character of {}", encoding_));
    raw_.extend(got);

    std::string_view left = raw_.view();
    text_.clear();
    failure_ = convert(converter_.get(), left, text_);
    if (got == 0) flush_converter(converter_.get(), text_);
    std::memmove(raw_.data(), left.data(), left.size());
    raw_.truncate(left.size());

    unread_ = text_.view();
    if (!unread_.empty()) {
      line_ += count_lines(unread_) - (after_return_ && unread_.front() == '\n' ? 1 : 0);
      after_return_ = unread_.back() == '\r';
    }
    return got > 0 || !unread_.empty();
  }

  [[noreturn]] void fail(std::string cause) const {
    throw Error(ErrorCode::malformed, {name_, line_}, std::move(cause),
                hint_.empty() ? "state the encoding that the file was saved in" : hint_);
  }

  std::unique_ptr<ByteSource> source_;
  std::string encoding_;
  std::string name_;
  std::string hint_;
  std::unique_ptr<void, int (*)(iconv_t)> converter_;
  ByteBuffer raw_;
  ByteBuffer text_;
  std::string_view unread_;
  int failure_ = 0;
  std::uint64_t line_;
  bool after_return_ = false;
  bool has_ended_ = false;
};

}  // namespace

bool is_utf8(std::string_view encoding) {
  const std::string name(encoding);
  return strcasecmp(name.c_str(), "UTF-8") == 0 || strcasecmp(name.c_str(), "UTF8") == 0;
}

std::optional<std::size_t> find_invalid_utf8(std::string_view bytes) {
  if (bytes.empty() || simdjson::validate_utf8(bytes.data(), bytes.size())) return std::nullopt;
  // simdjson does not say where.
  for (std::size_t at = 0;;) {
    utf8proc_int32_t character = 0;
    const auto size = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(bytes.data() + at),
                                       static_cast<utf8proc_ssize_t>(bytes.size() - at), &character);
    if (size <= 0) return at;
    at += size;
  }
}

std::unique_ptr<ByteSource> decode(std::unique_ptr<ByteSource> source, const std::string& encoding,
                                   const std::string& name, std::uint64_t first_line, std::string hint) {
  return std::make_unique<DecodedSource>(std::move(source), encoding, name, first_line, std::move(hint));
}

Encoder::Encoder(const std::string& encoding)
    : output_(open_converter(encoding, "UTF-8"), iconv_close),
      trial_output_(open_converter(encoding, "UTF-8"), iconv_close),
      trial_input_(open_converter("UTF-8", encoding), iconv_close) {
  if (!output_ || !trial_output_ || !trial_input_) {
    throw Error(ErrorCode::usage, {}, "unknown encoding " + in_quotes(encoding), std::string(encoding_names_hint));
  }
  std::string ascii = "\t\n\r";
  for (char character = ' '; character <= '~'; ++character) ascii += character;
  holds_ascii_ = reads_back(ascii);
}

std::size_t Encoder::encode(std::string_view text, ByteBuffer& out) {
  text = text.substr(0, size_held(text, last_character_));
  std::string_view left = text;
  convert(output_.get(), left, out);
  text.remove_suffix(left.size());
  if (!text.empty()) last_character_ = last_character_of(text);
  return text.size();
}

void Encoder::finish(ByteBuffer& out) {
  flush_converter(output_.get(), out);
  last_character_.clear();
}

/// `previous` is the character before `text`.
std::size_t Encoder::size_held(std::string_view text, std::string_view previous) {
  const auto is_beyond_ascii = [](char byte) { return (byte & 0x80) != 0; };
  for (std::size_t at = 0;;) {
    if (holds_ascii_) at = std::find_if(text.begin() + at, text.end(), is_beyond_ascii) - text.begin();
    if (at == text.size()) return at;
    utf8proc_int32_t code = 0;
    const auto size = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data() + at),
                                       static_cast<utf8proc_ssize_t>(text.size() - at), &code);
    if (size <= 0) return at;
    const std::string_view character = text.substr(at, size);
    const Support support = support_of(code, character);
    if (support == Support::lacking) return at;
    if (support == Support::held_accent) {
      // Some decoders join an accent with the letter before it, into another character.
      const std::string letter(at == 0 ? previous : last_character_of(text.substr(0, at)));
      if (!reads_back(letter + std::string(character))) return at;
    }
    at += size;
  }
}

Encoder::Support Encoder::support_of(char32_t code, std::string_view character) {
  if (code >= support_.size()) support_.resize(code + 1);
  Support& support = support_[code];
  if (support != Support::untried) return support;
  const bool is_accent = utf8proc_category(static_cast<utf8proc_int32_t>(code)) == UTF8PROC_CATEGORY_MN;
  support = is_accent ? Support::held_accent : Support::held;
  if (!reads_back(character)) support = Support::lacking;
  return support;
}

bool Encoder::reads_back(std::string_view text) {
  return convert_whole(trial_output_.get(), text, trial_bytes_) &&
         convert_whole(trial_input_.get(), trial_bytes_.view(), trial_text_) && trial_text_.view() == text;
}

}  // namespace xmlmap
