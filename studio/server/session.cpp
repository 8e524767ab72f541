#include "studio/server/session.hpp"

#include <algorithm>

#include "mapper/infer.hpp"
#include "mapper/run/xml_reading.hpp"
#include "model/load/load.hpp"
#include "model/load/unfinished.hpp"
#include "model/schema/apply.hpp"
#include "studio/server/preview.hpp"
#include "studio/server/queries.hpp"
#include "studio/server/views/input_view.hpp"
#include "studio/server/views/table_view.hpp"
#include "studio/server/views/tree_view.hpp"

namespace xmlmap::studio {
namespace {

constexpr std::uint64_t most_preview_rows = 1000;

std::optional<std::filesystem::path> mapping_among(std::span<const std::string> files) {
  std::optional<std::filesystem::path> mapping;
  for (const std::string& file : files) {
    if (!is_mapping_file(file)) continue;
    if (mapping) throw Error(ErrorCode::usage, {file}, "the studio edits one mapping at a time");
    mapping = file;
  }
  return mapping;
}

Direction direction_of(const Json& arguments) {
  return arguments.at("direction") == "build" ? Direction::build : Direction::flatten;
}

/// A parameter that only the command line gives a value is previewed as its own name.
MappingOverrides stand_ins_for(const Mapping& mapping) {
  MappingOverrides overrides{.as_written = true};
  for (const auto& [name, value] : mapping.parameters) {
    if (!value) overrides.parameters[name] = name;
  }
  return overrides;
}

void mention(const MappingOverrides& stand_ins, Json& preview) {
  for (const auto& parameter : stand_ins.parameters) {
    preview["notes"].push_back("the parameter " + parameter.first + " has no value, so its name stands in for one");
    preview["command"].get_ref<std::string&>() += " --set " + parameter.first + "=VALUE";
  }
}

XmlOptions reading_options(const LoadedSchema* loaded, const Mapping& mapping) {
  const bool has_dtd = loaded != nullptr && loaded->schema()->is_dtd();
  XmlOptions xml{.dtd = has_dtd ? dtd_from(*loaded->schema()->parsed_dtd) : nullptr};
  set_repairs(xml, {}, mapping.repair, &mapping.namespaces);
  return xml;
}

/// Changes whenever `reading_options` does.
std::string reading_stamp(const LoadedSchema* loaded, const Mapping& mapping) {
  std::string stamp = (loaded ? loaded->reading_stamp() : "") + std::to_string(static_cast<int>(mapping.repair));
  if (mapping.repair != Repair::all) return stamp;
  for (const Namespaces::Binding& binding : mapping.namespaces.bindings)
    stamp += ' ' + binding.prefix + '=' + binding.uri;
  return stamp;
}

Json scan_view(const SampleScan::State& scan) {
  Json view = {{"done", scan.is_done}, {"progress", scan.progress}};
  if (scan.problem) view["problem"] = problem_of(*scan.problem);
  return view;
}

}  // namespace

Session::Session(std::span<const std::string> files) : mapping_file_(mapping_among(files)) {
  for (const std::string& file : files) {
    if (!is_mapping_file(file)) files_.add_given(file);
  }
  files_.allow_picking_beside(mapping_file_.path());
  static_cast<void>(mapping_file_.read());
  preparing_ = std::jthread([this] { prepare(); });
}

/// Loads the schema and starts the scan while the browser is still on its way.
void Session::prepare() {
  const std::scoped_lock lock(mutex_);
  try {
    const Mapping mapping = saved_mapping();
    static_cast<void>(scan_with(schema_for(mapping).get(), mapping));
  } catch (const std::exception&) {
    // The page's first call meets the same fault, and shows it.
  }
}

Json Session::call(const std::string& name, const Json& arguments) {
  if (name == "preview") return preview(arguments);
  if (name == "infer") return infer();
  const std::scoped_lock lock(mutex_);
  if (name == "outline") return outline(arguments);
  if (name == "browse") return files_.browse(arguments.at("folder"));
  if (name == "lines") return files_.first_lines(arguments.at("path"));
  if (name == "save") return save(arguments);
  if (name == "open") {
    files_.pick(arguments.at("path"));
  } else if (name == "close") {
    files_.close(arguments.at("path"));
  } else if (name != "state") {
    throw Error(ErrorCode::usage, {}, "there is no call " + in_quotes(name));
  }
  return state();
}

void Session::end_previews() {
  const std::scoped_lock lock(mutex_);
  is_ending_ = true;
  running_->cancel = true;
}

/// An empty one if the file has a mistake, which the outline tells of.
Mapping Session::saved_mapping() const {
  try {
    return parse_unfinished_mapping(mapping_file_.read().at("yaml"), mapping_file_.path());
  } catch (const Error&) {
    return {};
  }
}

Json Session::state() const {
  return {{"mapping", mapping_file_.read()},
          {"files", files_.list(mapping_file_.folder())},
          {"types", Type::kind_names()},
          {"readsEmbedded", saved_mapping().embedded.has_value()}};
}

Json Session::save(const Json& arguments) {
  const std::string yaml = arguments.at("yaml");
  const bool is_copy = arguments.contains("name");
  if (is_copy) mapping_file_.save_as(yaml, arguments["name"]);
  const bool is_saved = is_copy || mapping_file_.save(yaml, arguments.at("revision"));
  return {{"saved", is_saved}, {"mapping", mapping_file_.read()}};
}

std::shared_ptr<RunControl> Session::take_turn() {
  auto control = std::make_shared<RunControl>();
  control->cancel = is_ending_;
  std::exchange(running_, control)->cancel = true;
  return control;
}

std::shared_ptr<const LoadedSchema> Session::schema_for(const Mapping& mapping) {
  std::vector<std::string> files(mapping.schema_files.begin(), mapping.schema_files.end());
  if (files.empty()) files = files_.of_kind(FileKind::schema);
  if (files.empty()) return nullptr;
  if (!schema_ || !schema_->is_current(files)) schema_ = std::make_shared<LoadedSchema>(files);
  return schema_;
}

std::shared_ptr<const SampleScan> Session::scan_with(const LoadedSchema* schema, const Mapping& mapping) {
  repair_ = mapping.repair;
  const std::vector<std::string> samples = files_.of_kind(FileKind::sample);
  return scan_.get(stamp_of(samples) + reading_stamp(schema, mapping),
                   [&] { return std::make_shared<SampleScan>(samples, reading_options(schema, mapping)); });
}

std::shared_ptr<const SampleHead> Session::head_with(const LoadedSchema* schema, const Mapping& mapping) {
  const std::vector<std::string> samples = files_.of_kind(FileKind::sample);
  return head_.get(stamp_of(samples) + reading_stamp(schema, mapping),
                   [&] { return std::make_shared<SampleHead>(samples, reading_options(schema, mapping)); });
}

Json Session::outline(const Json& arguments) {
  const Direction direction = direction_of(arguments);
  const Mapping mapping = parse_unfinished_mapping(arguments.at("yaml"), mapping_file_.path());
  const std::shared_ptr<const LoadedSchema> schema = schema_for(mapping);
  const SampleScan::State scan = scan_with(schema.get(), mapping)->state();

  const bool has_both = schema && !files_.of_kind(FileKind::sample).empty();
  const bool shows_sampled = has_both && !arguments.value("wholeSchema", false);
  Branches branches(*scan.top, schema ? schema->schema().get() : nullptr, mapping,
                    shows_sampled ? Branches::Extent::sampled : Branches::Extent::all);
  const std::vector<TableShape> shapes = shown_shapes(mapping, direction);
  const auto tables = direction == Direction::build ? files_.of_kind(FileKind::table) : std::vector<std::string>();
  return {{"roots",
           tree_view(branches, mapping, arguments.value("wanted", std::set<Path>()), arguments.value("search", ""))},
          {"hasSampleAndSchema", has_both},
          {"tables", table_view(mapping, shapes, direction)},
          {"inputs", input_view(find_table_inputs(tables, mapping, shapes, chosen_layouts(arguments)), shapes)},
          {"steps", steps_of_keys(mapping)},
          {"scan", scan_view(scan)}};
}

Json Session::preview(const Json& arguments) {
  const Direction direction = direction_of(arguments);
  std::unique_lock lock(mutex_);
  const std::shared_ptr<RunControl> control = take_turn();
  const Mapping drawn = parse_unfinished_mapping(arguments.at("yaml"), mapping_file_.path());
  const std::shared_ptr<const LoadedSchema> schema = schema_for(drawn);
  // The head, and below the validator, are made even while there is nothing to show, so the first column does not wait.
  const auto head = direction == Direction::flatten ? head_with(schema.get(), drawn) : nullptr;
  const std::vector<std::string> samples = files_.of_kind(FileKind::sample);
  const std::vector<std::string> tables = files_.of_kind(FileKind::table);
  lock.unlock();
  const validating::Check* validator = schema && !head ? &schema->compiled() : nullptr;

  const std::vector<std::string>& documents = drawn.embedded && samples.empty() ? tables : samples;
  const auto has_columns = [](const TableShape& shape) { return !shape.fields.empty(); };
  if (std::ranges::none_of(shown_shapes(drawn, direction), has_columns)) return nullptr;
  const MappingOverrides stand_ins = stand_ins_for(drawn);
  Mapping mapping = parse_mapping(drawn.yaml, drawn.source, stand_ins);
  if (!mapping.schema_files.empty()) mapping.schema = schema->schema();
  apply_schema(mapping);
  if ((head ? documents : tables).empty()) return nullptr;
  const Json waiting = waiting_queries(mapping, direction, arguments.value("queries", std::set<std::string>()));
  if (!waiting.empty()) return {{"waiting", waiting}};

  const PreviewOptions options{std::clamp<std::uint64_t>(arguments.at("rows"), 1, most_preview_rows),
                               arguments.value("readsAll", false), control.get()};
  const std::vector<TableShape> shapes = shown_shapes(mapping, direction);
  Json result =
      head ? preview_flatten(mapping, documents, *head, options)
           : preview_build(mapping, mapping.schema ? validator : nullptr,
                           find_table_inputs(tables, mapping, shapes, chosen_layouts(arguments)), shapes, options);
  mention(stand_ins, result);
  return result;
}

Json Session::infer() {
  std::unique_lock lock(mutex_);
  const std::shared_ptr<RunControl> control = take_turn();
  const std::vector<std::string> samples = files_.of_kind(FileKind::sample);
  const std::vector<std::string> schemas = files_.of_kind(FileKind::schema);
  const InferOptions options{
      {.control = control.get(), .repair = repair_}, {schemas.begin(), schemas.end()}, "", {}, mapping_file_.folder()};
  lock.unlock();
  return {{"yaml", infer_mapping(*open_documents(samples), options)}};
}

}  // namespace xmlmap::studio
