#pragma once

#include <cstdint>
#include <deque>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "model/value/cell.hpp"

namespace xmlmap {
struct SimpleType;
}

namespace xmlmap::xpath {

/// A node's place in document order. The document node is 0, and an element's attributes come right after it.
using NodeIndex = std::uint32_t;
inline constexpr NodeIndex no_node = std::numeric_limits<NodeIndex>::max();

enum class NodeKind : std::uint8_t { document, element, attribute, text, comment, instruction };

/// As a kind test spells it: "processing-instruction".
[[nodiscard]] std::string_view name_of(NodeKind kind);

/// Counts a document's distinct names from 0, which is the empty name of the nodes that have none.
using NameId = std::uint32_t;
/// A kind of node with a namespace and a local name: what a name test compares.
using NameKey = std::uint32_t;

struct NodeName {
  std::string uri;
  std::string qualified;       ///< as written
  std::uint32_t expanded = 0;  ///< the same for names that differ only in their prefix

  [[nodiscard]] std::string_view local() const { return std::string_view(qualified).substr(qualified.find(':') + 1); }
  [[nodiscard]] std::string_view prefix() const {
    return std::string_view(qualified).substr(0, qualified.find(':') == qualified.npos ? 0 : qualified.find(':'));
  }
};

/// Where an element or attribute came from.
struct NodeSource {
  std::uint64_t line = 0;
  std::uint64_t offset = 0;      ///< of the start tag, in bytes
  const void* origin = nullptr;  ///< the builder's own
};

/// An XML tree in flat arrays. One thread fills it, from `clear` to `finish`; then it is read-only, and threads may
/// share it. Memory: its text, and 64 bytes for each node. It keeps its memory and its names for the next filling.
class Document {
 public:
  struct Declaration {
    NodeIndex element = 0;
    std::string prefix;  ///< "" for the default namespace
    std::string uri;
  };

  Document();
  Document(const Document&) = delete;
  Document& operator=(const Document&) = delete;

  // Filling.

  /// Leaves only the document node.
  void clear();
  /// Notes where the tree comes from, until the next call.
  void set_file(std::string_view path) { file_ = path; }
  /// The id of a name, which holds for as long as `names_epoch` stays the same.
  [[nodiscard]] NameId intern(std::string_view uri, std::string_view qualified);
  NodeIndex start_element(NameId name, const NodeSource& source = {});
  /// These two belong to the element that was just started.
  void declare_namespace(std::string_view prefix, std::string_view uri);
  NodeIndex add_attribute(NameId name, std::string_view value, const void* origin = nullptr);
  /// Pieces that follow each other make one node.
  void add_text(Cell piece);
  void add_comment(std::string_view content);
  void add_instruction(std::string_view target, std::string_view content);
  void end_element();
  /// Makes an attribute or element give values of that type, in place of untyped text. The type must outlast the
  /// filling, and the node's text must be valid for it.
  void set_type(NodeIndex node, const SimpleType& type);
  /// Makes the tree ready to be read. Elements that are open count as ending here, but stay open: the filling may go
  /// on afterwards, up to another `finish`.
  void finish();
  /// The innermost element that has not ended, or 0.
  [[nodiscard]] NodeIndex open_element() const { return open_; }

  // Reading.

  [[nodiscard]] NodeIndex size() const { return size_; }
  [[nodiscard]] NodeKind kind(NodeIndex node) const { return static_cast<NodeKind>(nodes_[node].key & kind_mask); }
  /// `no_node` for the document node.
  [[nodiscard]] NodeIndex parent(NodeIndex node) const { return nodes_[node].parent; }
  /// The first index after the node, its attributes and its descendants: that of its next sibling, if it has one.
  [[nodiscard]] NodeIndex end(NodeIndex node) const { return nodes_[node].end; }
  /// The first index after the node and its attributes. It is `end(node)` if the node has no children.
  [[nodiscard]] NodeIndex children_begin(NodeIndex node) const {
    NodeIndex child = node + 1;
    while (child < end(node) && kind(child) == NodeKind::attribute) ++child;
    return child;
  }
  /// `no_node` if there is none.
  [[nodiscard]] NodeIndex previous_sibling(NodeIndex node) const;
  [[nodiscard]] NodeIndex root_element() const;
  /// Empty if it is not known.
  [[nodiscard]] const std::string& file() const { return file_; }

  [[nodiscard]] NameId name_id(NodeIndex node) const { return nodes_[node].name; }
  [[nodiscard]] const NodeName& name(NodeIndex node) const { return *names_[nodes_[node].name]; }
  /// The string value, in constant time for any node. It is padded like a cell, and lasts until the next change.
  [[nodiscard]] std::string_view text(NodeIndex node) const {
    const Record& record = nodes_[node];
    return {(is_in_content(kind(node)) ? content_ : values_).data() + record.text_begin, record.text_size};
  }
  /// An attribute has the line and offset of its element; other nodes have those of their parent.
  [[nodiscard]] const NodeSource& source(NodeIndex node) const {
    return sources_[kind(node) <= NodeKind::attribute ? node : parent(node)];
  }
  /// Those that stand on the element itself.
  [[nodiscard]] std::span<const Declaration> declarations(NodeIndex element) const;
  /// The namespace that a prefix has at an element.
  [[nodiscard]] std::optional<std::string_view> namespace_of(NodeIndex element, std::string_view prefix) const;
  /// Null for an untyped node.
  [[nodiscard]] const SimpleType* type(NodeIndex node) const { return node < types_.size() ? types_[node] : nullptr; }

  /// No two finished trees of a process have the same serial.
  [[nodiscard]] std::uint64_t serial() const { return serial_; }
  /// No two tables of names have the same epoch. `clear` starts a new table after very many distinct names.
  [[nodiscard]] std::uint64_t names_epoch() const { return names_epoch_; }
  [[nodiscard]] NameId name_count() const { return static_cast<NameId>(names_.size()); }
  [[nodiscard]] const NodeName& name_of_id(NameId name) const { return *names_[name]; }

  // For name tests.

  [[nodiscard]] NameKey key(NodeIndex node) const { return nodes_[node].key; }
  /// Nothing if no such name has been interned.
  [[nodiscard]] std::optional<NameKey> find_key(NodeKind kind, std::string_view uri, std::string_view local) const;
  /// True if some node of this filling has the key's name.
  [[nodiscard]] bool uses(NameKey key) const { return last_fillings_[key >> kind_bits] == filling_; }
  /// Keys are below this.
  [[nodiscard]] NameKey key_limit() const { return static_cast<NameKey>(last_fillings_.size()) << kind_bits; }
  /// True if the node has so many children that an index of them pays.
  [[nodiscard]] bool is_wide(NodeIndex node) const { return nodes_[node].children > most_children_to_scan; }

 private:
  static constexpr std::uint32_t most_children_to_scan = 64;
  static constexpr int kind_bits = 3;
  static constexpr NameKey kind_mask = (1U << kind_bits) - 1;

  struct Record {
    NodeIndex parent = no_node;
    NodeIndex end = 0;
    NameKey key = 0;
    NameId name = 0;
    std::size_t text_begin = 0;
    std::size_t text_size = 0;
    std::uint32_t children = 0;
  };
  /// Bytes that are followed by a cell's padding.
  class PaddedText {
   public:
    [[nodiscard]] const char* data() const { return bytes_.data(); }
    [[nodiscard]] std::size_t size() const { return size_; }
    /// Returns where the `more` bytes go. The padding after them may be written too.
    [[nodiscard]] char* extend(std::size_t more) {
      if (size_ + more + padding > bytes_.size()) [[unlikely]] {
        bytes_.resize((size_ + more + padding) * 3 / 2);
      }
      return bytes_.data() + std::exchange(size_, size_ + more);
    }
    void clear() { size_ = 0; }

   private:
    std::vector<char> bytes_ = std::vector<char>(256);
    std::size_t size_ = 0;
  };

  static bool is_in_content(NodeKind kind) {
    return kind == NodeKind::element || kind == NodeKind::document || kind == NodeKind::text;
  }
  NodeIndex add_node(NodeKind kind, NameId name, std::size_t text_begin, std::size_t text_size);
  NodeIndex add_value(NodeKind kind, NameId name, std::string_view value);
  void grow();
  void close(NodeIndex open) {
    nodes_[open].end = size_;
    nodes_[open].text_size = content_.size() - nodes_[open].text_begin;
  }
  void start_names();

  std::vector<Record> nodes_;
  std::vector<NodeSource> sources_;  ///< set for elements and attributes
  NodeIndex size_ = 0;               ///< how many of both are in use
  NodeIndex capacity_ = 0;
  NodeIndex open_ = 0;
  NodeIndex last_text_ = 0;  ///< the last node, if that is a text which may go on; else 0
  std::vector<const SimpleType*> types_;
  std::vector<Declaration> declarations_;
  PaddedText content_;  ///< all text nodes in order, so that an element's string value is one stretch of it
  PaddedText values_;   ///< of attributes, comments and instructions

  std::deque<NodeName> name_storage_;
  std::vector<const NodeName*> names_;
  std::unordered_map<std::string, NameId> name_ids_;
  std::unordered_map<std::string, std::uint32_t> expanded_ids_;
  std::vector<std::uint64_t> last_fillings_;  ///< for each expanded name
  std::string name_scratch_;

  std::uint64_t filling_ = 0;
  std::uint64_t serial_ = 0;
  std::uint64_t names_epoch_ = 0;
  std::string file_;
};

// These run for each node of a document.

[[gnu::always_inline]] inline NodeIndex Document::add_node(NodeKind kind, NameId name, std::size_t text_begin,
                                                           std::size_t text_size) {
  if (size_ == capacity_) [[unlikely]] {
    grow();
  }
  const std::uint32_t expanded = kind == NodeKind::text ? 0 : names_[name]->expanded;
  last_fillings_[expanded] = filling_;
  const NodeIndex node = size_++;
  nodes_[node] = {.parent = open_,
                  .end = node + 1,
                  .key = expanded << kind_bits | static_cast<NameKey>(kind),
                  .name = name,
                  .text_begin = text_begin,
                  .text_size = text_size};
  if (kind != NodeKind::attribute) ++nodes_[open_].children;
  last_text_ = kind == NodeKind::text ? node : 0;
  return node;
}

[[gnu::always_inline]] inline NodeIndex Document::start_element(NameId name, const NodeSource& source) {
  open_ = add_node(NodeKind::element, name, content_.size(), 0);
  sources_[open_] = source;
  return open_;
}

[[gnu::always_inline]] inline void Document::add_text(Cell piece) {
  if (piece.size() == 0) return;
  if (last_text_ != 0) [[unlikely]] {
    nodes_[last_text_].text_size += piece.size();
  } else {
    add_node(NodeKind::text, 0, content_.size(), piece.size());
  }
  copy_padded(content_.extend(piece.size()), piece.text());
}

inline void Document::end_element() {
  close(open_);
  open_ = parent(open_);
  last_text_ = 0;
}

struct Node {
  const Document* document = nullptr;
  NodeIndex index = 0;

  [[nodiscard]] NodeKind kind() const { return document->kind(index); }
  [[nodiscard]] const NodeName& name() const { return document->name(index); }
  [[nodiscard]] std::string_view text() const { return document->text(index); }
  friend bool operator==(const Node&, const Node&) = default;
};

}  // namespace xmlmap::xpath
