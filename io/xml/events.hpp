#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace xmlmap {

class Repairs;

/// The name of an element or attribute in a document.
struct XmlName {
  std::string qualified;  ///< as written
  std::string local;
  std::string uri;

  /// Free for the handler, to keep what it worked out about this name at this path. It starts as null.
  mutable void* memo = nullptr;
  /// The same for a checker, which may hear the events beside the handler.
  mutable void* check_memo = nullptr;
  /// Free for the handler too, for what it keeps about this one name and must let go with it.
  mutable std::shared_ptr<void> own_memo;
  /// For a `DocumentBuilder`: the name's number in the table of names that has this epoch.
  mutable std::uint64_t names_epoch = 0;
  mutable std::uint32_t name_id = 0;

  [[nodiscard]] std::string_view prefix() const {
    return std::string_view(qualified).substr(0, local.size() == qualified.size() ? 0 : qualified.find(':'));
  }
};

struct NamespaceDeclaration {
  std::string prefix;  ///< "" for the default namespace
  std::string uri;
  friend bool operator==(const NamespaceDeclaration&, const NamespaceDeclaration&) = default;
};

/// A kind of element. A reader hands out the same object for elements that have the same name, the same declarations
/// and the same parent tag, so whatever depends on the path alone can be kept in `memo`. A tag lasts at least while
/// its element is open; after very many distinct paths the reader drops the others.
struct Tag : XmlName {
  const Tag* parent = nullptr;  ///< null for the root
  std::vector<NamespaceDeclaration> declarations;
  bool holds_document = false;  ///< it is a `Prolog::host`, and its children are roots
};

/// Namespace declarations are not attributes; defaults from the DTD are.
struct Attribute {
  const XmlName* name = nullptr;
  std::string_view value;  ///< decoded, and padded like a cell
};

/// Where the reader is, for the handler to ask during a call.
class XmlPosition {
 public:
  [[nodiscard]] virtual std::uint64_t line() const = 0;
  /// At the end of an element, or for a whole one: the line on which it ends.
  [[nodiscard]] virtual std::uint64_t last_line() const { return line(); }
  /// Counts in repairs that the handler has made itself, here.
  virtual void count_repairs(const Repairs& /*repairs*/) const {}

  /// The bytes of the current start or end tag, as offsets into the document as UTF-8. The end of `<a/>` is empty, and
  /// follows its start. Not available for a document whose entities hold markup.
  struct Extent {
    std::uint64_t begin = 0;
    std::uint64_t end = 0;
  };
  [[nodiscard]] virtual Extent extent() const = 0;

 protected:
  ~XmlPosition() = default;
};

/// Of an event that is given later than it was read, when only its line is still known.
class LinePosition final : public XmlPosition {
 public:
  explicit LinePosition(std::uint64_t line) : line_(line) {}
  [[nodiscard]] std::uint64_t line() const override { return line_; }
  [[nodiscard]] Extent extent() const override { return {}; }

 private:
  std::uint64_t line_;
};

/// Takes the content of a well-formed document. Views last for the call. An exception ends the reading.
class XmlHandler {
 public:
  virtual ~XmlHandler() = default;

  virtual void start(const Tag& tag, std::span<const Attribute> attributes, const XmlPosition& position) = 0;
  /// Decoded, padded like a cell, and never empty. One run of text may come in several pieces.
  virtual void text(std::string_view piece) = 0;
  virtual void end(const Tag& tag, const XmlPosition& position) = 0;
  /// A comment or processing instruction inside the root, as written. It may come in several pieces.
  virtual void aside(std::string_view /*markup*/) {}

  /// True while it keeps tags of elements that have ended, so that the reader must not drop any.
  [[nodiscard]] virtual bool keeps_tags() const { return false; }

  /// The document as UTF-8, piece by piece, each before its events and valid until the next. No tag spans two pieces.
  virtual void source(std::string_view /*piece*/) {}
};

}  // namespace xmlmap
