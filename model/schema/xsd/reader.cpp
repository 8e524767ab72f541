#include <fmt/core.h>

#include <algorithm>

#include "model/schema/readers.hpp"
#include "model/schema/types/simple_type.hpp"
#include "model/schema/xsd/constraints.hpp"
#include "model/schema/xsd/wildcards.hpp"
#include "model/support/strings.hpp"

namespace xmlmap {
namespace {

/// Groups are spelt out wherever they are used, so a small schema could ask for any number of particles.
constexpr std::size_t most_particles = 2'000'000;

std::size_t occurs(XsdNode node, std::string_view attribute) {
  const std::string text = node.token(attribute);
  if (text.empty()) return 1;
  if (text == "unbounded") return Particle::unbounded;
  DecimalDigits digits;
  if (!digits.read(text, false) || digits.negative) {
    node.fail(fmt::format("{} must be a number, found {}", attribute, in_quotes(text)));
  }
  return digits.whole.empty() ? 0 : whole_number<std::size_t>(digits.whole).value_or(Particle::unbounded);
}

/// The name that an element or attribute declares.
ExpandedName declared_name(XsdNode node) {
  const XsdNode root(node.file());
  const XsdNode parent = node.parent();
  if (node.token("name").empty()) node.fail(fmt::format("this {} needs a name or a ref", node.tag()));
  const std::string form = node.attribute("form")
                               ? node.token("form")
                               : root.token(node.tag() == "element" ? "elementFormDefault" : "attributeFormDefault");
  const bool qualified = parent == root || parent.tag() == "redefine" || form == "qualified";
  return {qualified ? node.file().target : "", node.token("name")};
}

std::size_t size_of(const Particle& particle) {
  std::size_t size = 1;
  for (const Particle& part : particle.parts) size += size_of(part);
  return size;
}

/// False if a type's own particle is none, or an empty group, which the standard counts as none.
bool has_particle(XsdNode body) {
  return std::ranges::any_of(body.children(), [](XsdNode child) {
    const std::string_view tag = child.tag();
    if (tag.starts_with("attribute") || tag == "anyAttribute" || tag == "assert" || occurs(child, "maxOccurs") == 0)
      return false;
    return tag == "group" || !child.children().empty() || (tag == "choice" && occurs(child, "minOccurs") > 0);
  });
}

bool has_all_group(const Particle& particle) {
  return (particle.kind == Particle::Kind::all && !particle.parts.empty()) ||
         std::ranges::any_of(particle.parts, has_all_group);
}

/// Nothing unless all that `group` holds is in `xs:all` groups that occur at most once. There are several where one
/// names another, or extends that of its base.
std::optional<Particle> as_one_all_group(const Particle& group) {
  if (group.max != 1 || !has_all_group(group)) return std::nullopt;
  Particle all{.kind = Particle::Kind::all, .min = group.kind == Particle::Kind::all ? group.min : 0};
  for (const Particle& part : group.parts) {
    // In an `xs:all`, a choice is a substitution group.
    if (group.kind == Particle::Kind::all && part.kind != Particle::Kind::sequence) {
      all.parts.push_back(part);
    } else if (part.is_leaf() || !part.parts.empty()) {
      const std::optional<Particle> inner = as_one_all_group(part);
      if (!inner || (group.kind == Particle::Kind::choice && !all.parts.empty())) return std::nullopt;
      all.parts.insert(all.parts.end(), inner->parts.begin(), inner->parts.end());
      if (group.kind != Particle::Kind::all) all.min = std::max(all.min, std::min(group.min, inner->min));
    }
  }
  return all;
}

bool may_stand_for(const ElementDeclaration& member, const ElementDeclaration& head) {
  Derivations blocked = head.blocked;
  for (const ElementType* type = member.type; type != head.type && type->base != nullptr;) {
    type = type->base;
    blocked = blocked.with(type->blocked);
  }
  return !head.blocks_substitution && member.type->is_derived_from(*head.type, blocked);
}

class XsdReader {
 public:
  XsdReader(const XsdSet& set, Schema& schema)
      : set_(set), schema_(schema), types_(set, schema), constraints_(types_, schema) {}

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
      const ElementType& type = types_.type_of(node);
      schema_.named_types.emplace(type.name, &type);
      note_derivation(type);
    }
    for (const XsdNode node : set_.definitions("attribute")) {
      schema_.global_attributes[declared_name(node)] = attribute_of(node);
    }
    // Filling a type may make more of them.
    for (std::size_t next = 0; next < types_.complex_types().size(); ++next) fill(types_.complex_types()[next]);
    constraints_.link_references();
  }

 private:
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
    const OpenDefinition open(open_, node);
    const std::optional<XsdNode> head = head_of(node);
    const ElementType* inherited = head ? element_of(*head).type : schema_.any_type;
    const ElementType* own = types_.declared_type(node);
    const ElementType* type = own != nullptr ? own : inherited;
    if (!type->is_derived_from(*inherited, {})) {
      types_.note(node.error("the type of this element is not derived from that of its substitution group"));
    }
    return *(elements_[node] = &schema_.elements.emplace_back(
                 ElementDeclaration{.name = declared_name(node),
                                    .type = type,
                                    .nillable = node.flag("nillable"),
                                    .abstract = node.flag("abstract"),
                                    .fixed = std::optional<std::string>(node.attribute("fixed")),
                                    .preset = types_.preset_of(node, type->value.type),
                                    .blocked = blocked_by(node),
                                    .blocks_substitution = blocks(node, "substitution"),
                                    .constraints = constraints_.read(node),
                                    .alternatives = alternatives_of(node, *type)}));
  }

  std::vector<ElementDeclaration::Alternative> alternatives_of(XsdNode element, const ElementType& declared) {
    std::vector<ElementDeclaration::Alternative> alternatives;
    for (const XsdNode node : element.children()) {
      if (node.tag() != "alternative") continue;
      types_.tests();
      const ElementType* const type = types_.declared_type(node);
      if (type == nullptr) {
        types_.note(node.error("an xs:alternative needs a type"));
        continue;
      }
      if (!type->is_error && !type->is_derived_from(declared, {})) {
        types_.note(node.error("the type of this xs:alternative is not derived from that of its element"));
      }
      if (!alternatives.empty() && alternatives.back().test == nullptr) {
        types_.note(node.error("only the last xs:alternative can do without a test"));
      }
      alternatives.push_back({.test = node.attribute("test") ? types_.test_of(node) : nullptr, .type = type});
    }
    return alternatives;
  }

  /// Gives a complex type its children and attributes. Its base has them already.
  void fill(XsdNode node) {
    ElementType& type = types_.type_of(node);
    const ElementType& base = *type.base;
    const XsdNode body = derivation_of(node).value_or(node);
    const std::optional<XsdNode> complex = node.child("complexContent");
    type.has_text |= (complex && complex->attribute("mixed") ? *complex : node).flag("mixed");
    type.attributes = base.attributes;
    if (type.extends_base) {
      spend(size_of(base.content), body);
      type.content = base.content;
      type.has_text |= base.has_text;
    }
    const bool has_own_particle = type.value.type == nullptr && has_particle(body);
    if (complex && type.value.type != nullptr && has_particle(body)) {
      types_.note(body.error("a type with simple content cannot be given children"));
    }
    type.is_empty = !type.has_text && !has_own_particle && (!type.extends_base || base.is_empty);
    for (const XsdNode child : body.children()) add_particle(child, type.content);
    if (std::optional<Particle> all = as_one_all_group(type.content)) {
      type.content.parts = {std::move(*all)};
    } else if (has_all_group(type.content)) {
      types_.note(node.error("an xs:all cannot repeat, or stand beside or around other groups"));
    }

    type.assertions = base.assertions;
    for (const XsdNode child : body.children()) {
      const XPathTest* const test = child.tag() == "assert" ? types_.test_of(child) : nullptr;
      if (test != nullptr) type.assertions.push_back(test);
    }

    type.other_attributes = add_attributes(body, type);
    if (type.extends_base && base.other_attributes) {
      type.other_attributes = union_of(type.other_attributes.value_or(*base.other_attributes), *base.other_attributes);
    }
  }

  void note_derivation(const ElementType& type) const {
    if (type.is_simple || type.abstract) return;
    for (const ElementType* link = &type; !link->is_simple && link->base != schema_.any_type; link = link->base) {
      // Every type lies in `schema_.types`, which is ours to change until loading ends.
      const_cast<ElementType*>(link->base)->derived.push_back(&type);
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
    if (particle.min > particle.max && (particle.max > 0 || node.attribute("minOccurs"))) {
      types_.note(node.error("minOccurs is above maxOccurs", "raise maxOccurs, which is 1 unless it is given"));
    }
    if (particle.max == 0) return;
    if (tag == "element") {
      particle = element_particle(target_of(node), particle);
    } else if (tag == "any") {
      particle.kind = Particle::Kind::wildcard;
      particle.wildcard = read_wildcard(node);
    } else if (tag == "group" || tag == "sequence" || tag == "choice" || tag == "all") {
      const XsdNode definition = target_of(node);
      const OpenDefinition open(open_, definition);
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
    add_substitutes(declaration, element_of(declaration), particle);
    if (particle.parts.size() != 1) return particle;
    return {Particle::Kind::element, particle.min, particle.max, particle.parts.front().element};
  }

  void add_substitutes(XsdNode declaration, const ElementDeclaration& head, Particle& choice) {
    const ElementDeclaration& element = element_of(declaration);
    const OpenDefinition open(open_, declaration);
    spend(1, declaration);
    if (!element.abstract && (&element == &head || may_stand_for(element, head))) {
      choice.parts.push_back({.kind = Particle::Kind::element, .element = &element});
    }
    const auto members = substitutes_.find(declaration);
    if (members == substitutes_.end()) return;
    for (const XsdNode member : members->second) add_substitutes(member, head, choice);
  }

  /// Returns the wildcard of `parent`: what its own and those of its groups all allow.
  std::optional<Wildcard> add_attributes(XsdNode parent, ElementType& type) {
    const std::optional<XsdNode> own = parent.child("anyAttribute");
    std::optional<Wildcard> wildcard = own ? std::optional(read_wildcard(*own)) : std::nullopt;
    for (const XsdNode node : parent.children()) {
      if (node.tag() == "attribute") add_attribute(node, type);
      if (node.tag() != "attributeGroup") continue;
      const XsdNode group = target_of(node);
      const OpenDefinition open(open_, group);
      spend(1, node);
      if (const auto inner = add_attributes(group, type)) wildcard = intersection_of(wildcard.value_or(*inner), *inner);
    }
    return wildcard;
  }

  void add_attribute(XsdNode use, ElementType& type) {
    const bool is_prohibited = use.token("use") == "prohibited";
    if (is_prohibited && use.parent().tag() != "restriction") return;
    AttributeDeclaration attribute = attribute_of(use);
    std::erase_if(type.attributes, [&](const AttributeDeclaration& other) { return other.name == attribute.name; });
    if (!is_prohibited) type.attributes.push_back(std::move(attribute));
  }

  AttributeDeclaration attribute_of(XsdNode use) {
    const XsdNode declaration = target_of(use);
    const ElementType* type = types_.declared_type(declaration);
    const bool is_simple = type != nullptr && type->is_simple;
    if (type != nullptr && !is_simple) types_.note(declaration.error("an attribute needs a simple type"));
    const ValueRule value = is_simple ? type->value : ValueRule{.type = built_in_type("anySimpleType")};
    const bool has_own_preset = use.attribute("fixed") || (use.attribute("default") && !declaration.attribute("fixed"));
    const XsdNode preset_holder = has_own_preset ? use : declaration;
    const bool inheritable = (use.attribute("inheritable") ? use : declaration).flag("inheritable");
    schema_.has_inheritable_attributes |= inheritable;
    return {.name = declared_name(declaration),
            .value = value,
            .required = use.token("use") == "required",
            .fixed = std::optional<std::string>(preset_holder.attribute("fixed")),
            .preset = types_.preset_of(preset_holder, value.type),
            .inheritable = inheritable};
  }

  const XsdSet& set_;
  Schema& schema_;
  XsdTypes types_;
  XsdConstraints constraints_;
  std::map<XsdNode, const ElementDeclaration*> elements_;
  std::map<XsdNode, std::vector<XsdNode>> substitutes_;
  std::vector<XsdNode> open_;
  std::size_t particles_ = 0;
};

}  // namespace

void read_xsds(std::span<const std::filesystem::path> files, Schema& schema) {
  const XsdSet set(files, schema.limits);
  for (const XsdFile* file : set.files()) {
    schema.files.push_back(file->path);
    const std::optional<Error> mistake = check_grammar(*file);
    if (!schema.mistake) schema.mistake = mistake;
  }
  schema.prefixes = set.prefixes();
  XsdReader(set, schema).read();
}

}  // namespace xmlmap
