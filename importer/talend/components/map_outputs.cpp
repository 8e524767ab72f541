#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "importer/talend/components/map_pass.hpp"

namespace xmlmap::importing {
namespace {

constexpr std::string_view mapper_prolog = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";

/// "All in one" came with the version that gave tFileInputXML the option IGNORE_DTD. Before, a document that went into
/// a mapper made one document.
bool is_older_than_all_in_one(const Job& job) {
  return std::ranges::any_of(job.components, [](const Component& reader) {
    return reader.type == "tFileInputXML" && reader.raw("GENERATION_MODE") == "Dom4j" &&
           !reader.values.contains("IGNORE_DTD");
  });
}

class Mapper {
 public:
  explicit Mapper(const Translation& translation) : translation_(translation), tables_(translation.component) {
    for (const Connection* link : translation.outputs()) {
      auto output = std::ranges::find(tables_.outputs, link->label, &MapTable::name);
      if (output == tables_.outputs.end()) output = std::ranges::find(tables_.outputs, link->schema, &MapTable::name);
      if (output != tables_.outputs.end()) outputs_.push_back({link, &*output, passes_of(*output)});
    }
  }

  void give_outputs() {
    std::vector<Loops> passes;
    for (const Output& output : outputs_) passes.insert(passes.end(), output.passes.begin(), output.passes.end());
    MapInput main(translation_, tables_.main ? &*tables_.main : nullptr, main_rows(), passes);
    if (translation_.component.type == "tMap" && !translation_.component.is_on("DIE_ON_ERROR", true))
      main.rows({}).source->goes_on = true;
    for (const MapTable& lookup : tables_.lookups)
      lookups_.emplace_back(translation_, tables_, lookup, main.name_of(lookup.name), needs_present(lookup, main));
    for (const Output& output : outputs_)
      translation_.give(*output.link,
                        builds_document(*output.table) ? document_rows(main, output) : flat_rows(main, output));
  }

 private:
  struct Output {
    const Connection* link = nullptr;
    const MapTable* table = nullptr;
    std::vector<Loops> passes;  ///< the loops of the main input that feed its rows, or each loop of its document
  };

  static bool builds_document(const MapTable& output) {
    return output.document() != nullptr && output.document()->expression.empty();
  }

  [[nodiscard]] bool reads_document() const { return tables_.main && tables_.main->document() != nullptr; }

  /// The mapper's work follows that of its input in one table, unless it needs the results of that work to join or
  /// number its rows.
  [[nodiscard]] Rows main_rows() const {
    if (!tables_.main) return blank_rows(translation_, 1);
    Rows rows = translation_.input(tables_.main->name);
    const bool numbers = tables_.uses_sequence() ||
                         std::ranges::any_of(outputs_, [](const Output& output) { return output.passes.size() > 1; });
    const bool joins_late = !tables_.lookups.empty() && (!rows.computed.empty() || !rows.conditions.empty());
    return !reads_document() && (joins_late || (numbers && rows.has_work())) ? stored(translation_.script, rows) : rows;
  }

  /// A join with no keys goes by that column, and so does the test for a row that an inner join rejects.
  [[nodiscard]] bool needs_present(const MapTable& lookup, const MapInput& main) const {
    const auto has_no_key = [&](const Loops& loops) {
      return std::ranges::all_of(lookup.references(), [&](const auto& entry) {
        return entry.second->expression.empty() || main.is_out_of_reach(entry.second->expression, loops);
      });
    };
    return !lookup.has_keys() || std::ranges::any_of(outputs_, [&](const Output& output) {
      return output.table->element->is("rejectInnerJoin") || std::ranges::any_of(output.passes, has_no_key);
    });
  }

  [[nodiscard]] bool is_all_in_one(const MapTable& output) const {
    return output.element->is("allInOne") ||
           (reads_document() && !has_aggregate(output) && is_older_than_all_in_one(translation_.state.job));
  }

  static bool has_aggregate(const MapTable& output) {
    return std::ranges::any_of(output.document()->branch(), &TreeNode::is_aggregate);
  }

  [[nodiscard]] std::vector<Loops> passes_of(const MapTable& output) const {
    const Element* list = output.element->child("inputLoopNodesTables");
    if (!builds_document(output)) {
      std::vector<const TreeNode*> nodes;
      for (const TreeNode& node : output.columns) nodes.push_back(&node);
      return {input_loops(list, nodes)};
    }
    std::vector<Loops> passes;
    for (const TreeNode* loop : output.document()->loops()) {
      if (passes.empty() || is_all_in_one(output))
        passes.push_back(input_loops(loop->loop_list ? loop->loop_list : list, loop->branch()));
    }
    return passes;
  }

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

  Rows flat_rows(MapInput& main, const Output& output) {
    MapPass pass(translation_, tables_, main, lookups_, *output.table, output.passes.front());
    std::vector<FlowColumn> columns;
    for (const TreeNode& node : output.table->columns) {
      const bool has_default = node.expression.empty() && translation_.component.type == "tMap";
      const Value value =
          typed(has_default ? translation_.value(node.column.default_value) : pass.value_of(node), node.column);
      columns.push_back({node.column, value.is_null() ? zero_of(node.column) : value, std::string(mapper_prolog)});
    }
    Rows rows = pass.rows();
    rows.columns = std::move(columns);
    return rows;
  }

  TreeFeed feed_of_loop(MapInput& main, const Output& output, std::size_t index, const TreeRules& rules) {
    const MapTable& table = *output.table;
    const TreeNode& root = table.document()->children[0];
    TreeFeed feed{root.loops()[index]};
    // After the first loop of a document, Talend reads nothing from the input loops of the other ones.
    const Loops& own = output.passes[index];
    Loops unread;
    for (const Loops& other : index > 0 ? output.passes : std::vector<Loops>()) {
      std::ranges::copy_if(other, std::back_inserter(unread),
                           [&](const TreeNode* loop) { return std::ranges::count(own, loop) == 0; });
    }
    MapPass pass(translation_, tables_, main, lookups_, table, own, std::move(unread));
    std::vector<Value> keys;
    for (const TreeNode* node : root.branch(rules.document_per_row ? nullptr : feed.loop)) {
      if (node->expression.empty() || node->kind == TreeNode::Kind::declaration) continue;
      const Value value = feed.values[node] = as_written(pass.value_of(*node), node->column);
      if (node->is_aggregate && !is_all_in_one(table)) keys.push_back(value);
    }
    if (!keys.empty()) feed.document = key_of(keys);
    for (const TreeNode& column : table.columns) {
      if (&column != table.document())
        feed.kept.push_back({column.column.name, typed(pass.value_of(column), column.column)});
    }
    feed.rows = pass.rows();
    // Talend fills all loops from one flat row before it takes the next, so those with one parent take turns.
    const auto has_it_among_loops = [&](const TreeNode* parent) {
      return std::ranges::count_if(parent->children, &TreeNode::is_loop) > 1 &&
             std::ranges::any_of(parent->children, [&](const TreeNode& child) { return &child == feed.loop; });
    };
    if (rules.puts_loops_last && !rules.document_per_row && std::ranges::any_of(root.branch(), has_it_among_loops)) {
      if (!reads_document()) feed.position = feed.rows.row_number();
      if (feed.rows.source->mapping.yaml.has("embedded"))
        translation_.note("with several input documents, each output loop has all of its elements together.");
    }
    return feed;
  }

  /// Columns beside a document keep the rows' order only if each row has a number among them.
  void number_rows(TreeFeed& feed) {
    Rows& rows = feed.rows;
    for (const auto& [node, value] : feed.values) rows.columns.push_back({{node->column.name}, value});
    for (const auto& [name, value] : feed.kept) rows.columns.push_back({{name}, value});
    if (rows.has_work()) rows = stored(translation_.script, rows);
    auto column = rows.columns.begin();
    for (auto& [node, value] : feed.values) value = (column++)->value;
    for (auto& [name, value] : feed.kept) value = (column++)->value;
    feed.kept.push_back({"document_number", rows.row_number()});
  }

  [[nodiscard]] TreeRules rules_of(const MapTable& output) const {
    const Loops loops = output.document()->loops();
    const bool is_one = is_all_in_one(output);
    const bool inputs_differ =
        std::ranges::any_of(loops, [&](const TreeNode* loop) { return loop->loop_list != nullptr; });
    if (loops.size() > 1 && !is_one && (inputs_differ || has_aggregate(output)))
      throw Untranslatable(output.name + " has several loops, and is not all in one document");
    if (is_one && !output.element->is("allInOne"))
      translation_.note(output.name + " is one document, since the job is older than the option \"all in one\".");
    if (!is_one && has_aggregate(output))
      translation_.note("rows with a null aggregate share a document, where Talend starts a new one for each.");
    const bool keeps_empty = (*output.element)["enableEmptyElement"] != "false";
    return {.document_per_row = !is_one && !has_aggregate(output),
            .writes_empty_elements = keeps_empty,
            .writes_null_attributes = keeps_empty,
            .writes_unmapped_attributes = keeps_empty,
            .puts_loops_last = loops.size() > 1 && !translation_.component.is_on("KEEP_ORDER_FOR_DOCUMENT")};
  }

  Rows document_rows(MapInput& main, const Output& output) {
    const MapTable& table = *output.table;
    const TreeNode& document = *table.document();
    const TreeRules rules = rules_of(table);
    std::vector<TreeFeed> feeds;
    for (std::size_t i = 0; i < output.passes.size(); ++i) feeds.push_back(feed_of_loop(main, output, i, rules));
    if (!feeds[0].kept.empty() && rules.document_per_row) number_rows(feeds[0]);
    if (!feeds[0].kept.empty() && !rules.document_per_row)
      translation_.note_difference("rows that differ in a column beside the document go to different documents.");

    Build build = build_of_tree(translation_.script, table.name, document.children[0], feeds, rules);
    build.mapping.yaml["xml"]["indent"] = "0";
    Rows rows =
        rows_of_documents(translation_.script, table.name, build, {document.column, {}, std::string(mapper_prolog)});
    const std::vector<FlowColumn> made = std::exchange(rows.columns, {});
    auto kept = made.begin();
    for (const TreeNode& column : table.columns)
      rows.columns.push_back(&column == &document ? made.front() : FlowColumn{column.column, (++kept)->value});
    return rows;
  }

  const Translation& translation_;
  MapTables tables_;
  std::vector<Output> outputs_;
  std::vector<MapLookup> lookups_;
};

}  // namespace

void map_rows(const Translation& translation) { Mapper(translation).give_outputs(); }

}  // namespace xmlmap::importing
