#include "studio/server/branches.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <tuple>

namespace xmlmap::studio {

/// The children of one element, each once.
class Branches::Level {
 public:
  explicit Level(const Schema* schema) : schema_(schema) {}

  Branch& operator()(const infer::ShapeName& name, bool is_attribute) {
    const ExpandedName key = schema_ ? name.in(*schema_) : name.expanded;
    const auto [place, is_new] = places_.try_emplace({is_attribute, key}, branches.size());
    if (is_new) branches.push_back({.is_attribute = is_attribute});
    branches[place->second].name = name;
    return branches[place->second];
  }

  std::vector<Branch> branches;

 private:
  const Schema* schema_;
  std::map<std::pair<bool, ExpandedName>, std::size_t> places_;
};

Branches::Branches(const infer::Shape& samples, const Schema* schema, const Mapping& mapping)
    : samples_(samples), schema_(schema), mapping_(mapping) {
  if (schema) models_.emplace(*schema);
}

std::vector<Branch> Branches::children(const Branch& parent) {
  const bool is_top = parent.node == &mapping_.tree;
  Level level(schema_);
  if (schema_) add_declared(parent, level);
  if (parent.shape) add_sampled(*parent.shape, level);
  std::vector<Branch> children = std::move(level.branches);
  for (Branch& child : children) {
    child.root_uri = is_top ? child.name.uri() : parent.root_uri;
    spell(child);
  }
  if (parent.node && !parent.node->like) add_mapped(parent, children);

  // A schema offers every global element as a root, and a sequence holds only what the mapping puts in it.
  const auto is_unused = [&](const Branch& child) { return !child.node && !(is_top && child.shape); };
  const bool has_root = is_top && !std::ranges::all_of(children, is_unused);
  if (has_root || (parent.node && parent.node->step.is_unnamed())) std::erase_if(children, is_unused);
  std::stable_partition(children.begin(), children.end(), [](const Branch& child) { return child.is_attribute; });
  return children;
}

infer::ShapeName Branches::declared_name(const ExpandedName& name) const {
  const auto prefix = schema_->prefixes.find(name.uri);
  return {name, prefix == schema_->prefixes.end() ? "" : prefix->second};
}

void Branches::add_declared(const Branch& parent, Level& level) {
  const auto add_element = [&](const ElementDeclaration& element) -> Branch& {
    Branch& branch = level(declared_name(element.name), false);
    branch.type = element.type;
    if (element.type && element.type->has_text) branch.rule = &element.type->value;
    return branch;
  };
  if (parent.node == &mapping_.tree) {
    for (const ElementDeclaration* root : schema_->roots) add_element(*root);
  }
  if (!parent.type) return;
  const ContentModel& model = *models_->of({parent.type});
  for (const AttributeDeclaration& attribute : model.attributes()) {
    Branch& branch = level(declared_name(attribute.name), true);
    branch.rule = &attribute.value;
    branch.required = attribute.required;
  }
  const std::vector<const Particle*> required = model.required({});
  for (const ContentModel::Leaf& leaf : model.leaves()) {
    const ElementDeclaration* element = leaf.particle->element;
    if (!element || element->abstract) continue;
    Branch& branch = add_element(*element);
    branch.repeats = model.may_repeat(model.places_of(element->name));
    branch.required |= std::ranges::count(required, leaf.particle) > 0;
  }
}

void Branches::add_sampled(const infer::Shape& shape, Level& level) const {
  for (const infer::AttributeShape& attribute : shape.attributes) {
    Branch& branch = level(attribute.name, true);
    branch.count = attribute.count;
    branch.values = &attribute.values;
  }
  for (const infer::Shape& child : shape.children) {
    Branch& branch = level(child.name, false);
    branch.shape = &child;
    branch.count = child.count;
    branch.repeats |= child.site.repeats && &shape != &samples_;
    if (child.has_text || child.markup == infer::Markup::mixed) branch.values = &child.values;
  }
}

bool Branches::is_named_by(const Branch& branch, const Step& step) const {
  if (step.names.size() != 1 || branch.is_attribute != (step.kind == Step::Kind::attribute)) return false;
  const NameTest& test = step.names.front();
  const std::string& uri = branch.name.uri();
  if (test.text() == branch.name.local() && schema_ && schema_->is_dtd()) return true;
  if (test.local != branch.name.local()) return false;
  const bool is_bound_by_schema = !test.uri && !mapping_.schema_files.empty();
  return mapping_.namespaces.ignore || is_bound_by_schema ||
         (test.uri ? *test.uri == uri : uri.empty() || uri == branch.root_uri);
}

void Branches::add_mapped(const Branch& parent, std::vector<Branch>& children) const {
  for (const Node& node : parent.node->children) {
    const Step& step = node.step;
    if (step.kind == Step::Kind::any) continue;
    const auto known = std::ranges::find_if(children, [&](const Branch& child) { return is_named_by(child, step); });
    Branch branch = known != children.end() ? *known : step.is_unnamed() ? parent : Branch{.root_uri = parent.root_uri};
    branch.is_attribute = step.kind == Step::Kind::attribute;
    branch.node = &node;
    branch.step = step_of(node, mapping_);
    branch.binding.reset();
    const bool is_plain =
        step.kind != Step::Kind::descendant && step.values.empty() && !step.position && step.xpath.empty();
    if (known != children.end() && is_plain && !known->node) {
      *known = branch;
    } else {
      children.push_back(branch);
    }
  }
}

void Branches::spell(Branch& branch) const {
  const std::string& uri = branch.name.uri();
  const std::vector<Namespaces::Binding>& bindings = mapping_.namespaces.bindings;
  const auto is_bound = [&](const std::string& prefix) {
    return std::ranges::count(bindings, prefix, &Namespaces::Binding::prefix) > 0;
  };
  const auto bound = std::ranges::find_if(bindings, [&](const Namespaces::Binding& binding) {
    return binding.uri == uri && !(branch.is_attribute && binding.prefix.empty());
  });
  std::string prefix;
  if (uri.empty() || mapping_.namespaces.ignore) {
    prefix = "";
  } else if (uri == xml_namespace || uri == xsi_namespace) {
    prefix = uri == xml_namespace ? "xml" : "xsi";
  } else if (bound != bindings.end()) {
    prefix = bound->prefix;
  } else if (!branch.is_attribute && uri == branch.root_uri && !is_bound("") &&
             (schema_ || branch.name.prefix.empty())) {
    // A plain name reads the root's namespace, but to write it takes a schema or a default.
    if (!schema_ && mapping_.tree.children.empty()) branch.binding = {"default", uri};
  } else {
    prefix = branch.name.prefix;
    if (prefix.empty() || is_bound(prefix)) prefix = fmt::format("ns{}", std::hash<std::string>()(uri) % 1000);
    branch.binding = {prefix, uri};
  }
  branch.step = (branch.is_attribute ? "@" : "") + NameTest{prefix, branch.name.local()}.text();
}

std::string step_of(const Node& node, const Mapping& mapping) {
  if (!node.step.is_unnamed()) return node.step.text();
  return (node.step.kind == Step::Kind::choice ? "$choice " : "$sequence ") + mapping.scopes[node.scope].name;
}

}  // namespace xmlmap::studio
