#include "io/xml/markup_writer.hpp"

#include <algorithm>
#include <utility>

#include "io/xml/scanner/tag_tree.hpp"
#include "io/xml_writer/escape.hpp"
#include "model/step.hpp"

namespace xmlmap {

void MarkupWriter::start(const Tag& tag, std::span<const Attribute> attributes, const XmlPosition& /*position*/) {
  end_start_tag();
  bytes_.append('<');
  bytes_.append(tag.qualified);
  declared_before_.push_back(declared_.size());
  for (const auto& [prefix, uri] : tag.declarations) need(prefix, uri);
  need(tag.prefix(), tag.uri);
  for (const auto& [name, value] : attributes) {
    if (!name->uri.empty()) need(name->prefix(), name->uri);
    if (name->local == "type" && name->uri == xsi_namespace) {
      const std::size_t colon = value.find(':');
      const std::string_view prefix = value.substr(0, colon == std::string_view::npos ? 0 : colon);
      if (const auto uri = namespace_of(tag, prefix); uri && (!prefix.empty() || !tag.prefix().empty()))
        need(prefix, *uri);
    }
  }
  for (const auto& [name, value] : attributes) write_attribute(name->qualified, value);
  in_start_tag_ = true;
}

void MarkupWriter::text(std::string_view piece) {
  end_start_tag();
  append_escaped(bytes_, Cell::padded(piece), TextPlace::content);
}

void MarkupWriter::end(const Tag& tag, const XmlPosition& /*position*/) {
  if (std::exchange(in_start_tag_, false)) {
    bytes_.append("/>");
  } else {
    bytes_.append("</");
    bytes_.append(tag.qualified);
    bytes_.append('>');
  }
  declared_.resize(declared_before_.back());
  declared_before_.pop_back();
}

void MarkupWriter::aside(std::string_view markup) {
  end_start_tag();
  bytes_.append(markup);
}

void MarkupWriter::clear() {
  bytes_.clear();
  declared_.clear();
  declared_before_.clear();
  in_start_tag_ = false;
}

void MarkupWriter::end_start_tag() {
  if (std::exchange(in_start_tag_, false)) bytes_.append('>');
}

void MarkupWriter::need(std::string_view prefix, std::string_view uri) {
  const auto latest = std::ranges::find(declared_.rbegin(), declared_.rend(), prefix, &NamespaceDeclaration::prefix);
  const bool is_in_effect = latest != declared_.rend() ? latest->uri == uri : uri.empty() && !amid_default_namespace_;
  if (is_in_effect || prefix == "xml") return;
  declared_.push_back({std::string(prefix), std::string(uri)});
  padded_.clear();
  write_attribute(prefix.empty() ? "xmlns" : "xmlns:" + std::string(prefix), padded_.copy(uri).text());
}

void MarkupWriter::write_attribute(std::string_view name, std::string_view value) {
  bytes_.append(' ');
  bytes_.append(name);
  bytes_.append("=\"");
  append_escaped(bytes_, Cell::padded(value), TextPlace::attribute);
  bytes_.append('"');
}

}  // namespace xmlmap
