#include "mapper/building/write/tags.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "io/xml_writer/markup.hpp"
#include "model/qname.hpp"

namespace xmlmap::building {
namespace {

std::string unused_prefix(const NamespaceContext& context, const std::string& wanted) {
  std::string prefix = wanted;
  for (int number = 1; prefix.empty() || !context.uri_of(prefix).empty(); ++number) {
    prefix = "ns" + std::to_string(number);
  }
  return prefix;
}

std::optional<std::string> prefix_in_scope(const NamespaceContext& context, const NameTest& name,
                                           const std::string& uri, bool is_attribute) {
  if (uri == xml_namespace) return "xml";
  if (uri.empty()) return is_attribute || context.uri_of("").empty() ? std::optional<std::string>("") : std::nullopt;
  const auto fits = [&](const std::string& prefix) {
    return !(is_attribute && prefix.empty()) && context.uri_of(prefix) == uri;
  };
  if (fits(name.prefix)) return name.prefix;
  const auto found = std::ranges::find_if(context.bindings, fits, &NamespaceDeclaration::prefix);
  return found == context.bindings.end() ? std::nullopt : std::optional(found->prefix);
}

/// Stands for the default namespace inside an element that has one of several, so that each child declares its own.
constexpr std::string_view any_namespace = "\1";

/// The declaration, if any, that makes the namespace of the element `name` the default one.
std::string default_declaration(const NameTest& name, const NamespaceContext& context) {
  const std::string uri = context.uri_for(name, false);
  return context.uri_of("") == uri ? "" : declaration_text({"", uri});
}

/// The default namespace inside the element of `item`, where no element has a prefix. A loop shares what is inside it
/// with its `$like`.
std::string default_inside(const Item& item, const NamespaceContext& context) {
  std::vector<const Item*> items = {&item};
  if (item.level != nullptr && item.level->owner->recursion != nullptr && item.level->kind == Level::Kind::loop) {
    items = {item.level->owner->item, item.level->owner->recursion->item};
  }
  std::set<std::string> uris;
  for (const Item* sharer : items) {
    for (const NameTest& name : sharer->node->step.names) uris.insert(context.uri_for(name, false));
  }
  return std::string(uris.size() == 1 ? *uris.begin() : any_namespace);
}

/// Without prefixes on elements, the root declares just those that attributes and values may need.
std::vector<NamespaceDeclaration> bindings_without_element_prefixes(const Plan& plan,
                                                                    std::vector<NamespaceDeclaration> bindings) {
  const auto has_name = [&](Step::Kind kind, const std::string& uri) {
    return std::ranges::any_of(plan.items, [&](const Item& item) {
      const auto is_in_it = [&](const NameTest& name) {
        return name.uri == plan.mapping.namespaces.first_listed(uri) && !(uri == xsi_namespace && name.local != "type");
      };
      return item.kind == kind && std::ranges::any_of(item.node->step.names, is_in_it);
    });
  };
  const bool has_type_names = has_name(Step::Kind::attribute, std::string(xsi_namespace));
  std::erase_if(bindings, [&](const NamespaceDeclaration& binding) {
    return binding.prefix.empty() || (!has_type_names && has_name(Step::Kind::child, binding.uri) &&
                                      !has_name(Step::Kind::attribute, binding.uri));
  });
  return bindings;
}

/// Declares what it takes for `context` to bind each prefix as `wanted` does.
void rebind(NamespaceContext& context, const NamespaceContext& wanted, std::string& declarations) {
  std::vector<NamespaceDeclaration> bindings = wanted.bindings;
  bindings.push_back({"", std::string(wanted.uri_of(""))});
  for (const NamespaceDeclaration& binding : bindings) {
    if (context.uri_of(binding.prefix) == binding.uri) continue;
    context.bind(binding);
    declarations += declaration_text(binding);
  }
}

/// A value such as that of `xsi:type` has one of the root's prefixes, so its element must bind them as the root does.
void bind_prefixes_of_values(const Plan& plan, const std::vector<NamespaceDeclaration>& root_bindings, const Item& item,
                             NamespaceContext& context, std::string& declarations) {
  const auto needs_them = [&](const Item* holder) { return holder != nullptr && writes_qnames(plan, *holder); };
  if (!needs_them(&item) && !needs_them(item.text) && std::ranges::none_of(item.attributes, needs_them)) return;
  const auto has_namespace = [&](const NameTest& name) { return !context.uri_for(name, false).empty(); };
  const bool is_default_free = plan.mapping.xml.prefixes && std::ranges::all_of(item.node->step.names, has_namespace);
  for (const NamespaceDeclaration& binding : root_bindings) {
    if (binding.uri == xsi_namespace || context.uri_of(binding.prefix) == binding.uri) continue;
    if (binding.prefix.empty() && !is_default_free) continue;
    context.bind(binding);
    declarations += declaration_text(binding);
  }
}

/// A document in a text declares the namespaces of its own names.
void start_escaped_root(const Plan& plan, const std::vector<NamespaceDeclaration>& root_bindings, const Item& root,
                        NamespaceContext& context, std::string& declarations) {
  context.bindings.clear();
  if (!plan.mapping.xml.prefixes || root.kind != Step::Kind::child) return;
  std::set<std::string> element_uris;
  for (ItemId id = root.id; id < root.end; ++id) {
    if (plan.items[id].kind != Step::Kind::child) continue;
    for (const NameTest& name : plan.items[id].node->step.names) element_uris.insert(context.uri_for(name, false));
  }
  for (const NamespaceDeclaration& binding : root_bindings) {
    const bool is_needed = plan.mapping.namespaces.by_prefix || element_uris.contains(binding.uri);
    if (!is_needed || binding.uri.empty() || (binding.prefix.empty() && element_uris.contains(""))) continue;
    context.bind(binding);
    declarations += declaration_text(binding);
  }
}

/// ` xsi:nil="true"`, with a declaration if `context` needs one.
std::string nil_attribute_for(NamespaceContext context) {
  std::string declarations;
  const std::string attribute = ' ' + qualifier(nil_attribute(), true, context, declarations) + "nil=\"true\"";
  return declarations + attribute;
}

}  // namespace

const NameTest& nil_attribute() {
  static const NameTest name{"xsi", "nil", std::string(xsi_namespace)};
  return name;
}

std::string qualifier(const NameTest& name, bool is_attribute, NamespaceContext& context, std::string& declarations) {
  const std::string uri = context.uri_for(name, is_attribute);
  std::optional<std::string> prefix = prefix_in_scope(context, name, uri, is_attribute);
  if (!prefix) {
    prefix = uri.empty() ? "" : unused_prefix(context, name.prefix);
    context.bind({*prefix, uri});
    declarations += declaration_text({*prefix, uri});
  }
  return prefix->empty() ? "" : *prefix + ':';
}

bool is_xsi_attribute(const Item& item, std::string_view local) {
  if (item.kind != Step::Kind::attribute) return false;
  const NameTest& name = item.node->step.names.front();
  return name.local == local && name.uri == xsi_namespace;
}

bool writes_qnames(const Plan& plan, const Item& item) {
  const auto is_qname = [&](FieldId id) { return plan.mapping.fields[id].format == qname_format; };
  return is_xsi_attribute(item, "type") || std::ranges::any_of(item.node->fields, is_qname);
}

NamespaceContext NamespaceContext::of_version(const Namespaces& namespaces, std::size_t version) {
  NamespaceContext context;
  for (const std::vector<std::string>& list : namespaces.lists)
    context.listed_uris[list.front()] = list[version < list.size() ? version : 0];
  return context;
}

const std::string& NamespaceContext::in_version(const std::string& uri) const {
  const auto found = listed_uris.find(uri);
  return found == listed_uris.end() ? uri : found->second;
}

std::string NamespaceContext::uri_for(const NameTest& name, bool is_attribute) const {
  if (is_attribute && name.uri.value_or("").empty()) return "";
  return name.uri ? in_version(*name.uri) : unbound_uri;
}

void NamespaceContext::bind(const NamespaceDeclaration& declaration) {
  const auto found = std::ranges::find(bindings, declaration.prefix, &NamespaceDeclaration::prefix);
  (found == bindings.end() ? bindings.emplace_back() : *found) = declaration;
}

std::string_view NamespaceContext::uri_of(std::string_view prefix) const {
  const auto found = std::ranges::find(bindings, prefix, &NamespaceDeclaration::prefix);
  return found == bindings.end() ? std::string_view() : found->uri;
}

Tags::Tags(const Plan& plan, std::size_t version)
    : plan_(plan), fragments_(plan.items.size()), loop_contexts_(plan.levels.size()) {
  NamespaceContext context = NamespaceContext::of_version(plan.mapping.namespaces, version);
  root_bindings_ = bindings_for_root(plan, context);
  context.bindings =
      plan.mapping.xml.prefixes ? root_bindings_ : bindings_without_element_prefixes(plan, root_bindings_);
  std::string declarations;
  for (const NamespaceDeclaration& binding : context.bindings) declarations += declaration_text(binding);
  add(plan.root(), context, declarations);
}

Tags::Tags(const Plan& plan, const Item& top, const NamespaceContext& context)
    : plan_(plan),
      root_bindings_(context.listed_uris.empty() ? plan.root_bindings
                                                 : bindings_for_root(plan, {.listed_uris = context.listed_uris})),
      loop_contexts_(plan.levels.size()) {
  // A `$like` writes the items of its loop, which may lie outside `top`.
  const bool has_recursion = std::ranges::any_of(plan.levels, &Level::is_recursion);
  first_ = has_recursion ? 0 : top.id;
  fragments_.resize((has_recursion ? plan.items.size() : top.end) - first_);
  if (top.kind != Step::Kind::attribute) {
    add(top, context, "");
    return;
  }
  NamespaceContext own = context;
  std::string declarations;
  const NameTest& name = top.node->step.names.front();
  const std::string opening = ' ' + qualifier(resolved(top, name, own), true, own, declarations) + name.local + "=\"";
  fragments_[top.id - first_].first.open = arena_.copy(declarations + opening);
}

/// Under `namespaces: as-written` a name is written as it is spelt, so its prefix must be bound where it goes.
NameTest Tags::resolved(const Item& item, NameTest name, const NamespaceContext& context) const {
  if (!plan_.mapping.namespaces.by_prefix || name.uri) return name;
  name.uri = context.uri_of(name.prefix);
  if (name.prefix.empty() || !name.uri->empty()) return name;
  throw Error(ErrorCode::mapping, item.node->place,
              fmt::format("build cannot write {}: nothing binds its prefix to a namespace", name.text()),
              fmt::format("replace `as-written` with namespaces: {{{}: URI}}", name.prefix));
}

void Tags::add(const Item& item, NamespaceContext context, std::string declarations) {
  if (item.is_escaped_root) start_escaped_root(plan_, root_bindings_, item, context, declarations);
  // The elements inside a `$like` are written with the fragments that they have inside its loop.
  std::optional<NamespaceContext>* const loop_context = item.level ? &loop_contexts_[item.level->owner->id] : nullptr;
  const bool recurs = loop_context != nullptr && item.level->is_recursion() && loop_context->has_value();
  const bool has_prefixes = plan_.mapping.xml.prefixes;
  if (recurs) {
    NamespaceContext wanted = **loop_context;
    if (!has_prefixes) wanted.bind({"", std::string(context.uri_of(""))});
    rebind(context, wanted, declarations);
  } else if (item.kind == Step::Kind::child) {
    bind_prefixes_of_values(plan_, root_bindings_, item, context, declarations);
  }

  Fragments& fragments = fragments_[item.id - first_];
  if (item.content == Item::Content::whole_markup) fragments.foreign_context = item.id == 1 || is_foreign(context);
  std::vector<std::string> names;
  std::vector<std::string> defaults;  // for each name, its declaration of the default namespace
  for (const NameTest& name : item.node->step.names) {
    const std::string prefix =
        has_prefixes ? qualifier(resolved(item, name, context), false, context, declarations) : "";
    names.push_back(prefix + (name.local == "*" ? "" : name.local));
    defaults.push_back(has_prefixes ? "" : default_declaration(name, context));
  }
  if (!has_prefixes && !names.empty()) context.bind({"", default_inside(item, context)});
  for (const Item* attribute : item.attributes) {
    const NameTest& name = attribute->node->step.names.front();
    const std::string opening =
        ' ' + qualifier(resolved(*attribute, name, context), true, context, declarations) + name.local + "=\"";
    if (!recurs) fragments_[attribute->id - first_].first.open = arena_.copy(opening);
  }
  if (item.nil) fragments.nil = arena_.copy(nil_attribute_for(context));

  fragments.all.clear();
  for (std::size_t index = 0; index < names.size(); ++index) {
    const std::string& name = names[index];
    const bool is_wild = item.node->step.names[index].local == "*";
    fragments.all.push_back({arena_.copy('<' + name + (is_wild ? "" : defaults[index] + declarations)),
                             arena_.copy("</" + name + (is_wild ? "" : ">")),
                             is_wild ? arena_.copy(defaults[index] + declarations) : Cell()});
  }
  if (!names.empty()) {
    fragments.first = fragments.all.front();
    fragments.leaf_open = arena_.copy(std::string(fragments.first.open.text()) + '>');
  }
  if (item.content == Item::Content::inner_markup) fragments.foreign_context = is_foreign(context);

  if (recurs) return;
  if (loop_context != nullptr && item.level->kind == Level::Kind::loop) *loop_context = context;
  add_inside(item, context);
}

bool Tags::is_foreign(NamespaceContext context) const {
  std::string differences;
  rebind(context, {root_bindings_}, differences);
  return !differences.empty();
}

void Tags::add_inside(const Item& item, const NamespaceContext& context) {
  if (item.text != nullptr) add(*item.text, context, "");
  for (const Item* child : item.children) {
    // A `$like` that is the top already keeps the fragments for its own context.
    if (fragments_[child->id - first_].all.empty()) add(*child, context, "");
  }
}

std::vector<NamespaceDeclaration> bindings_for_root(const Plan& plan, NamespaceContext context) {
  for (const Namespaces::Binding& binding : plan.mapping.namespaces.bindings) {
    const std::string& uri = context.in_version(binding.uri);
    if (binding.prefix != "xml" && !uri.empty()) context.bind({binding.prefix, uri});
  }
  const auto is_in_no_namespace = [&](const Item& item) {
    return item.kind == Step::Kind::child && context.uri_for(item.node->step.names.front(), false).empty();
  };
  const NameTest& root = plan.root().node->step.names.front();
  if (root.prefix.empty() && context.uri_of("").empty() && std::ranges::none_of(plan.items, is_in_no_namespace)) {
    context.bind({"", context.uri_for(root, false)});
  }
  std::string unused;
  for (const Item& item : plan.items) {
    if (item.nil) qualifier(nil_attribute(), true, context, unused);
    for (const NameTest& name : item.node->step.names) {
      const bool is_attribute = item.kind == Step::Kind::attribute;
      if (!context.uri_for(name, is_attribute).empty()) qualifier(name, is_attribute, context, unused);
    }
  }
  return context.bindings;
}

std::optional<PickedName> pick_name(const Step& step, std::string_view name) {
  const std::size_t colon = name.find(':');
  const bool has_prefix = colon != std::string_view::npos;
  const std::string_view prefix = has_prefix ? name.substr(0, colon) : "";
  const std::string_view local = has_prefix ? name.substr(colon + 1) : name;
  std::optional<PickedName> without_prefix;
  for (std::size_t index = 0; index < step.names.size(); ++index) {
    const NameTest& test = step.names[index];
    if (test.local != "*" && test.local != local) continue;
    if (test.prefix == prefix) return PickedName{index, local};
    if (!has_prefix && !without_prefix) without_prefix = {index, local};
  }
  return without_prefix;
}

}  // namespace xmlmap::building
