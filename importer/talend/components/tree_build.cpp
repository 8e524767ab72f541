#include <fmt/core.h>

#include <algorithm>

#include "importer/talend/components/xml_tree.hpp"

namespace xmlmap::importing {
namespace {

/// Draws a tree in a mapping, and gives each of its loops a table.
class TreeBuilder {
 public:
  TreeBuilder(const TreeNode& root, const std::vector<TreeFeed>& feeds, const TreeRules& rules, MappingDraft mapping)
      : root_(root),
        feeds_(feeds),
        rules_(rules),
        build_{std::move(mapping), feeds.front().rows.source},
        steps_(root, build_.mapping.yaml) {
    // A build numbers its rows too late for the numbers to choose or place them.
    const Rows& rows = feeds.front().rows;
    build_.is_direct = feeds.size() == 1 && rows.source->table && !is_needed(rows.row_number().sql);
    if (build_.is_direct) reserve_names_of(rows);
  }

  Build build(Script& script) {
    for (const std::string& prefix : steps_.undeclared) {
      script.note(fmt::format("The prefix {} is not declared in the tree of {}, so it is left out.", prefix,
                              root_.column.name));
    }
    const TreeFeed& first = feeds_.front();
    for (const auto& [name, value] : first.kept) build_.kept.push_back({name_for(name, value), value});
    if (first.document && !rules_.document_per_row) document_ = name_for("part", *first.document);
    for (const TreeFeed& feed : feeds_) name_columns(feed);
    for (const TreeFeed& feed : feeds_) add_table_of(feed);

    YamlDraft& top = build_.mapping.yaml["tree"][steps_.of(root_)];
    draw(root_, top, true);
    if (!document_.empty()) {
      top["$group"] = "consecutive";
      top["$file"] = document_;
    }
    build_.mapping.yaml["xml"]["cdata-marks"] = "true";
    return std::move(build_);
  }

 private:
  struct Loop {
    std::string table;
    std::string position;  ///< the column that sorts it among its siblings, if any
  };

  /// How many of the first feed's values name a column of its source.
  [[nodiscard]] std::size_t values_reading(const std::string& column) const {
    const TreeFeed& feed = feeds_.front();
    std::size_t count = feed.document && feed.document->reads(column) ? 1 : 0;
    for (const auto& [node, value] : feed.values) count += value.reads(column) ? 1 : 0;
    for (const auto& [name, value] : feed.kept) count += value.reads(column) ? 1 : 0;
    return count;
  }

  [[nodiscard]] bool is_needed(const std::string& column) const {
    return values_reading(column) > 0 || feeds_.front().rows.work_reads(column);
  }

  void reserve_names_of(const Rows& rows) {
    names_.fresh_table(rows.loops.front());
    names_.reserve(present_column);
    for (const TableField& field : rows.source->table->fields) {
      if (is_needed(field.name)) names_.reserve(field.name);
    }
    for (const NamedValue& variable : rows.computed) names_.reserve(variable.name);
  }

  /// Reading a text file, a column has the name of the field that it is, or that it alone is computed from.
  std::string name_for(const std::string& wish, const Value& value) {
    if (!build_.is_direct) return names_.fresh(wish);
    const auto is_read = [&](const TableField& field) { return value.reads(field.name); };
    const std::vector<TableField>& fields = build_.source->table->fields;
    const auto field = std::ranges::find_if(fields, is_read);
    if (field == fields.end() || field->kind != value.kind) return names_.fresh(wish);
    const bool is_only_use = values_reading(field->name) == 1 && !feeds_.front().rows.work_reads(field->name);
    const bool fits = value.sql == field->name || (is_only_use && std::ranges::count_if(fields, is_read) == 1);
    return fits && fields_in_tree_.insert(field->name).second ? field->name : names_.fresh(wish);
  }

  void name_columns(const TreeFeed& feed) {
    for (const TreeNode* node : root_.branch()) {
      const auto found = feed.values.find(node);
      if (found == feed.values.end() || columns_.contains(node)) continue;
      const std::string& name = node->column.name;
      columns_[node] = {name_for(name.substr(name.find(':') + 1), found->second), found->second};
    }
  }

  void add_table_of(const TreeFeed& feed) {
    if (feed.loop->kind != TreeNode::Kind::element) throw Untranslatable("only an element can be a loop");
    Loop& loop = loops_[rules_.document_per_row ? &root_ : feed.loop];
    std::vector<NamedValue> values = build_.kept;
    for (const TreeNode* node : root_.branch()) {
      if (feed.values.contains(node)) values.push_back({columns_.at(node).name, feed.values.at(node)});
    }
    if (!document_.empty()) values.push_back({document_, feed.document.value_or(Value{})});
    if (feed.position) {
      loop.position = names_.fresh("input_order");
      values.push_back({loop.position, *feed.position});
    }
    if (build_.is_direct) {
      loop.table = feed.rows.loops.front();
      read_directly(feed.rows, values, build_.mapping.yaml["tables"][loop.table]);
      return;
    }
    if (values.empty()) values.push_back({present_column, condition("true")});
    loop.table = add_table(feed.rows, values, {}, feeds_.size() > 1 ? feed.loop->column.name : "");
  }

  void read_directly(Rows rows, const std::vector<NamedValue>& values, YamlDraft& table) {
    for (const NamedValue& column : values) {
      if (column.value.sql != column.name) rows.computed.push_back(column);
    }
    YamlDraft work;
    describe_work(rows, work, build_.mapping);
    const TextTable& file = *rows.source->table;
    for (const auto& [name, kind] : file.fields) {
      if (!is_needed(name)) {
        if (!file.has_header) table["columns"].add("_");
      } else if (kind == TypeKind::text || fields_in_tree_.contains(name)) {
        table["columns"].add(name);
      } else {
        YamlDraft& column = table["columns"].add({});
        column["name"] = name;
        column["type"] = Type{kind}.name();
      }
    }
    if (!work.empty()) table["build"] = work;
    if (!file.text.empty()) table["text"] = file.text;
  }

  /// `is_outside` is true in the part that a document has once.
  void draw(const TreeNode& node, YamlDraft& draft, bool is_outside) {
    const auto loop = loops_.find(&node);
    if (loop != loops_.end() && &node == &root_ && !rules_.document_per_row) {
      // A root that is the loop has the first row's values. The rows go to a loop with no data, which is never written.
      YamlDraft& unwritten = draft["unwritten-row"];
      unwritten["$loop"] = loop->second.table;
      unwritten["$keep-parent"] = "true";
    } else if (loop != loops_.end()) {
      draft["$loop"] = loop->second.table;
      if (!loop->second.position.empty()) draft["$position"] = loop->second.position;
      if (!rules_.writes_empty_elements && &node != &root_) draft["$keep-parent"] = "true";
      is_outside = false;
    } else if (node.is_group && &node != &root_ && !rules_.document_per_row && has_key(node)) {
      draft["$group"] = rules_.appends ? "true" : "consecutive";
      is_outside = false;
    }
    const bool has_elements = std::ranges::count(node.children, TreeNode::Kind::element, &TreeNode::kind) > 0;
    if (columns_.contains(&node) || !node.constant.empty())
      draw_value(node, has_elements || draft.has("unwritten-row") ? draft["text()"] : draft, is_outside);
    if (!draft.has("$loop") && !draft.has("$group") && &node != &root_) draw_null(node, draft);
    draw_children(node, draft, is_outside);
  }

  void draw_children(const TreeNode& node, YamlDraft& draft, bool is_outside) {
    std::vector<const TreeNode*> children;
    for (const TreeNode& child : node.children) {
      if (child.kind != TreeNode::Kind::declaration) {
        children.push_back(&child);
      } else if (!child.loops().empty()) {
        throw Untranslatable("a namespace declaration cannot hold a loop");
      }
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

  const TreeNode& root_;
  const std::vector<TreeFeed>& feeds_;
  TreeRules rules_;
  Build build_;
  TreeNames steps_;
  Names names_;
  std::set<std::string> fields_in_tree_;
  std::map<const TreeNode*, NamedValue> columns_;
  std::map<const TreeNode*, Loop> loops_;
  std::string document_;
};

}  // namespace

Build build_of_tree(Script& script, const std::string& name, const TreeNode& root, const std::vector<TreeFeed>& feeds,
                    const TreeRules& rules) {
  for (const TreeNode* loop : root.loops()) {
    if (loop->loops().size() > 1) throw Untranslatable("the loop " + loop->column.name + " has another inside it");
  }
  return TreeBuilder(root, feeds, rules, {name, fmt::format("Writes the XML of {}.", name)}).build(script);
}

}  // namespace xmlmap::importing
