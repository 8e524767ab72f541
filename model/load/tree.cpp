#include <fmt/core.h>

#include <algorithm>
#include <initializer_list>
#include <map>

#include "model/load/draft.hpp"
#include "model/qname.hpp"
#include "model/support/nearest.hpp"
#include "model/value/convert.hpp"
#include "model/value/date_pattern.hpp"

namespace xmlmap {
namespace {

using Names = std::initializer_list<std::string_view>;

bool is_among(std::string_view name, Names names) { return std::ranges::find(names, name) != names.end(); }

bool suits(std::string_view directive, const Step& step) {
  const bool is_about_text =
      std::ranges::count(value_directives, directive) > 0 ||
      is_among(directive, {"$many", "$separator", "$default", "$required", "$first-row", "$trim", "$format", "$null"});
  if (directive == "$ignore") return true;
  switch (step.kind) {
    case Step::Kind::document:
      return is_among(directive, {"$trim", "$assert", "$each"});
    case Step::Kind::attribute:
      return is_about_text || directive == "$present";
    case Step::Kind::text:
      return is_about_text || directive == "$cdata";
    case Step::Kind::sequence:
    case Step::Kind::choice:
      return is_among(directive, {"$loop", "$key", "$whole", "$keep-parent", "$trim", "$assert", "$each"});
    default:
      return true;
  }
}

void require_beside(const Keys& keys, Names directives, bool is_there, std::string_view needed) {
  for (const std::string_view directive : directives) {
    if (keys.find(directive) && !is_there) {
      fail_at(keys.place(directive), fmt::format("{} needs {} beside it", directive, needed));
    }
  }
}

void allow_one_of(const Keys& keys, std::span<const std::string_view> directives) {
  const YamlEntry* first = nullptr;
  for (const YamlEntry* entry : keys.entries()) {
    if (std::ranges::count(directives, entry->key) == 0) continue;
    if (first) {
      fail_at(entry->place, fmt::format("{} and {} cannot stand on one node", first->key, entry->key),
              first->key == "$column" && entry->key == "$value" ? "for a value to use in place of null, write $default"
                                                                : "");
    }
    first = entry;
  }
}

enum class Grouping { none, by_value, consecutive };

void check_directives(const Draft& draft) {
  const Keys& keys = draft.directives;
  for (const YamlEntry* entry : keys.entries()) {
    if (suits(entry->key, draft.step)) continue;
    const bool is_top = draft.step.kind == Step::Kind::document;
    fail_at(entry->place,
            fmt::format("{} cannot stand on {}", entry->key, is_top ? "the top of the tree" : draft.step.text()),
            "put it under an element");
  }
  if (keys.find("$like") && (keys.entries().size() > 1 || !draft.children.empty())) {
    fail_at(keys.place("$like"),
            "an element with $like takes everything from its loop, so nothing can stand beside it");
  }
  const bool is_loop = keys.find("$loop") != nullptr;
  const bool is_group = keys.word<Grouping>("$group").value_or(Grouping::none) != Grouping::none;
  if (is_group) allow_one_of(keys, Names{"$loop", "$group"});
  allow_one_of(keys, value_directives);
  require_beside(keys, {"$keep-parent", "$optional"}, is_loop, "$loop");
  require_beside(keys, {"$key", "$whole"}, is_loop || is_group, "$loop or $group");
  require_beside(keys, {"$default", "$required", "$first-row"}, keys.find("$column") != nullptr, "$column");
  require_beside(keys, {"$format"}, keys.find("$column") || keys.find("$compute"), "$column or $compute");
  require_beside(keys, {"$many"}, !draft.fields.empty(), "a column");
  require_beside(keys, {"$separator"}, keys.word<Field::Many>("$many") == Field::Many::join, "$many: join");
  if (keys.word<Node::Null>("$null") == Node::Null::nil && !draft.step.is_element()) {
    fail_at(keys.place("$null"), "only an element can be nil");
  }
}

/// A default may be written in plain form, or as the XML would have it.
std::optional<std::string> plain_default(const Yaml& value, const Field& field) {
  Arena arena;
  Cell cell = arena.copy(value.text);
  const ValueReader reader(field.type, {.pattern = field.format});
  if (!reader.read(cell, arena) && !ValueReader(field.type).read(cell, arena)) {
    fail_at(value.place, "$default: " + reader.misfit(value.text).reason);
  }
  return cell.is_null() ? std::nullopt : std::optional<std::string>(cell.text());
}

void read_value_directives(const Draft& draft, Field& field) {
  const Keys& keys = draft.directives;
  if (field.type.is_markup() && !draft.step.is_element()) {
    fail_at(field.place, fmt::format("only an element has {}", field.type.name()));
  }
  if (field.many == Field::Many::join && !field.type.is_verbatim()) {
    fail_at(keys.place("$many"), fmt::format("joined values are text, not {}", field.type.name()),
            "remove the type, or give the element a $loop");
  }
  field.separator = keys.text("$separator").value_or(field.separator);
  field.required = keys.flag("$required").value_or(false);
  field.first_row = keys.flag("$first-row").value_or(false);
  if (const auto pattern = keys.text("$format")) {
    const bool is_qname = *pattern == qname_format && field.type.kind == TypeKind::text;
    if (const auto fault = is_qname ? std::nullopt : pattern_fault(*pattern, field.type))
      fail_at(keys.place("$format"), "$format: " + *fault);
    field.format = *pattern;
  }
  if (const Yaml* value = keys.find("$default")) field.default_value = plain_default(*value, field);
}

/// What one path of a column states holds for all of them.
template <class Value>
void share(Value Field::*member, std::string_view directive, Field& first, const Field& other) {
  const Value unstated = Field{}.*member;
  if (other.*member == unstated) return;
  if (first.*member != unstated && first.*member != other.*member) {
    fail_at(other.place,
            fmt::format("the column {} has another {} on line {}", first.name, directive, first.place.line),
            "it holds for all paths of the column, so state it once");
  }
  first.*member = other.*member;
}

void share_rules(Field& first, const Field& other) {
  share(&Field::many, "$many", first, other);
  share(&Field::separator, "$separator", first, other);
  share(&Field::default_value, "$default", first, other);
  share(&Field::required, "$required", first, other);
  share(&Field::first_row, "$first-row", first, other);
}

void check_further_path(const Field& first, const Field& other) {
  if (first.name != other.name || first.role != Field::Role::value || other.role != Field::Role::value) {
    fail_at(other.place, fmt::format("there is a column {} on line {} already", first.name, first.place.line),
            "the columns of one table need names that differ in more than case");
  }
}

class TreeReader {
 public:
  TreeReader(Mapping& mapping, Stage stage) : mapping_(mapping), stage_(stage) {}

  Node read(const Draft& draft, const Node& parent, bool outer_trim) {
    check_directives(draft);
    const Keys& keys = draft.directives;
    if (keys.find("$namespace") && (parent.step.kind != Step::Kind::document || draft.step.kind != Step::Kind::child))
      fail_at(keys.place("$namespace"), "only the root element can have $namespace");
    if (parent.is_ignored && keys.flag("$ignore") == false) {
      fail_at(keys.place("$ignore"), "$ignore: true holds for the whole branch around this",
              "move it to the parts that are left on purpose");
    }
    Node node{.step = draft.step, .place = draft.place, .scope = parent.scope, .fields = draft.fields};
    node.is_ignored = keys.flag("$ignore").value_or(parent.is_ignored);
    node.has_fixed_value = keys.find("$value") != nullptr;
    node.null = keys.word<Node::Null>("$null").value_or(node.null);
    node.is_escaped = keys.flag("$escaped").value_or(false);
    node.cdata = keys.flag("$cdata").value_or(false);
    open_scope(draft, node);

    const bool trim = keys.flag("$trim").value_or(outer_trim);
    for (const FieldId id : node.fields) read_field(draft, id, node.scope, trim);
    const std::size_t loops_before = mapping_.tables.size() + recursions_;
    for (const auto& child : draft.children) node.children.push_back(read(*child, node, trim));
    if (node.opens_scope && !node.like) close_scope(node.scope, mapping_.tables.size() + recursions_ > loops_before);
    return node;
  }

  /// Puts the scope's columns in the order in which they are written, and joins the paths that name one column.
  void settle_fields(ScopeId id) {
    Scope& scope = mapping_.scopes[id];
    std::ranges::sort(scope.fields);
    std::map<std::string, FieldId> seen;
    for (const FieldId field_id : scope.fields) {
      Field& field = mapping_.fields[field_id];
      const auto [entry, is_new] = seen.emplace(lower_case(field.name), field_id);
      if (is_new) continue;
      Field& first = mapping_.fields[entry->second];
      check_further_path(first, field);
      first.has_several_paths = field.has_several_paths = true;
      field.same_as = entry->second;
      if (states_type(field_id)) share_type(entry->second, field_id);
    }
    for (const FieldId field_id : scope.fields) {
      Field& field = mapping_.fields[field_id];
      Field& first = mapping_.fields[mapping_.column_of(field_id)];
      field.type = first.type;
      if (field.role == Field::Role::value) read_value_directives(*values_.at(field_id), field);
      share_rules(first, field);
    }
    for (const FieldId field_id : scope.fields)
      share_rules(mapping_.fields[field_id], mapping_.fields[mapping_.column_of(field_id)]);
    std::erase_if(scope.fields, [&](FieldId field) { return mapping_.fields[field].same_as.has_value(); });
  }

 private:
  [[nodiscard]] bool states_type(FieldId id) const {
    const Yaml& column = values_.at(id)->directives.required("$column");
    return parse_typed_name(column.text, column.place).type.has_value();
  }

  void share_type(FieldId first_id, FieldId other_id) {
    Field& first = mapping_.fields[first_id];
    const Field& other = mapping_.fields[other_id];
    if (first.type != other.type && (first.type != Type() || states_type(first_id))) {
      fail_at(other.place,
              fmt::format("there is a column {} on line {} already, of type {}", first.name, first.place.line,
                          first.type.name()),
              "rename one; or, for one column at several paths, give each the same type");
    }
    first.type = other.type;
  }

  void open_scope(const Draft& draft, Node& node) {
    const Keys& keys = draft.directives;
    const Grouping grouping = keys.word<Grouping>("$group").value_or(Grouping::none);
    if (const Yaml* table = keys.find("$like")) return open_recursion(*table, node);
    const Yaml* table = keys.find("$loop");
    if (table == nullptr && grouping == Grouping::none) return;
    mapping_.scopes.push_back({.kind = table ? Scope::Kind::loop : Scope::Kind::group,
                               .name = table ? table->text : draft.step.text(),
                               .parent = node.scope,
                               .place = keys.place(table ? "$loop" : "$group"),
                               .consecutive = grouping == Grouping::consecutive,
                               .whole = keys.flag("$whole").value_or(false),
                               .keep_parent = keys.flag("$keep-parent").value_or(false),
                               .optional = keys.flag("$optional").value_or(mapping_.scopes[node.scope].optional)});
    node.scope = mapping_.scopes.size() - 1;
    node.opens_scope = true;
    if (table == nullptr) return;
    Scope& loop = mapping_.scopes.back();
    loop.row_number = add_generated(loop.name + "_row", Field::Role::row_number, node.scope);
    loop.table = add_table(mapping_, {.name = loop.name, .loops = {node.scope}, .place = loop.place});
  }

  void open_recursion(const Yaml& table, Node& node) {
    std::vector<std::string> names;
    for (ScopeId id = node.scope; id != document_scope; id = mapping_.scopes[id].parent) {
      Scope& loop = mapping_.scopes[id];
      if (loop.kind != Scope::Kind::loop) continue;
      names.push_back(loop.name);
      if (loop.name != table.text) continue;
      if (!loop.enclosing_row) {
        loop.enclosing_row = add_generated("parent_" + loop.name + "_row", Field::Role::enclosing_row, id);
      }
      node.scope = id;
      node.opens_scope = node.like = true;
      ++recursions_;
      return;
    }
    fail_at(table.place, fmt::format("$like: there is no loop {} around this element", table.text),
            suggestion(table.text, names));
  }

  void close_scope(ScopeId id, bool has_loops) {
    settle_fields(id);
    Scope& scope = mapping_.scopes[id];
    if (scope.kind == Scope::Kind::group && !has_loops && stage_ == Stage::finished) {
      fail_at(scope.place, "a group needs a loop under it, whose rows carry its columns", "use $loop: TABLE instead");
    }
    if (scope.row_number && has_loops) scope.key = {*scope.row_number};
  }

  FieldId add_generated(std::string name, Field::Role role, ScopeId scope) {
    mapping_.fields.push_back({.name = std::move(name),
                               .type = {TypeKind::integer},
                               .role = role,
                               .scope = scope,
                               .place = mapping_.scopes[scope].place});
    return mapping_.fields.size() - 1;
  }

  void read_field(const Draft& draft, FieldId id, ScopeId scope, bool trim) {
    Field& field = mapping_.fields[id];
    field.scope = scope;
    field.trim = trim;
    mapping_.scopes[scope].fields.push_back(id);
    const bool is_value = field.role == Field::Role::value;
    field.many = draft.directives.word<Field::Many>("$many").value_or(field.many);
    if (field.many == Field::Many::join && !is_value) field.many = Field::Many::first;
    if (is_value) values_.emplace(id, &draft);
  }

  Mapping& mapping_;
  Stage stage_;
  std::size_t recursions_ = 0;
  std::map<FieldId, const Draft*> values_;  ///< of each `$column`
};

}  // namespace

TableId add_table(Mapping& mapping, Table table) {
  check_name(table.name, "table", table.place);
  table.text = mapping.text;
  mapping.tables.push_back(std::move(table));
  return mapping.tables.size() - 1;
}

void check_table_names(const Mapping& mapping) {
  std::map<std::string, const Table*> seen;
  for (const Table& table : mapping.tables) {
    const auto [first, is_new] = seen.emplace(lower_case(table.name), &table);
    if (is_new) continue;
    fail_at(table.place,
            fmt::format("there is a table {} on line {} already", first->second->name, first->second->place.line),
            "tables need names that differ in more than case; one loop can match several elements as a|b");
  }
}

void read_tree(const Draft& document, Mapping& mapping, Stage stage) {
  TreeReader reader(mapping, stage);
  mapping.tree = reader.read(document, {}, false);
  reader.settle_fields(document_scope);
  check_table_names(mapping);
  if (mapping.tables.empty() && stage == Stage::finished) {
    fail_at(document.place, "the tree has no $loop, so there is no table",
            "put $loop: TABLE on the element that repeats, or on the root for a row per document");
  }
}

}  // namespace xmlmap
