#include "model/xpath/tree/document.hpp"

#include <algorithm>
#include <atomic>
#include <cstring>

#include "model/error.hpp"

namespace xmlmap::xpath {
namespace {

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

Document::Document() {
  grow();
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
  nodes_[0] = {.end = 1};
  size_ = 1;
  open_ = 0;
  last_text_ = 0;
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

void Document::grow() {
  if (size_ == no_node - 1) {
    throw Error(ErrorCode::limit, {.line = sources_[open_].line},
                "XPath cannot hold a tree of more than 4,294,967,294 nodes", "split the document");
  }
  // Small steps leave the vectors' spare capacity untouched.
  capacity_ = std::min<std::size_t>(std::size_t{size_} + 256, no_node - 1);
  nodes_.resize(capacity_);
  sources_.resize(capacity_);
}

NodeIndex Document::add_value(NodeKind kind, NameId name, std::string_view value) {
  const NodeIndex node = add_node(kind, name, values_.size(), value.size());
  std::ranges::copy(value, values_.extend(value.size()));
  return node;
}

void Document::declare_namespace(std::string_view prefix, std::string_view uri) {
  declarations_.push_back({.element = open_element(), .prefix = std::string(prefix), .uri = std::string(uri)});
}

NodeIndex Document::add_attribute(NameId name, std::string_view value, const void* origin) {
  const NodeIndex node = add_value(NodeKind::attribute, name, value);
  sources_[node] = {.line = sources_[open_].line, .offset = sources_[open_].offset, .origin = origin};
  return node;
}

void Document::add_comment(std::string_view content) { add_value(NodeKind::comment, 0, content); }

void Document::add_instruction(std::string_view target, std::string_view content) {
  add_value(NodeKind::instruction, intern("", target), content);
}

void Document::set_type(NodeIndex node, const SimpleType& type) {
  if (node >= types_.size()) types_.resize(node + 1);
  types_[node] = &type;
}

void Document::finish() {
  for (NodeIndex open = open_; open != no_node; open = parent(open)) close(open);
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
