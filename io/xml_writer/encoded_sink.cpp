#include "io/xml_writer/encoded_sink.hpp"

#include <fmt/core.h>
#include <libxml/xmlstring.h>

#include <algorithm>
#include <utility>

#include "io/encoding.hpp"
#include "model/error.hpp"

namespace xmlmap {
namespace {

/// Follows well-formed XML just far enough to know whether a character reference may stand at the end of it.
class MarkupFollower {
 public:
  enum class Place { text, cdata, markup };

  void follow(std::string_view xml) {
    while (!xml.empty()) {
      const std::size_t stop = !closer_.empty() ? xml.find(closer_)
                               : in_tag_        ? xml.find_first_of("\"'<>")
                                                : xml.find('<');
      if (stop == std::string_view::npos) return;
      xml.remove_prefix(stop);
      xml.remove_prefix(closer_.empty() ? enter(xml) : std::exchange(closer_, {}).size());
    }
  }

  [[nodiscard]] Place place() const {
    if (closer_ == "]]>") return Place::cdata;
    return closer_.size() == 1 || (closer_.empty() && !in_tag_) ? Place::text : Place::markup;
  }

 private:
  /// Returns the size of the delimiter.
  std::size_t enter(std::string_view xml) {
    using Delimiters = std::pair<std::string_view, std::string_view>;
    for (const auto& [opener, closer] :
         {Delimiters{"<![CDATA[", "]]>"}, {"<!--", "-->"}, {"<?", "?>"}, {"\"", "\""}, {"'", "'"}}) {
      if (!xml.starts_with(opener)) continue;
      closer_ = closer;
      return opener.size();
    }
    in_tag_ = xml.front() == '<';
    return 1;
  }

  std::string_view closer_;
  bool in_tag_ = false;
};

class EncodedXmlSink final : public ByteSink {
 public:
  EncodedXmlSink(std::unique_ptr<ByteSink> sink, const std::string& encoding, std::string name)
      : sink_(std::move(sink)), encoder_(encoding), encoding_(encoding), name_(std::move(name)) {}

  void write(std::string_view xml) override {
    encoded_.clear();
    while (!xml.empty()) {
      const std::size_t taken = encoder_.encode(xml, encoded_);
      follower_.follow(xml.substr(0, taken));
      xml.remove_prefix(taken);
      if (!xml.empty()) xml.remove_prefix(write_reference(xml));
    }
    sink_->write(encoded_.view());
  }
  void finish() override {
    encoded_.clear();
    encoder_.finish(encoded_);
    sink_->write(encoded_.view());
    sink_->finish();
  }

 private:
  /// For the first character of `xml`, whose size it returns.
  std::size_t write_reference(std::string_view xml) {
    int size = static_cast<int>(std::min<std::size_t>(xml.size(), 4));
    const int code = xmlGetUTF8Char(reinterpret_cast<const unsigned char*>(xml.data()), &size);
    const MarkupFollower::Place place = follower_.place();
    std::string reference = fmt::format("&#{};", code);
    if (place == MarkupFollower::Place::cdata) reference = "]]>" + reference + "<![CDATA[";
    if (code < 0 || place == MarkupFollower::Place::markup || encoder_.encode(reference, encoded_) < reference.size()) {
      throw Error(ErrorCode::data, {name_},
                  fmt::format("{} lacks the character U+{:04X}, which stands in a name, comment or instruction",
                              encoding_, code),
                  "write the document in UTF-8");
    }
    return size;
  }

  std::unique_ptr<ByteSink> sink_;
  Encoder encoder_;
  std::string encoding_;
  std::string name_;
  MarkupFollower follower_;
  ByteBuffer encoded_;
};

}  // namespace

std::unique_ptr<ByteSink> encode_xml(std::unique_ptr<ByteSink> sink, const std::string& encoding,
                                     const std::string& name) {
  if (is_utf8(encoding)) return sink;
  return std::make_unique<EncodedXmlSink>(std::move(sink), encoding, name);
}

}  // namespace xmlmap
