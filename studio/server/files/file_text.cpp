#include "studio/server/files/file_text.hpp"

#include <algorithm>

#include "io/files/input.hpp"
#include "io/xml/input.hpp"

namespace xmlmap::studio {
namespace {

constexpr std::size_t window_bytes = 256 << 10;

/// Keeps the text from a few lines before the wanted one.
class Window {
 public:
  explicit Window(std::uint64_t line) : first_(line - std::min(line - 1, lines_before)) {}

  /// False once it is full.
  bool add(std::string_view piece) {
    while (line_ < first_) {
      const std::size_t end = piece.find('\n');
      if (end == std::string_view::npos) return true;
      piece.remove_prefix(end + 1);
      ++line_;
    }
    text_ += piece;
    return text_.size() <= window_bytes;
  }

  [[nodiscard]] Json view() const {
    return {{"text", text_.substr(0, window_bytes)}, {"firstLine", first_}, {"partial", text_.size() > window_bytes}};
  }

 private:
  static constexpr std::uint64_t lines_before = 100;
  std::uint64_t first_;
  std::uint64_t line_ = 1;
  std::string text_;
};

void read_sample(const std::string& path, Window& window) {
  const auto documents = open_documents(std::span(&path, 1));
  const std::optional<Document> document = documents->next();
  if (!document) return;
  const XmlOptions options{.repair = {.level = Repair::safe}};
  XmlInput input(options);
  const Prolog prolog = input.open(document->open(), document->name);
  Piece piece;
  do {
    input.next(piece, window_bytes);
  } while (window.add(piece.bytes.view()) && !piece.is_last);
}

void read_bytes(const std::string& path, Window& window) {
  const auto source = open_input(path);
  for (bool has_more = true; has_more;) {
    ByteBuffer bytes;
    has_more = source->read_more(bytes, window_bytes);
    has_more &= window.add(bytes.view());
  }
}

}  // namespace

Json text_around(const std::string& path, FileKind kind, std::uint64_t line) {
  Window window(std::max<std::uint64_t>(line, 1));
  (kind == FileKind::sample ? read_sample : read_bytes)(path, window);
  return window.view();
}

}  // namespace xmlmap::studio
