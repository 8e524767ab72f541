#include "mapper/building/plan/written_tree.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "mapper/build.hpp"
#include "model/predicate_nodes.hpp"
#include "model/support/nearest.hpp"

namespace xmlmap::building {
namespace {

bool has_predicate(const Step& step) { return !step.values.empty() || step.position || !step.xpath.empty(); }

/// The steps under `node` that have no predicate.
std::vector<Step> plain_steps(const Node& node) {
  std::vector<Step> plain;
  for (const Node& child : node.children) {
    if (!has_predicate(child.step) && !child.required_by_schema && !child.only_ignores()) plain.push_back(child.step);
  }
  return plain;
}

bool is_shadowed(const Node& child, const std::vector<Step>& plain) {
  return has_predicate(child.step) && !child.has_condition &&
         std::ranges::count(plain, Step{child.step.kind, child.step.names}) > 0;
}

void drop_shadowed_children(Node& node) {
  const std::vector<Step> plain = plain_steps(node);
  std::erase_if(node.children, [&](const Node& child) { return is_shadowed(child, plain); });
}

void note_shadowed_children(const Node& node, std::vector<std::string>& notes) {
  const std::vector<Step> plain = plain_steps(node);
  for (const Node& child : node.children) {
    if (child.only_ignores()) continue;
    if (is_shadowed(child, plain)) {
      notes.push_back(fmt::format(
          "{}: build does not write {}, since the plain {} stands beside it; to write both, add $when: true",
          child.place.text(), child.step.text(), Step{child.step.kind, child.step.names}.text()));
    } else {
      note_shadowed_children(child, notes);
    }
  }
}

/// `q[3]` can only be third if two come before it.
void complete_numbered_children(Node& node) {
  std::vector<Node>& children = node.children;
  for (std::size_t at = 0; at < children.size(); ++at) {
    if (!children[at].step.position) continue;
    Step wanted = children[at].step;
    const auto is_alike = [&](const Node& other) { return are_numbered_alike(other.step, wanted); };
    wanted.position = 1 + std::count_if(children.begin(), children.begin() + at, is_alike);
    const auto found = std::ranges::find(children, wanted, &Node::step);
    if (found != children.end()) {
      std::rotate(children.begin() + at, found, found + 1);
    } else {
      children.insert(children.begin() + at, {.step = wanted, .place = node.place, .scope = node.scope});
    }
  }
}

void keep_only(const std::string& root, Node& tree) {
  std::vector<std::string> names;
  names.reserve(tree.children.size());
  for (const Node& child : tree.children) names.push_back(child.step.text());
  const bool is_exact = std::ranges::count(names, root) > 0;
  std::erase_if(tree.children, [&](const Node& child) {
    return is_exact ? child.step.text() != root : !child.step.text().ends_with(':' + root);
  });
  if (tree.children.empty()) {
    throw Error(ErrorCode::usage, tree.place, "the tree has no root " + in_quotes(root), suggestion(root, names));
  }
}

class TreeChecker {
 public:
  explicit TreeChecker(const Mapping& mapping) : mapping_(mapping) {}

  void prepare(Node& node, ScopeId outer_scope) {
    std::erase_if(node.children, [](const Node& child) { return child.only_ignores(); });
    drop_shadowed_children(node);
    check_step(node);
    check_content(node);
    if (node.like) check_recursion(node, outer_scope);
    add_predicate_nodes(node);
    complete_numbered_children(node);
    check_attributes(node);
    for (Node& child : node.children) prepare(child, node.scope);
  }

 private:
  [[noreturn]] static void refuse(const Node& node, std::string_view why, std::string hint) {
    throw Error(ErrorCode::mapping, node.place, fmt::format("build cannot write {}: {}", node.step.text(), why),
                std::move(hint));
  }

  void check_step(const Node& node) const {
    constexpr std::size_t highest_number = 10'000;
    const Step& step = node.step;
    if (step.kind == Step::Kind::descendant) refuse(node, "it may stand at any depth", "give its full path");
    if (!step.xpath.empty() && !node.has_condition) {
      refuse(node, "its predicate is XPath", "use a number, or a value as in [@type='home'], or add a $when");
    }
    if (step.position > highest_number) refuse(node, "its number is above 10000", "use a $loop");
    if (step.names.size() > 1 || (!step.names.empty() && step.names.front().local == "*")) {
      if (step.kind == Step::Kind::attribute) refuse(node, "it has no one name", "give each attribute a key");
      const bool is_markup = markup_kind(node) == TypeKind::xml;
      if (!node.like && !is_markup && !mapping_.field_on(node, Field::Role::name)) {
        refuse(node, "nothing says which name to write", "add $name: COLUMN");
      }
    }
    if (step.kind != Step::Kind::document) return;
    if (node.children.empty()) refuse(node, "all of it is ignored", "name a root that has columns");
    if (node.children.size() > 1)
      refuse(node.children[1], "it is a second root", "build one kind of document at a time, with --root NAME");
    if (!node.children.front().step.is_element()) refuse(node.children.front(), "it is no root element", "name one");
  }

  [[nodiscard]] TypeKind markup_kind(const Node& node) const {
    const std::optional<FieldId> column = mapping_.field_on(node, Field::Role::value);
    return column ? mapping_.fields[*column].type.kind : TypeKind::text;
  }

  void check_content(Node& node) const {
    if (!mapping_.field_on(node, Field::Role::value) || mapping_.has_column_inside_too(node)) return;
    const bool holds_attributes = markup_kind(node) == TypeKind::xml;
    const auto is_covered = [&](const Node& child) {
      return holds_attributes || child.step.kind != Step::Kind::attribute;
    };
    std::erase_if(node.children, [&](const Node& child) {
      const bool is_supplied = child.required_by_schema && child.fields.empty() && child.children.empty();
      return is_covered(child) && (is_supplied || child.step.kind == Step::Kind::text);
    });
    if (std::ranges::any_of(node.children, is_covered)) {
      refuse(node, "its $column holds what the keys under it hold too", "map its own text with text()");
    }
  }

  void check_recursion(const Node& node, ScopeId outer_scope) {
    const std::string& table = mapping_.scopes[node.scope].name;
    if (outer_scope != node.scope || !recursive_.insert(node.scope).second) {
      refuse(node, fmt::format("parent_{}_row does not say which of several places a row has", table),
             "keep one $like, with no loop or group between it and its loop");
    }
  }

  static void check_attributes(const Node& node) {
    std::set<std::pair<std::string, std::string>> names;
    if (node.null == Node::Null::nil) names.emplace(xsi_namespace, "nil");
    for (const Node& child : node.children) {
      if (child.step.kind != Step::Kind::attribute) continue;
      const NameTest& name = child.step.names.front();
      const std::string uri = name.uri.value_or("");
      if (uri.empty() && name.local == "xmlns") refuse(child, "it declares a namespace", "use `namespaces`");
      if (!names.emplace(uri, name.local).second) refuse(child, "its element has it already", "remove one of the two");
    }
  }

  const Mapping& mapping_;
  std::set<ScopeId> recursive_;
};

}  // namespace

Node written_tree(const Mapping& mapping, const std::string& root) {
  Node tree = mapping.tree;
  if (!root.empty()) keep_only(root, tree);
  TreeChecker(mapping).prepare(tree, document_scope);
  return tree;
}

std::vector<std::string> notes_on_unwritten_steps(const Mapping& mapping) {
  std::vector<std::string> notes;
  note_shadowed_children(mapping.tree, notes);
  return notes;
}

bool are_numbered_alike(const Step& a, const Step& b) {
  return a.position && b.position && a.names == b.names && a.values == b.values;
}

}  // namespace xmlmap::building

std::optional<std::string> xmlmap::why_not_buildable(const Mapping& mapping) {
  try {
    static_cast<void>(building::written_tree(mapping));
  } catch (const Error& error) {
    return error.place().text() + ": " + error.cause();
  }
  return std::nullopt;
}
