#include "studio/server/views/branches.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "mapper/inference/passes.hpp"

namespace xmlmap::studio {
namespace {

void add_values(Branch& branch, const inference::Values& values) {
  if (!branch.values) branch.values.emplace();
  branch.values->merge(values);
}

void add_shapes(Branch& branch, const std::vector<const inference::Shape*>& shapes) {
  for (const inference::Shape* shape : shapes) {
    branch.shapes.push_back(shape);
    branch.count += shape->count;
    branch.repeats |= shape->site.repeats;
    branch.is_seen_twice |= shape->site.repeats;
    if (shape->has_text || shape->markup == inference::Markup::mixed) add_values(branch, shape->values);
  }
}

bool names_one_child(const Step& step) {
  return step.kind != Step::Kind::descendant && step.names.size() == 1 && step.names.front().local != "*";
}

/// True if the element may have one of the types that are derived from its own.
bool picks_its_type(const Branch& element) {
  const auto in_sample = [](const inference::Shape* shape) {
    return std::ranges::any_of(shape->attributes, [](const inference::AttributeShape& attribute) {
      return attribute.name.expanded == ExpandedName{std::string(xsi_namespace), "type"};
    });
  };
  const auto in_mapping = [](const Node& child) { return child.step.text() == "@xsi:type"; };
  return element.type->abstract || std::ranges::any_of(element.shapes, in_sample) ||
         (element.node && std::ranges::any_of(element.node->children, in_mapping));
}

/// The mapped elements trade places, and the others stay where they are.
void put_in_mapping_order(std::vector<Branch>& siblings) {
  const auto is_mapped_element = [](const Branch& one) { return one.node != nullptr && !one.is_attribute; };
  std::vector<Branch> mapped;
  std::ranges::copy_if(siblings, std::back_inserter(mapped), is_mapped_element);
  // The nodes lie in one vector, in the order of the mapping.
  std::ranges::sort(mapped, {}, &Branch::node);
  auto next = mapped.begin();
  for (Branch& sibling : siblings) {
    if (is_mapped_element(sibling)) sibling = std::move(*next++);
  }
}

}  // namespace

/// The children of one element, each once.
class Branches::Siblings {
 public:
  explicit Siblings(const Schema* schema) : schema_(schema) {}

  Branch& operator()(const inference::ShapeName& name, bool is_attribute) {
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

Branches::Branches(const MergedSamples& samples, const Schema* schema, const Mapping& mapping, Direction direction,
                   Extent extent)
    : samples_(*samples.top),
      versions_(samples.versions),
      schema_(schema),
      mapping_(mapping),
      direction_(direction),
      extent_(extent),
      prefixes_(mapping.namespaces) {
  if (schema) models_.emplace(*schema);
}

std::vector<Branch> Branches::children(const Branch& parent) {
  const bool is_top = parent.node == &mapping_.tree;
  Siblings siblings(schema_);
  if (schema_) add_declared(parent, siblings);
  for (const inference::Shape* shape : parent.shapes) add_sampled(*shape, siblings);
  std::vector<Branch> children = std::move(siblings.branches);
  std::set<std::string> roots;
  for (Branch& child : children) {
    child.root_uri = is_top ? child.name.uri() : parent.root_uri;
    // Of several roots with one name, only the first goes without a prefix.
    if (is_top && child.count > 0 && !roots.insert(child.name.local()).second && !prefixes_.is_bound(""))
      child.root_uri.clear();
    child.is_conditional = parent.is_conditional;
    child.owner = parent.name.local();
    child.repeats &= !is_top;
    child.is_seen_twice &= !is_top;
    spell(child);
  }
  if (parent.node && !parent.node->like) add_mapped(parent, children);

  // A schema offers every global element as a root, and a sequence holds only what the mapping puts in it.
  const auto is_unused = [&](const Branch& child) { return !child.node && !(is_top && child.count > 0); };
  const bool has_root = is_top && !std::ranges::all_of(children, is_unused);
  if (has_root || (parent.node && parent.node->step.is_unnamed())) std::erase_if(children, is_unused);
  if (extent_ == Extent::sampled) {
    std::erase_if(children, [](const Branch& child) { return !child.node && child.count == 0; });
  }
  std::stable_partition(children.begin(), children.end(), [](const Branch& child) { return child.is_attribute; });
  if (direction_ == Direction::build && !parent.type) put_in_mapping_order(children);
  return children;
}

inference::ShapeName Branches::declared_name(const ExpandedName& name) const {
  const auto prefix = schema_->prefixes.find(name.uri);
  return {name, prefix == schema_->prefixes.end() ? "" : prefix->second};
}

void Branches::add_declared(const Branch& parent, Siblings& siblings) {
  const auto add_element = [&](const ElementDeclaration& element) -> Branch& {
    Branch& branch = siblings(declared_name(element.name), false);
    branch.type = element.type;
    if (element.type && element.type->has_text) branch.rule = &element.type->value;
    return branch;
  };
  if (parent.node == &mapping_.tree) {
    const bool is_root_known = !samples_.children.empty() || !mapping_.tree.children.empty();
    for (const ElementDeclaration* root : is_root_known ? schema_->roots : inference::likely_roots(*schema_))
      add_element(*root);
  }
  if (!parent.type) return;
  const bool is_derived = picks_its_type(parent);
  const ContentModel& model = *(is_derived ? models_->with_derived({parent.type}) : models_->of({parent.type}));
  if (is_derived) {
    static const ValueRule any_text;
    Branch& branch = siblings({{std::string(xsi_namespace), "type"}, "xsi"}, true);
    branch.rule = &any_text;
    branch.required = parent.type->abstract;
  }
  for (const AttributeDeclaration& attribute : model.attributes()) {
    Branch& branch = siblings(declared_name(attribute.name), true);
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

void Branches::add_sampled(const inference::Shape& shape, Siblings& siblings) const {
  for (const inference::AttributeShape& attribute : shape.attributes) {
    Branch& branch = siblings(attribute.name, true);
    branch.count += attribute.count;
    add_values(branch, attribute.values);
  }
  for (const inference::Shape& child : shape.children) add_shapes(siblings(child.name, false), {&child});
}

bool Branches::is_named_by(const inference::ShapeName& name, const NameTest& test, const std::string& root) const {
  // A DTD's names hold their prefixes.
  return (schema_ && schema_->is_dtd() && test.text() == name.local()) || name.is_meant_by(test, mapping_, root);
}

/// The sampled elements that a step from `parents` leads to, whatever its predicates say.
Branches::Shapes Branches::matches(const Shapes& parents, const Step& step, const std::string& root) const {
  if (!step.is_element()) return step.is_unnamed() ? parents : Shapes();
  Shapes found;
  Shapes waiting = parents;
  std::set seen(parents.begin(), parents.end());
  for (std::size_t next = 0; next < waiting.size(); ++next) {
    for (const inference::Shape& child : waiting[next]->children) {
      const auto names_it = [&](const NameTest& test) { return is_named_by(child.name, test, root); };
      if (std::ranges::any_of(step.names, names_it)) found.push_back(&child);
      if (step.kind == Step::Kind::descendant && seen.insert(&child).second) waiting.push_back(&child);
    }
  }
  return found;
}

/// The elements one round further in than `shapes`, which a `$like` below `node` gives to `loop`.
Branches::Shapes Branches::recursions(const Shapes& shapes, const Node& node, ScopeId loop,
                                      const std::string& root) const {
  Shapes found;
  for (const Node& child : node.children) {
    Shapes inner = matches(shapes, child.step, root);
    if (!(child.like && child.scope == loop) && !inner.empty()) inner = recursions(inner, child, loop, root);
    found.insert(found.end(), inner.begin(), inner.end());
  }
  return found;
}

void Branches::add_mapped(const Branch& parent, std::vector<Branch>& children) const {
  for (const Node& node : parent.node->children) {
    const Step& step = node.step;
    if (step.kind == Step::Kind::any) continue;
    const bool is_attribute = step.kind == Step::Kind::attribute;
    const auto known = std::ranges::find_if(children, [&](const Branch& child) {
      return names_one_child(step) && child.is_attribute == is_attribute &&
             is_named_by(child.name, step.names.front(), child.root_uri);
    });
    Branch branch = known != children.end() ? *known : step.is_unnamed() ? parent : unlisted(parent, step);
    branch.node = &node;
    branch.step = step_of(node, mapping_);
    branch.binding.reset();
    const bool is_plain = step.values.empty() && !step.position && step.xpath.empty();
    branch.is_conditional = parent.is_conditional || !is_plain;
    // A predicate mostly picks one of them, and the samples were not asked.
    if (!is_plain) branch.repeats = branch.is_seen_twice = false;
    if (known != children.end() && is_plain && !known->node) {
      *known = branch;
    } else {
      children.push_back(branch);
    }
  }
  for (Branch& child : children) add_recursions(child);
}

/// The branch of a step that is none of the parent's known children, though it may take several of them.
Branch Branches::unlisted(const Branch& parent, const Step& step) const {
  const auto is_markup = [](const inference::Shape* shape) { return shape->markup != inference::Markup::no; };
  Branch branch{.is_attribute = step.kind == Step::Kind::attribute, .root_uri = parent.root_uri};
  if (!step.names.empty()) branch.name.expanded.local = step.names.front().local;
  add_shapes(branch, matches(parent.shapes, step, parent.root_uri));
  branch.is_uncharted = branch.count == 0 && (parent.is_uncharted || !names_one_child(step) ||
                                              std::ranges::any_of(parent.shapes, is_markup));
  return branch;
}

/// A loop that a `$like` names stands for its elements at every depth.
void Branches::add_recursions(Branch& loop) const {
  if (!loop.node || !loop.node->opens_scope || !mapping_.scopes[loop.node->scope].enclosing_row) return;
  std::set seen(loop.shapes.begin(), loop.shapes.end());
  for (Shapes round = loop.shapes; !round.empty(); add_shapes(loop, round)) {
    round = recursions(round, *loop.node, loop.node->scope, loop.root_uri);
    std::erase_if(round, [&](const inference::Shape* shape) { return !seen.insert(shape).second; });
  }
}

void Branches::spell(Branch& branch) {
  Prefixes::Name name = branch.name.to_spell(branch.is_attribute);
  const bool is_in_root_namespace = !branch.is_attribute && !name.uri.empty() && name.uri == branch.root_uri;
  if (schema_ && is_in_root_namespace) name.prefix.clear();
  prefixes_.set_root_uri(branch.root_uri);
  const std::string step = prefixes_.spell(name);
  branch.step = (branch.is_attribute ? "@" : "") + step;
  for (const Namespaces::Binding& binding : prefixes_.added()) {
    if (step.starts_with(binding.prefix + ':')) branch.binding = binding_of(binding.prefix, binding.uri);
  }
  // A plain name reads the root's namespace, but to write it takes a schema or a default.
  const bool is_new = mapping_.tree.children.empty() && !mapping_.namespaces.ignore && !prefixes_.is_bound("");
  const bool needs_default = !schema_ || versions_.list_with(name.uri) != nullptr;
  if (is_new && is_in_root_namespace && needs_default && step == name.local)
    branch.binding = binding_of("default", name.uri);
}

Branch::Binding Branches::binding_of(const std::string& prefix, const std::string& uri) const {
  const std::vector<std::string>* const list = versions_.list_with(uri);
  return {prefix, list != nullptr ? *list : std::vector{uri}};
}

std::string step_of(const Node& node, const Mapping& mapping) {
  if (!node.step.is_unnamed()) return node.step.text();
  return (node.step.kind == Step::Kind::choice ? "$choice " : "$sequence ") + mapping.scopes[node.scope].name;
}

}  // namespace xmlmap::studio
