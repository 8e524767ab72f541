#include "model/load/draft.hpp"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>
#include <array>
#include <sstream>

#include "model/load/mapping_xpath.hpp"
#include "model/load/path.hpp"
#include "model/support/limit_errors.hpp"

namespace xmlmap {
namespace {

struct ColumnDirective {
  std::string_view name;
  Field::Role role;
  TypeKind kind;
};

constexpr auto column_directives = std::to_array<ColumnDirective>({
    {"$column", Field::Role::value, TypeKind::text},
    {"$name", Field::Role::name, TypeKind::text},
    {"$namespace", Field::Role::namespace_uri, TypeKind::text},
    {"$position", Field::Role::position, TypeKind::integer},
    {"$present", Field::Role::present, TypeKind::boolean},
    {"$any", Field::Role::any, TypeKind::inner_xml},
    {"$file", Field::Role::file, TypeKind::text},
    {"$line", Field::Role::line, TypeKind::integer},
});

bool has_value(const Draft& draft) {
  const auto is_there = [&](std::string_view directive) { return draft.directives.find(directive) != nullptr; };
  return std::ranges::any_of(value_directives, is_there) || draft.children_by_step.contains("text()");
}

/// `patterns` are names with `|` between them, in which `*` is any text. One with no prefix fits any prefix.
bool is_named_like(const Step& step, const std::string& patterns) {
  std::istringstream list(patterns);
  for (std::string pattern; std::getline(list, pattern, '|');) {
    const std::string name = pattern.find(':') == std::string::npos ? step.names.front().local : step.text();
    if (::fnmatch(pattern.c_str(), name.c_str(), 0) == 0) return true;
  }
  return false;
}

class Drafter {
 public:
  explicit Drafter(Mapping& mapping) : mapping_(mapping) {}

  void read_map(const Yaml& map, Draft& draft, std::size_t depth) {
    for (const YamlEntry& entry : map.entries) {
      const std::string word = entry.key.substr(0, entry.key.find(' '));
      if (word == "$sequence" || word == "$choice") {
        read_unnamed_loop(entry, word, draft, depth);
      } else if (entry.key == "$any") {
        add_directive(entry, child_of(draft, {Step::Kind::any}, entry.key, entry.place));
      } else if (entry.key.starts_with('$')) {
        add_directive(entry, draft);
      } else {
        read_path(entry, draft, depth);
      }
    }
  }

  /// Applies every `$each` at or below `draft`, the innermost first, since an element keeps what it has.
  void spread_attributes(Draft& draft) {
    for (const auto& child : draft.children) spread_attributes(*child);
    const Yaml* const rules = draft.directives.find("$each");
    for (const YamlEntry& rule : rules != nullptr ? std::span(rules->entries) : std::span<const YamlEntry>()) {
      const auto is_attribute = [](const YamlEntry& entry) {
        return entry.key.starts_with('@') && entry.value.is_map();
      };
      if (rule.value.entries.empty() || !std::ranges::all_of(rule.value.entries, is_attribute)) {
        fail_at(rule.place, "$each needs names of elements, each with attributes for build to write",
                R"($each: {"*Amount": {"@currencyID": {$ref: currency}}})");
      }
      if (!give_attributes(rule, draft)) {
        fail_at(rule.place, fmt::format("no element here has a value and a name like {}", in_quotes(rule.key)));
      }
    }
  }

 private:
  /// False if no element fits the rule.
  bool give_attributes(const YamlEntry& rule, Draft& draft) {
    bool fits = draft.step.is_element() && has_value(draft) && is_named_like(draft.step, rule.key);
    for (const YamlEntry& attribute : fits ? std::span(rule.value.entries) : std::span<const YamlEntry>()) {
      if (!draft.children_by_step.contains(attribute.key)) read_path(attribute, draft, 1);
    }
    for (const auto& child : draft.children) fits |= give_attributes(rule, *child);
    return fits;
  }

  static Draft& child_of(Draft& parent, const Step& step, const std::string& spelt, const Place& place) {
    const bool is_top = parent.step.kind == Step::Kind::document;
    if (is_top && !step.is_element()) {
      fail_at(place, spelt + " stands outside the root element", "the tree starts with the root element's name");
    }
    if (!is_top && !parent.step.is_element() && !parent.step.is_unnamed()) {
      fail_at(place, fmt::format("{} cannot have {} inside it", parent.step.text(), spelt));
    }
    if (parent.step.is_unnamed() && (step.kind == Step::Kind::attribute || step.kind == Step::Kind::text)) {
      fail_at(place, fmt::format("{} has no element of its own, so it has no {}", parent.step.text(), spelt));
    }
    Draft*& child = parent.children_by_step[spelt];
    if (child == nullptr) child = parent.children.emplace_back(std::make_unique<Draft>(Draft{step, place})).get();
    return *child;
  }

  void read_path(const YamlEntry& entry, Draft& parent, std::size_t depth) {
    if (entry.key.starts_with('/') && !entry.key.starts_with("//") && depth > 0) {
      fail_at(entry.place, "a path from the root cannot stand inside another",
              "move it to the top of the tree, or use $xpath");
    }
    Draft* draft = &parent;
    for (const Step& step : parse_path(entry.key, mapping_, entry.place)) {
      if (++depth > mapping_.limits.mapping_depth) throw mapping_too_deep(mapping_.limits, entry.place);
      draft = &child_of(*draft, step, step.text(), entry.place);
    }
    if (entry.value.is_map()) return read_map(entry.value, *draft, depth);
    if (!entry.value.is_scalar()) {
      fail_at(entry.place, entry.key + " needs a column name, or a map of what is inside it",
              entry.value.kind == Yaml::Kind::list ? "to repeat an element, give it $loop: TABLE"
                                                   : "for an element with neither, write {}");
    }
    add_directive(draft->implied.emplace_back(YamlEntry{"$column", entry.place, entry.value}), *draft);
  }

  void read_unnamed_loop(const YamlEntry& entry, const std::string& word, Draft& parent, std::size_t depth) {
    const std::size_t name_at = entry.key.find_first_not_of(' ', word.size());
    if (name_at == std::string::npos || entry.value.entries.empty()) {
      fail_at(entry.place, word + " needs a table's name before the colon, and elements under it",
              word + " TABLE: {a: a, b: b}");
    }
    Draft& draft =
        child_of(parent, {word == "$choice" ? Step::Kind::choice : Step::Kind::sequence}, entry.key, entry.place);
    const Yaml table{Yaml::Kind::scalar, entry.place, entry.key.substr(name_at)};
    if (draft.implied.empty()) add_directive(draft.implied.emplace_back(YamlEntry{"$loop", entry.place, table}), draft);
    read_map(entry.value, draft, depth + 1);
  }

  void add_directive(const YamlEntry& entry, Draft& draft) {
    draft.directives.add(entry);
    if (entry.key == "$xpath") {
      for (const YamlEntry& column : entry.value.entries) {
        const std::string& expression = scalar_of(column, "an XPath expression");
        check_xpath(expression, mapping_, column.value.place);
        add_field(parse_typed_name(column.key, column.place), Field::Role::xpath, column.place, draft).xpath =
            expression;
      }
    }
    const auto* const directive = std::ranges::find(column_directives, entry.key, &ColumnDirective::name);
    if (directive == column_directives.end()) return;
    TypedName column = parse_typed_name(entry.value.text, entry.value.place);
    if (directive->role != Field::Role::value) {
      const Type fixed{directive->kind};
      if (column.type.value_or(fixed) != fixed) {
        fail_at(entry.value.place, fmt::format("{} is always of type {}", entry.key, fixed.name()));
      }
      column.type = fixed;
    }
    add_field(column, directive->role, entry.place, draft);
  }

  Field& add_field(const TypedName& column, Field::Role role, const Place& place, Draft& draft) {
    draft.fields.push_back(mapping_.fields.size());
    return mapping_.fields.emplace_back(
        Field{.name = column.name, .type = column.type.value_or(Type{}), .role = role, .place = place});
  }

  Mapping& mapping_;
};

}  // namespace

std::unique_ptr<Draft> draft_tree(const Yaml& tree, Mapping& mapping) {
  auto document = std::make_unique<Draft>(Draft{{Step::Kind::document}, tree.place});
  Drafter drafter(mapping);
  drafter.read_map(tree, *document, 0);
  drafter.spread_attributes(*document);
  return document;
}

}  // namespace xmlmap
