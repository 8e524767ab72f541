#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <set>
#include <sstream>

#include "model/schema/readers.hpp"
#include "model/schema/xsd_values.hpp"

namespace xmlmap {
namespace {

/// Groups are spelt out wherever they are used, so a small schema could ask for any number of particles.
constexpr std::size_t most_particles = 2'000'000;
constexpr std::size_t deepest_definition = 500;

std::size_t occurs(XsdNode node, const char* attribute) {
  const std::string text = node.token(attribute);
  if (text.empty()) return 1;
  std::size_t count = Particle::unbounded;
  const auto [end, fault] = std::from_chars(text.data(), text.data() + text.size(), count);
  if (fault == std::errc::invalid_argument && text != "unbounded") {
    node.fail(fmt::format("{} must be a number, found {}", attribute, in_quotes(text)));
  }
  return count;
}

Wildcard read_wildcard(XsdNode node) {
  const std::string check = node.token("processContents");
  Wildcard wildcard{.check = check == "lax"    ? Wildcard::Check::lax
                             : check == "skip" ? Wildcard::Check::skip
                                               : Wildcard::Check::strict};
  std::istringstream words(node.attribute("namespace").value_or("##any"));
  for (std::string word; words >> word;) {
    if (word == "##other") {
      wildcard.namespaces = {"", node.file().target};
    } else if (word != "##any") {
      wildcard.all_but = false;
      wildcard.namespaces.push_back(word == "##local" ? "" : word == "##targetNamespace" ? node.file().target : word);
    }
  }
  return wildcard;
}

/// The name that an element or attribute declares.
ExpandedName declared_name(XsdNode node) {
  const XsdNode root(node.file());
  const XsdNode parent(node.get()->parent);
  if (node.token("name").empty()) node.fail(fmt::format("this {} needs a name or a ref", node.tag()));
  const std::string form = node.attribute("form").value_or(
      root.token(node.tag() == "element" ? "elementFormDefault" : "attributeFormDefault"));
  const bool qualified = parent == root || parent.tag() == "redefine" || form == "qualified";
  return {qualified ? node.file().target : "", node.token("name")};
}

std::size_t size_of(const Particle& particle) {
  std::size_t size = 1;
  for (const Particle& part : particle.parts) size += size_of(part);
  return size;
}

class XsdReader {
 public:
  XsdReader(const XsdSet& set, Schema& schema) : set_(set), schema_(schema) {
    any_type_.has_text = true;
    any_type_.content.parts = {{.kind = Particle::Kind::wildcard, .min = 0, .max = Particle::unbounded}};
    any_type_.other_attributes.emplace_back();
  }

  void read() {
    const std::vector<XsdNode> globals = set_.definitions("element");
    for (const XsdNode node : globals) {
      if (const auto head = head_of(node)) substitutes_[*head].push_back(node);
    }
    for (const XsdNode node : globals) {
      const ElementDeclaration& element = element_of(node);
      schema_.globals[element.name] = &element;
      if (!element.abstract && set_.is_named_namespace(element.name.uri)) schema_.roots.push_back(&element);
    }
    for (const XsdNode node : set_.definitions("type")) {
      if (node.tag() == "complexType") type_of(node);
    }
    // Types name each other in circles, so each is first made empty and filled later.
    for (std::size_t next = 0; next < unfilled_.size(); ++next) filled(unfilled_[next]);
    for (const XsdNode node : set_.definitions("type")) note_derivation(node);
  }

 private:
  /// Marks a definition as being read, and refuses one that needs itself.
  class Entered {
   public:
    Entered(XsdReader& reader, XsdNode node) : open_(reader.open_) {
      if (std::ranges::count(open_, node) != 0) node.fail(node.token("name") + " is defined in terms of itself");
      if (open_.size() > deepest_definition) node.fail("definitions are nested too deeply here");
      open_.push_back(node);
    }
    ~Entered() { open_.pop_back(); }

   private:
    std::vector<XsdNode>& open_;
  };

  [[nodiscard]] XsdNode target_of(XsdNode node) const {
    const std::string name = node.token("ref");
    return name.empty() ? node : set_.find_original(node.tag(), node.resolve(name), node);
  }

  [[nodiscard]] std::optional<XsdNode> head_of(XsdNode element) const {
    const std::string name = element.token("substitutionGroup");
    return name.empty() ? std::nullopt : std::optional(set_.find("element", element.resolve(name), element));
  }

  const ElementDeclaration& element_of(XsdNode node) {
    if (const auto known = elements_.find(node); known != elements_.end()) return *known->second;
    const Entered entered(*this, node);
    ElementDeclaration element{.name = declared_name(node),
                               .type = &any_type_,
                               .nillable = node.flag("nillable"),
                               .abstract = node.flag("abstract"),
                               .fixed = node.attribute("fixed")};
    if (const auto head = head_of(node)) element.type = element_of(*head).type;
    if (const std::string name = node.token("type"); !name.empty())
      element.type = &named_type(node.resolve(name), node);
    for (const XsdNode child : node.children()) {
      if (child.tag().ends_with("Type")) element.type = &type_of(child);
    }
    return *(elements_[node] = &schema_.elements.emplace_back(std::move(element)));
  }

  const ElementType& named_type(const ExpandedName& name, XsdNode from) {
    if (name.uri != xsd_namespace) return type_of(set_.find("type", name, from));
    if (name.local == "anyType") return any_type_;
    const ElementType*& type = built_in_[name.local];
    if (type == nullptr) {
      type = &schema_.types.emplace_back(
          ElementType{.name = name, .has_text = true, .value = built_in_value_rule(name.local, from)});
    }
    return *type;
  }

  ElementType& type_of(XsdNode node) {
    ElementType*& type = types_[node];
    if (type == nullptr) {
      type = &schema_.types.emplace_back();
      unfilled_.push_back(node);
    }
    return *type;
  }

  const ElementType& filled(XsdNode node) {
    ElementType& type = type_of(node);
    if (filled_.contains(node)) return type;
    const Entered entered(*this, node);
    if (node.attribute("name")) type.name = declared_name(node);
    type.abstract = node.flag("abstract");
    if (node.tag() == "simpleType" || node.child("simpleContent")) {
      type.has_text = true;
      type.value = value_rule_of(set_, node);
    }
    if (node.tag() == "complexType") fill_complex(node, type);
    filled_.insert(node);
    return type;
  }

  void fill_complex(XsdNode node, ElementType& type) {
    const std::optional<XsdNode> derivation = derivation_of(node);
    const std::optional<XsdNode> complex = node.child("complexContent");
    type.has_text |= node.flag("mixed") || (complex && complex->flag("mixed"));
    if (derivation) inherit(*derivation, type);
    for (const XsdNode child : derivation.value_or(node).children()) add_particle(child, type.content);
    add_attributes(derivation.value_or(node), type);
  }

  void inherit(XsdNode derivation, ElementType& type) {
    const ExpandedName name = derivation.resolve(derivation.token("base"));
    const ElementType& base =
        name.uri == xsd_namespace ? named_type(name, derivation) : filled(set_.find_original("type", name, derivation));
    bases_[&type] = &base;
    type.attributes = base.attributes;
    if (derivation.tag() != "extension") return;
    spend(size_of(base.content), derivation);
    type.content = base.content;
    type.has_text |= base.has_text;
    type.other_attributes = base.other_attributes;
  }

  void note_derivation(XsdNode node) {
    if (node.tag() != "complexType" || node.flag("abstract")) return;
    const ElementType* type = &type_of(node);
    for (auto link = bases_.find(type); link != bases_.end(); link = bases_.find(link->second)) {
      // Every type lies in `schema_.types`, which is ours to change until loading ends.
      if (link->second != &any_type_) const_cast<ElementType*>(link->second)->derived.push_back(type);
    }
  }

  void spend(std::size_t particles, XsdNode node) {
    particles_ += particles;
    if (particles_ > most_particles) {
      node.fail(fmt::format("with its groups spelt out, the schema has more than {} parts", most_particles));
    }
  }

  void add_particle(XsdNode node, Particle& group) {
    const std::string_view tag = node.tag();
    Particle particle{.min = occurs(node, "minOccurs"), .max = occurs(node, "maxOccurs")};
    if (particle.max == 0) return;
    if (tag == "element") {
      particle = element_particle(target_of(node), particle);
    } else if (tag == "any") {
      particle.kind = Particle::Kind::wildcard;
      particle.wildcard = read_wildcard(node);
    } else if (tag == "group" || tag == "sequence" || tag == "choice" || tag == "all") {
      const XsdNode definition = target_of(node);
      const Entered entered(*this, definition);
      if (tag == "choice" || tag == "all") particle.kind = tag == "all" ? Particle::Kind::all : Particle::Kind::choice;
      for (const XsdNode child : definition.children()) add_particle(child, particle);
    } else {
      return;
    }
    spend(1, node);
    group.parts.push_back(std::move(particle));
  }

  Particle element_particle(XsdNode declaration, Particle particle) {
    particle.kind = Particle::Kind::choice;
    add_substitutes(declaration, particle);
    if (particle.parts.size() != 1) return particle;
    return {Particle::Kind::element, particle.min, particle.max, particle.parts.front().element};
  }

  void add_substitutes(XsdNode declaration, Particle& choice) {
    const ElementDeclaration& element = element_of(declaration);
    spend(1, declaration);
    if (!element.abstract) choice.parts.push_back({.kind = Particle::Kind::element, .element = &element});
    const auto members = substitutes_.find(declaration);
    if (members == substitutes_.end()) return;
    for (const XsdNode member : members->second) add_substitutes(member, choice);
  }

  void add_attributes(XsdNode parent, ElementType& type) {
    for (const XsdNode node : parent.children()) {
      if (node.tag() == "attribute") add_attribute(node, type);
      if (node.tag() == "anyAttribute") type.other_attributes.push_back(read_wildcard(node));
      if (node.tag() != "attributeGroup") continue;
      const XsdNode group = target_of(node);
      const Entered entered(*this, group);
      spend(1, node);
      add_attributes(group, type);
    }
  }

  void add_attribute(XsdNode use, ElementType& type) {
    const XsdNode declaration = target_of(use);
    AttributeDeclaration attribute{.name = declared_name(declaration),
                                   .value = value_rule_of(set_, declaration),
                                   .required = use.token("use") == "required",
                                   .fixed = (use.attribute("fixed") ? use : declaration).attribute("fixed")};
    std::erase_if(type.attributes, [&](const AttributeDeclaration& other) { return other.name == attribute.name; });
    if (use.token("use") != "prohibited") type.attributes.push_back(std::move(attribute));
  }

  const XsdSet& set_;
  Schema& schema_;
  ElementType& any_type_ = schema_.types.emplace_back();
  std::map<std::string, const ElementType*> built_in_;
  std::map<XsdNode, ElementType*> types_;
  std::map<XsdNode, const ElementDeclaration*> elements_;
  std::map<XsdNode, std::vector<XsdNode>> substitutes_;
  std::map<const ElementType*, const ElementType*> bases_;
  std::vector<XsdNode> unfilled_;
  std::set<XsdNode> filled_;
  std::vector<XsdNode> open_;
  std::size_t particles_ = 0;
};

}  // namespace

void read_xsds(std::span<const std::filesystem::path> files, Schema& schema) {
  const XsdSet set(files, schema.limits);
  schema.texts = set.texts();
  schema.prefixes = set.prefixes();
  XsdReader(set, schema).read();
}

}  // namespace xmlmap
