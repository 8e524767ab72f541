// A schema is refused, or else a mapping that fits it is inferred. The input is an XSD or a DTD, and the file "other".

#include "fuzz/in_memory.hpp"
#include "fuzz/samples.hpp"
#include "mapper/infer.hpp"
#include "model/load/load.hpp"
#include "tests/support/schemas.hpp"

namespace xmlmap::fuzz {
namespace {

void infer_from_schema(std::string_view input) {
  const Texts parts = parts_of(input, 2);
  write_scratch_file("other", parts[1]);
  InferOptions options;
  options.threads = 1;
  options.limits = small_limits;
  options.depth = 4;
  options.schema_files = {
      write_scratch_file(parts[0].find("schema") == std::string::npos ? "s.dtd" : "s.xsd", parts[0])};
  OneDocument no_samples(std::nullopt);
  const std::string yaml = infer_mapping(no_samples, options);
  static_cast<void>(parse_mapping(yaml, settings().scratch / "m.yaml"));
}

Texts schema_seeds() {
  using namespace test;
  Texts seeds = contents_in("mappings", ".xsd") + literals_in("tests", "<!ELEMENT");
  for (const std::string& part : literals_in("tests", "<xs:")) {
    seeds.push_back(part.find("<xs:schema") != part.npos ? part
                                                         : xsd(part + element("d", sequence(text_element("a")))));
  }
  const std::string type =
      "<xs:complexType name='t'>" + choice(text_element("a") + "<xs:any/>", repeated) + "</xs:complexType>";
  const std::string root = "<xs:element name='d' type='t'/>";
  const auto add = [&](std::string main, const std::string& other) {
    seeds.push_back(main.append(between_parts) + other);
  };
  add(xsd("<xs:include schemaLocation='other'/>" + root, targeting("u")), xsd(type));
  add(xsd("<xs:import namespace='u' schemaLocation='other'/>" + root, "xmlns='u'"), xsd(type, targeting("u")));
  add(xsd("<xs:redefine schemaLocation='other'><xs:complexType name='t'><xs:complexContent><xs:extension base='t'>" +
          sequence(text_element("b")) + "</xs:extension></xs:complexContent></xs:complexType></xs:redefine>" + root),
      xsd(type));
  add("<!ENTITY % other SYSTEM 'other'>%other;<!ELEMENT d (a|d)*>", "<!ELEMENT a EMPTY><!ATTLIST a k ID #REQUIRED>");
  return seeds;
}

const Listed schema_target({"schema", infer_from_schema, schema_seeds, "model/schema", true});

}  // namespace
}  // namespace xmlmap::fuzz
