#include "mapper/matching/escaped/escaped_reader.hpp"

#include <fmt/core.h>

namespace xmlmap::flattening {
namespace {

XmlOptions options_inside(const XmlOptions& outer) {
  return {.limits = outer.limits,
          .piece_bytes = outer.piece_bytes,
          .repair = outer.repair,
          .allows_several = true,
          .known_prefixes = outer.known_prefixes};
}

}  // namespace

std::string path_key_of(const EscapedText& escaped) {
  std::string key(reinterpret_cast<const char*>(&escaped.state), sizeof escaped.state);
  for (const Tag* tag = &escaped.element; tag != nullptr; tag = tag->parent) {
    key.append(tag->qualified).append(1, '\0').append(tag->uri).append(1, '\0');
  }
  return key;
}

EscapedInput::EscapedInput(const XmlOptions& outer, const Tag& element) : options_(options_inside(outer)) {
  for (const Tag* tag = &element; tag != nullptr; tag = tag->parent) {
    Tag& copy = hosts_.emplace_back(Tag{{.qualified = tag->qualified, .local = tag->local, .uri = tag->uri}});
    if (hosts_.size() > 1) hosts_.end()[-2].parent = &copy;
  }
  hosts_.front().holds_document = true;
}

bool EscapedInput::open(const EscapedText& escaped, std::uint64_t offset) {
  escaped_ = &escaped;
  std::string_view text = escaped.text;
  while (!text.empty() && (is_xml_space(text.front()) || text.starts_with("\uFEFF"))) {
    text.remove_prefix(is_xml_space(text.front()) ? 1 : 3);
  }
  if (text.empty()) return false;
  document_start_ = offset + (escaped.text.size() - text.size());
  // Lines are counted back from the end tag, since the start tag may have several.
  const std::uint64_t end_line = escaped.end.last_line();
  has_own_lines_ = count_newlines(escaped.text) <= end_line - escaped.start_line;
  prolog_ = input_.open_text(text, escaped.source, has_own_lines_ ? end_line - count_newlines(text) : 1);
  prolog_.host = &hosts_.front();
  return true;
}

bool EscapedInput::open_following() {
  if (!input_.has_following()) return false;
  document_start_ += piece_.offset + piece_.bytes.size();
  prolog_ = input_.open_following();
  prolog_.host = &hosts_.front();
  // Several elements in a row are as usual in such a text as one.
  prolog_.follows_another = false;
  document_start_ += prolog_.storage.byte_order_mark.size();
  return true;
}

void EscapedInput::next_piece() {
  input_.next(piece_, options_.piece_bytes);
  piece_.prepare();
}

void EscapedInput::count(const Repairs& repairs) const {
  if (repairs.empty()) return;
  Repairs placed;
  for (const RepairCount& made : repairs.counts()) placed.add(made.kind, line_in_file(made.first.line), made.count);
  escaped_->end.count_repairs(placed);
}

void EscapedInput::fail(const Error& error) const {
  if (error.code() != ErrorCode::malformed && error.code() != ErrorCode::limit) throw Error(error);
  throw Error(error.code(), {escaped_->source, line_in_file(error.place().line)},
              fmt::format("in the text of <{}>: {}", escaped_->element.qualified, error.cause()), error.hint());
}

std::span<const Attribute> EscapedInput::kept(std::span<const Attribute> attributes) {
  attributes_.clear();
  for (const auto& [name, value] : attributes) attributes_.push_back({name, kept(value)});
  return attributes_;
}

XmlPosition::Extent EscapedInput::extent() const {
  const Extent inner = inner_->extent();
  return {document_start_ + inner.begin, document_start_ + inner.end};
}

}  // namespace xmlmap::flattening
