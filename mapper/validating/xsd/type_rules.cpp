#include "mapper/validating/xsd/type_rules.hpp"

#include <algorithm>

#include "model/schema/types/simple_type.hpp"

namespace xmlmap::validating {
namespace {

bool may_identify(const SimpleType& type) {
  return type.form == SimpleType::Form::id || type.form == SimpleType::Form::id_reference ||
         std::ranges::any_of(type.members, [](const SimpleType* member) { return may_identify(*member); });
}

TextRule text_rule_of(const ElementType& type) {
  if (type.value.type != nullptr) return TextRule::value;
  return type.has_text ? TextRule::anything : type.is_empty ? TextRule::nothing : TextRule::white_space;
}

}  // namespace

bool Assessment::is_like(const Assessment& other) const {
  if (element == nullptr || other.element == nullptr) return element == other.element && check == other.check;
  const auto is_plain = [](const ElementDeclaration& one) {
    return !one.preset && !one.abstract && one.constraints.empty() && one.alternatives.empty();
  };
  return element == other.element ||
         (is_plain(*element) && is_plain(*other.element) && element->type == other.element->type &&
          element->nillable == other.element->nillable && element->blocked == other.element->blocked);
}

TypeRules::TypeRules(const ElementType& the_type) : type(the_type), text(text_rule_of(type)), content(type.content) {
  first_state = content.first_state();
  for (const AttributeDeclaration& attribute : type.attributes) {
    const bool identifies = may_identify(*attribute.value.type);
    attributes.push_back({.owner = this,
                          .declaration = &attribute,
                          .plain_value = identifies || attribute.fixed ? nullptr : attribute.value.type,
                          .is_required = attribute.required});
    required_attributes += attribute.required ? 1 : 0;
    has_preset_references |= identifies && attribute.preset;
  }
  for (const ContentAutomaton::Place leaf : content.leaves()) {
    const ElementDeclaration* element = content.particle(leaf).element;
    (element != nullptr ? places_by_name[element->name] : wildcards).push_back(leaf);
  }
}

Assessment TypeRules::assessment_at(ContentAutomaton::Place place, const ChildRule& child) const {
  const Particle& particle = content.particle(place);
  if (particle.element != nullptr) return {.element = particle.element};
  const Wildcard::Check check = particle.wildcard.check;
  return {.element = check == Wildcard::Check::skip ? nullptr : child.global, .check = check};
}

TypeRules& RuleBook::rules_of(const ElementType& type) { return rules_.try_emplace(&type, type).first->second; }

ChildRule& RuleBook::child_of(TypeRules& parent, const ExpandedName& name) {
  if (const auto known = parent.children.find(name); known != parent.children.end()) return known->second;
  const auto declared = parent.places_by_name.find(name);
  const auto global = schema_.globals.find(name);
  if (declared == parent.places_by_name.end() && global == schema_.globals.end() && !name.local.empty()) {
    // A document may have any number of such names, and they differ only in what the wildcards say of them.
    const bool is_named = std::ranges::any_of(parent.wildcards, [&](ContentAutomaton::Place place) {
      return std::ranges::count(parent.content.particle(place).wildcard.namespaces, name.uri) > 0;
    });
    return child_of(parent, ExpandedName{.uri = is_named ? name.uri : "\1"});
  }

  ChildRule& child = parent.children[name];
  child.parent = &parent;
  child.name = name;
  child.moves.resize(parent.content.state_count(), ChildRule::unknown_move);
  if (global != schema_.globals.end()) child.global = global->second;
  if (declared != parent.places_by_name.end()) child.candidates = declared->second;
  std::ranges::copy_if(parent.wildcards, std::back_inserter(child.candidates),
                       [&](auto place) { return parent.content.particle(place).wildcard.allows(name.uri); });
  child.usual = child.candidates.empty() ? Assessment{.check = Wildcard::Check::skip}
                                         : parent.assessment_at(child.candidates.front(), child);
  const ElementDeclaration* element = child.usual.element;
  if (element == nullptr || element->abstract || element->type->abstract || element->preset ||
      !element->constraints.empty() || !element->alternatives.empty()) {
    return child;
  }
  child.rules = &rules_of(*element->type);
  const SimpleType* value = element->type->value.type;
  if (value != nullptr && !may_identify(*value) && element->type->assertions.empty()) child.plain_value = value;
  return child;
}

const AttributeRule* RuleBook::attribute_of(TypeRules& owner, const XmlName& name) const {
  auto* const known = static_cast<const AttributeRule*>(name.check_memo);
  if (known != nullptr && known->owner == &owner) return known;
  const auto found = std::ranges::find(
      owner.attributes, name_of(name), [](const AttributeRule& rule) -> auto& { return rule.declaration->name; });
  if (found == owner.attributes.end()) return nullptr;
  name.check_memo = &*found;
  return &*found;
}

}  // namespace xmlmap::validating
