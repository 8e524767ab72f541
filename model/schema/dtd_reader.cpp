#include <libxml/parser.h>
#include <libxml/valid.h>

#include "model/schema/limited_parse.hpp"
#include "model/schema/local_files.hpp"
#include "model/schema/readers.hpp"
#include "model/schema/types/simple_type.hpp"

namespace xmlmap {
namespace {

ExpandedName dtd_name(const xmlChar* prefix, const xmlChar* local) {
  return {"", (prefix ? std::string(as_view(prefix)) + ':' : "") + std::string(as_view(local))};
}

/// The type of XML Schema that allows the same values.
const SimpleType& simple_type_of(xmlAttributeType type) {
  static const std::map<xmlAttributeType, std::string_view> names = {
      {XML_ATTRIBUTE_CDATA, "string"},    {XML_ATTRIBUTE_ID, "ID"},
      {XML_ATTRIBUTE_IDREF, "IDREF"},     {XML_ATTRIBUTE_IDREFS, "IDREFS"},
      {XML_ATTRIBUTE_ENTITY, "ENTITY"},   {XML_ATTRIBUTE_ENTITIES, "ENTITIES"},
      {XML_ATTRIBUTE_NMTOKEN, "NMTOKEN"}, {XML_ATTRIBUTE_NMTOKENS, "NMTOKENS"}};
  const auto name = names.find(type);
  return *built_in_type(name == names.end() ? "token" : name->second);
}

class DtdReader {
 public:
  explicit DtdReader(Schema& schema) : schema_(schema) {}

  void read(const xmlDtd& dtd) {
    for (const xmlNode* node = dtd.children; node; node = node->next) {
      if (node->type == XML_ELEMENT_DECL) declare(*reinterpret_cast<const xmlElement*>(node));
    }
    for (const xmlNode* node = dtd.children; node; node = node->next) {
      if (node->type == XML_ELEMENT_DECL) read_content(*reinterpret_cast<const xmlElement*>(node));
      if (node->type == XML_ATTRIBUTE_DECL) read_attribute(*reinterpret_cast<const xmlAttribute*>(node));
    }
  }

 private:
  void declare(const xmlElement& source) {
    const ExpandedName name = dtd_name(source.prefix, source.name);
    ElementType& type = schema_.types.emplace_back();
    types_[name.local] = &type;
    schema_.roots.push_back(schema_.globals[name] = &schema_.elements.emplace_back(ElementDeclaration{name, &type}));
  }

  void read_content(const xmlElement& source) {
    ElementType& type = *types_.at(dtd_name(source.prefix, source.name).local);
    type.has_text = source.etype == XML_ELEMENT_TYPE_MIXED || source.etype == XML_ELEMENT_TYPE_ANY;
    type.is_empty = source.etype == XML_ELEMENT_TYPE_EMPTY;
    if (source.etype == XML_ELEMENT_TYPE_ANY) {
      type.content.parts = {
          {Particle::Kind::wildcard, 0, Particle::unbounded, nullptr, {.check = Wildcard::Check::strict}}};
    } else if (source.content) {
      add_content(*source.content, type.content);
    }
  }

  void add_content(const xmlElementContent& source, Particle& group) {
    if (source.type == XML_ELEMENT_CONTENT_PCDATA) return;
    const bool repeats = source.ocur == XML_ELEMENT_CONTENT_MULT || source.ocur == XML_ELEMENT_CONTENT_PLUS;
    const bool optional = source.ocur == XML_ELEMENT_CONTENT_MULT || source.ocur == XML_ELEMENT_CONTENT_OPT;
    Particle particle{.min = optional ? 0U : 1U, .max = repeats ? Particle::unbounded : 1};
    if (source.type == XML_ELEMENT_CONTENT_ELEMENT) {
      // A DTD may name an element that it never declares. Nothing fits there, as in a choice with no branches.
      const auto element = schema_.globals.find(dtd_name(source.prefix, source.name));
      const bool is_declared = element != schema_.globals.end();
      particle.kind = is_declared ? Particle::Kind::element : Particle::Kind::choice;
      if (is_declared) particle.element = element->second;
    } else {
      particle.kind = source.type == XML_ELEMENT_CONTENT_OR ? Particle::Kind::choice : Particle::Kind::sequence;
      // libxml2 keeps (a, b, c) as (a, (b, c)).
      const xmlElementContent* rest = &source;
      do {
        add_content(*rest->c1, particle);
        rest = rest->c2;
      } while (rest->type == source.type && rest->ocur == XML_ELEMENT_CONTENT_ONCE);
      add_content(*rest, particle);
    }
    group.parts.push_back(std::move(particle));
  }

  void read_attribute(const xmlAttribute& source) {
    const auto owner = types_.find(std::string(as_view(source.elem)));
    if (owner == types_.end()) return;
    AttributeDeclaration attribute{.name = dtd_name(source.prefix, source.name),
                                   .required = source.def == XML_ATTRIBUTE_REQUIRED};
    const std::string& name = attribute.name.local;
    if (name == "xmlns" || name.starts_with("xmlns:")) {
      if (!source.prefix) owner->second->default_namespace = as_view(source.defaultValue);
      if (source.prefix && source.defaultValue)
        schema_.prefixes.emplace(as_view(source.defaultValue), as_view(source.name));
      return;
    }
    if (source.def == XML_ATTRIBUTE_FIXED) attribute.fixed = as_view(source.defaultValue);
    std::vector<Facet> words;
    for (const xmlEnumeration* word = source.tree; word; word = word->next) {
      words.push_back({.name = "enumeration", .value = attribute.value.enumeration.emplace_back(as_view(word->name))});
    }
    const SimpleType* type = &simple_type_of(source.atype);
    if (!words.empty())
      type = schema_.simple_types.emplace_back(std::make_shared<SimpleType>(type->restricted(words))).get();
    attribute.value.type = type;
    if (attribute.fixed) {
      ValueReading reading{.wants_key = true};
      static_cast<void>(type->check(*attribute.fixed, reading));
      attribute.preset = {.text = *attribute.fixed, .key = reading.key};
    }
    owner->second->attributes.push_back(std::move(attribute));
  }

  Schema& schema_;
  std::map<std::string, ElementType*> types_;
};

}  // namespace

void read_dtd(const std::filesystem::path& file, Schema& schema) {
  if (read_schema_file(file).empty()) throw Error(ErrorCode::mapping, {file}, "the schema is empty");
  const LocalFiles gate(std::filesystem::absolute(file).parent_path());
  schema.parsed_dtd = parse_dtd_file(file, schema.limits);
  gate.throw_any_error(file);
  if (!schema.parsed_dtd) throw Error(ErrorCode::mapping, {file}, "this is no DTD");
  DtdReader(schema).read(*schema.parsed_dtd);
  schema.files = {file};
}

}  // namespace xmlmap
