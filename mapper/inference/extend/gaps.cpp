#include "mapper/inference/extend/gaps.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "model/qname.hpp"

namespace xmlmap::inference {
namespace {

using Nodes = std::vector<const Node*>;

/// The keys under `node`, with those of its unnamed loops.
void list_keys(const Node& node, Nodes& keys) {
  for (const Node& child : node.children) {
    keys.push_back(&child);
    if (child.step.is_unnamed()) list_keys(child, keys);
  }
}

class GapFinder {
 public:
  GapFinder(const Mapping& mapping, Gaps& gaps) : mapping_(mapping), gaps_(gaps) {}

  void compare(const Node& node, const Shape& shape, Nodes at_any_depth) {
    if (node.like) return compare(*loops_.at(node.scope), shape, std::move(at_any_depth));
    if (node.opens_scope) loops_[node.scope] = &node;
    const std::optional<FieldId> value = mapping_.field_on(node, Field::Role::value);
    if (value && mapping_.fields[*value].type.kind == TypeKind::xml) return;
    Nodes keys;
    list_keys(node, keys);
    std::ranges::copy_if(keys, std::back_inserter(at_any_depth),
                         [](const Node* key) { return key->step.kind == Step::Kind::descendant; });

    Shape missing{.count = shape.count, .content = shape.content};
    for (const AttributeShape& attribute : shape.attributes) {
      if (!maps_attribute(node, keys, attribute.name)) missing.attributes.push_back(attribute);
      for (const Node* key : keys) {
        if (key->step.kind == Step::Kind::attribute && matches(*key, attribute.name))
          compare_values(*key, attribute.values);
      }
    }
    if (value && !mapping_.fields[*value].type.is_markup() && !shape.children.empty())
      gaps_.with_children.insert(*value);
    if (!value) compare_content(node, keys, shape, at_any_depth, missing);
    if (missing.has_text || !missing.attributes.empty() || !missing.children.empty()) {
      gaps_.by_node[&node].name = shape.name;
      gaps_.by_node[&node].merge(std::move(missing));
    }
  }

 private:
  static bool has_key(const Nodes& keys, Step::Kind kind) {
    return std::ranges::any_of(keys, [&](const Node* key) { return key->step.kind == kind; });
  }

  [[nodiscard]] bool matches(const Node& key, const ShapeName& name) const {
    return std::ranges::any_of(key.step.names,
                               [&](const NameTest& test) { return name.is_meant_by(test, mapping_, root_uri_); });
  }

  [[nodiscard]] bool maps_attribute(const Node& node, const Nodes& keys, const ShapeName& name) const {
    if (name.uri() == xsi_namespace && name.local() == "nil") return true;
    return std::ranges::any_of(
               keys, [&](const Node* key) { return key->step.kind == Step::Kind::attribute && matches(*key, name); }) ||
           std::ranges::any_of(node.step.values, [&](const ValuePredicate& predicate) {
             return predicate.elements.empty() && predicate.attribute &&
                    name.is_meant_by(*predicate.attribute, mapping_, root_uri_);
           });
  }

  /// Compares what `//` keys match under an element that is otherwise of no interest. False if they match nothing.
  bool compare_descendants(const Shape& shape, const Nodes& at_any_depth) {
    bool found = false;
    for (const Shape& child : shape.children) {
      const auto key = std::ranges::find_if(at_any_depth, [&](const Node* one) { return matches(*one, child.name); });
      if (key != at_any_depth.end()) compare(**key, child, at_any_depth);
      found |= key != at_any_depth.end() || compare_descendants(child, at_any_depth);
    }
    return found;
  }

  bool compare_child(const Nodes& keys, const Shape& child, const Nodes& at_any_depth) {
    Nodes matching = at_any_depth;
    std::ranges::copy_if(keys, std::back_inserter(matching),
                         [](const Node* key) { return key->step.kind == Step::Kind::child; });
    std::erase_if(matching, [&](const Node* key) { return !matches(*key, child.name); });
    // Beside a plain key, one with a predicate only picks out a value or two.
    const auto is_plain = [](const Node* key) {
      return key->step.values.empty() && !key->step.position && key->step.xpath.empty();
    };
    if (std::ranges::any_of(matching, is_plain)) std::erase_if(matching, std::not_fn(is_plain));
    for (const Node* key : matching) {
      compare_values(*key, child.values);
      const bool has_text_key =
          std::ranges::any_of(key->children, [](const Node& one) { return one.step.kind == Step::Kind::text; });
      const bool leaves_no_trace =
          !key->opens_scope && key->fields.empty() && !has_text_key && !key->constant && mapping_.schema_files.empty();
      if (child.has_bare && leaves_no_trace) change(*key, "is there but empty; give it $present");
      if (child.has_bare && leaves_no_trace && std::ranges::count(gaps_.bare, key) == 0) gaps_.bare.push_back(key);
      compare(*key, child, at_any_depth);
      const bool is_in_unnamed_loop = has_key(keys, Step::Kind::sequence) || has_key(keys, Step::Kind::choice);
      if (child.site.repeats && is_plain(key) && !is_in_unnamed_loop && takes_one(*key)) gaps_.repeating.insert(key);
    }
    return !matching.empty() || compare_descendants(child, at_any_depth);
  }

  /// True if a column at or under `node`, old or new, would refuse a second occurrence of it.
  [[nodiscard]] bool takes_one(const Node& node) const {
    const auto refuses = [&](FieldId id) { return mapping_.fields[id].many == Field::Many::refuse; };
    return !node.opens_scope &&
           (gaps_.by_node.contains(&node) || std::ranges::any_of(node.fields, refuses) ||
            std::ranges::any_of(node.children, [&](const Node& child) { return takes_one(child); }));
  }

  void compare_values(const Node& key, const Values& values) {
    const std::optional<FieldId> value = mapping_.field_on(key, Field::Role::value);
    if (!value) return;
    const Field& field = mapping_.fields[*value];
    if (!fits(field, values)) note(key, "has values that may be no " + field.type.name());
    const bool is_kept =
        field.type.is_verbatim() || !field.format.empty() || !values.kind || values.kind == field.type.kind ||
        (field.type.is_number() && field.type.kind != TypeKind::integer && Type{*values.kind}.is_number());
    if (!is_kept)
      change(key, fmt::format("has values that the type {} does not keep; make it text", field.type.name()));
    if (!is_kept || !fits(field, values)) {
      TypeKind& kind = gaps_.misfits.try_emplace(*value, values.kind.value_or(TypeKind::text)).first->second;
      if (kind != values.kind) kind = TypeKind::text;
    }
    if (values.has_rebound_prefix && !holds_qnames(mapping_, field, key.step)) {
      change(key, "has prefixes of several meanings; give it $format: qname");
    }
  }

  /// False only if the samples' first value shows it, since a type reads more spellings than it keeps.
  static bool fits(const Field& field, const Values& values) {
    Arena arena;
    Cell cell = arena.copy(values.example);
    return ValueReader(field.type, {.pattern = field.format}).read(cell, arena);
  }

  void compare_content(const Node& node, const Nodes& keys, const Shape& shape, const Nodes& at_any_depth,
                       Shape& missing) {
    if (shape.markup != Markup::no && !has_key(keys, Step::Kind::any)) {
      note(node, "holds markup that no new key can keep; give it a column of type inner-xml");
    }
    if (!shape.values.example.empty() && !node.constant && !has_key(keys, Step::Kind::text)) {
      missing.has_text = true;
      missing.values = shape.values;
    }
    std::vector<const Shape*> unmatched;
    for (const Shape& child : shape.children) {
      if (node.step.kind == Step::Kind::document) root_uri_ = child.name.uri();
      if (!compare_child(keys, child, at_any_depth) && !has_key(keys, Step::Kind::any)) unmatched.push_back(&child);
    }
    for (const Shape* child : unmatched) {
      Shape& copy = missing.children.emplace_back(*child);
      copy.site.index = missing.children.size() - 1;
      copy.site.follows.clear();
      for (const Shape* other : unmatched) {
        copy.site.follows.push_back(other->site.index < child->site.follows.size() &&
                                    child->site.follows[other->site.index]);
      }
    }
  }

  void note(const Node& node, const std::string& text) { add_line(gaps_.notes, node, text); }
  void change(const Node& node, const std::string& text) { add_line(gaps_.changes, node, text); }
  static void add_line(std::vector<std::string>& lines, const Node& node, const std::string& text) {
    const std::string line = fmt::format("{}: {} {}", node.place.text(), node.step.text(), text);
    if (std::ranges::count(lines, line) == 0) lines.push_back(line);
  }

  const Mapping& mapping_;
  Gaps& gaps_;
  std::map<ScopeId, const Node*> loops_;
  std::string root_uri_;
};

}  // namespace

std::optional<std::string> Gaps::first() const {
  std::set<std::string> lines;
  for (const auto& [node, gap] : by_node) {
    const std::string what = !gap.children.empty() ? gap.children.front().name.qualified()
                             : gap.has_text        ? "the text"
                                                   : '@' + gap.attributes.front().name.qualified();
    if (node->step.kind == Step::Kind::document) {
      const std::string& uri = gap.children.front().name.uri();
      lines.insert(fmt::format("it lacks the root {}{}", what, uri.empty() ? "" : " in the namespace " + uri));
    } else {
      lines.insert(fmt::format("it lacks {} in {}", what, node->step.text()));
    }
  }
  for (const Node* node : repeating) lines.insert(node->step.text() + " repeats");
  if (!lines.empty()) return *lines.begin();
  if (!changes.empty()) return changes.front();
  return notes.empty() ? std::nullopt : std::optional(notes.front());
}

Gaps find_gaps(const Mapping& mapping, const Shape& top) {
  Gaps gaps;
  GapFinder(mapping, gaps).compare(mapping.tree, top, {});
  return gaps;
}

}  // namespace xmlmap::inference
