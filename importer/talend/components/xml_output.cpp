#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "importer/talend/components/output_trees.hpp"
#include "importer/talend/translation.hpp"

namespace xmlmap::importing {
namespace {

Value value_of_node(const Translation& translation, const Rows& rows, const TreeNode& node, bool trims) {
  const Component& component = translation.component;
  FlowColumn column = rows.column(node.expression);
  const Column described = own_column(component, column);
  if (column.value.kind == TypeKind::xml &&
      (component.is_on("ADD_DOCUMENT_AS_NODE") || component.type == "tFileOutputXML"))
    return column.value;
  if (described.type == "Object")
    translation.note_difference(described.name + " is written as text, also where it holds markup.");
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
          .appends = component.is_on("MERGE")};
}

/// Starts a new document after each `size` rows. The rows must have no work.
Value number_of_part(const Rows& rows, std::size_t size) {
  if (size == 1) return {rows.row_number().sql + " - 1", TypeKind::integer};
  return {fmt::format("integer(trunc(({} - 1) / {}))", rows.row_number().sql, size), TypeKind::integer};
}

/// The input, with rows that `row_number` counts without gaps.
Rows numbered_input(const Translation& translation) {
  const Rows rows = translation.input();
  return rows.has_work() ? stored(translation.script, rows) : rows;
}

/// The rows of a component that splits its output, and the number of each row's file.
std::pair<Rows, std::optional<Value>> in_parts(const Translation& translation) {
  if (!translation.component.is_on("SPLIT")) return {translation.input(), std::nullopt};
  Rows rows = numbered_input(translation);
  const Value part = number_of_part(rows, translation.component.count("SPLIT_EVERY").value_or(1000));
  return {std::move(rows), part};
}

/// Adds the runs that write the component's file: the first replaces it unless `appends`, and the others add to it.
/// Gives the file that has the result by the end of the step.
ShellWord write_to_file(const Translation& translation, std::vector<Build> builds, bool appends) {
  const Component& component = translation.component;
  Script& script = translation.script;
  const bool splits = component.is_on("SPLIT");
  const bool needs_rows = component.is_on("DELETE_EMPTYFILE") && !splits;
  const ShellWord file = splits ? ShellWord::result_of("numbered_name", translation.file()) : translation.file();
  // One run publishes all or nothing by itself, unless it goes on past bad rows and is found to have failed only later.
  const Source& source = *builds.at(0).source;
  const bool is_staged =
      needs_rows || builds.size() > 1 || file == source.file.name() || (source.goes_on && !appends && !splits);
  ShellWord made = is_staged ? script.temporary_file(component.name, "xml") : file;
  if (is_staged && appends) script.add_command(fmt::format("[ ! -e {} ] || copy_file", file.code()), {file, made});
  if (!appends && !splits) script.note_replaced_output(file);

  for (Build& build : builds) {
    build.mapping.yaml["xml"]["encoding"] = component.encoding();
    build.mapping.yaml["xml"]["indent"] = component.is_on("PRETTY_COMPACT") ? "0" : "2";
    Run run = build.start_run(script);
    run.output = made;
    if (std::exchange(appends, true)) {
      run.add_option("--on-conflict", "keep");
      run.options.push_back(ShellWord::literal("--append"));
    }
    if (needs_rows && !run.goes_on)
      run.options.insert(run.options.end(), {ShellWord::literal("--report"), ShellWord::temporary("report")});
    script.add_run(run);
    if (needs_rows) script.add_command("remove_if_empty", {made});
  }
  if (is_staged)
    script.add_last_command((needs_rows ? fmt::format("[ ! -e {} ] || ", made.code()) : "") + "copy_file",
                            {made, file});
  return made;
}

void add_prolog(const Translation& translation, YamlDraft& mapping) {
  const Component& component = translation.component;
  if (!component.is_on("FILE_VALID") || component.is_on("MERGE")) return;
  if (component.is_on("DTD_VALID", true)) {
    mapping["xml"]["doctype"] = fmt::format("{} SYSTEM \"{}\"", component.text("DTD_NAME", "Root"),
                                            component.text("DTD_SYSTEMID", "Talend.dtd"));
  } else if (component.is_on("XSL_VALID")) {
    const std::string address = component.text("XSL_HREF", "Talend.xsl");
    const std::string type = address.ends_with(".css") ? "text/css" : "text/xsl";
    mapping["xml"]["stylesheet"] = address;
    if (component.text("XSL_TYPE", "text/xsl") != type) translation.note_difference("the stylesheet's type is " + type);
  }
}

/// Talend points the root at a schema that allows nearly anything.
void add_loose_schema(const Translation& translation, const TreeNode& root, const ShellWord& path,
                      const ShellWord& name, Build& build) {
  Script& script = translation.script;
  YamlDraft unused;
  const std::string step = TreeNames(root, unused).of(root);
  const std::string xsd = fmt::format(
      "<xs:schema xmlns:xs=\"http://www.w3.org/2001/XMLSchema\">\n  <xs:element name=\"{}\"/>\n</xs:schema>\n",
      step.substr(step.find(':') + 1));
  translation.note_difference("the XSD that is written beside the document declares only its root.");
  const std::string file = script.add_file(translation.component.name, "xsd", xsd);
  script.add_last_command("copy_file", {ShellWord::beside_script(file), path});
  build.mapping.yaml["tree"][step]["@xsi:noNamespaceSchemaLocation"]["$ref"] = "schema_location";
  build.mapping.arguments["schema_location"] = name;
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

void note_null_groups(const Translation& translation, const TreeNode& root, const TreeRules& rules) {
  if (rules.appends && rules.writes_empty_elements && std::ranges::any_of(root.branch(), &TreeNode::is_group))
    translation.note("rows with null in a group's values share the group, where Talend starts a new one for each.");
}

/// The rows of a tWriteXMLField, and what starts a new document among them.
TreeFeed feed_of_field(const Translation& translation, const TreeNode& root) {
  const Component& component = translation.component;
  // Before there was "group by", a document had a fixed number of rows.
  const std::size_t size = component.values.contains("GROUPBYS") ? 0 : component.count("ROW_NUMBER").value_or(0);
  TreeFeed feed = feed_of(translation, root, size > 0 ? numbered_input(translation) : translation.input(), false);
  if (size > 0) feed.document = number_of_part(feed.rows, size);
  std::vector<Value> keys;
  for (const Options& entry : component.table("GROUPBYS")) {
    keys.push_back(feed.rows.column(entry.raw("INPUT_COLUMN")).value);
    if (!entry.raw("OUTPUT_COLUMN").empty()) feed.kept.push_back({entry.raw("OUTPUT_COLUMN"), keys.back()});
  }
  if (!keys.empty()) feed.document = key_of(keys);
  return feed;
}

}  // namespace

void write_advanced_xml(const Translation& translation) {
  const Component& component = translation.component;
  component.refuse_if_on({"USESTREAM"});
  if (component.is_on("MERGE")) component.refuse_if_on({"SPLIT"});
  const TreeNode root = listed_tree(component);
  auto [rows, part] = in_parts(translation);
  // The mode that builds in memory trimmed always at first, and then unless NOT_TRIM_TEXT was on.
  const bool trims =
      component.raw("GENERATION_MODE") != "Null" && component.is_on("TRIM", !component.is_on("NOT_TRIM_TEXT"));
  TreeFeed feed = feed_of(translation, root, std::move(rows), trims);
  feed.document = part;
  const TreeRules rules = rules_of(component);
  note_null_groups(translation, root, rules);
  Build build = build_of_tree(translation.script, component.name, root, {feed}, rules);
  add_prolog(translation, build.mapping.yaml);
  if (rules.marks_nil) {
    const ShellWord path = ShellWord::result_of("schema_path", translation.file());
    add_loose_schema(translation, root, path, ShellWord::result_of("last_part", path), build);
  }
  write_to_file(translation, {build}, rules.appends);
  translation.give(translation.input());
}

void write_multi_xml(const Translation& translation) {
  const Component& component = translation.component;
  if (!component.is_on("ESCAPE_TEXT", true)) throw Untranslatable("text cannot be written without escaping");
  TreeRules rules = rules_of(component);
  rules.appends = true;
  std::vector<Build> builds;
  std::map<std::string, std::vector<std::string>> declarations;
  for (const Rows& rows : translation.inputs()) {
    TreeNode root = listed_tree(component, rows.label);
    tell_groups_apart(root, "", declarations);
    note_null_groups(translation, root, rules);
    const TreeFeed feed = feed_of(translation, root, rows, component.is_on("TRIM_TEXT", true));
    builds.push_back(build_of_tree(translation.script, component.name + '_' + rows.label, root, {feed}, rules));
  }
  if (builds.empty()) throw Untranslatable("it has no input");
  write_to_file(translation, std::move(builds), false);
}

void write_xml_field(const Translation& translation) {
  const Component& component = translation.component;
  const TreeNode root = listed_tree(component);
  const TreeFeed feed = feed_of_field(translation, root);
  const TreeRules rules = rules_of(component);
  Build build = build_of_tree(translation.script, component.name, root, {feed}, rules);
  if (rules.writes_empty_elements && component.is_on("EXPAND_EMPTY_ELM"))
    build.mapping.yaml["xml"]["empty-elements"] = "two-tags";
  if (rules.marks_nil)
    add_loose_schema(translation, root, translation.file("XSD_FILE"), translation.file("XSD_FILE"), build);

  Rows rows = rows_of_documents(translation.script, translation.label(), build, {});
  const std::string head = component.is_on("REMOVE_HEADER")
                               ? "\n"
                               : fmt::format("<?xml version=\"1.0\" encoding=\"{}\"?>\n\n", component.encoding());
  const std::vector<FlowColumn> made = std::exchange(rows.columns, {});
  rows.documents.reset();
  for (const Column& column : component.columns()) {
    Value value = converted({}, column.kind());
    const auto kept = std::ranges::find(feed.kept, column.name, &NamedValue::name);
    if (kept != feed.kept.end()) value = made[kept - feed.kept.begin() + 1].value;
    if (column.name == component.raw("XMLFIELD")) {
      value = column.kind() == TypeKind::xml
                  ? made[0].value
                  : Value{fmt::format("{} || {} || '\n'", text_literal(head).sql, made[0].value.sql)};
    }
    rows.columns.push_back({column, value});
  }
  translation.give(rows);
}

void write_simple_xml(const Translation& translation) {
  const Component& component = translation.component;
  if (component.is_on("INPUT_IS_DOCUMENT")) {
    component.refuse_if_on({"SPLIT"});
    if (component.is_on("TRIM")) translation.note_difference("the texts of the document are not trimmed.");
    const Rows rows = translation.input();
    const ShellWord made = write_to_file(
        translation, {documents_in(translation.script, rows, rows.column(component.raw("DOCUMENT_COL")))}, false);
    if (!component.is_on("DELETE_EMPTYFILE")) translation.state.written_documents[documents_key(rows)] = made;
  } else {
    auto [rows, part] = in_parts(translation);
    const TreeNode root = simple_tree(component, rows);
    TreeFeed feed = feed_of(translation, root, std::move(rows), false);
    feed.document = part;
    TreeRules rules = rules_of(component);
    rules.writes_null_attributes = true;
    write_to_file(translation, {build_of_tree(translation.script, component.name, root, {feed}, rules)}, false);
  }
  translation.give(translation.input());
}

}  // namespace xmlmap::importing
