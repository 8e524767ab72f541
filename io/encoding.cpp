#include "io/encoding.hpp"

#include <fmt/core.h>
#include <iconv.h>
#include <simdjson.h>
#include <strings.h>
#include <utf8proc.h>

#include <cerrno>
#include <cstdint>
#include <utility>

#include "io/text/scan.hpp"
#include "model/error.hpp"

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

class DecodedSource final : public ByteSource {
 public:
  DecodedSource(std::unique_ptr<ByteSource> source, std::string encoding, std::string name)
      : source_(std::move(source)),
        encoding_(std::move(encoding)),
        name_(std::move(name)),
        converter_(open_converter("UTF-8", encoding_), iconv_close) {
    if (!converter_) {
      throw Error(ErrorCode::malformed, {name_, 1}, "unknown encoding " + in_quotes(encoding_),
                  std::string(encoding_names_hint));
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
    const std::size_t got = source_->read({raw_.reserve(piece_bytes), piece_bytes});
    if (got == 0 && !raw_.empty()) fail(fmt::format("the input ends inside a character of {}", encoding_));
    raw_.extend(got);

    std::string_view left = raw_.view();
    text_.clear();
    failure_ = convert(converter_.get(), left, text_);
    std::memmove(raw_.data(), left.data(), left.size());
    raw_.truncate(left.size());

    unread_ = text_.view();
    if (!unread_.empty()) {
      line_ += count_lines(unread_) - (after_return_ && unread_.front() == '\n' ? 1 : 0);
      after_return_ = unread_.back() == '\r';
    }
    return got > 0;
  }

  [[noreturn]] void fail(std::string cause) const {
    throw Error(ErrorCode::malformed, {name_, line_}, std::move(cause),
                "state the encoding that the file was saved in");
  }

  std::unique_ptr<ByteSource> source_;
  std::string encoding_;
  std::string name_;
  std::unique_ptr<void, int (*)(iconv_t)> converter_;
  ByteBuffer raw_;
  ByteBuffer text_;
  std::string_view unread_;
  int failure_ = 0;
  std::uint64_t line_ = 1;
  bool after_return_ = false;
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
                                   const std::string& name) {
  return std::make_unique<DecodedSource>(std::move(source), encoding, name);
}

Encoder::Encoder(const std::string& encoding) : converter_(open_converter(encoding, "UTF-8")) {
  if (converter_ == nullptr) {
    throw Error(ErrorCode::usage, {}, "unknown encoding " + in_quotes(encoding), std::string(encoding_names_hint));
  }
}

Encoder::~Encoder() { iconv_close(converter_); }

std::size_t Encoder::encode(std::string_view text, ByteBuffer& out) {
  std::string_view left = text;
  convert(converter_, left, out);
  return text.size() - left.size();
}

}  // namespace xmlmap
