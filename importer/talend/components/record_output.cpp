#include <fmt/core.h>

#include <algorithm>
#include <list>

#include "importer/talend/components/text_output.hpp"

namespace xmlmap::importing {
namespace {

/// Writes the file of a tFileOutputMSDelimited. One mapping reads all flows into a document, and finds each row's
/// parent there. Another has the records inside each other.
class RecordNester {
 public:
  explicit RecordNester(const Translation& translation)
      : translation_(translation),
        component_(translation.component),
        source_(std::make_shared<Source>(component_.name + "_flows", InputFile())),
        records_{component_.name, fmt::format("Writes the file of {}.", component_.name)} {
    source_->mapping.purpose = fmt::format("Reads the flows of {}, and finds the parent of each row.", component_.name);
    records_.yaml["text"] = dialect_for_writing(component_);
  }

  void add_flow(const Options& entry) {
    const Rows rows = as_fields(translation_.input(entry.raw("SCHEMA")));
    Flow flow{.label = rows.label, .columns = rows.columns};
    flow.loop = read_file_of(rows);
    Rows linked{.label = flow.label, .source = source_, .loops = {flow.loop}};
    std::vector<NamedValue> values = link_to_parent(entry, flow, linked);

    YamlDraft record;
    YamlDraft table;
    table["record"] = YamlDraft();
    if (component_.is_on("USEMULTISEPARATOR")) table["text"]["delimiter"] = entry.text("FIELD_SEPARATOR", ";");
    for (const FlowColumn& column : rows.columns) {
      values.push_back({column.value.sql, column.value});
      record[column.value.sql]["$column"] = column.value.sql;
    }
    flow.table = add_table(linked, values, {}, flow.label);
    record["$loop"] = flow.table;
    records_.yaml["tables"][flow.table] = table;
    flow.node = &(flow.parent ? *flow.parent->node : records_.yaml["tree"]["records"]).add(flow.table, record);
    flows_.push_back(std::move(flow));
  }

  void write() {
    Script& script = translation_.script;
    if (flows_.empty()) throw Untranslatable("it has no schemas");
    gather_.mappings = {script.save(source_->mapping)};
    const ShellWord document = script.temporary_file(component_.name, "xml");
    const ShellWord made = script.temporary_file(component_.name, "txt");
    gather_.output = document;
    script.add_run(gather_);
    script.add_run({"convert", {document}, {gather_.mappings[0], script.save(records_)}, made});
    publish_text(script, component_, made, translation_.file());
  }

 private:
  struct Flow {
    std::string label;
    std::vector<FlowColumn> columns;
    std::string loop;   ///< in the mapping that reads
    std::string table;  ///< in both mappings
    const Flow* parent = nullptr;
    std::string key;         ///< the field that names its parent
    std::string parent_key;  ///< the parent's field that it must equal
    YamlDraft* node = nullptr;
  };

  /// Rows of a text file whose fields are written as they stand.
  [[nodiscard]] Rows as_fields(Rows rows) const {
    const std::vector<NamedValue> written = written_columns(rows, component_);
    for (std::size_t i = 0; i < written.size(); ++i) rows.columns[i].value = written[i].value;
    return rows.are_fields(written) ? rows : stored(translation_.script, rows);
  }

  std::string read_file_of(const Rows& rows) {
    const Source& own = *rows.source;
    YamlDraft& mapping = source_->mapping.yaml;
    YamlDraft& node = mapping["tree"]["flows"][identifier(rows.label)];
    std::string loop = source_->add_loop(node, rows.label + "_input");
    own.table->describe(node, mapping, loop);
    for (const TableField& field : own.table->fields) source_->names.reserve(field.name);
    gather_.inputs.push_back(ShellWord::literal(loop + '=') + own.file.made());
    gather_.goes_on |= own.goes_on;
    return loop;
  }

  /// Joins the rows to their parent and to those around it, and gives the numbers of all these.
  std::vector<NamedValue> link_to_parent(const Options& entry, Flow& flow, Rows& linked) {
    if (entry.text("PARENT_ROW").empty()) return {};
    const auto parent = std::ranges::find(flows_, entry.text("PARENT_ROW"), &Flow::label);
    if (parent == flows_.end())
      throw Untranslatable(fmt::format("the parent of {} is not listed before it", flow.label));
    translation_.note("as in Talend, a row with no parent is not written; a key that two parents share is an error.");
    flow.parent = &*parent;
    flow.key = Rows{.label = flow.label, .columns = flow.columns}.column(entry.text("KEY_COLUMN")).value.sql;
    flow.parent_key =
        Rows{.label = parent->label, .columns = parent->columns}.column(entry.text("PARENT_KEY_COLUMN")).value.sql;
    std::vector<NamedValue> numbers;
    for (const Flow* child = &flow; child->parent != nullptr; child = child->parent) {
      YamlDraft& join = linked.joins.add({});
      join["table"] = child->parent->loop;
      join["by"][child->parent_key] = child == &flow ? child->key : child->loop + '.' + child->key;
      join["missing"] = "drop";
      numbers.push_back({child->parent->table + "_row", {fmt::format("{0}.{0}_row", child->parent->loop)}});
    }
    return numbers;
  }

  const Translation& translation_;
  const Component& component_;
  std::shared_ptr<Source> source_;
  Run gather_{.command = "build"};
  MappingDraft records_;
  std::list<Flow> flows_;
};

}  // namespace

void write_multi_delimited(const Translation& translation) {
  RecordNester nester(translation);
  for (const Options& entry : translation.component.table("SCHEMAS")) nester.add_flow(entry);
  nester.write();
}

}  // namespace xmlmap::importing
