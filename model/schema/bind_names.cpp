#include <fmt/core.h>

#include <algorithm>

#include "model/predicate_nodes.hpp"
#include "model/schema/other_versions.hpp"
#include "model/schema/tree_passes.hpp"
#include "model/support/nearest.hpp"

namespace xmlmap {
namespace {

using Declarations = std::vector<const ElementDeclaration*>;

std::string in_namespace(const std::string& uri) { return uri.empty() ? "in no namespace" : "in " + uri; }

/// The namespaces in which `names` has this local name.
std::vector<std::string> namespaces_of(const std::string& local, const std::vector<ExpandedName>& names) {
  std::vector<std::string> uris;
  for (const ExpandedName& name : names) {
    if (name.local == local && std::ranges::count(uris, name.uri) == 0) uris.push_back(name.uri);
  }
  return uris;
}

template <class Value>
std::vector<ExpandedName> namesakes(const std::string& local, const std::map<ExpandedName, Value>& all) {
  std::vector<ExpandedName> names;
  for (auto entry = all.lower_bound({"", local}); entry != all.end() && entry->first.local == local; ++entry) {
    names.push_back(entry->first);
  }
  return names;
}

std::vector<ExpandedName> element_names(const ContentModel& content) {
  std::vector<ExpandedName> names;
  for (const ContentModel::Leaf& leaf : content.leaves()) {
    const ElementDeclaration* element = leaf.particle->element;
    if (element && content.declared().at(element->name).front() == std::size_t(&leaf - content.leaves().data())) {
      names.push_back(element->name);
    }
  }
  return names;
}

std::vector<ExpandedName> attribute_names(const ContentModel& content) {
  std::vector<ExpandedName> names;
  for (const AttributeDeclaration& attribute : content.attributes()) names.push_back(attribute.name);
  return names;
}

[[noreturn]] void refuse_name(const Place& place, const std::string& cause, const NameTest& name,
                              const std::vector<ExpandedName>& allowed, std::string hint = {}) {
  const std::vector<std::string> elsewhere = namespaces_of(name.local, allowed);
  if (!elsewhere.empty()) {
    throw Error(ErrorCode::mapping, place,
                fmt::format("the schema has {} {}, but the mapping has it {}", name.local, in_namespace(elsewhere[0]),
                            in_namespace(name.uri.value_or(""))),
                "correct namespaces, or name the schema of the version that you mean");
  }
  std::vector<std::string> words;
  words.reserve(allowed.size());
  for (const ExpandedName& other : allowed) words.push_back(other.local);
  throw Error(ErrorCode::mapping, place, cause, hint.empty() ? suggestion(name.local, words) : std::move(hint));
}

class NameBinder {
 public:
  NameBinder(Mapping& mapping, ContentModels& models)
      : mapping_(mapping), schema_(*mapping.schema), models_(models), other_versions_(mapping) {}

  void bind_roots() {
    std::vector<ExpandedName> globals;
    for (const auto& global : schema_.globals) globals.push_back(global.first);
    for (Node& root : mapping_.tree.children) {
      if (root.step.kind == Step::Kind::descendant) {
        bind_descendant(root);
        continue;
      }
      Declarations found;
      for (NameTest& name : root.step.names) {
        if (name.local == "*") continue;
        if (!name.uri) adopt_namespace(name, globals, schema_.roots.empty() ? "" : schema_.roots[0]->name.uri, root);
        const auto global = schema_.globals.find(schema_name(name, schema_));
        if (global == schema_.globals.end()) {
          if (is_of_another_schema(name, root.step)) continue;
          refuse_name(root.place, fmt::format("{} has no root element {}", schema_.source, name.text()), name, globals);
        }
        found.push_back(global->second);
        adopt_dtd_namespace(name, global->second, std::nullopt);
      }
      bind_inside(root, found);
    }
    other_versions_.check_that_columns_remain();
  }

 private:
  /// True for one of a root's several names, if the schema has nothing in its namespace but has another of them. From
  /// then on, any step with several names may have some for that other kind of document.
  bool is_of_another_schema(const NameTest& name, const Step& root) {
    const auto is_in_its_namespace = [&](const auto& global) { return global.first.uri == name.uri; };
    const auto is_known = [&](const NameTest& other) { return schema_.globals.contains(schema_name(other, schema_)); };
    const bool is_foreign = name.uri && std::ranges::none_of(schema_.globals, is_in_its_namespace) &&
                            std::ranges::any_of(root.names, is_known);
    has_other_roots_ |= is_foreign;
    return is_foreign;
  }

  /// Gives a name the namespace in which `names` has it, if they do.
  void adopt_namespace(NameTest& name, const std::vector<ExpandedName>& names, const std::string& preferred,
                       const Node& node) const {
    const std::vector<std::string> uris = namespaces_of(name.local, names);
    if (schema_.is_dtd() || uris.empty()) return;
    for (const std::string& uri : {preferred, std::string(), uris.size() == 1 ? uris[0] : ""}) {
      if (std::ranges::count(uris, uri) == 0) continue;
      name.uri = uri;
      return;
    }
    throw Error(ErrorCode::mapping, node.place,
                fmt::format("the schema has {} both in {} and in {}", name.local, uris[0], uris[1]),
                "bind a prefix under namespaces, and write it before the name");
  }

  static void adopt_dtd_namespace(NameTest& name, const ElementDeclaration* element,
                                  const std::optional<std::string>& outer) {
    if (name.uri || !name.prefix.empty()) return;
    name.uri = element && !element->type->default_namespace.empty() ? element->type->default_namespace : outer;
  }

  void bind_descendant(Node& node) {
    Declarations found;
    for (NameTest& name : node.step.names) {
      const ExpandedName wanted = schema_name(name, schema_);
      std::vector<ExpandedName> names;
      for (const ElementDeclaration& element : schema_.elements) {
        names.push_back(element.name);
        if (element.name.local == wanted.local && (!name.uri || element.name == wanted)) found.push_back(&element);
      }
      if (name.local == "*" || (found.empty() && has_open_content())) return;
      if (found.empty()) refuse_name(node.place, "the schema has no element " + name.text(), name, names);
      if (!name.uri && namespaces_of(name.local, names).size() == 1) adopt_namespace(name, names, "", node);
    }
    bind_inside(node, found);
  }

  bool has_open_content() {
    return !schema_.is_dtd() && std::ranges::any_of(schema_.elements, [&](const ElementDeclaration& element) {
      return !models_.of(element.possible_types())->wildcards().empty();
    });
  }

  /// Null if the schema allows it, but says no more.
  const ElementDeclaration* bind_element(NameTest& name, const ContentModel& content, const NameTest& parent,
                                         const Node& node) const {
    const auto is_allowed = [&] { return !content.places_of(schema_name(name, schema_)).empty(); };
    // A plain name means the schema's element of that name, also if that is not in the default namespace.
    if (!name.uri || (name.prefix.empty() && !is_allowed())) {
      adopt_namespace(name, namesakes(name.local, content.declared()), parent.uri.value_or(""), node);
    }
    if (!name.uri && !schema_.is_dtd()) {
      std::vector<ExpandedName> globals = namesakes(name.local, schema_.globals);
      std::erase_if(globals, [&](const ExpandedName& global) { return content.places_of(global).empty(); });
      adopt_namespace(name, globals, parent.uri.value_or(""), node);
    }
    if (!is_allowed()) {
      const bool is_attribute = content.attribute(schema_name(name, schema_)) || content.attribute({"", name.local});
      refuse_name(node.place, fmt::format("the schema has no element {} in {}", name.text(), parent.text()), name,
                  element_names(content), is_attribute ? fmt::format("it is an attribute: \"@{}\"", name.local) : "");
    }
    const ElementDeclaration* element = content.declaration_of(schema_name(name, schema_));
    if (schema_.is_dtd()) adopt_dtd_namespace(name, element, parent.prefix.empty() ? parent.uri : std::nullopt);
    return element;
  }

  void bind_attribute(NameTest& name, const ContentModel& content, const NameTest& parent, const Node& node) const {
    const auto is_allowed = [&] { return content.allows_attribute(schema_name(name, schema_)); };
    if (!name.uri || (name.prefix.empty() && !is_allowed())) adopt_namespace(name, attribute_names(content), "", node);
    if (is_allowed()) return;
    const bool is_element = !namesakes(name.local, content.declared()).empty();
    refuse_name(node.place, fmt::format("the schema has no attribute {} on {}", name.text(), parent.text()), name,
                attribute_names(content), is_element ? "it is an element: leave out the @" : "");
  }

  /// The plain names under `node` all have their like in `content`.
  [[nodiscard]] bool knows_children(const Node& node, const ContentModel& content) const {
    return std::ranges::all_of(node.children, [&](const Node& child) {
      const bool is_attribute = child.step.kind == Step::Kind::attribute;
      if (!is_attribute && child.step.kind != Step::Kind::child) return knows_children(child, content);
      const NameTest& name = child.step.names[0];
      const ExpandedName known = schema_name(name, schema_);
      return name.local == "*" ||
             (is_attribute ? content.allows_attribute(known) : !content.places_of(known).empty()) ||
             !namespaces_of(name.local,
                            is_attribute ? attribute_names(content) : namesakes(name.local, content.declared()))
                  .empty();
    });
  }

  std::shared_ptr<const ContentModel> content_of(const Node& node, const Declarations& elements) {
    std::vector<const ElementType*> types;
    for (const ElementDeclaration* element : elements) {
      for (const ElementType* type : element->possible_types()) {
        if (std::ranges::count(types, type) == 0) types.push_back(type);
      }
    }
    const Node* xsi_type = find_attribute(node, xsi_namespace, "type");
    const bool is_plain = std::ranges::all_of(types, [](const ElementType* type) { return type->derived.empty(); });
    if (is_plain || (xsi_type == nullptr && !types[0]->abstract && knows_children(node, *models_.of(types)))) {
      return models_.of(types);
    }
    const std::shared_ptr<const ContentModel>& any = models_.with_derived(types);
    if (xsi_type == nullptr) {
      mapping_.warnings.push_back(fmt::format("{}: build needs \"@xsi:type\" on {}, to name a type such as {}",
                                              node.place.text(), node.step.text(), any->types().back()->name.local));
    } else if (const auto& constant = xsi_type->constant; constant && constant->kind == Constant::Kind::text) {
      return models_.of({named_type(constant->text, *any, *xsi_type)});
    }
    return any;
  }

  static const ElementType* named_type(const std::string& qualified, const ContentModel& any, const Node& node) {
    const std::string local = qualified.substr(qualified.find(':') + 1);
    std::vector<std::string> names;
    for (const ElementType* type : any.types()) {
      if (type->name.local == local) return type;
      if (!type->abstract) names.push_back(type->name.local);
    }
    throw Error(ErrorCode::mapping, node.place, fmt::format("the schema has no type {} for this element", local),
                suggestion(local, names));
  }

  void bind_inside(Node& node, const Declarations& elements) {
    if (elements.empty() || std::ranges::count(elements, nullptr) != 0) return;
    const std::optional<FieldId> value = mapping_.field_on(node, Field::Role::value);
    if (!node.like && (!value || !mapping_.fields[*value].type.is_markup())) add_predicate_nodes(node);
    node.content = content_of(node, elements);
    for (ValuePredicate& predicate : node.step.values) bind_predicate(predicate, node);
    other_versions_.check_text(node);
    bind_children(node, node.step.names[0]);
  }

  void bind_predicate(ValuePredicate& predicate, const Node& node) {
    const ContentModel* content = node.content.get();
    const NameTest* parent = node.step.names.data();
    for (NameTest& name : predicate.elements) {
      const ElementDeclaration* element = bind_element(name, *content, *parent, node);
      if (element == nullptr) return;
      content = models_.with_derived(element->possible_types()).get();
      parent = &name;
    }
    if (predicate.attribute) bind_attribute(*predicate.attribute, *content, *parent, node);
  }

  void bind_children(Node& node, const NameTest& parent) {
    const ContentModel& content = *node.content;
    for (Node& child : node.children) {
      if (child.step.kind == Step::Kind::attribute)
        other_versions_.bind(child, [&] { bind_attribute(child.step.names[0], content, parent, child); });
      if (node.is_escaped) continue;
      if (child.step.kind == Step::Kind::descendant) bind_descendant(child);
      if (child.step.is_unnamed()) {
        child.content = node.content;
        bind_children(child, parent);
      }
      if (child.step.kind != Step::Kind::child) continue;
      Declarations found;
      other_versions_.bind(child, [&] {
        const auto is_known = [&](const NameTest& name) {
          return !content.places_of(schema_name(name, schema_)).empty();
        };
        const bool may_skip = has_other_roots_ && std::ranges::any_of(child.step.names, is_known);
        for (NameTest& name : child.step.names) {
          if (may_skip && !is_known(name)) continue;
          found.push_back(name.local == "*" ? nullptr : bind_element(name, content, parent, child));
        }
      });
      bind_inside(child, found);
      // Recursion needs a loop even where each level has one element.
      const bool repeats = child.opens_scope && !mapping_.scopes[child.scope].enclosing_row;
      if (repeats && child.step.names[0].local != "*" && !content.may_repeat(places_of(child, content))) {
        mapping_.warnings.push_back(fmt::format("{}: {} repeats here, but the schema allows only one in {}",
                                                child.place.text(), child.step.text(), parent.text()));
      }
    }
  }

  Mapping& mapping_;
  const Schema& schema_;
  ContentModels& models_;
  OtherVersions other_versions_;
  bool has_other_roots_ = false;
};

}  // namespace

void bind_names(Mapping& mapping, ContentModels& models) { NameBinder(mapping, models).bind_roots(); }

}  // namespace xmlmap
