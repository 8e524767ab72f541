#include "io/xml/document_builder.hpp"

#include "io/xml/characters.hpp"

namespace xmlmap {

void DocumentBuilder::clear() {
  document_.clear();
  pending_aside_.clear();
}

[[gnu::noinline]] xpath::NameId DocumentBuilder::look_up(const XmlName& name, bool is_attribute) {
  const std::string_view uri =
      options_.namespace_for ? options_.namespace_for(name, is_attribute) : std::string_view(name.uri);
  const std::uint64_t mixed = reinterpret_cast<std::uintptr_t>(&name) * 0x9E37'79B9'7F4A'7C15U;
  xpath::NameId& id = likely_ids_[(mixed >> 40) % likely_ids_.size()];
  if (id >= document_.name_count() || document_.name_of_id(id).qualified != name.qualified ||
      document_.name_of_id(id).uri != uri) {
    id = document_.intern(uri, name.qualified);
  }
  return id;
}

[[gnu::noinline]] void DocumentBuilder::declare_inherited_namespaces(const Tag& tag) {
  for (const Tag* outer = tag.parent; outer != nullptr; outer = outer->parent) {
    for (const auto& [prefix, uri] : outer->declarations) {
      if (!document_.namespace_of(document_.open_element(), prefix)) document_.declare_namespace(prefix, uri);
    }
  }
}

void DocumentBuilder::start(const Tag& tag, std::span<const Attribute> attributes, const XmlPosition& position) {
  const bool is_outermost = document_.open_element() == 0;
  document_.start_element(
      id_of(tag, false),
      {.line = position.line(), .offset = options_.notes_offsets ? position.extent().begin : 0, .origin = &tag});
  for (const auto& [prefix, uri] : tag.declarations) document_.declare_namespace(prefix, uri);
  if (is_outermost) declare_inherited_namespaces(tag);
  for (const auto& [name, value] : attributes) document_.add_attribute(id_of(*name, true), value, name);
}

void DocumentBuilder::end(const Tag& /*tag*/, const XmlPosition& /*position*/) {
  document_.end_element();
  if (document_.open_element() == 0) document_.finish();
}

[[gnu::flatten]] void DocumentBuilder::leaf(const Tag& tag, std::span<const Attribute> attributes,
                                            std::string_view content, const XmlPosition& position) {
  start(tag, attributes, position);
  text(content);
  end(tag, position);
}

void DocumentBuilder::aside(std::string_view markup) {
  const std::string_view whole = pending_aside_ += markup;
  const bool is_comment = whole.starts_with("<!--");
  if (is_comment ? whole.size() < 7 || !whole.ends_with("-->") : !whole.ends_with("?>")) return;
  if (is_comment) {
    document_.add_comment(whole.substr(4, whole.size() - 7));
  } else {
    const std::string_view target = leading_name(whole.substr(2));
    std::string_view content = whole.substr(2 + target.size(), whole.size() - 4 - target.size());
    while (!content.empty() && is_xml_space(content[0])) content.remove_prefix(1);
    document_.add_instruction(target, content);
  }
  pending_aside_.clear();
}

std::size_t DocumentBuilder::unfinished_bytes() const {
  const xpath::NodeIndex last = document_.size() - 1;
  const bool is_in_text = document_.kind(last) == xpath::NodeKind::text;
  return std::max(is_in_text ? document_.text(last).size() : 0, pending_aside_.size());
}

}  // namespace xmlmap
