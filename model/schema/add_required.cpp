#include <fmt/core.h>

#include <algorithm>

#include "model/schema/tree_passes.hpp"

namespace xmlmap {
namespace {

/// Required wrappers may need each other without end, in a schema that no document can satisfy.
constexpr std::size_t deepest_wrapper = 12;

/// "a", or "a or b" for a choice.
std::string first_names(const Particle& particle) {
  if (particle.is_leaf()) return particle.element ? particle.element->name.local : "any element";
  std::string names;
  for (const Particle& part : particle.parts) {
    const std::string more = first_names(part);
    names += names.empty() || more.empty() ? more : " or " + more;
    if (particle.kind != Particle::Kind::choice && part.min > 0) break;
  }
  return names;
}

class RequiredAdder {
 public:
  RequiredAdder(Mapping& mapping, ContentModels& models)
      : mapping_(mapping), schema_(*mapping.schema), models_(models) {}

  void complete(Node& node) {
    if (node.only_ignores()) return;
    for (Node& child : node.children) complete(child);
    if (!node.content || node.like || node.step.kind != Step::Kind::child) return;
    const std::optional<FieldId> value = mapping_.field_on(node, Field::Role::value);
    if (value && mapping_.fields[*value].type.kind == TypeKind::xml) return;
    std::vector<std::string> missing;
    add_attributes(node, missing);
    if (!value || mapping_.fields[*value].is_outside_schema) add_elements(node, missing, 0);
    for (const std::string& name : missing) {
      mapping_.warnings.push_back(fmt::format("{}: the schema requires {} in {}, so build needs it in the tree",
                                              node.place.text(), name, node.step.text()));
    }
  }

 private:
  [[nodiscard]] Node new_child(const Node& parent, Step::Kind kind, const ExpandedName& name) const {
    NameTest test{"", name.local, name.uri};
    if (schema_.is_dtd() && !parent.step.names.empty()) test.uri = parent.step.names[0].uri;
    return {.step = {kind, {test}}, .place = parent.place, .scope = parent.scope, .required_by_schema = true};
  }

  void add_attributes(Node& node, std::vector<std::string>& missing) const {
    for (const AttributeDeclaration& attribute : node.content->attributes()) {
      if (!attribute.required) continue;
      auto mapped = std::ranges::find_if(node.children, [&](const Node& child) {
        return child.step.kind == Step::Kind::attribute && schema_name(child.step.names[0], schema_) == attribute.name;
      });
      if (!attribute.fixed) {
        if (mapped == node.children.end() || mapped->only_ignores()) missing.push_back('@' + attribute.name.local);
        continue;
      }
      if (mapped == node.children.end()) {
        mapped = node.children.insert(mapped, new_child(node, Step::Kind::attribute, attribute.name));
      }
      supply_fixed(*mapped, *attribute.fixed);
    }
  }

  /// Beside a column, the constant is what a null writes.
  static void supply_fixed(Node& node, const std::string& value) {
    if (node.constant) return;
    node.constant = {Constant::Kind::text, value};
    node.required_by_schema = true;
  }

  void add_elements(Node& node, std::vector<std::string>& missing, std::size_t depth) {
    const ContentModel& content = *node.content;
    ContentModel::Places used;
    bool takes_any = false;
    for (const Node& child : node.children) {
      if (child.only_ignores()) continue;
      std::ranges::copy(places_of(child, content), std::back_inserter(used));
      takes_any |= child.step.kind == Step::Kind::any || (child.step.is_element() && child.step.names[0].local == "*");
    }
    for (const Particle* particle : content.required(used)) {
      const ElementDeclaration* element = particle->element;
      if (element && mark_mapped(node, *element)) continue;
      if (takes_any) continue;
      Node& owner = owner_of(node, *particle);
      std::optional<Node> child = element ? supply(owner, *element, depth) : std::nullopt;
      if (child) {
        owner.children.push_back(std::move(*child));
      } else {
        missing.push_back(first_names(*particle));
      }
    }
  }

  /// The `$sequence` that stands for the repeating group around `particle`, else `node`.
  static Node& owner_of(Node& node, const Particle& particle) {
    const auto& leaves = node.content->leaves();
    const auto leaf = std::ranges::find(leaves, &particle, &ContentModel::Leaf::particle);
    if (leaf == leaves.end() || leaf->repeating_group == nullptr) return node;
    for (Node& child : node.children) {
      if (child.step.kind != Step::Kind::sequence) continue;
      for (const std::size_t place : places_of(child, *node.content)) {
        if (leaves[place].repeating_group == leaf->repeating_group) return child;
      }
    }
    return node;
  }

  /// False if the tree does not have the element.
  bool mark_mapped(Node& parent, const ElementDeclaration& element, bool always_written = true) const {
    std::vector<Node*> keys;
    bool is_in_unnamed_loop = false;
    for (Node& child : parent.children) {
      const auto is_named = [&](const NameTest& name) { return schema_name(name, schema_) == element.name; };
      if (child.step.is_unnamed()) {
        is_in_unnamed_loop |= mark_mapped(child, element, always_written && child.step.kind == Step::Kind::sequence);
      } else if (child.step.kind == Step::Kind::child && std::ranges::any_of(child.step.names, is_named) &&
                 !child.only_ignores()) {
        keys.push_back(&child);
      }
    }
    const bool is_one_plain_key =
        keys.size() == 1 && keys[0]->step == Step{Step::Kind::child, {keys[0]->step.names[0]}};
    if (always_written && is_one_plain_key) mark(*keys[0], element);
    return is_in_unnamed_loop || !keys.empty();
  }

  void mark(Node& node, const ElementDeclaration& element) const {
    if (node.opens_scope || node.constant || !node.content || mapping_.field_on(node, Field::Role::present)) return;
    if (element.fixed) return supply_fixed(node, *element.fixed);
    const bool has_value = mapping_.field_on(node, Field::Role::value) ||
                           std::ranges::count(node.children, Step{Step::Kind::text}, &Node::step) != 0;
    const bool may_be_nil = element.nillable && !find_attribute(node, xsi_namespace, "nil");
    if (may_be_nil && node.null == Node::Null::omit && (has_value || !node.content->may_be_empty())) {
      node.null = Node::Null::nil;
    }
    if (!has_value || node.null != Node::Null::omit) node.required_by_schema = true;
  }

  /// An element that needs no data: a fixed value, a wrapper of such things, or else a nil.
  std::optional<Node> supply(const Node& parent, const ElementDeclaration& element, std::size_t depth) {
    const bool has_dtd_prefix = element.name.local.find(':') != std::string::npos;
    if (depth > deepest_wrapper || element.type->abstract || has_dtd_prefix || !element.alternatives.empty())
      return std::nullopt;
    Node node = new_child(parent, Step::Kind::child, element.name);
    node.content = models_.of(element.possible_types());
    std::vector<std::string> missing;
    add_attributes(node, missing);
    if (!missing.empty()) return std::nullopt;
    if (element.fixed) {
      supply_fixed(node, *element.fixed);
      return node;
    }
    if (!element.type->has_text) {
      Node wrapper = node;
      add_elements(wrapper, missing, depth + 1);
      if (missing.empty()) return wrapper;
    }
    node.null = Node::Null::nil;
    return element.nillable ? std::optional(std::move(node)) : std::nullopt;
  }

  Mapping& mapping_;
  const Schema& schema_;
  ContentModels& models_;
};

}  // namespace

void add_required(Mapping& mapping, ContentModels& models) { RequiredAdder(mapping, models).complete(mapping.tree); }

}  // namespace xmlmap
