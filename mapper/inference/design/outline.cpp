#include "mapper/inference/design/outline.hpp"

#include <algorithm>

#include "mapper/inference/design/words.hpp"
#include "model/step.hpp"
#include "model/support/utf8.hpp"

namespace xmlmap::inference {
namespace {

/// With one table, so few values from outside its loop go into its rows. More get a table of their own.
constexpr std::size_t most_carried_columns = 4;
constexpr std::size_t longest_comment = 40;

/// On one line, and cut between characters.
std::string shortened(std::string_view text) {
  std::string line;
  for (const char c : text) {
    if (line.size() >= longest_comment && starts_character(c)) return line + "…";
    const bool is_space = static_cast<unsigned char>(c) <= ' ' || c == 0x7F;
    if (!is_space || (!line.empty() && line.back() != ' ')) line += is_space ? ' ' : c;
  }
  if (line.ends_with(' ')) line.pop_back();
  return line;
}

/// Null if the schema does not say. A DTD has no types, so there too the samples decide.
const ValueRule* text_rule(const Shape& shape) {
  static const ValueRule any_text;
  if (shape.content == nullptr || (shape.content->schema().is_dtd() && shape.count > 0)) return nullptr;
  const ElementType& type = *shape.content->types().front();
  if (!shape.content->wildcards().empty()) return nullptr;
  const auto has_same_kind = [&](const ElementType* other) { return other->value.kind == type.value.kind; };
  const bool is_typed = type.has_text && std::ranges::all_of(shape.content->types(), has_same_kind);
  return shape.content->leaves().empty() && is_typed ? &type.value : &any_text;
}

std::string reason_for(Markup markup) {
  switch (markup) {
    case Markup::mixed:
      return "text mixed with elements";
    case Markup::narrative:
      return "a text with paragraphs, lists or tables";
    case Markup::spaced:
      return "xml:space keeps the white space between its elements";
    case Markup::open:
      return "any elements";
    case Markup::recursive:
      return "stopped here: the nesting goes on";
    case Markup::deep:
      return "stopped here: --depth sets how deep infer goes";
    case Markup::no:
      break;
  }
  return "";
}

bool is_xsi(const AttributeShape& attribute, std::string_view local) {
  return attribute.name.uri() == xsi_namespace && attribute.name.local() == local;
}

/// True if `$null: nil` brings back each occurrence, since a null can mean nothing else.
bool null_means_nil(const Shape& shape, const Shape& parent) {
  const auto nil = std::ranges::find_if(shape.attributes, [](const AttributeShape& one) { return is_xsi(one, "nil"); });
  if (shape.nils == 0 || nil->count != shape.nils || shape.is_loop() || !parent.is_loop()) return false;
  const auto keeps_row = [&](const auto& other) { return other.count == parent.count; };
  return shape.count == parent.count && (std::ranges::any_of(parent.attributes, keeps_row) ||
                                         std::ranges::any_of(parent.children, [&](const Shape& other) {
                                           return keeps_row(other) && other.nils == 0 && !other.is_loop() &&
                                                  !other.is_like;
                                         }));
}

bool has_value_column(const Shape& shape) {
  if (!shape.children.empty()) return false;
  if (shape.has_text) return true;
  if (shape.content == nullptr) return shape.attributes.empty();
  return shape.content->types().front()->has_text && (shape.content->leaves().empty() || shape.attributes.empty());
}

Branch outline_unnamed(const Shape& shape, const Shape& parent, Prefixes& prefixes) {
  const bool is_choice = shape.kind == Shape::Kind::choice;
  Branch branch{.kind = Branch::Kind::unnamed, .step = is_choice ? "$choice" : "$sequence", .is_loop = true};
  for (const Shape& child : shape.children) branch.children.push_back(outline_element(child, shape, prefixes));
  const std::string& first = branch.children.front().word;
  if (!is_choice) {
    branch.word = first + "_group";
  } else if (shape.children.size() == 2 || parent.kind != Shape::Kind::element) {
    branch.word = first + "_or_" + (shape.children.size() == 2 ? branch.children.back().word : "other");
  } else {
    branch.word = snake_case(parent.name.local()) + "_item";
  }
  return branch;
}

struct Tally {
  std::size_t tables = 0;
  std::size_t outer_columns = 0;
  bool has_large_outer_value = false;
};

void tally(const Branch& branch, bool is_outside, Tally& total) {
  total.tables += branch.is_loop ? 1 : 0;
  is_outside = is_outside && !branch.is_loop;
  if (is_outside) total.outer_columns += branch.columns.size();
  total.has_large_outer_value |= is_outside && std::ranges::any_of(branch.columns, &Column::may_be_large);
  for (const Branch& child : branch.children) tally(child, is_outside, total);
}

bool has_loops(const Branch& branch) {
  return std::ranges::any_of(branch.children,
                             [](const Branch& child) { return child.is_loop || child.is_like || has_loops(child); });
}

void drop_presence(Branch& branch) {
  std::erase_if(branch.columns, [](const Column& column) { return column.directive == "$present"; });
}

/// Reading passes over a row that is all null, so an outermost loop that has no key keeps its `$present`.
void drop_needless_presence(Branch& branch, bool is_inside_loop) {
  const bool has_other_value = std::ranges::any_of(branch.columns, [](const Column& column) {
    return column.directive == "$position" || column.directive == "$file" || column.directive == "$name";
  });
  if (branch.is_loop && (is_inside_loop || has_other_value || has_loops(branch))) drop_presence(branch);
  for (Branch& child : branch.children) drop_needless_presence(child, is_inside_loop || branch.is_loop);
}

/// Where the schema lies is no data, so it is a constant if the samples have one value for it.
void make_locations_constant(const Shape& root, Branch& branch) {
  for (const AttributeShape& attribute : root.attributes) {
    const std::string& value = attribute.values.example;
    if (root.count != 1 || value.empty() || value.size() == Values::longest_example) continue;
    if (!is_xsi(attribute, "schemaLocation") && !is_xsi(attribute, "noNamespaceSchemaLocation")) continue;
    for (Branch& child : branch.children) {
      if (child.kind != Branch::Kind::attribute || !child.step.ends_with(':' + attribute.name.local())) continue;
      child.columns.clear();
      child.settings = {{"$value", value}};
    }
  }
}

/// So many names in a loop are data, and the next document will have others.
constexpr std::size_t fewest_open_names = 20;

/// `a|b|c`, or a wildcard for the names of a namespace if that matches no sibling.
std::string step_for(const Shape& shape, const Shape& parent, Prefixes& prefixes) {
  const std::vector<ShapeName> names = shape.names();
  if (names.size() == 1) return prefixes.spell(shape.name.to_spell(/*is_attribute=*/false));
  const bool is_open = shape.site.repeats && !parent.is_partial &&
                       (names.size() >= fewest_open_names || std::ranges::any_of(names, &ShapeName::is_wildcard));
  std::set<std::string> sibling_uris;
  for (const Shape& sibling : parent.children) {
    for (const ShapeName& name : &sibling == &shape ? std::vector<ShapeName>() : sibling.names())
      sibling_uris.insert(name.uri());
  }
  const bool is_alone = parent.children.size() == 1 &&
                        std::ranges::all_of(names, [&](const ShapeName& one) { return one.uri() == shape.name.uri(); });
  std::string step;
  std::set<std::string> spelt;
  for (const ShapeName& name : names) {
    std::string one = prefixes.spell(name.to_spell(/*is_attribute=*/false));
    // Without a prefix, a wildcard matches every namespace.
    const std::size_t local = one.find(':') + 1;
    if (is_open && (local > 0 ? !sibling_uris.contains(name.uri()) : is_alone)) one = one.substr(0, local) + '*';
    if (spelt.insert(one).second) step += (step.empty() ? "" : "|") + one;
  }
  return step;
}

std::string word_for(const Shape& shape, const Shape& parent) {
  if (!shape.has_many_names()) return snake_case(shape.name.local());
  if (!shape.is_loop()) return "";
  std::vector<std::string> words;
  for (const ShapeName& name : shape.names()) words.push_back(name.is_wildcard() ? "" : snake_case(name.local()));
  const std::string shared = shared_words(words);
  return !shared.empty() ? shared : parent.name.is_wildcard() ? "item" : snake_case(parent.name.local()) + "_item";
}

Column name_column(const Shape& shape) {
  const auto is_called_name = [](const auto& part) { return snake_case(part.name.local()) == "name"; };
  const bool is_taken =
      std::ranges::any_of(shape.attributes, is_called_name) || std::ranges::any_of(shape.children, is_called_name);
  return {.directive = "$name", .word = is_taken || !shape.is_loop() ? "element" : "name"};
}

Branch outline_named(const Shape& shape, const Shape& parent, Prefixes& prefixes) {
  Branch branch = shape.is_like ? outline_name(shape, parent, prefixes) : outline_values(shape, parent, prefixes);
  branch.is_loop = shape.is_loop() && !shape.is_like;
  branch.has_like = shape.has_like;
  branch.is_like = shape.is_like;
  if (shape.is_like) return branch;

  const bool is_nil_when_null = has_value_column(shape) && null_means_nil(shape, parent);
  if (is_nil_when_null) branch.settings["$null"] = "nil";
  for (const AttributeShape& attribute : shape.attributes) {
    if (!is_nil_when_null || !is_xsi(attribute, "nil"))
      branch.children.push_back(outline_attribute(attribute, shape, prefixes));
  }
  if (shape.has_text && !shape.children.empty()) branch.children.push_back(outline_text(shape));
  for (const Shape& child : shape.children) branch.children.push_back(outline_element(child, shape, prefixes));
  return branch;
}

}  // namespace

Column value_column(const Values& values, const ValueRule* rule, std::uint64_t count, std::string_view name,
                    std::string_view owner) {
  Column column{.kind = values.kind.value_or(TypeKind::text),
                .comment = shortened(values.example),
                .is_comment_a_value = !values.example.empty(),
                .is_qname = values.has_rebound_prefix,
                .may_be_large = values.has_large,
                .values = &values};
  if (rule == nullptr) {
    column.kind = column_kind(values, name, owner);
    return column;
  }
  const bool is_wider =
      Type{rule->kind}.is_number() && Type{column.kind}.is_number() && rule->kind != TypeKind::integer;
  column.kind = count == 0 || !values.kind || is_wider || column.kind == rule->kind ? rule->kind : TypeKind::text;
  if (column.comment.empty()) {
    std::string choices;
    for (const std::string& choice : rule->enumeration) choices += (choices.empty() ? "" : " | ") + choice;
    column.comment = shortened(choices);
  }
  return column;
}

void join_values(Branch& branch) {
  if (branch.columns.empty()) return;
  branch.columns.back().kind = TypeKind::text;
  branch.settings["$many"] = "join";
  // With white space in the separator, no value is refused for holding it.
  branch.settings["$separator"] = " | ";
}

Branch outline_name(const Shape& shape, const Shape& parent, Prefixes& prefixes) {
  Branch branch{.step = step_for(shape, parent, prefixes), .word = word_for(shape, parent)};
  if (const std::size_t colon = branch.step.find(':'); colon != std::string::npos && !shape.has_many_names())
    branch.prefix = branch.step.substr(0, colon);
  return branch;
}

Branch outline_values(const Shape& shape, const Shape& parent, Prefixes& prefixes) {
  Branch branch = outline_name(shape, parent, prefixes);
  std::vector<Column>& columns = branch.columns;
  if (shape.has_many_names()) columns.push_back(name_column(shape));
  if (shape.site.positioned)
    columns.push_back({.directive = "$position", .word = "position", .comment = "its place among its siblings"});
  if (shape.markup != Markup::no) {
    columns.push_back({.kind = TypeKind::inner_xml,
                       .comment = reason_for(shape.markup),
                       .may_be_large = true,
                       .values = &shape.values});
  } else if (has_value_column(shape)) {
    columns.push_back(
        value_column(shape.values, text_rule(shape), shape.count, shape.name.local(), parent.name.local()));
  } else if (shape.has_bare && !shape.has_text && !shape.has_many_names()) {
    columns.push_back({.directive = "$present", .word = "present", .comment = "it may be there, but empty"});
  }
  if (shape.has_many_names() && columns.back().directive == "$column") columns.back().word = "value";
  return branch;
}

Branch outline_attribute(const AttributeShape& attribute, const Shape& owner, Prefixes& prefixes) {
  const std::string step = prefixes.spell(attribute.name.to_spell(/*is_attribute=*/true));
  Branch branch{.kind = Branch::Kind::attribute, .step = '@' + step, .word = snake_case(attribute.name.local())};
  if (step != attribute.name.local()) branch.prefix = step.substr(0, step.find(':'));
  branch.columns = {
      value_column(attribute.values, attribute.rule, attribute.count, attribute.name.local(), owner.name.local())};
  return branch;
}

Branch outline_text(const Shape& shape) {
  return {.kind = Branch::Kind::text,
          .step = "text()",
          .word = "text",
          .columns = {value_column(shape.values, text_rule(shape), shape.count, shape.name.local(), "")}};
}

Branch outline_element(const Shape& shape, const Shape& parent, Prefixes& prefixes) {
  if (shape.kind == Shape::Kind::any) {
    return {.kind = Branch::Kind::any,
            .step = "$any",
            .word = "other",
            .columns = {{.comment = "any other elements, as markup"}}};
  }
  return shape.kind == Shape::Kind::element ? outline_named(shape, parent, prefixes)
                                            : outline_unnamed(shape, parent, prefixes);
}

Branch outline_root(const Shape& root, const Shape& top, std::uint64_t documents, Prefixes& prefixes) {
  Branch branch = outline_named(root, top, prefixes);
  make_locations_constant(root, branch);
  if (has_loops(branch)) drop_presence(branch);
  Tally total;
  tally(branch, true, total);
  // A schema's loop may have no rows to carry anything.
  const bool can_be_carried = total.tables == 1 && total.outer_columns <= most_carried_columns && root.count > 0 &&
                              !total.has_large_outer_value;
  branch.is_loop |= documents > 1 || total.tables == 0 || (total.outer_columns > 0 && !can_be_carried);
  if (prefixes.has_versions(root.name.uri()))
    branch.columns.insert(branch.columns.begin(), {.directive = "$namespace", .word = "namespace"});
  if (documents > 1) branch.columns.insert(branch.columns.begin(), {.directive = "$file", .word = "file"});
  drop_needless_presence(branch, false);
  return branch;
}

}  // namespace xmlmap::inference
