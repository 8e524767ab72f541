#pragma once

#include <deque>
#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "io/xml/document_reader.hpp"

// `$escaped`: an element's text is XML, whose elements count as that element's children.

namespace xmlmap::flattening {

/// The text of such an element, which has just ended.
struct EscapedText {
  std::string_view text;
  const Tag& element;
  const void* state;  ///< of the element. What the handler keeps in tags is used again under the same one.
  const std::string& source;
  std::uint64_t start_line;  ///< of its start tag
  const XmlPosition& end;
  Arena& arena;  ///< takes what the handler is given, which so outlasts the reading
};

/// What `EscapedReader` does that does not depend on its handler. It is the position of the inner events.
class EscapedInput : protected XmlPosition {
 protected:
  /// `outer` are the options of the document around the text.
  EscapedInput(const XmlOptions& outer, const Tag& element);
  ~EscapedInput() = default;

  /// False if it is blank.
  bool open(const EscapedText& escaped, std::uint64_t offset);
  /// False at the end.
  bool open_following();
  void next_piece();
  /// Hands them on to the reader of the document around the text.
  void count(const Repairs& repairs) const;
  /// Throws it again, with its place in the file.
  [[noreturn]] void fail(const Error& error) const;

  /// For one event.
  const XmlPosition& at(const XmlPosition& inner) {
    inner_ = &inner;
    return *this;
  }
  [[nodiscard]] std::string_view kept(std::string_view text) const { return escaped_->arena.copy(text).text(); }
  [[nodiscard]] std::span<const Attribute> kept(std::span<const Attribute> attributes);

  XmlOptions options_;
  Prolog prolog_;
  Piece piece_;

 private:
  [[nodiscard]] std::uint64_t line() const final { return line_in_file(inner_->line()); }
  [[nodiscard]] std::uint64_t last_line() const final { return line_in_file(inner_->last_line()); }
  [[nodiscard]] Extent extent() const final;
  void count_repairs(const Repairs& repairs) const final { inner_->count_repairs(repairs); }
  [[nodiscard]] std::uint64_t line_in_file(std::uint64_t line) const {
    return has_own_lines_ ? line : escaped_->start_line;
  }

  std::deque<Tag> hosts_;  ///< the element and those around it, without their declarations
  XmlInput input_{options_};
  const EscapedText* escaped_ = nullptr;
  const XmlPosition* inner_ = nullptr;
  bool has_own_lines_ = false;  ///< its line ends stand in the file as such, and not as references
  std::uint64_t document_start_ = 0;
  std::vector<Attribute> attributes_;
};

/// Reads the texts of the elements at one path, and gives their events to `Handler`, which has `leaf`.
template <class Handler>
class EscapedReader final : public EscapedInput, public XmlHandler {
 public:
  EscapedReader(Handler& handler, const XmlOptions& outer, const Tag& element)
      : EscapedInput(outer, element), handler_(handler), reader_(*this, options_.limits) {}

  /// Extents count from `offset`. Throws a `malformed` or `limit` error.
  void read(const EscapedText& escaped, std::uint64_t offset = 0) {
    try {
      for (bool has_more = open(escaped, offset); has_more; has_more = open_following()) {
        reader_.start(prolog_);
        do {
          next_piece();
          reader_.read(piece_);
        } while (!piece_.is_last);
      }
    } catch (const Error& error) {
      static_cast<void>(reader_.take_repairs());
      fail(error);
    }
    count(reader_.take_repairs());
  }

  void start(const Tag& tag, std::span<const Attribute> attributes, const XmlPosition& position) override {
    handler_.start(tag, kept(attributes), at(position));
  }
  void leaf(const Tag& tag, std::span<const Attribute> attributes, std::string_view content,
            const XmlPosition& position) {
    handler_.leaf(tag, kept(attributes), kept(content), at(position));
  }
  void text(std::string_view part) override { handler_.text(kept(part)); }
  void end(const Tag& tag, const XmlPosition& position) override { handler_.end(tag, at(position)); }
  void aside(std::string_view markup) override { handler_.aside(markup); }
  [[nodiscard]] bool wants_text() const { return handler_.wants_text(); }

 private:
  Handler& handler_;
  DocumentReader<EscapedReader> reader_;
};

/// What tells the elements apart whose texts one reader can read.
[[nodiscard]] std::string path_key_of(const EscapedText& escaped);

/// Keeps a reader for each path, since a reader is fast once it knows the tags. One thread at a time.
template <class Handler>
class EscapedReaders {
 public:
  [[nodiscard]] std::shared_ptr<EscapedReader<Handler>> of(const EscapedText& escaped, Handler& handler,
                                                           const XmlOptions& outer) {
    constexpr std::size_t most_readers = 64;
    if (readers_.size() > most_readers) readers_.clear();
    std::shared_ptr<EscapedReader<Handler>>& reader = readers_[path_key_of(escaped)];
    if (!reader) reader = std::make_shared<EscapedReader<Handler>>(handler, outer, escaped.element);
    return reader;
  }

 private:
  std::map<std::string, std::shared_ptr<EscapedReader<Handler>>> readers_;
};

}  // namespace xmlmap::flattening
