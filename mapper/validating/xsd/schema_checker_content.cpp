// The full way for an element: its place among its siblings, its declaration and its type.

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "io/xml/scanner/tag_tree.hpp"
#include "mapper/validating/xsd/schema_checker.hpp"
#include "model/step.hpp"
#include "model/support/nearest.hpp"
#include "model/support/strings.hpp"

namespace xmlmap::validating {
namespace {

std::string namespace_words(const std::string& uri) { return uri.empty() ? "no namespace" : "the namespace " + uri; }

std::string wildcard_words(const Wildcard& wildcard) {
  if (wildcard.all_but) return wildcard.namespaces.empty() ? "any element" : "an element of another namespace";
  return "an element in " +
         (wildcard.namespaces.empty() ? "no namespace at all" : namespace_words(wildcard.namespaces[0]));
}

std::vector<std::string> names_at(const ContentAutomaton& content, const std::vector<ContentAutomaton::Place>& leaves) {
  std::vector<std::string> names;
  for (const ContentAutomaton::Place leaf : leaves) {
    const Particle& particle = content.particle(leaf);
    std::string name = particle.element != nullptr ? particle.element->name.local : wildcard_words(particle.wildcard);
    if (std::ranges::count(names, name) == 0) names.push_back(std::move(name));
  }
  return names;
}

std::string one_of(const std::vector<std::string>& names) {
  return (names.size() > 1 ? "one of " : "") + some_of(names);
}

const Attribute* find_xsi(std::span<const Attribute> attributes, std::string_view local) {
  const auto found = std::ranges::find_if(attributes, [&](const Attribute& attribute) {
    return attribute.name->local == local && attribute.name->uri == xsi_namespace;
  });
  return found == attributes.end() ? nullptr : &*found;
}

}  // namespace

std::optional<Assessment> SchemaChecker::step(TypeRules& rules, ContentState& state, ChildRule& child) {
  const std::uint32_t from = state.place;
  const std::optional<ContentAutomaton::Place> place = rules.content.step(state, child.candidates);
  if (!place) return std::nullopt;
  const Assessment assessment = rules.assessment_at(*place, child);
  if (from != ContentState::in_counts && assessment.is_like(child.usual)) child.moves[from] = state.place;
  return assessment;
}

Assessment SchemaChecker::place_child(const Tag& tag) {
  Frame& parent = *top_;
  constexpr Assessment skipped{.check = Wildcard::Check::skip};
  if (parent.rules == nullptr) return skipped;
  if (parent.text == TextRule::value || parent.text == TextRule::nothing) {
    if (!std::exchange(parent.has_faulty_content, true)) refuse_child(tag, {});
    return skipped;
  }
  ChildRule& child = book_.child_of(*parent.rules, tag);
  if (move_plainly(parent, child)) return child.usual;
  if (const std::optional<Assessment> assessment = step(*parent.rules, parent.state, child)) return *assessment;

  // One misspelt name is one fault, though the name that was meant is missing too.
  const bool follows_refusal = parent.refused != nullptr && parent.refused_at == parent.state.place;
  if (is_inside_) throw NeedsOrder();
  ContentAutomaton::Gaps gaps;
  if (const auto place = parent.rules->content.step_over_gaps(parent.state, child.candidates, gaps)) {
    if (follows_refusal && parent.refused->candidates.empty()) gaps.erase(gaps.begin());
    parent.refused = nullptr;
    report_gaps(gaps, &tag);
    return parent.rules->assessment_at(*place, child);
  }
  refuse_child(tag, child);
  parent.refused = &child;
  parent.refused_at = parent.state.place;
  return child.usual.element != nullptr ? child.usual : skipped;
}

void SchemaChecker::report_gaps(const ContentAutomaton::Gaps& gaps, const Tag* next) {
  const ContentAutomaton& content = top_->rules->content;
  for (const ContentAutomaton::Place gap : gaps) {
    const std::vector<std::string> names = names_at(content, content.first_leaves(gap));
    const std::size_t min = content.particle(gap).min;
    std::string cause = names.empty() ? "the schema requires a child that no element can be"
                        : min > 1     ? fmt::format("{} must come at least {} times", one_of(names), min)
                                      : one_of(names) + " is missing";
    if (next != nullptr) cause += " before " + next->qualified;
    report(Fault::Kind::missing, std::move(cause), "add it").names = names;
  }
}

void SchemaChecker::refuse_child(const Tag& tag, const ChildRule& child) {
  const Frame& parent = *top_;
  Fault& fault = report(Fault::Kind::unexpected, "", "remove it");
  fault.path = path_of(tag);
  fault.parent_offset = std::exchange(fault.offset, fault.seen_at);
  if (child.parent == nullptr) {
    fault.cause = parent.tag->qualified + (parent.is_nil ? " is nil, so it can hold nothing" : " can hold no elements");
    return;
  }
  TypeRules& rules = *parent.rules;
  const std::vector<std::string> expected = names_at(rules.content, rules.content.next_leaves(parent.state));
  const std::string found = schema_.is_dtd() ? tag.qualified : tag.local;
  fault.cause = fmt::format("expected {}, found {}",
                            expected.empty() ? "the end of " + parent.tag->qualified : one_of(expected), found);
  if (!child.candidates.empty()) {
    fault.cure = "it comes too late or too often, or beside an element that excludes it";
  } else if (const auto namesake = rules.places_by_name.lower_bound({.local = found});
             namesake != rules.places_by_name.end() && namesake->first.local == found) {
    fault.cause = fmt::format("expected it in {}, found it in {}", namespace_words(namesake->first.uri),
                              namespace_words(tag.uri));
    fault.cure = "correct its xmlns or prefix";
  } else if (const std::optional<std::string> nearest = nearest_word(found, expected)) {
    fault.cure = "did you mean " + *nearest + "?";
  }
}

void SchemaChecker::refuse_undeclared(const Tag& tag) {
  if (tag.parent != nullptr || is_inside_) {
    report(Fault::Kind::unexpected, "the schema does not declare it, and wants what stands here declared",
           "name the schema of " + namespace_words(tag.uri) + " too");
    return;
  }
  const auto namesake = schema_.globals.lower_bound({.local = tag.local});
  const bool is_elsewhere = namesake != schema_.globals.end() && namesake->first.local == tag.local;
  report(Fault::Kind::unexpected,
         fmt::format("{} declares no such root{}", schema_.source, tag.uri.empty() ? "" : " in " + tag.uri),
         is_elsewhere ? fmt::format("it has one in {}; name the schema of this version too",
                                    namespace_words(namesake->first.uri))
                      : "is this the schema for this file?");
}

/// The type that an `xsi:type` names. Null, with a fault, if the element cannot have that.
const ElementType* SchemaChecker::named_type(std::string_view name, const ElementDeclaration* element,
                                             const ElementType& declared) {
  name = without_outer_space(name);
  const std::size_t colon = name.find(':');
  const auto uri = namespace_of(*top_->tag, name.substr(0, colon == std::string_view::npos ? 0 : colon));
  const auto found =
      uri ? schema_.named_types.find({.uri = std::string(*uri), .local = std::string(name.substr(colon + 1))})
          : schema_.named_types.end();
  const bool is_known = found != schema_.named_types.end();
  if (is_known &&
      (element == nullptr || found->second->is_derived_from(declared, element->blocked.with(declared.blocked)))) {
    return found->second;
  }
  std::vector<std::string> names;
  for (const ElementType* type : declared.derived) names.push_back(type->name.local);
  Fault& fault =
      report(Fault::Kind::value,
             fmt::format("expected {}, found {}",
                         !uri       ? "a name whose prefix is declared"
                         : is_known ? "a type that may take the place of the declared one"
                                    : "a type of the schema",
                         in_quotes(name)),
             names.empty() ? "correct or remove it" : "name " + one_of(names) + ", with the prefix of its namespace");
  fault.attribute = "xsi:type";
  fault.value = name;
  return nullptr;
}

void SchemaChecker::take_nil(std::string_view value) {
  Frame& frame = *top_;
  check_value(*built_in_type("boolean"), value, nullptr, "xsi:nil", nullptr);
  value = without_outer_space(value);
  const bool is_nil = value == "true" || value == "1";
  if (frame.element == nullptr) return;
  if (!frame.element->nillable || (is_nil && frame.element->fixed)) {
    report(Fault::Kind::value, "the schema does not let it be nil", "give it a value, or leave it out").attribute =
        "xsi:nil";
    frame.has_faulty_content = is_nil;
  }
  frame.is_nil = is_nil;
}

void SchemaChecker::start_fully(const Tag& tag, std::span<const Attribute> attributes, const XmlPosition& position) {
  const auto [element, check] = place_child(tag);
  const bool is_watched = tracker_.is_watching(top_->first_watch, tag);
  Frame& frame = push(&tag, nullptr, element, offset_of(position));
  if (check == Wildcard::Check::skip) return;

  const ElementType* type = element != nullptr ? element->type : schema_.any_type;
  if (element != nullptr && !element->alternatives.empty()) {
    type = &alternative_for(*element, attributes);
    if (type->is_error) {
      report(Fault::Kind::value, "the schema allows it no type with these attributes", "correct its attributes");
      return;
    }
  }
  const Attribute* const xsi_type = schema_.is_dtd() ? nullptr : find_xsi(attributes, "type");
  if (xsi_type != nullptr) {
    type = named_type(xsi_type->value, element, *type);
  } else if (element == nullptr && check == Wildcard::Check::strict) {
    return refuse_undeclared(tag);
  }
  if (type == nullptr) return;
  if (element != nullptr && element->abstract) {
    report(Fault::Kind::unexpected, "it is abstract", "write a member of its substitution group");
    return;
  }
  if (type->abstract) {
    std::vector<std::string> names;
    for (const ElementType* derived : type->derived) names.push_back(derived->name.local);
    report(Fault::Kind::missing, fmt::format("the type {} is abstract", type->name.local),
           names.empty() ? "name the schema that derives a type from it too" : "name " + one_of(names))
        .attribute = "xsi:type";
    return;
  }

  frame.rules = &book_.rules_of(*type);
  frame.text = frame.rules->text;
  frame.state.place = frame.rules->first_state;
  if (frame.text == TextRule::anything && element != nullptr && element->fixed) frame.text = TextRule::value;
  if (const Attribute* nil = schema_.is_dtd() ? nullptr : find_xsi(attributes, "nil")) take_nil(nil->value);
  check_attributes(attributes);
  if (is_watched || (element != nullptr && !element->constraints.empty())) track(attributes);
  if (frame.is_nil) frame.text = TextRule::nothing;
  // No child can take the short way into these.
  if (frame.text == TextRule::value || frame.text == TextRule::nothing) frame.state.place = ContentState::in_counts;
  wants_text_ = frame.text == TextRule::value || frame.text == TextRule::nothing;
}

void SchemaChecker::end_fully(const Tag& tag) {
  Frame& frame = *top_;
  value_tag_ = &tag;
  if (frame.rules == nullptr) return;
  const bool is_simple = frame.rules->type.value.type != nullptr;
  field_.state = is_simple ? FieldValue::State::nil : FieldValue::State::not_simple;
  if (frame.has_faulty_content) field_.state = FieldValue::State::invalid;
  if (frame.has_stray_text) {
    const char* const wanted = frame.text == TextRule::white_space ? "only elements"
                               : frame.is_nil                      ? "nothing, since it is nil"
                                                                   : "nothing";
    report(Fault::Kind::value, fmt::format("expected {}, found text", wanted),
           frame.text == TextRule::white_space ? "remove the text" : "remove the text, and any white space");
  }
  if (frame.is_nil) return;
  if (frame.text == TextRule::value && !frame.has_faulty_content) check_text();
  if (frame.rules->type.content.parts.empty()) return;
  ContentAutomaton::Gaps gaps = frame.rules->content.gaps_at_end(frame.state);
  const bool follows_misspelling =
      frame.refused != nullptr && frame.refused_at == frame.state.place && frame.refused->candidates.empty();
  if (follows_misspelling && !gaps.empty()) gaps.erase(gaps.begin());
  report_gaps(gaps, nullptr);
}

}  // namespace xmlmap::validating
