#include <fmt/core.h>

#include <algorithm>

#include "importer/talend/components/xml_tree.hpp"

namespace xmlmap::importing {
namespace {

/// Draws a tree in a mapping, and gives each of its loops a table.
class TreeBuilder {
 public:
  TreeBuilder(Script& script, const TreeNode& root, const std::vector<TreeFeed>& feeds, const TreeRules& rules)
      : script_(script), root_(root), feeds_(feeds), rules_(rules), steps_(root, run_.mapping) {}

  Run build() {
    for (const std::string& prefix : steps_.undeclared) {
      script_.note(fmt::format("The prefix {} is not declared in the tree of {}, so it is left out.", prefix,
                               root_.column.name));
    }
    const TreeFeed& first = feeds_.front();
    for (const NamedValue& kept : first.kept) names_.fresh(kept.name);
    for (const TreeFeed& feed : feeds_) name_columns(feed);
    YamlDraft& top = run_.mapping["tree"][steps_.of(root_)];
    draw(root_, top, true);
    if (first.document && !rules_.document_per_row) {
      top["$group"] = "consecutive";
      top["$file"] = document_ = names_.fresh("part");
    }
    for (const TreeFeed& feed : feeds_) add_table(feed);
    run_.mapping["xml"]["cdata-marks"] = "true";
    return std::move(run_);
  }

 private:
  void name_columns(const TreeFeed& feed) {
    for (const TreeNode* node : root_.branch()) {
      const auto found = feed.values.find(node);
      if (found == feed.values.end() || columns_.contains(node)) continue;
      const Value& value = found->second;
      const std::string& name = node->column.name;
      const std::vector<std::string> fields = fields_in(feed.rows, value);
      columns_[node] = {names_.fresh(fields.size() == 1 ? fields[0] : name.substr(name.find(':') + 1)), value};
    }
    const TreeNode& loop = loop_of(feed);
    tables_[&loop] = names_.fresh_table(feeds_.size() == 1 ? "rows" : loop.column.name);
  }

  /// The columns of the rows' text file that a value reads.
  static std::vector<std::string> fields_in(const Rows& rows, const Value& value) {
    std::vector<std::string> fields;
    for (const std::string& column : rows.source->table ? rows.source->table->columns : std::vector<std::string>()) {
      const std::string name = parts_of(column, " ").front();
      if (has_word(value.sql, name)) fields.push_back(name);
    }
    return fields;
  }

  [[nodiscard]] const TreeNode& loop_of(const TreeFeed& feed) const {
    return rules_.document_per_row ? root_ : *feed.loop;
  }

  /// `is_outside` is true in the part that a document has once.
  void draw(const TreeNode& node, YamlDraft& draft, bool is_outside) {
    if (tables_.contains(&node)) {
      draft["$loop"] = tables_[&node];
      if (!rules_.writes_empty_elements && &node != &root_) draft["$keep-parent"] = "true";
      drafts_[&node] = &draft;
      is_outside = false;
    } else if (node.is_group && &node != &root_ && !rules_.document_per_row && has_key(node)) {
      draft["$group"] = rules_.appends ? "true" : "consecutive";
      is_outside = false;
    }
    const bool has_elements = std::ranges::count(node.children, TreeNode::Kind::element, &TreeNode::kind) > 0;
    if (columns_.contains(&node) || !node.constant.empty())
      draw_value(node, has_elements ? draft["text()"] : draft, is_outside);
    if (!draft.has("$loop") && !draft.has("$group") && &node != &root_) draw_null(node, draft);

    std::vector<const TreeNode*> children;
    for (const TreeNode& child : node.children) {
      if (child.kind != TreeNode::Kind::declaration) children.push_back(&child);
    }
    if (rules_.puts_loops_last)
      std::stable_partition(children.begin(), children.end(), [](const TreeNode* child) { return !child->is_loop; });
    std::map<std::string, int> namesakes;
    for (const TreeNode* child : children) ++namesakes[steps_.of(*child)];
    std::map<std::string, int> seen;
    for (const TreeNode* child : children) {
      const std::string& step = steps_.of(*child);
      const std::size_t place = namesakes[step] > 1 ? ++seen[step] : has_key(*child) ? 0 : child->occurrence;
      draw(*child, draft[place > 0 ? fmt::format("{}[{}]", step, place) : step], is_outside);
    }
  }

  /// A group with no values of its own is one element.
  [[nodiscard]] bool has_key(const TreeNode& node) const {
    return columns_.contains(&node) || std::ranges::any_of(node.children, [&](const TreeNode& child) {
             return !child.is_loop && !child.is_group && has_key(child);
           });
  }

  void draw_value(const TreeNode& node, YamlDraft& draft, bool is_outside) {
    if (!columns_.contains(&node)) {
      draft["$value"] = node.constant;
      return;
    }
    const NamedValue& column = columns_[&node];
    draft["$column"] =
        declared(column.name, column.value.kind == TypeKind::xml ? TypeKind::inner_xml : column.value.kind);
    if (is_outside) draft["$first-row"] = "true";
  }

  void draw_null(const TreeNode& node, YamlDraft& draft) const {
    const bool is_mapped = columns_.contains(&node);
    if (node.kind == TreeNode::Kind::attribute) {
      if (node.constant.empty() && (is_mapped ? rules_.writes_null_attributes : rules_.writes_unmapped_attributes))
        draft["$null"] = "empty";
      return;
    }
    const auto is_constant = [](const TreeNode* inner) {
      return inner->kind != TreeNode::Kind::declaration && !inner->constant.empty();
    };
    if (rules_.marks_nil && is_mapped) {
      draft["$null"] = "nil";
    } else if (!draft.has("$value") &&
               (rules_.writes_empty_elements || std::ranges::any_of(node.branch(&root_), is_constant))) {
      draft["$null"] = "empty";
    }
  }

  [[nodiscard]] std::vector<NamedValue> values_of(const TreeFeed& feed) const {
    std::vector<NamedValue> values = feed.kept;
    for (const TreeNode* node : root_.branch()) {
      if (feed.values.contains(node)) values.push_back({columns_.at(node).name, feed.values.at(node)});
    }
    if (!document_.empty()) values.push_back({document_, feed.document.value_or(Value{})});
    return values;
  }

  /// The build can read the rows' own file if each of its columns only needs the one of the same name there.
  [[nodiscard]] bool can_read_directly(const Rows& rows, const std::vector<NamedValue>& values) const {
    if (!rows.source->table || rows.has_work() || !rows.computed.empty() || feeds_.size() > 1 ||
        rules_.needs_stored_rows)
      return false;
    return document_.empty() && feeds_[0].kept.empty() && !values.empty() &&
           std::ranges::all_of(values, [&](const NamedValue& column) {
             return fields_in(rows, column.value) == std::vector{column.name} &&
                    !has_word(column.value.sql, rows.row_number().sql) &&
                    std::ranges::count(rows.source->table->columns, declared(column.name, column.value.kind)) == 1;
           });
  }

  void add_table(const TreeFeed& feed) {
    const std::string& table = tables_[&loop_of(feed)];
    const std::vector<NamedValue> values = values_of(feed);
    if (!drafts_.contains(&loop_of(feed)))
      throw Untranslatable("a namespace declaration cannot be a loop, or hold one");
    YamlDraft& loop = *drafts_.at(&loop_of(feed));
    const bool marks_rows = !loop.has("$keep-parent");
    if (!can_read_directly(feed.rows, values)) {
      const std::string present = names_.fresh(present_column);
      if (marks_rows) loop["$present"] = present;
      run_.stored_tables.push_back(ShellWord::temporary(store(script_, feed.rows, values, present)));
      run_.inputs.push_back(ShellWord::literal(table + '=') + run_.stored_tables.back());
      return;
    }
    const RowSource& source = *feed.rows.source;
    if (source.before) make(script_, *source.before);
    const TextTable& file = *source.table;
    run_.inputs.push_back(ShellWord::literal(table + '=') + file.file);
    run_.goes_on = feed.rows.goes_on;
    if (!file.text.empty()) run_.mapping["tables"][table]["text"] = file.text;
    if (file.is_stored && marks_rows) loop["$present"] = present_column;
    for (const std::string& column : file.is_stored ? std::vector<std::string>() : file.columns) {
      const std::string name = parts_of(column, " ").front();
      run_.mapping["tables"][table]["columns"].add(std::ranges::count(values, name, &NamedValue::name) > 0 ? name
                                                                                                           : "_");
    }
    for (const auto& [name, value] : values) {
      if (value.sql != name) run_.mapping["tables"][table]["build"]["compute"][name] = value.sql;
    }
  }

  Script& script_;
  const TreeNode& root_;
  const std::vector<TreeFeed>& feeds_;
  TreeRules rules_;
  Run run_{.command = "build"};
  TreeNames steps_;
  Names names_;
  std::map<const TreeNode*, NamedValue> columns_;
  std::map<const TreeNode*, std::string> tables_;
  std::map<const TreeNode*, YamlDraft*> drafts_;
  std::string document_;
};

}  // namespace

Run build_of_tree(Script& script, const TreeNode& root, const std::vector<TreeFeed>& feeds, const TreeRules& rules) {
  for (const TreeNode* loop : root.loops()) {
    if (loop->loops().size() > 1) throw Untranslatable("the loop " + loop->column.name + " has another inside it");
  }
  return TreeBuilder(script, root, feeds, rules).build();
}

Rows rows_of_documents(Script& script, const std::string& label, Run build, const FlowColumn& column,
                       const std::vector<NamedValue>& kept) {
  Names names;
  TextTable table{ShellWord::temporary(script.fresh_file(label, "csv"))};
  table.text["header"] = "true";
  Run maker = build;
  for (const auto& [name, value] : kept) {
    table.columns.push_back(declared(names.fresh(name), value.kind));
    maker.mapping["embedded"]["keep"].add(table.columns.back());
  }
  table.columns.push_back(names.fresh("document_text"));
  maker.mapping["embedded"]["column"] = table.columns.back();
  maker.mapping["xml"]["declaration"] = "false";
  maker.name = label + "_documents";
  maker.purpose = fmt::format("Builds the documents of {}.", label);
  maker.output = table.file;

  Rows rows = rows_of_table(script, label, table, std::move(names), false);
  rows.source->before = std::make_shared<RowSource>(RowSource{table.file, std::move(maker)});
  rows.columns = {{column.column, {table.columns.back(), TypeKind::xml, false}, column.prolog}};
  if (kept.empty()) rows.documents = std::move(build);
  return rows;
}

Run documents_in(Script& script, const Rows& rows, const FlowColumn& column) {
  if (rows.documents) return *rows.documents;
  Run build{.command = "build"};
  YamlDraft& root = build.mapping["tree"]["*"];
  root["$loop"] = "documents";
  root["$column"] = "document xml";
  build.inputs = build.stored_tables = {ShellWord::temporary(store(script, rows, {{"document", column.value}}))};
  return build;
}

}  // namespace xmlmap::importing
