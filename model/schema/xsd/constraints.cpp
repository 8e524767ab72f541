#include "model/schema/xsd/constraints.hpp"

#include <boost/algorithm/string/split.hpp>
#include <fmt/core.h>

#include "model/schema/types/atomic_value.hpp"

namespace xmlmap {
namespace {

using ConstraintPath = IdentityConstraint::Path;

bool take_start(std::string_view& text, std::string_view start) {
  if (!text.starts_with(start)) return false;
  text.remove_prefix(start.size());
  return true;
}

std::vector<std::string> parts_between(std::string_view text, char mark) {
  std::vector<std::string> parts;
  return boost::split(parts, text, [mark](char c) { return c == mark; });
}

std::optional<IdentityConstraint::NameTest> read_name_test(std::string_view text, XsdNode node, bool is_attribute) {
  IdentityConstraint::NameTest test;
  if (const std::size_t colon = text.find(':'); colon != std::string_view::npos) {
    const std::optional<std::string_view> uri = node.namespace_of(text.substr(0, colon));
    if (!uri) return std::nullopt;
    test.uri = *uri;
    text.remove_prefix(colon + 1);
  }
  if (text == "*") return test;
  if (!is_name_without_colon(text)) return std::nullopt;
  return IdentityConstraint::NameTest{.uri = test.uri.value_or(is_attribute ? "" : node.xpath_default_namespace()),
                                      .local = std::string(text)};
}

/// `text` has no white space.
std::optional<ConstraintPath> read_constraint_path(std::string_view text, XsdNode node) {
  ConstraintPath path{.starts_at_any_depth = take_start(text, ".//")};
  for (const std::string& part : parts_between(text, '/')) {
    if (path.attribute) return std::nullopt;
    if (part == ".") continue;
    std::string_view step = part;
    const bool is_attribute = take_start(step, "@") || take_start(step, "attribute::");
    if (!is_attribute) take_start(step, "child::");
    const auto test = read_name_test(step, node, is_attribute);
    if (!test || (is_attribute && node.tag() == "selector")) return std::nullopt;
    if (is_attribute) {
      path.attribute = test;
    } else {
      path.steps.push_back(*test);
    }
  }
  return path;
}

}  // namespace

std::vector<IdentityConstraint::Path> XsdConstraints::read_paths(XsdNode node) {
  std::string text = node.token("xpath");
  std::erase_if(text, [](unsigned char c) { return c <= ' '; });
  std::vector<ConstraintPath> paths;
  for (const std::string& alternative : parts_between(text, '|')) {
    if (std::optional<ConstraintPath> path = read_constraint_path(alternative, node)) {
      paths.push_back(std::move(*path));
    } else {
      types_.note(node.error(fmt::format("{} is no path for an xs:{}", in_quotes(alternative), node.tag()),
                             "write child names with declared prefixes, as in .//p:a/p:b; a field may end in @name"));
    }
  }
  return paths;
}

std::vector<const IdentityConstraint*> XsdConstraints::read(XsdNode element) {
  using Kind = IdentityConstraint::Kind;
  std::vector<const IdentityConstraint*> constraints;
  for (const XsdNode node : element.children()) {
    if (node.tag().ends_with("Type") || node.tag() == "alternative") continue;
    IdentityConstraint& constraint = schema_.constraints.emplace_back();
    constraint.kind = node.tag() == "key" ? Kind::key : node.tag() == "keyref" ? Kind::reference : Kind::unique;
    constraint.name = node.token("name");
    for (const XsdNode part : node.children()) {
      if (part.tag() == "selector") constraint.selector = read_paths(part);
      if (part.tag() == "field") constraint.fields.push_back({.text = part.token("xpath"), .paths = read_paths(part)});
    }
    if (constraint.selector.empty() || constraint.fields.empty()) {
      types_.note(node.error(fmt::format("an xs:{} needs an xs:selector and an xs:field", node.tag())));
    }
    if (!by_name_.emplace(ExpandedName{node.file().target, constraint.name}, &constraint).second) {
      types_.note(node.error(fmt::format("another key or reference is named {} too", constraint.name)));
    }
    if (constraint.kind == Kind::reference) references_.emplace_back(node, &constraint);
    constraints.push_back(&constraint);
  }
  return constraints;
}

void XsdConstraints::link_references() {
  for (const auto& [node, reference] : references_) {
    const std::string name = node.token("refer");
    const auto key = by_name_.find(node.resolve(name));
    if (key == by_name_.end() || key->second->kind == IdentityConstraint::Kind::reference) {
      types_.note(node.error(fmt::format("no element has an xs:key or xs:unique named {}", name)));
    } else if (key->second->fields.size() != reference->fields.size()) {
      types_.note(node.error(fmt::format("a reference needs as many fields as {} has", name)));
    } else {
      reference->referred = key->second;
    }
  }
}

}  // namespace xmlmap
