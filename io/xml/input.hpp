#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/bytes.hpp"
#include "io/xml/declaration.hpp"
#include "io/xml/events.hpp"
#include "io/xml/libxml/dtd.hpp"
#include "io/xml/options.hpp"
#include "io/xml/piece.hpp"

namespace xmlmap {

class DocumentSequence;

/// What stands before the root element, and is read ahead of the scanner.
struct Prolog {
  std::string source;  ///< the document's name
  std::uint64_t first_line = 1;
  XmlStorage storage;
  std::uint64_t declaration_end = 0;
  XmlPosition::Extent doctype;     ///< up to the root; empty if there is none
  std::shared_ptr<const Dtd> dtd;  ///< null if there is nothing that changes content
  bool needs_libxml2 = false;
  const Tag* host = nullptr;     ///< for a document that is the text of an element: the `parent` of its root
  bool follows_another = false;  ///< in its file

  RepairPolicy repair;
  std::shared_ptr<const std::vector<NamespaceDeclaration>> known_prefixes;  ///< as in `XmlOptions`
  Repairs repairs;  ///< those made so far, but for `follows_another`
};

/// What holds for all the documents in a file.
struct XmlFile {
  enum class Encoding {
    declared,  ///< by each document; one that has no declaration goes by the first
    shown,     ///< by the first bytes, and all of the file is decoded
    stated,    ///< by the caller, and all of the file is decoded
  };
  std::string name;
  XmlStorage storage;  ///< of the first document
  Encoding encoding = Encoding::declared;
};

/// Whole documents from the middle of a file, for another `XmlInput` to read.
struct FollowingDocuments {
  struct Entry {
    std::size_t size = 0;
    std::uint64_t line = 1;
    bool has_text = false;  ///< after its root
  };
  XmlFile file;
  std::vector<Entry> documents;
  ByteBuffer bytes;
};

/// Turns the bytes of one document after another into pieces. One thread at a time.
class XmlInput {
 public:
  /// `options` must outlive it.
  explicit XmlInput(const XmlOptions& options);
  ~XmlInput();

  /// Starts on a file's first document, and reads its prolog.
  [[nodiscard]] Prolog open(std::unique_ptr<ByteSource> source, const std::string& name);
  /// The same for text that is UTF-8 whatever it declares, such as that from a column that starts at `line`.
  [[nodiscard]] Prolog open_text(std::string_view text, const std::string& name, std::uint64_t line);

  /// After `open`, for a document in UTF-8: goes on with `source`, which has the bytes from `offset` on.
  void jump(std::unique_ptr<ByteSource> source, std::uint64_t offset, std::uint64_t line);

  /// Refills `piece` with about `size` bytes, not yet prepared; not to be called after the last piece. If `next_start`
  /// is a start tag's beginning, such as "<order", the piece ends before one of those where it can.
  void next(Piece& piece, std::size_t size, std::string_view next_start = {});

  // Unless the options allow no repair, a file may hold further documents. A caller that allows one must ask for them,
  // also after an error, if it goes on.

  /// Passes over about `most` bytes of what is left of the present document. True if that was all.
  bool skip_rest(std::size_t most);
  /// Passes over all that is left of it, and tells whether another follows.
  [[nodiscard]] bool has_following();
  /// Starts on that one, and reads its prolog.
  [[nodiscard]] Prolog open_following();
  /// Instead takes out as many of them as lie whole within about `size` bytes, which may be none.
  void take_following(FollowingDocuments& documents, std::size_t size);
  /// Makes `documents` those that follow. They must last while they are read.
  void continue_with(const FollowingDocuments& documents);
  /// Forgets the file, with any documents that follow.
  void close();

 private:
  void start(std::uint64_t line);
  void start_sequence();
  bool has(std::size_t size);
  std::size_t find(std::string_view text, std::size_t from);
  std::size_t check_lengths(std::string_view text) const;
  bool read_source(ByteBuffer& bytes, std::size_t count);
  [[nodiscard]] std::uint64_t line_after(std::string_view piece) const;

  // input_prolog.cpp
  XmlStorage decode_file();
  void decode_from(const std::string& encoding);
  XmlStorage read_storage(XmlStorage storage);
  Prolog read_prolog(XmlStorage storage);
  void add_doctype(Prolog& prolog, std::size_t begin);
  XmlDeclaration read_declaration();
  void skip_to_declaration();
  void skip_html_message();
  std::size_t skip_asides(std::size_t at);
  std::size_t find_root(std::size_t from);
  bool looks_at(std::size_t at, std::string_view text);
  bool drop_byte_order_mark(std::string_view mark);
  void drop_front(std::size_t size);
  [[nodiscard]] std::uint64_t line_of(std::size_t at) const;

  const XmlOptions& options_;
  XmlFile file_;
  std::unique_ptr<DocumentSequence> sequence_;  ///< null if the options allow only one document
  bool is_in_sequence_ = false;                 ///< the present document comes from `sequence_`

  std::span<const FollowingDocuments::Entry> taken_;  ///< those that are left, after `continue_with`
  std::string_view taken_bytes_;

  // Of the present document.
  std::unique_ptr<ByteSource> source_;  ///< null once it has ended
  bool is_decoded_ = false;             ///< by itself, and not with all of its file
  ByteBuffer ahead_;
  std::size_t given_ = 0;  ///< of `ahead_`
  std::uint64_t offset_ = 0;
  std::uint64_t line_ = 1;
  Repairs repairs_;  ///< while its prolog is read
};

/// The offset of the first or last start tag that begins with `start`, judging by its look alone; else npos.
/// `start` may have indentation before its `<`.
[[nodiscard]] std::size_t find_start_tag(std::string_view text, std::string_view start, std::size_t from);
[[nodiscard]] std::size_t find_last_start_tag(std::string_view text, std::string_view start);

}  // namespace xmlmap
