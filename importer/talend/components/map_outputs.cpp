#include <fmt/core.h>

#include <algorithm>

#include "importer/talend/components/map_pass.hpp"

namespace xmlmap::importing {
namespace {

constexpr std::string_view mapper_prolog = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";

class Mapper {
 public:
  explicit Mapper(const Translation& translation)
      : translation_(translation),
        tables_(translation.component),
        start_(tables_.main ? MapInput::starting_rows(translation, *tables_.main) : blank_rows(translation, 1)) {
    for (const MapTable& lookup : tables_.lookups) lookups_.emplace_back(translation, tables_, lookup);
  }

  void give_outputs() {
    for (const Connection* link : translation_.outputs()) {
      auto output = std::ranges::find(tables_.outputs, link->label, &MapTable::name);
      if (output == tables_.outputs.end()) output = std::ranges::find(tables_.outputs, link->schema, &MapTable::name);
      if (output == tables_.outputs.end()) continue;
      const TreeNode* document = output->document();
      translation_.give(*link, document && document->expression.empty() ? document_rows(*output) : flat_rows(*output));
    }
  }

 private:
  /// With no list, the input's only loop, or else those that the nodes read.
  [[nodiscard]] std::vector<const TreeNode*> input_loops(const Element* list,
                                                         const std::vector<const TreeNode*>& nodes) const {
    if (!tables_.main || tables_.main->document() == nullptr) return {};
    std::vector<const TreeNode*> loops = tables_.main->document()->loops();
    if (loops.size() == 1) return loops;
    if (list != nullptr && !tables_.loops_in(*list).empty()) return tables_.loops_in(*list);
    const auto references = tables_.main->references();
    std::erase_if(loops, [&](const TreeNode* loop) {
      const std::vector<const TreeNode*> inside = loop->branch();
      return std::ranges::none_of(references, [&](const auto& entry) {
        const auto reads = [&](const TreeNode* node) { return MapTables::mentions(node->expression, entry.first); };
        return std::ranges::count(inside, entry.second) > 0 && std::ranges::any_of(nodes, reads);
      });
    });
    if (loops.size() != 1) throw Untranslatable("an output does not say which loops of the input it follows");
    return loops;
  }

  static Value typed(const Value& value, const Column& column) {
    return column.type == "Object" || value.kind == TypeKind::xml ? value : converted(value, column.kind());
  }

  Rows flat_rows(const MapTable& output) {
    std::vector<const TreeNode*> nodes;
    for (const TreeNode& node : output.columns) nodes.push_back(&node);
    MapPass pass(translation_, tables_, lookups_, start_, output,
                 input_loops(output.element->child("inputLoopNodesTables"), nodes));
    std::vector<FlowColumn> columns;
    for (const TreeNode& node : output.columns) {
      Value value = typed(pass.value_of(node), node.column);
      if (value.is_null() && !node.column.nullable && value.kind == TypeKind::integer) value.sql = "0";
      columns.push_back({node.column, value, std::string(mapper_prolog)});
    }
    Rows rows = pass.rows();
    rows.columns = std::move(columns);
    return rows;
  }

  TreeFeed feed_of_loop(const MapTable& output, const TreeNode& loop, bool is_per_row) {
    const TreeNode& root = output.document()->children[0];
    const Element* list = loop.loop_list ? loop.loop_list : output.element->child("inputLoopNodesTables");
    MapPass pass(translation_, tables_, lookups_, start_, output, input_loops(list, loop.branch()));
    TreeFeed feed{&loop};
    std::vector<std::string> keys;
    for (const TreeNode* node : root.branch(is_per_row ? nullptr : &loop)) {
      if (node->expression.empty() || node->kind == TreeNode::Kind::declaration) continue;
      const Value value = feed.values[node] = as_written(pass.value_of(*node), node->column);
      if (node->is_aggregate && !output.element->is("allInOne")) keys.push_back(in_key(value));
    }
    if (!keys.empty()) feed.document = Value{joined(keys, " || ")};
    Names names;
    for (const TreeNode& column : output.columns) {
      if (&column != output.document())
        feed.kept.push_back({names.fresh(column.column.name), typed(pass.value_of(column), column.column)});
    }
    feed.rows = pass.rows();
    return feed;
  }

  /// Columns beside a document keep the rows' order only if each row has a number among them.
  void number_rows(TreeFeed& feed) {
    Rows& rows = feed.rows;
    for (const auto& [node, value] : feed.values) rows.columns.push_back({{node->column.name}, value});
    for (const auto& [name, value] : feed.kept) rows.columns.push_back({{name}, value});
    rows = settled(translation_.script, rows);
    auto column = rows.columns.begin();
    for (auto& [node, value] : feed.values) value = (column++)->value;
    for (auto& [name, value] : feed.kept) value = (column++)->value;
    feed.kept.push_back({"document_number", rows.row_number()});
  }

  Rows document_rows(const MapTable& output) {
    const TreeNode& document = *output.document();
    const TreeNode& root = document.children[0];
    const std::vector<const TreeNode*> loops = root.loops();
    const bool keeps_empty = (*output.element)["enableEmptyElement"] != "false";
    const TreeRules rules{
        .document_per_row =
            !output.element->is("allInOne") && std::ranges::none_of(root.branch(), &TreeNode::is_aggregate),
        .writes_empty_elements = keeps_empty,
        .writes_null_attributes = keeps_empty,
        .writes_unmapped_attributes = keeps_empty,
        .puts_loops_last = loops.size() > 1 && !translation_.component.is_on("KEEP_ORDER_FOR_DOCUMENT")};
    const bool inputs_differ =
        std::ranges::any_of(loops, [&](const TreeNode* loop) { return loop->loop_list != nullptr; });
    if (loops.size() > 1 && !output.element->is("allInOne") && (inputs_differ || !rules.document_per_row)) {
      throw Untranslatable(output.name + " has several loops, and is not all in one document");
    }
    if (rules.document_per_row && tables_.main && tables_.main->document() != nullptr) {
      translation_.note(
          output.name +
          " has a document for each row, as \"all in one\" is off. A job from before that option had one in all.");
    }
    std::vector<TreeFeed> feeds;
    for (const TreeNode* loop : loops) {
      if (feeds.empty() || !rules.document_per_row)
        feeds.push_back(feed_of_loop(output, *loop, rules.document_per_row));
    }
    if (!feeds[0].kept.empty() && rules.document_per_row) number_rows(feeds[0]);
    if (!feeds[0].kept.empty() && !rules.document_per_row)
      translation_.note("rows that differ in a column beside the document go to different documents.");

    Run build = build_of_tree(translation_.script, root, feeds, rules);
    build.mapping["xml"]["indent"] = "0";
    Rows rows = rows_of_documents(translation_.script, output.name, std::move(build),
                                  {document.column, {}, std::string(mapper_prolog)}, feeds[0].kept);
    auto kept = feeds[0].kept.begin();
    for (std::size_t i = 0; i < output.columns.size(); ++i) {
      if (&output.columns[i] == &document) continue;
      rows.columns.insert(rows.columns.begin() + i, {output.columns[i].column, {kept->name, kept->value.kind}});
      ++kept;
    }
    return rows;
  }

  const Translation& translation_;
  MapTables tables_;
  Rows start_;
  std::vector<StoredLookup> lookups_;
};

}  // namespace

void map_rows(const Translation& translation) { Mapper(translation).give_outputs(); }

}  // namespace xmlmap::importing
