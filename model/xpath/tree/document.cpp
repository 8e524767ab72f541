#include "model/xpath/tree/document.hpp"

#include <algorithm>
#include <atomic>
#include <cstring>

#include "model/error.hpp"
#include "model/value/cell.hpp"

namespace xmlmap::xpath {
namespace {

constexpr std::uint32_t most_children_to_scan = 64;
constexpr std::size_t most_names_to_keep = 20'000;

/// Each thread takes numbers in batches, so that threads that fill a tree for each record do not contend.
std::uint64_t unique_number() {
  constexpr std::uint64_t batch = 1 << 20;
  static std::atomic<std::uint64_t> next_batch = batch;
  thread_local std::uint64_t next = 0;
  if (next % batch == 0) next = next_batch.fetch_add(batch);
  return next++;
}

void spell_name(std::string& out, std::string_view uri, std::string_view name) {
  out.assign(name).append(1, ' ').append(uri);
}

}  // namespace

std::string_view name_of(NodeKind kind) {
  switch (kind) {
    case NodeKind::document:
      return "document-node";
    case NodeKind::element:
      return "element";
    case NodeKind::attribute:
      return "attribute";
    case NodeKind::text:
      return "text";
    case NodeKind::comment:
      return "comment";
    case NodeKind::instruction:
      break;
  }
  return "processing-instruction";
}

void Document::PaddedText::append(std::string_view text) {
  if (size_ + text.size() + padding > bytes_.size()) bytes_.resize((size_ + text.size() + padding) * 3 / 2);
  std::ranges::copy(text, bytes_.data() + size_);
  size_ += text.size();
}

Document::Document() {
  start_names();
  clear();
  finish();
}

void Document::start_names() {
  name_storage_.clear();
  names_.clear();
  name_ids_.clear();
  expanded_ids_.clear();
  last_fillings_.clear();
  names_epoch_ = unique_number();
  (void)intern("", "");
}

void Document::clear() {
  if (names_.size() > most_names_to_keep) start_names();
  ++filling_;
  nodes_.assign(1, {.end = 1});
  sources_.assign(1, {});
  open_.assign(1, {});
  types_.clear();
  declarations_.clear();
  content_.clear();
  values_.clear();
}

NameId Document::intern(std::string_view uri, std::string_view qualified) {
  spell_name(name_scratch_, uri, qualified);
  const auto [known, is_new] = name_ids_.try_emplace(name_scratch_, name_count());
  if (!is_new) return known->second;
  NodeName& name = name_storage_.emplace_back(NodeName{.uri = std::string(uri), .qualified = std::string(qualified)});
  spell_name(name_scratch_, uri, name.local());
  name.expanded = expanded_ids_.try_emplace(name_scratch_, expanded_ids_.size()).first->second;
  last_fillings_.resize(expanded_ids_.size());
  names_.push_back(&name);
  return known->second;
}

std::optional<NameKey> Document::find_key(NodeKind kind, std::string_view uri, std::string_view local) const {
  thread_local std::string spelling;
  spell_name(spelling, uri, local);
  const auto found = expanded_ids_.find(spelling);
  if (found == expanded_ids_.end()) return std::nullopt;
  return found->second << kind_bits | static_cast<NameKey>(kind);
}

inline NodeIndex Document::add_node(NodeKind kind, NameId name, std::string_view text, const NodeSource& source) {
  const NodeIndex node = size();
  if (node == no_node - 1) {
    throw Error(ErrorCode::limit, {.line = source.line}, "XPath cannot hold a tree of more than 4,294,967,294 nodes",
                "split the document");
  }
  const std::uint32_t expanded = names_[name]->expanded;
  last_fillings_[expanded] = filling_;
  PaddedText& store = is_in_content(kind) ? content_ : values_;
  nodes_.push_back({.parent = open_element(),
                    .end = node + 1,
                    .key = expanded << kind_bits | static_cast<NameKey>(kind),
                    .name = name,
                    .text_begin = store.size(),
                    .text_size = text.size()});
  sources_.push_back(source);
  if (kind != NodeKind::element) store.append(text);
  if (kind != NodeKind::attribute) ++open_.back().children;
  return node;
}

NodeIndex Document::start_element(NameId name, const NodeSource& source) {
  const NodeIndex node = add_node(NodeKind::element, name, {}, source);
  open_.push_back({.node = node});
  return node;
}

void Document::declare_namespace(std::string_view prefix, std::string_view uri) {
  declarations_.push_back({.element = open_element(), .prefix = std::string(prefix), .uri = std::string(uri)});
}

NodeIndex Document::add_attribute(NameId name, std::string_view value, const void* origin) {
  const NodeSource& element = sources_[open_element()];
  return add_node(NodeKind::attribute, name, value, {.line = element.line, .offset = element.offset, .origin = origin});
}

void Document::add_text(std::string_view piece) {
  if (piece.empty()) return;
  if (kind(size() - 1) == NodeKind::text && nodes_.back().parent == open_element()) {
    content_.append(piece);
    nodes_.back().text_size += piece.size();
  } else {
    add_node(NodeKind::text, 0, piece, NodeSource(sources_[open_element()]));
  }
}

void Document::add_comment(std::string_view content) {
  add_node(NodeKind::comment, 0, content, NodeSource(sources_[open_element()]));
}

void Document::add_instruction(std::string_view target, std::string_view content) {
  add_node(NodeKind::instruction, intern("", target), content, NodeSource(sources_[open_element()]));
}

void Document::close(const OpenNode& open) {
  Record& record = nodes_[open.node];
  record.end = size();
  record.text_size = content_.size() - record.text_begin;
  record.is_wide = open.children > most_children_to_scan;
}

void Document::end_element() {
  close(open_.back());
  open_.pop_back();
}

void Document::set_type(NodeIndex node, const SimpleType& type) {
  if (node >= types_.size()) types_.resize(node + 1);
  types_[node] = &type;
}

void Document::finish() {
  for (const OpenNode& open : open_) close(open);
  serial_ = unique_number();
}

NodeIndex Document::previous_sibling(NodeIndex node) const {
  if (node == 0 || node - 1 == parent(node) || kind(node) == NodeKind::attribute) return no_node;
  NodeIndex before = node - 1;
  while (parent(before) != parent(node)) before = parent(before);
  return kind(before) == NodeKind::attribute ? no_node : before;
}

NodeIndex Document::root_element() const {
  for (NodeIndex node = 1; node < size(); ++node) {
    if (kind(node) == NodeKind::element) return node;
  }
  return no_node;
}

std::span<const Document::Declaration> Document::declarations(NodeIndex element) const {
  return {std::ranges::lower_bound(declarations_, element, {}, &Declaration::element),
          std::ranges::upper_bound(declarations_, element, {}, &Declaration::element)};
}

std::optional<std::string_view> Document::namespace_of(NodeIndex element, std::string_view prefix) const {
  if (prefix == "xml") return "http://www.w3.org/XML/1998/namespace";
  for (; element != no_node; element = parent(element)) {
    for (const Declaration& declaration : declarations(element)) {
      if (declaration.prefix == prefix) return declaration.uri;
    }
  }
  return std::nullopt;
}

}  // namespace xmlmap::xpath
