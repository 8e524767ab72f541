#include "studio/server/session.hpp"

#include <algorithm>

#include "model/load/load.hpp"
#include "model/load/unfinished.hpp"
#include "studio/server/preview.hpp"
#include "studio/server/table_view.hpp"
#include "studio/server/tree_view.hpp"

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

std::optional<bool> as_records(const Json& arguments) {
  return arguments.contains("asRecords") ? std::optional(arguments["asRecords"].get<bool>()) : std::nullopt;
}

/// A parameter that only the command line gives a value is previewed as its own name.
MappingOverrides stand_ins_for(const Mapping& mapping) {
  MappingOverrides overrides;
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

std::string dtd_stamp(const Schema* schema) { return schema && schema->is_dtd() ? stamp_of({schema->source}) : ""; }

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
}

Json Session::call(const std::string& name, const Json& arguments) {
  if (name == "preview") return preview(arguments);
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

Json Session::state() const {
  return {
      {"mapping", mapping_file_.read()}, {"files", files_.list(mapping_file_.folder())}, {"types", Type::kind_names()}};
}

Json Session::save(const Json& arguments) {
  const std::string yaml = arguments.at("yaml");
  const bool is_copy = arguments.contains("name");
  if (is_copy) mapping_file_.save_as(yaml, arguments["name"]);
  const bool is_saved = is_copy || mapping_file_.save(yaml, arguments.at("revision"));
  return {{"saved", is_saved}, {"mapping", mapping_file_.read()}};
}

std::shared_ptr<const Schema> Session::schema_for(const Mapping& mapping) {
  std::vector<std::string> names(mapping.schema_files.begin(), mapping.schema_files.end());
  if (names.empty()) names = files_.of_kind(FileKind::schema);
  if (names.empty()) return nullptr;
  const std::vector<std::filesystem::path> paths(names.begin(), names.end());
  return schema_.get(stamp_of(names), [&] { return Schema::load(paths); });
}

Json Session::outline(const Json& arguments) {
  const Direction direction = direction_of(arguments);
  const Mapping mapping = parse_unfinished_mapping(arguments.at("yaml"), mapping_file_.path());
  const std::shared_ptr<const Schema> schema = schema_for(mapping);
  const std::vector<std::string> samples = files_.of_kind(FileKind::sample);
  const auto start_scan = [&] { return std::make_shared<SampleScan>(samples, schema); };
  const SampleScan::State scan = scan_.get(stamp_of(samples) + dtd_stamp(schema.get()), start_scan)->state();

  Branches branches(*scan.top, schema.get(), mapping);
  const std::vector<TableShape> shapes = shown_shapes(mapping, direction);
  const auto tables = direction == Direction::build ? files_.of_kind(FileKind::table) : std::vector<std::string>();
  return {{"roots",
           tree_view(branches, mapping, arguments.value("wanted", std::set<Path>()), arguments.value("search", ""))},
          {"tables", table_view(mapping, shapes, direction)},
          {"inputs", input_view(find_table_inputs(tables, mapping, shapes, as_records(arguments)), shapes)},
          {"steps", steps_of_keys(mapping)},
          {"scan", scan_view(scan)}};
}

std::shared_ptr<const SampleHead> Session::head_for(const Mapping& mapping) {
  const std::shared_ptr<const Schema> schema = schema_for(mapping);
  const std::vector<std::string> samples = files_.of_kind(FileKind::sample);
  return head_.get(stamp_of(samples) + dtd_stamp(schema.get()), [&] {
    const bool has_dtd = schema && schema->is_dtd();
    return std::make_shared<SampleHead>(samples, XmlOptions{.dtd = has_dtd ? dtd_from(*schema->parsed_dtd) : nullptr});
  });
}

Json Session::preview(const Json& arguments) {
  const Direction direction = direction_of(arguments);
  const auto control = std::make_shared<RunControl>();
  const PreviewOptions options{std::clamp<std::uint64_t>(arguments.at("rows"), 1, most_preview_rows),
                               arguments.value("readsAll", false), control.get()};
  std::unique_lock lock(mutex_);
  std::exchange(running_, control)->cancel = true;
  control->cancel = is_ending_;
  const Mapping drawn = parse_unfinished_mapping(arguments.at("yaml"), mapping_file_.path());
  // Also while there is nothing to show, so that the first column does not wait for it.
  const auto head = direction == Direction::flatten ? head_for(drawn) : nullptr;
  const std::vector<std::string> samples = files_.of_kind(FileKind::sample);
  const std::vector<std::string> tables = files_.of_kind(FileKind::table);
  lock.unlock();

  const std::vector<std::string>& documents = drawn.embedded && samples.empty() ? tables : samples;
  const auto has_columns = [](const TableShape& shape) { return !shape.fields.empty(); };
  if (std::ranges::none_of(shown_shapes(drawn, direction), has_columns)) return nullptr;
  const MappingOverrides stand_ins = stand_ins_for(drawn);
  const Mapping mapping = parse_mapping(drawn.yaml, drawn.source, stand_ins);
  if ((head ? documents : tables).empty()) return nullptr;
  const std::vector<TableShape> shapes = shown_shapes(mapping, direction);
  Json result =
      head ? preview_flatten(mapping, documents, *head, options)
           : preview_build(mapping, find_table_inputs(tables, mapping, shapes, as_records(arguments)), shapes, options);
  mention(stand_ins, result);
  return result;
}

}  // namespace xmlmap::studio
