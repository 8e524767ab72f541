// Random schemas, and documents made from them and then mutated: libxml2's validator must give our verdict.

#include <boost/test/unit_test.hpp>
#include <fmt/core.h>
#include <libxml/xmlschemas.h>

#include <array>
#include <random>
#include <set>

#include "model/support/libxml.hpp"
#include "tests/support/rounds.hpp"
#include "tests/support/schemas.hpp"
#include "tests/support/validated.hpp"

namespace xmlmap::test {
namespace {

class LibxmlOracle {
 public:
  explicit LibxmlOracle(const std::string& text) {
    const std::unique_ptr<xmlSchemaParserCtxt, FreeWith<xmlSchemaFreeParserCtxt>> parser(
        xmlSchemaNewMemParserCtxt(text.data(), static_cast<int>(text.size())));
    xmlSchemaSetParserStructuredErrors(parser.get(), ignore, nullptr);
    schema_.reset(xmlSchemaParse(parser.get()));
  }

  [[nodiscard]] bool has_schema() const { return schema_ != nullptr; }
  [[nodiscard]] bool accepts(const std::string& text) const {
    const XmlDocument document(xmlReadMemory(text.data(), static_cast<int>(text.size()), nullptr, nullptr, 0));
    const std::unique_ptr<xmlSchemaValidCtxt, FreeWith<xmlSchemaFreeValidCtxt>> context(
        xmlSchemaNewValidCtxt(schema_.get()));
    xmlSchemaSetValidStructuredErrors(context.get(), ignore, nullptr);
    return xmlSchemaValidateDoc(context.get(), document.get()) == 0;
  }

 private:
  static void ignore(void* /*context*/, XmlErrorPointer /*error*/) {}
  std::unique_ptr<xmlSchema, FreeWith<xmlSchemaFree>> schema_;
};

struct SampleType {
  std::string restriction;
  std::vector<std::string> values;  ///< the first two are right
};

const std::vector<SampleType> sample_types = {
    {"base='xs:int'><xs:minExclusive value='-5'/><xs:maxInclusive value='70'/>", {"7", "070", "-5", "71", "1.0", ""}},
    {"base='xs:decimal'><xs:totalDigits value='4'/><xs:fractionDigits value='2'/>",
     {"7.0", "12.50", "1.234", "12345", "1e2"}},
    {"base='xs:string'><xs:pattern value='[A-Z]{2}\\d*(1|-x)'/>", {"AB11", "AB-x", "AB", "ab1", "AB1 "}},
    {"base='xs:token'><xs:enumeration value='a b'/><xs:enumeration value='c'/>", {" a  b", "c", "ab", "C"}},
    {"base='xs:string'><xs:minLength value='1'/><xs:maxLength value='3'/>", {"ééé", " ", "", "abcd"}},
    {"base='xs:date'><xs:minInclusive value='2020-01-01'/>", {"2024-02-29", "2020-01-01", "2023-02-29", "2019-12-31"}},
    {"base='xs:boolean'>", {"true", "0", "TRUE", "2"}},
    {"base='xs:NMTOKENS'><xs:minLength value='1'/><xs:maxLength value='2'/>", {"a b", "1", "a b c", "a,"}}};

/// An element or a group. Each element has a name of its own, since libxml2 refuses ambiguous models.
struct RandomPart {
  std::string tag;
  std::string name;
  unsigned min = 1;
  unsigned max = 1;  ///< 9 stands for unbounded
  const SampleType* value = nullptr;
  const SampleType* attribute = nullptr;
  bool requires_attribute = false;
  std::vector<RandomPart> parts;
};

class RandomSchema {
 public:
  explicit RandomSchema(unsigned seed) : random_(seed), root_(make_element(0)) {}

  [[nodiscard]] std::string text() const { return xsd(text_of(root_, true)); }
  /// About every second one has a mutation.
  [[nodiscard]] std::string document() {
    mutations_ = 1;
    return element_of(root_);
  }

 private:
  unsigned below(std::size_t end) { return random_() % end; }
  bool mutates() { return below(25) == 0 && mutations_-- > 0; }

  RandomPart make_element(int depth) {
    RandomPart part{.tag = "element", .name = 'e' + std::to_string(names_++)};
    if (below(3) == 0) part.attribute = &sample_types[below(sample_types.size())];
    part.requires_attribute = below(2) == 0;
    if (depth > 0 && (depth > 2 || below(4) > 0)) {
      part.value = &sample_types[below(sample_types.size())];
    } else {
      part.parts.push_back(make_group(depth, below(5) == 0 ? "all" : "sequence", true));
    }
    return part;
  }

  RandomPart make_group(int depth, const std::string& tag, bool may_count) {
    RandomPart group{.tag = tag};
    for (unsigned count = 1 + below(3); count > 0; --count) {
      const bool nests = tag != "all" && depth < 2 && below(3) == 0;
      // libxml2 miscounts where a counted particle lies in one that repeats.
      const unsigned max = tag == "all" ? 1 : std::array{1U, 1U, 9U, may_count && !nests ? 3U : 1U}[below(4)];
      RandomPart part = nests ? make_group(depth + 1, below(2) == 0 ? "choice" : "sequence", may_count && max == 1)
                              : make_element(depth + 1);
      part.max = max;
      part.min = below(max == 3 ? 3 : 2);
      group.parts.push_back(std::move(part));
    }
    return group;
  }

  static std::string simple_type(const SampleType& type) {
    return "<xs:simpleType><xs:restriction " + type.restriction + "</xs:restriction></xs:simpleType>";
  }

  static std::string text_of(const RandomPart& part, bool is_root) {
    std::string inside;
    for (const RandomPart& inner : part.parts) inside += text_of(inner, false);
    const std::string occurs = is_root ? ""
                                       : fmt::format(" minOccurs='{}' maxOccurs='{}'", part.min,
                                                     part.max == 9 ? "unbounded" : std::to_string(part.max));
    if (part.name.empty()) return fmt::format("<xs:{0}{1}>{2}</xs:{0}>", part.tag, occurs, inside);
    if (part.attribute != nullptr) {
      inside += fmt::format("<xs:attribute name='a' use='{}'>{}</xs:attribute>",
                            part.requires_attribute ? "required" : "optional", simple_type(*part.attribute));
    }
    inside = part.value != nullptr ? simple_type(*part.value) : "<xs:complexType>" + inside + "</xs:complexType>";
    if (part.value == nullptr) {
      inside +=
          fmt::format("<xs:unique name='{}'><xs:selector xpath='*'/><xs:field xpath='@a'/></xs:unique>", part.name);
    }
    return fmt::format("<xs:element name='{}'{}>{}</xs:element>", part.name, occurs, inside);
  }

  const std::string& value_of(const SampleType& type) { return type.values[below(mutates() ? type.values.size() : 2)]; }

  std::string element_of(const RandomPart& part) {
    const bool has_attribute =
        part.value == nullptr && part.attribute != nullptr && (part.requires_attribute || below(2) == 0);
    const std::string attribute =
        has_attribute == mutates() ? "" : " a='" + (part.attribute ? value_of(*part.attribute) : "") + "'";
    const std::string inside = part.value != nullptr ? value_of(*part.value) : content_of(part.parts.front());
    return fmt::format("<{0}{1}>{2}{3}</{0}>", part.name, attribute, inside,
                       mutates() ? (below(2) == 0 ? "x" : "<e1/>") : "");
  }

  std::string content_of(const RandomPart& part) {
    std::string text;
    const unsigned count = mutates() ? below(5) : part.min + below(std::min(part.max, 3U) - part.min + 1);
    for (unsigned round = 0; round < count; ++round) {
      if (!part.name.empty()) {
        text += '\n' + element_of(part);
      } else if (part.tag == "choice") {
        text += content_of(part.parts[below(part.parts.size())]);
      } else {
        std::string all;
        for (const RandomPart& inner : part.parts) {
          all.insert((part.tag == "all" && below(2) == 0) || mutates() ? 0 : all.size(), content_of(inner));
        }
        text += all;
      }
    }
    return text;
  }

  std::mt19937 random_;
  int names_ = 0;
  int mutations_ = 0;
  RandomPart root_;
};

}  // namespace

BOOST_FIXTURE_TEST_CASE(the_validator_agrees_with_libxml2_on_mutated_documents, Validated) {
  const unsigned schemas = rounds(80);
  std::array<unsigned, 2> verdicts{};
  for (unsigned seed = 0; seed < schemas; ++seed) {
    RandomSchema schema(seed);
    const LibxmlOracle oracle(schema.text());
    if (!oracle.has_schema()) continue;
    use(schema.text());
    std::vector<std::string> files(25);
    for (int count = 0; std::string & file : files) file = write(fmt::format("{}.xml", count++), schema.document());
    std::set<std::string> refused;
    validate(
        files, [&](const Finding& finding) { refused.insert(finding.source); }, options);
    for (const std::string& file : files) {
      const bool is_valid = oracle.accepts(read_file(file));
      ++verdicts[is_valid ? 1 : 0];
      if (refused.contains(file) == is_valid)
        BOOST_FAIL("seed " << seed << ": libxml2 says " << is_valid << '\n'
                           << schema.text() << '\n'
                           << read_file(file));
    }
  }
  BOOST_TEST(std::min(verdicts[0], verdicts[1]) > 5 * schemas);
}

}  // namespace xmlmap::test
