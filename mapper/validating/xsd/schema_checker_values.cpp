// The full way for attributes and text.

#include <fmt/core.h>

#include <algorithm>

#include "mapper/validating/xsd/schema_checker.hpp"
#include "model/step.hpp"
#include "model/support/nearest.hpp"

namespace xmlmap::validating {
namespace {

/// Any element may have these.
bool is_for_the_validator(const XmlName& name) {
  return name.uri == xsi_namespace && (name.local == "type" || name.local == "nil" || name.local == "schemaLocation" ||
                                       name.local == "noNamespaceSchemaLocation");
}

}  // namespace

Fault& SchemaChecker::report(Fault::Kind kind, std::string cause, std::string cure) {
  if (is_inside_) throw NeedsOrder();
  ++fault_count_;
  return faults.emplace_back(Fault{.kind = kind,
                                   .line = position_->line(),
                                   .path = top_->tag != nullptr ? path_of(*top_->tag) : "",
                                   .cause = std::move(cause),
                                   .cure = std::move(cure),
                                   .offset = top_->offset,
                                   .parent_offset = top_ == frames_.data() ? 0 : top_[-1].offset,
                                   .seen_at = offset_of(*position_)});
}

IdentityTracker::Element SchemaChecker::tracked_element() const {
  return {.tag = *top_->tag,
          .declaration = top_->element,
          .depth = static_cast<std::uint32_t>(top_ - frames_.data()),
          .offset = top_->offset,
          .position = *position_};
}

/// `attribute` is empty for the element's text. `field`, if any, is given the value.
void SchemaChecker::check_value(const SimpleType& type, std::string_view text, const PresetValue* fixed,
                                std::string_view attribute, FieldValue* field) {
  reading_.wants_key = fixed != nullptr || field != nullptr;
  reading_.key.clear();
  reading_.identifiers.clear();
  const TypeFailure failure = type.check(text, reading_);
  reading_.wants_key = false;
  if (failure == TypeFailure::none && (fixed == nullptr || reading_.key == fixed->key || text == fixed->text)) {
    for (const auto& [name, is_reference] : reading_.identifiers) {
      tracker_.add_identifier(tracked_element(), attribute, name, is_reference);
    }
    if (field == nullptr) return;
    field->state = FieldValue::State::present;
    field->key.swap(reading_.key);
    field->text = reading_.normalised;
    return;
  }
  if (field != nullptr) field->state = FieldValue::State::invalid;
  const std::string expected = failure == TypeFailure::none ? in_quotes(fixed->text) : reading_.expectation(failure);
  std::optional<std::string> nearest;
  if (failure == TypeFailure::enumeration)
    nearest = nearest_word(reading_.normalised, reading_.failed_type->enumeration->texts);
  Fault& fault = report(Fault::Kind::value, fmt::format("expected {}, found {}", expected, in_quotes(text)),
                        nearest ? "did you mean " + *nearest + "?" : "correct the value");
  fault.attribute = attribute;
  fault.value = text;
}

void SchemaChecker::check_text() {
  const Frame& frame = *top_;
  const PresetValue* const preset =
      frame.element != nullptr && frame.element->preset ? &*frame.element->preset : nullptr;
  const SimpleType* const own = frame.rules->type.value.type;
  const bool takes_preset = preset != nullptr && text_.empty();
  FieldValue* const field = frame.is_field && own != nullptr ? &field_ : nullptr;
  if (takes_preset && own != nullptr && own->primitive == Primitive::qualified_name) {
    // Its prefix is one of the schema's.
    field_ = {.state = FieldValue::State::present, .key = preset->key, .text = preset->text};
    return;
  }
  const SimpleType& type = own != nullptr ? *own : built_in_types().front().type;
  const PresetValue* fixed = preset != nullptr && frame.element->fixed ? preset : nullptr;
  PresetValue in_own_type;
  if (fixed != nullptr && own != frame.element->type->value.type) {
    ValueReading reading{.resolve_prefix = reading_.resolve_prefix, .wants_key = true};
    const bool fits = type.check(fixed->text, reading) == TypeFailure::none;
    fixed = &(in_own_type = {.text = fixed->text, .key = fits ? reading.key : fixed->key});
  }
  check_value(type, takes_preset ? preset->text : text_, fixed, "", field);
}

/// Null if it is allowed with no declaration, or not allowed, which is a fault if it `reports`.
const AttributeDeclaration* SchemaChecker::declaration_of(const XmlName& name, bool reports) {
  TypeRules& rules = *top_->rules;
  if (const AttributeRule* rule = book_.attribute_of(rules, name)) return rule->declaration;
  if (!schema_.is_dtd() && is_for_the_validator(name)) return nullptr;
  const std::optional<Wildcard>& wildcard = rules.type.other_attributes;
  const bool is_allowed = wildcard && wildcard->allows(name.uri);
  if (is_allowed) {
    if (wildcard->check == Wildcard::Check::skip) return nullptr;
    const auto global = schema_.global_attributes.find(book_.name_of(name));
    if (global != schema_.global_attributes.end()) return &global->second;
    if (wildcard->check == Wildcard::Check::lax) return nullptr;
  }
  if (!reports) return nullptr;
  std::vector<std::string> names;
  for (const AttributeDeclaration& attribute : rules.type.attributes) names.push_back(attribute.name.local);
  const std::optional<std::string> nearest = nearest_word(name.local, names);
  report(Fault::Kind::unexpected,
         is_allowed ? "the schema does not declare it, and wants what stands here declared"
                    : "the schema has no such attribute here",
         is_allowed                                  ? "name the schema of its namespace too"
         : std::ranges::count(names, name.local) > 0 ? "the schema has it in another namespace; correct its prefix"
         : nearest                                   ? "did you mean " + *nearest + "?"
                                                     : "remove it")
      .attribute = name.qualified;
  return nullptr;
}

void SchemaChecker::check_attributes(std::span<const Attribute> attributes) {
  TypeRules& rules = *top_->rules;
  std::size_t required = 0;
  std::size_t ids = 0;
  for (const auto& [name, value] : attributes) {
    const AttributeDeclaration* const declaration = declaration_of(*name, true);
    if (declaration == nullptr) continue;
    required += declaration->required ? 1 : 0;
    const SimpleType& type = *declaration->value.type;
    check_value(type, value, declaration->fixed ? &*declaration->preset : nullptr, name->qualified, nullptr);
    if (type.form == SimpleType::Form::id && ++ids == 2) {
      report(Fault::Kind::unexpected, "an element can have only one ID", "remove it").attribute = name->qualified;
    }
  }
  if (required == rules.required_attributes && !rules.has_preset_references) return;
  for (const AttributeRule& rule : rules.attributes) {
    const AttributeDeclaration& declaration = *rule.declaration;
    const auto is_it = [&](const Attribute& attribute) { return book_.attribute_of(rules, *attribute.name) == &rule; };
    const bool may_refer = declaration.preset && rules.has_preset_references;
    if ((!rule.is_required && !may_refer) || std::ranges::any_of(attributes, is_it)) continue;
    if (rule.is_required) {
      report(Fault::Kind::missing, "the schema requires it, but it is missing", "add it").attribute =
          declaration.name.local;
    } else if (declaration.value.type->primitive == Primitive::string) {
      check_value(*declaration.value.type, declaration.preset->text, nullptr, declaration.name.local, nullptr);
    }
  }
}

std::size_t SchemaChecker::find(const IdentityConstraint::NameTest& test, FieldValue& value) {
  std::size_t count = 0;
  for (const auto& [name, text] : attributes_) {
    if (!test.matches(name->uri, name->local)) continue;
    ++count;
    const AttributeDeclaration* const declaration = declaration_of(*name, false);
    if (declaration == nullptr && !is_for_the_validator(*name)) {
      value.state = FieldValue::State::not_simple;
      continue;
    }
    const SimpleType& type = declaration != nullptr ? *declaration->value.type : built_in_types().front().type;
    reading_.wants_key = true;
    reading_.key.clear();
    value.state =
        type.check(text, reading_) == TypeFailure::none ? FieldValue::State::present : FieldValue::State::invalid;
    reading_.wants_key = false;
    value.key.swap(reading_.key);
    value.text = reading_.normalised;
  }
  if (count > 0 && !test.local.empty()) return count;
  for (const AttributeDeclaration& declaration : top_->rules->type.attributes) {
    const auto is_it = [&](const Attribute& attribute) { return book_.name_of(*attribute.name) == declaration.name; };
    if (!declaration.preset || !test.matches(declaration.name.uri, declaration.name.local) ||
        std::ranges::any_of(attributes_, is_it)) {
      continue;
    }
    ++count;
    value = {.state = FieldValue::State::present, .key = declaration.preset->key, .text = declaration.preset->text};
  }
  return count;
}

}  // namespace xmlmap::validating
