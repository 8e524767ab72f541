#include "importer/element.hpp"

#include <algorithm>

#include "io/xml/reader.hpp"
#include "model/error.hpp"

namespace xmlmap::importing {
namespace {

class ElementCollector final : public XmlHandler {
 public:
  explicit ElementCollector(const std::string& source) : source_(source) {}

  void start(const Tag& tag, std::span<const Attribute> attributes, const XmlPosition& position) override {
    // The translation calls itself for each level, so no option may raise this.
    if (open_.size() > Limits().depth)
      throw Error(ErrorCode::malformed, {source_, position.line()}, "no Talend item nests this deep");
    Element& element = open_.emplace_back(Element{.name = tag.local});
    for (const auto& [name, value] : attributes) {
      // xsi:type would hide the attribute type.
      if (name->uri.empty() || name->local == "id") element.attributes[name->local] = value;
    }
  }
  void text(std::string_view piece) override { open_.back().text += piece; }
  void end(const Tag& /*tag*/, const XmlPosition& /*position*/) override {
    open_[open_.size() - 2].children.push_back(std::move(open_.back()));
    open_.pop_back();
  }

  [[nodiscard]] Element take_root() { return std::move(open_.front().children.front()); }

 private:
  const std::string& source_;
  std::vector<Element> open_ = std::vector<Element>(1);  ///< the document first
};

}  // namespace

std::string Element::operator[](std::string_view attribute) const {
  const auto found = attributes.find(attribute);
  return found == attributes.end() ? "" : found->second;
}

std::vector<const Element*> Element::all(std::string_view child_name) const {
  std::vector<const Element*> found;
  for (const Element& element : children) {
    if (element.name == child_name) found.push_back(&element);
  }
  return found;
}

const Element* Element::child(std::string_view child_name) const {
  const auto found = std::ranges::find(children, child_name, &Element::name);
  return found == children.end() ? nullptr : &*found;
}

Element read_elements(std::string_view xml, const std::string& source, const Limits& limits) {
  ElementCollector collector(source);
  read_xml(std::make_unique<MemorySource>(xml), source, collector, {.limits = limits});
  return collector.take_root();
}

}  // namespace xmlmap::importing
