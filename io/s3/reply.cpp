#include "io/s3/reply.hpp"

#include <algorithm>

#include "io/xml/reader.hpp"
#include "model/error.hpp"
#include "model/support/strings.hpp"

namespace xmlmap::s3 {
namespace {

class ReplyBuilder final : public XmlHandler {
 public:
  explicit ReplyBuilder(Reply& document) : open_{&document} {}

  void start(const Tag& tag, std::span<const Attribute> /*attributes*/, const XmlPosition& /*position*/) override {
    open_.push_back(&open_.back()->children.emplace_back(Reply{.name = tag.local}));
  }
  void text(std::string_view piece) override { open_.back()->text += piece; }
  void end(const Tag& /*tag*/, const XmlPosition& /*position*/) override { open_.pop_back(); }

 private:
  std::vector<Reply*> open_;
};

}  // namespace

Reply Reply::parse(std::string_view xml) {
  // While it joins the parts of an upload, the store sends spaces to keep the connection open.
  xml = without_outer_space(xml);
  if (xml.empty()) return {};
  Reply document;
  ReplyBuilder builder(document);
  try {
    read_xml(std::make_unique<MemorySource>(xml), "", builder);
  } catch (const Error&) {
    return {};
  }
  return std::move(document.children.front());
}

std::string Reply::operator[](std::string_view child) const {
  const auto found = std::ranges::find(children, child, &Reply::name);
  return found == children.end() ? "" : found->text;
}

}  // namespace xmlmap::s3
