// A schema is refused, or else a document gets the same findings whole and in small pieces that are read ahead.
// The input is an XSD or a DTD, and a document.

#include "fuzz/in_memory.hpp"
#include "fuzz/samples.hpp"
#include "mapper/validating/checking_readers.hpp"
#include "model/schema/schema.hpp"
#include "tests/support/schemas.hpp"

namespace xmlmap::fuzz {
namespace {

/// Reads each piece ahead on the latest guess, as another thread would.
std::string faults_in(std::string_view document, const validating::Check& check, const XmlOptions& xml,
                      std::size_t piece_bytes) {
  const validating::CheckOptions options{.limits = small_limits, .memory = piece_bytes, .temp_dir = settings().scratch};
  validating::OrderedChecker ordered(check, options);
  validating::SpeculativeChecker speculative(check, options);
  XmlInput input(xml);
  const std::optional<Error> refusal = refusal_of([&] {
    const Prolog prolog = input.open(std::make_unique<MemorySource>(document), "in.xml");
    ordered.start(prolog);
    Piece piece;
    do {
      validating::CheckedAhead ahead{.guess = ordered.guess()};
      input.next(piece, piece_bytes, ahead.guess ? ahead.guess->start : std::string_view());
      piece.prepare();
      speculative.read_ahead(piece, prolog, ahead);
      ordered.read(piece, ahead);
    } while (!piece.is_last);
  });
  if (refusal) return "refused";
  std::string text;
  for (const validating::Fault& fault : ordered.faults())
    text += std::to_string(fault.line) + ' ' + fault.brief() + '\n';
  return text;
}

void validate_both_ways(std::string_view input) {
  const Texts parts = parts_of(input, 2);
  const std::filesystem::path file =
      write_scratch_file(parts[0].find("schema") == std::string::npos ? "s.dtd" : "s.xsd", parts[0]);
  const std::shared_ptr<const Schema> schema = Schema::load({&file, 1}, small_limits);
  const std::unique_ptr<validating::Check> check = validating::schema_check(schema);
  const XmlOptions xml{.limits = small_limits, .dtd = schema->is_dtd() ? dtd_from(*schema->parsed_dtd) : nullptr};
  expect_same(faults_in(parts[1], *check, xml, 48), faults_in(parts[1], *check, xml, 1 << 20),
              "the findings in small pieces");
}

Texts validator_seeds() {
  using namespace test;
  const std::string between(between_parts);
  Texts seeds;
  const auto add = [&](const std::string& schema, const std::string& record) {
    std::string document = "<d xmlns:i='http://www.w3.org/2001/XMLSchema-instance'>";
    for (int count = 0; count < 8; ++count) document += '\n' + record;
    seeds.push_back(schema + between + document + "</d>");
  };
  const auto with_value = [&](const std::string& base, const std::string& facets, const std::string& value) {
    add(xsd("<xs:simpleType name='T'><xs:restriction base='xs:" + base + "'>" + facets +
            "</xs:restriction></xs:simpleType>" +
            "<xs:simpleType name='U'><xs:union memberTypes='T'><xs:simpleType><xs:list "
            "itemType='T'/></xs:simpleType></xs:union></xs:simpleType>"
            "<xs:element name='d'><xs:complexType>" +
            sequence(element("r",
                             sequence("<xs:element name='v' type='T' nillable='true'/>") +
                                 "<xs:attribute name='to' type='U'/>",
                             "minOccurs='2' maxOccurs='3'"),
                     "maxOccurs='3'") +
            "</xs:complexType><xs:key name='k'><xs:selector xpath='r'/><xs:field xpath='v'/></xs:key>"
            "<xs:keyref name='f' refer='k'><xs:selector xpath='.//r|r'/><xs:field "
            "xpath='@to'/></xs:keyref></xs:element>"),
        "<r to='" + value + "'><v>" + value + "</v></r>");
  };
  with_value("token", "<xs:pattern value='([\\p{L}-[b]]{2,5}|\\d+)*\\.?'/><xs:maxLength value='9'/>", "aé12.");
  with_value("decimal", "<xs:minExclusive value='-1.5'/><xs:totalDigits value='4'/>", "01.50");
  with_value("double", "<xs:enumeration value='1e3'/><xs:enumeration value='NaN'/>", "1000");
  with_value("dateTime", "<xs:maxInclusive value='12024-02-29T24:00:00.0Z'/>", "-2024-01-31T10:00:00.5+01:00");
  with_value("gMonthDay", "<xs:minInclusive value='--02-29'/>", "--03-01Z");
  with_value("duration", "<xs:maxExclusive value='P1Y'/>", "-P1M2DT3.5S");
  with_value("base64Binary", "<xs:length value='1'/>", "YQ==");
  with_value("QName", "", "i:nil");
  add(xsd("<xs:complexType name='A' mixed='true'/><xs:complexType name='B' "
          "mixed='true'><xs:complexContent><xs:extension base='A'><xs:all>" +
          text_element("a", "fixed='x'") + text_element("b", optional) +
          "</xs:all><xs:anyAttribute namespace='##other'/>"
          "</xs:extension></xs:complexContent></xs:complexType><xs:element name='h' type='A' "
          "nillable='true'/><xs:element name='m' substitutionGroup='h'/>" +
          element("d", choice("<xs:element ref='h'/><xs:any namespace='u' processContents='lax'/>", repeated))),
      "<m i:type='B'>t<b/><a/></m><h i:nil='true'/><o xmlns='u'><p/></o>");
  add("<!ELEMENT d (r, s?)+><!ELEMENT r EMPTY><!ELEMENT s ANY><!ATTLIST r id ID #REQUIRED to IDREFS 'a'>",
      "<r id='a'/><s>t</s>");
  return seeds;
}

const Listed validator_target(
    {.name = "validator", .run = validate_both_ways, .seeds = validator_seeds, .source_folder = "model/schema"});

}  // namespace
}  // namespace xmlmap::fuzz
