#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "importer/talend/components/xml_tree.hpp"
#include "importer/talend/translation.hpp"

namespace xmlmap::importing {
namespace {

/// A row of the table ROOT, GROUP or LOOP, with those of its attributes and namespaces.
struct ListedElement {
  std::string path;
  bool is_main = false;
  std::optional<long long> order;
  TreeNode node;
};

TreeNode listed_node(const Options& row, const std::string& column) {
  const std::string kind = row.raw("ATTRIBUTE");
  const std::string path = row.raw("PATH");
  using enum TreeNode::Kind;
  return {.column = {stripped(path.substr(path.rfind('/') + 1))},
          .kind = kind == "attri" ? attribute
                  : kind == "ns"  ? declaration
                                  : element,
          .expression = column,
          .constant = column.empty() ? row.raw("VALUE") : ""};
}

/// With `flow`, only its rows: a tFileOutputMSXML has FLOW or FLOW:COLUMN where the others have COLUMN.
std::vector<ListedElement> listed_elements(const Component& component, const std::string& flow) {
  std::vector<ListedElement> elements;
  for (const std::string table : {"ROOT", "GROUP", "LOOP"}) {
    const std::size_t before = elements.size();
    for (const Options& row : component.table(table)) {
      std::string column = row.raw("COLUMN");
      if (!flow.empty() && parts_of(column, ":").front() != flow) continue;
      if (!flow.empty()) column.erase(0, flow.size() + 1);
      TreeNode node = listed_node(row, column);
      if (node.kind != TreeNode::Kind::element) {
        if (elements.empty()) throw Untranslatable("its tree starts with no element");
        elements.back().node.children.push_back(std::move(node));
        continue;
      }
      node.is_loop = table == "LOOP" && elements.size() == before;
      node.is_group = table == "GROUP" && row.raw("ATTRIBUTE") == "main";
      elements.push_back(
          {row.raw("PATH"), row.raw("ATTRIBUTE") == "main" || node.is_loop, whole_number(row.raw("ORDER")), node});
    }
  }
  return elements;
}

/// The parent of an element on the way to the loop is the last such before it; of any other, the nearest.
TreeNode assembled(const std::vector<ListedElement>& elements, std::size_t at) {
  std::vector<std::size_t> children;
  for (std::size_t i = at + 1; i < elements.size(); ++i) {
    const std::string above = elements[i].path.substr(0, elements[i].path.rfind('/'));
    if (above != elements[at].path) continue;
    const auto is_rival = [&](const ListedElement& other) {
      return other.path == above && (other.is_main || !elements[i].is_main);
    };
    if (is_rival(elements[at]) && std::none_of(&elements[at + 1], &elements[i], is_rival)) children.push_back(i);
  }

  std::ranges::stable_sort(children, {}, [&](std::size_t i) { return elements[i].order; });
  TreeNode node = elements[at].node;
  for (const std::size_t child : children) node.children.push_back(assembled(elements, child));
  return node;
}

TreeNode listed_tree(const Component& component, const std::string& flow = "") {
  constexpr std::ptrdiff_t deepest = 200;
  const std::vector<ListedElement> elements = listed_elements(component, flow);
  for (const ListedElement& element : elements) {
    if (std::ranges::count(element.path, '/') > deepest)
      throw Untranslatable("its tree is more than 200 elements deep");
  }
  if (elements.empty()) throw Untranslatable("it has no tree");
  TreeNode root = assembled(elements, 0);
  const auto is_element = [](const TreeNode* node) { return node->kind == TreeNode::Kind::element; };
  if (std::ranges::count_if(root.branch(), is_element) != std::ssize(elements) || root.loops().size() != 1) {
    throw Untranslatable("its tree has no loop, or an element with no parent");
  }
  return root;
}

Value value_of_node(const Translation& translation, const Rows& rows, const TreeNode& node, bool trims) {
  const Component& component = translation.component;
  FlowColumn column = rows.column(node.expression);
  const Column described = own_column(component, column);
  if (column.value.kind == TypeKind::xml &&
      (component.is_on("ADD_DOCUMENT_AS_NODE") || component.type == "tFileOutputXML"))
    return column.value;
  if (described.type == "Object") translation.note(described.name + " is written as text, also where it holds markup.");
  if (!described.default_value.empty()) {
    const Value fallback = converted(translation.value(described.default_value), column.value.kind);
    column.value.sql = fmt::format("coalesce({}, {})", column.value.sql, fallback.sql);
  }
  Value value = as_text(column, described, marks_of(component));
  if (trims && column.value.kind == TypeKind::text && node.kind == TreeNode::Kind::element)
    value.sql = "normalize_space(" + value.sql + ')';
  return value;
}

TreeFeed feed_of(const Translation& translation, const TreeNode& root, Rows rows, bool trims) {
  TreeFeed feed{root.loops().front(), std::move(rows)};
  for (const TreeNode* node : root.branch()) {
    if (node->kind == TreeNode::Kind::declaration) continue;
    if (!node->expression.empty()) feed.values[node] = value_of_node(translation, feed.rows, *node, trims);
    if (node->kind == TreeNode::Kind::element && node->constant.starts_with('<') && node->constant.ends_with('>') &&
        !node->constant.starts_with("<![")) {
      feed.values[node] = converted(text_literal(node->constant), TypeKind::xml);
    }
  }
  return feed;
}

TreeRules rules_of(const Component& component) {
  const bool marks_nil = component.is_on("OUTPUT_AS_XSD");
  const bool writes_empty = component.is_on("CREATE_EMPTY_ELEMENT", true);
  return {.writes_empty_elements = writes_empty,
          .writes_null_attributes = component.is_on("ADD_EMPTY_ATTRIBUTE"),
          .writes_unmapped_attributes = writes_empty && component.is_on("ADD_UNMAPPED_ATTRIBUTE"),
          .marks_nil = marks_nil,
          .appends = component.is_on("MERGE"),
          .needs_stored_rows = component.is_on("DELETE_EMPTYFILE")};
}

/// The rows of a component that splits its output, and the number of each row's file.
std::pair<Rows, std::optional<Value>> in_parts(const Translation& translation) {
  if (!translation.component.is_on("SPLIT")) return {translation.input(), std::nullopt};
  Rows rows = settled(translation.script, translation.input());
  const std::size_t size = translation.component.count("SPLIT_EVERY").value_or(1000);
  const Value part{fmt::format("integer(trunc(({} - 1) / {}))", rows.row_number().sql, size), TypeKind::integer};
  return {std::move(rows), part};
}

void write_to_file(const Translation& translation, Run build, bool appends) {
  const Component& component = translation.component;
  build.name = component.name;
  build.purpose = fmt::format("{} the file of {}.", appends ? "Adds to" : "Writes", component.name);
  build.output =
      component.is_on("SPLIT") ? ShellWord::result_of("numbered_name", translation.file()) : translation.file();
  build.mapping["xml"]["encoding"] = component.encoding();
  build.mapping["xml"]["indent"] = component.is_on("PRETTY_COMPACT") ? "0" : "2";
  for (const char* option : {"--append", "--on-conflict", "keep"}) {
    if (appends) build.options.push_back(ShellWord::literal(option));
  }
  if (component.is_on("DELETE_EMPTYFILE") && build.stored_tables.size() == 1) {
    translation.script.add_command("! longer_than 1", build.stored_tables, " ||");
  }
  translation.script.add_run(std::move(build));
}

void add_prolog(const Component& component, YamlDraft& mapping) {
  if (!component.is_on("FILE_VALID") || component.is_on("MERGE")) return;
  if (component.is_on("DTD_VALID", true)) {
    mapping["xml"]["doctype"] = fmt::format("{} SYSTEM \"{}\"", component.text("DTD_NAME", "Root"),
                                            component.text("DTD_SYSTEMID", "Talend.dtd"));
  } else if (component.is_on("XSL_VALID")) {
    mapping["xml"]["stylesheet"] = component.text("XSL_HREF", "Talend.xsl");
  }
}

/// Talend points the root at a schema that allows nearly anything.
void add_loose_schema(const Translation& translation, const TreeNode& root, const ShellWord& path,
                      const ShellWord& name, Run& build) {
  Script& script = translation.script;
  YamlDraft unused;
  const std::string step = TreeNames(root, unused).of(root);
  const std::string xsd = fmt::format(
      "<xs:schema xmlns:xs=\"http://www.w3.org/2001/XMLSchema\">\n  <xs:element name=\"{}\"/>\n</xs:schema>\n",
      step.substr(step.find(':') + 1));
  translation.note("the XSD that is written beside the document declares only its root.");
  script.add_command("copy_file", {script.add_file(translation.component.name, "xsd", xsd), path});
  build.mapping["tree"][step]["@xsi:noNamespaceSchemaLocation"]["$ref"] = "schema_location";
  build.mapping["params"]["schema_location"] = "";
  build.options = {ShellWord::literal("--set"), ShellWord::literal("schema_location=") + name};
}

/// Flows share a group only if they declare the same namespaces on it. `known` has the declarations by path.
void tell_groups_apart(TreeNode& node, const std::string& path,
                       std::map<std::string, std::vector<std::string>>& known) {
  std::string declarations;
  for (TreeNode& child : node.children) {
    if (child.kind == TreeNode::Kind::declaration)
      declarations += fmt::format("{}={} ", child.column.name, child.constant);
    if (child.kind == TreeNode::Kind::element) tell_groups_apart(child, path + '/' + child.column.name, known);
  }
  if (!node.is_group || declarations.empty()) return;
  std::vector<std::string>& variants = known[path];
  const std::size_t index = std::ranges::find(variants, declarations) - variants.begin();
  if (index == variants.size()) variants.push_back(declarations);
  if (index > 0) node.occurrence = index + 1;
}

TreeNode simple_tree(const Component& component, const Rows& rows) {
  TreeNode tree{.column = {component.text("ROW_TAG", "row")}, .is_loop = true};
  const std::vector<Options>& groups = component.table(component.is_on("USE_DYNAMIC_GROUPING") ? "GROUP_BY" : "");
  const std::vector<Options>& entries = component.table("MAPPING");
  for (std::size_t i = 0; i < rows.columns.size(); ++i) {
    const Options entry = i < entries.size() ? entries[i] : Options();
    const std::string& column = rows.columns[i].column.name;
    if (std::ranges::any_of(groups, [&](const Options& group) { return group.raw("COLUMN") == column; })) continue;
    tree.children.push_back({.column = {entry.is_on("SCHEMA_COLUMN_NAME", true) ? column : entry.text("LABEL")},
                             .kind = entry.is_on("AS_ATTRIBUTE") ? TreeNode::Kind::attribute : TreeNode::Kind::element,
                             .expression = column});
  }
  for (auto group = groups.rbegin(); group != groups.rend(); ++group) {
    const TreeNode key{{group->text("LABEL")}, TreeNode::Kind::attribute, group->raw("COLUMN")};
    tree = {.column = {group->raw("COLUMN")}, .is_group = true, .children = {key, tree}};
  }
  const std::vector<Options>& roots = component.table("ROOT_TAGS");
  for (auto root = roots.rbegin(); root != roots.rend(); ++root)
    tree = {.column = {root->text("TAG")}, .children = {tree}};
  return roots.empty() ? TreeNode{.column = {"root"}, .children = {tree}} : tree;
}

}  // namespace

void write_advanced_xml(const Translation& translation) {
  const Component& component = translation.component;
  component.refuse_if_on({"USESTREAM"});
  if (component.is_on("MERGE")) component.refuse_if_on({"SPLIT"});
  const TreeNode root = listed_tree(component);
  auto [rows, part] = in_parts(translation);
  // Before there was an option, the mode that builds in memory always trimmed.
  const bool trims = component.raw("GENERATION_MODE") != "Null" && component.is_on("TRIM", true);
  TreeFeed feed = feed_of(translation, root, std::move(rows), trims);
  feed.document = part;
  const TreeRules rules = rules_of(component);
  Run build = build_of_tree(translation.script, root, {feed}, rules);
  add_prolog(component, build.mapping);
  if (rules.marks_nil) {
    const ShellWord path = ShellWord::result_of("schema_path", translation.file());
    add_loose_schema(translation, root, path, ShellWord::result_of("last_part", path), build);
  }
  write_to_file(translation, std::move(build), rules.appends);
  translation.give(translation.input());
}

void write_multi_xml(const Translation& translation) {
  const Component& component = translation.component;
  if (!component.is_on("ESCAPE_TEXT", true)) throw Untranslatable("text cannot be written without escaping");
  TreeRules rules = rules_of(component);
  rules.appends = true;
  if (rules.needs_stored_rows) translation.script.add_command("rm -f --", {translation.file()});
  bool exists = false;
  std::map<std::string, std::vector<std::string>> declarations;
  for (const Rows& rows : translation.inputs()) {
    TreeNode root = listed_tree(component, rows.label);
    tell_groups_apart(root, "", declarations);
    const TreeFeed feed = feed_of(translation, root, rows, component.is_on("TRIM_TEXT", true));
    write_to_file(translation, build_of_tree(translation.script, root, {feed}, rules), std::exchange(exists, true));
  }
}

void write_xml_field(const Translation& translation) {
  const Component& component = translation.component;
  const TreeNode root = listed_tree(component);
  TreeFeed feed = feed_of(translation, root, translation.input(), false);
  std::vector<std::string> keys;
  for (const Options& entry : component.table("GROUPBYS")) {
    const Value& key = feed.rows.column(entry.raw("INPUT_COLUMN")).value;
    keys.push_back(in_key(key));
    if (!entry.raw("OUTPUT_COLUMN").empty()) feed.kept.push_back({identifier(entry.raw("OUTPUT_COLUMN")), key});
  }
  if (!keys.empty()) feed.document = Value{joined(keys, " || ")};
  const TreeRules rules = rules_of(component);
  Run build = build_of_tree(translation.script, root, {feed}, rules);
  if (rules.marks_nil)
    add_loose_schema(translation, root, translation.file("XSD_FILE"), translation.file("XSD_FILE"), build);

  Rows rows = rows_of_documents(translation.script, translation.label(), std::move(build), {}, feed.kept);
  const std::string head = component.is_on("REMOVE_HEADER")
                               ? "\n"
                               : fmt::format("<?xml version=\"1.0\" encoding=\"{}\"?>\n\n", component.encoding());
  const Value document = rows.columns[0].value;
  rows.documents.reset();
  rows.columns.clear();
  for (const Column& column : component.columns()) {
    Value value = converted({}, column.kind());
    if (std::ranges::count(feed.kept, column.name, &NamedValue::name) > 0) value.sql = column.name;
    if (column.name == component.raw("XMLFIELD")) {
      value = column.kind() == TypeKind::xml
                  ? document
                  : Value{fmt::format("{} || {} || '\n'", text_literal(head).sql, document.sql)};
    }
    rows.columns.push_back({column, value});
  }
  translation.give(rows);
}

void write_simple_xml(const Translation& translation) {
  const Component& component = translation.component;
  if (component.is_on("INPUT_IS_DOCUMENT")) {
    component.refuse_if_on({"SPLIT"});
    const Rows rows = translation.input();
    write_to_file(translation, documents_in(translation.script, rows, rows.column(component.raw("DOCUMENT_COL"))),
                  false);
  } else {
    auto [rows, part] = in_parts(translation);
    const TreeNode root = simple_tree(component, rows);
    TreeFeed feed = feed_of(translation, root, std::move(rows), false);
    feed.document = part;
    TreeRules rules = rules_of(component);
    rules.writes_null_attributes = true;
    write_to_file(translation, build_of_tree(translation.script, root, {feed}, rules), false);
  }
  translation.give(translation.input());
}

}  // namespace xmlmap::importing
