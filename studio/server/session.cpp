#include "studio/server/session.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <future>

#include "mapper/infer.hpp"
#include "mapper/run/xml_reading.hpp"
#include "mapper/sign_off.hpp"
#include "model/load/unfinished.hpp"
#include "studio/server/files/file_text.hpp"
#include "studio/server/files/link_candidates.hpp"
#include "studio/server/preview/finished_mapping.hpp"
#include "studio/server/preview/preview.hpp"
#include "studio/server/preview/queries.hpp"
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

/// An empty one if the file has a mistake, which the outline tells of.
Mapping saved_in(const MappingFile& file) try {
  return parse_unfinished_mapping(file.yaml(), file.path());
} catch (const Error&) {
  return {};
}

/// On a thread of its own, since a thread cannot get its priority back.
template <class Work>
Json behind_other_calls(const Work& work) {
  return std::async(std::launch::async,
                    [&] {
                      setpriority(PRIO_PROCESS, gettid(), getpriority(PRIO_PROCESS, 0) + 5);
                      return work();
                    })
      .get();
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

Json scan_view(const SampleScan::State& scan, const std::vector<TableInput>& inputs) {
  Json view = {{"done", scan.is_done && std::ranges::all_of(inputs, &TableInput::is_scanned)},
               {"progress", scan.progress}};
  if (scan.problem) view["problem"] = problem_of(*scan.problem);
  return view;
}

}  // namespace

Session::Session(std::span<const std::string> files) {
  const MappingFile first(mapping_among(files));
  for (const std::string& file : files) {
    if (!is_mapping_file(file)) files_.add_given(file);
  }
  files_.allow_picking_beside(first.path());
  static_cast<void>(first.yaml());
  mappings_.emplace("", first);
  if (mapping_among(files)) static_cast<void>(add_mapping(first));
  preparing_ = std::jthread([this] { prepare(); });
}

/// Loads the schema and starts the scan while the browser is still on its way.
void Session::prepare() {
  const std::scoped_lock lock(mutex_);
  try {
    const Mapping mapping = saved_in(mappings_.at(""));
    static_cast<void>(scan_with(schema_for(mapping).get(), mapping));
  } catch (const std::exception&) {
    // The page's first call meets the same fault, and shows it.
  }
}

Json Session::call(const std::string& name, const Json& arguments) {
  // These may take long, and hold the lock only at first.
  if (name == "preview") return preview(arguments);
  if (name == "links") return links(arguments);
  if (name == "lines") return lines(arguments);
  if (name == "infer") return infer(arguments);
  const std::scoped_lock lock(mutex_);
  if (name == "outline") return outline(arguments);
  if (name == "browse") return files_.browse(arguments.at("folder"));
  if (name == "save") return save(arguments);
  if (name == "open") return open(arguments);
  if (name == "signOff") return sign_off(arguments);
  if (name == "close") {
    files_.close(arguments.at("path"));
  } else if (name != "state") {
    throw Error(ErrorCode::usage, {}, "there is no call " + in_quotes(name));
  }
  return state(file_of(arguments));
}

void Session::end_previews() {
  const std::scoped_lock lock(mutex_);
  is_ending_ = true;
  for (const auto& running : running_) running.second->cancel = true;
}

const MappingFile& Session::file_of(const Json& arguments) const {
  const std::string path = arguments.value("mapping", "");
  const auto file = mappings_.find(path);
  if (file == mappings_.end()) throw Error(ErrorCode::usage, {path}, "is not open", "open it first");
  return file->second;
}

Mapping Session::drawn_in(const Json& arguments) const {
  return parse_unfinished_mapping(arguments.at("yaml"), file_of(arguments).path());
}

const MappingFile& Session::add_mapping(const MappingFile& file) {
  return mappings_.try_emplace(file.path(), file).first->second;
}

Json Session::state(const MappingFile& file) {
  const auto reads_embedded = reads_embedded_.get(
      stamp_of({file.path()}), [&] { return std::make_shared<bool>(saved_in(file).embedded.has_value()); });
  return {{"mapping", file.read()},
          {"files", files_.list(file.folder())},
          {"types", Type::kind_names()},
          {"readsEmbedded", *reads_embedded}};
}

Json Session::open(const Json& arguments) {
  const std::string path = arguments.at("path");
  if (!is_mapping_file(path)) {
    files_.pick(path);
    return state(file_of(arguments));
  }
  const MappingFile file(files_.picked(path));
  static_cast<void>(file.yaml());
  return state(add_mapping(file));
}

Json Session::save(const Json& arguments) {
  const std::string yaml = arguments.at("yaml");
  const MappingFile& file = file_of(arguments);
  if (arguments.contains("name"))
    return {{"saved", true}, {"mapping", add_mapping(file.saved_as(yaml, arguments["name"])).read()}};
  const bool is_saved = file.save(yaml, arguments.at("revision"));
  return {{"saved", is_saved}, {"mapping", file.read()}};
}

/// A page's next preview takes the place of its last.
std::shared_ptr<RunControl> Session::take_turn(const Json& arguments) {
  auto control = std::make_shared<RunControl>();
  control->cancel = is_ending_;
  if (const auto last = std::exchange(running_[arguments.value("page", "")], control)) last->cancel = true;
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
  const Mapping mapping = drawn_in(arguments);
  const std::shared_ptr<const LoadedSchema> loaded = schema_for(mapping);
  const Schema* const schema = loaded ? loaded->schema().get() : nullptr;
  const SampleScan::State scan = scan_with(loaded.get(), mapping)->state();
  const MergedSamples samples = merge_sample_versions(scan.top, mapping, schema);

  const bool has_both = schema != nullptr && !files_.of_kind(FileKind::sample).empty();
  const bool shows_sampled = has_both && !arguments.value("wholeSchema", false);
  Branches branches(samples, schema, mapping, direction,
                    shows_sampled ? Branches::Extent::sampled : Branches::Extent::all);
  const std::vector<TableShape> shapes = shown_shapes(mapping, direction);
  const auto tables = direction == Direction::build ? files_.of_kind(FileKind::table) : std::vector<std::string>();
  const auto inputs = find_table_inputs(tables, mapping, shapes, input_choices(arguments), record_scans_);
  const auto wanted = arguments.value("wanted", std::set<Path>());
  return {{"roots", tree_view(branches, mapping, direction, wanted, arguments.value("search", ""))},
          {"hasSampleAndSchema", has_both},
          {"misfit", loaded ? misfit_with(*loaded, mapping) : Json()},
          {"tables", table_view(mapping, shapes, direction)},
          {"inputs", input_view(inputs, mapping, shapes)},
          {"steps", steps_of_keys(mapping)},
          {"scan", scan_view(scan, inputs)}};
}

Json Session::preview(const Json& arguments) {
  const Direction direction = direction_of(arguments);
  std::unique_lock lock(mutex_);
  const std::shared_ptr<RunControl> control = take_turn(arguments);
  const std::filesystem::path path = file_of(arguments).path();
  const std::vector<std::string> samples = files_.of_kind(FileKind::sample);
  const std::vector<std::string> tables = files_.of_kind(FileKind::table);
  const std::vector<std::string> rules = files_.of_kind(FileKind::rules);
  lock.unlock();
  const Mapping drawn = parse_unfinished_mapping(arguments.at("yaml"), path);
  lock.lock();
  const std::shared_ptr<const LoadedSchema> schema = schema_for(drawn);
  // The head, and below the validator, are made even while there is nothing to show, so the first column does not wait.
  const auto head = direction == Direction::flatten ? head_with(schema.get(), drawn) : nullptr;
  lock.unlock();
  if (schema && !head) static_cast<void>(schema->compiled());

  const std::vector<std::string>& documents = drawn.embedded && samples.empty() ? tables : samples;
  const auto has_columns = [](const TableShape& shape) { return !shape.fields.empty(); };
  if (std::ranges::none_of(shown_shapes(drawn, direction), has_columns)) return nullptr;
  const MappingOverrides stand_ins = stand_ins_for(drawn, rules);
  const Mapping mapping = finished(drawn, stand_ins, schema.get());
  if ((head ? documents : tables).empty()) return nullptr;
  const Json waiting = waiting_queries(mapping, direction, arguments.value("queries", std::set<std::string>()));
  if (!waiting.empty()) return {{"waiting", waiting}};

  const PreviewOptions options{std::clamp<std::uint64_t>(arguments.at("rows"), 1, most_preview_rows),
                               arguments.value("whole", false), control.get()};
  const auto run = [&] {
    if (head) return preview_flatten(mapping, documents, *head, options);
    const std::vector<TableShape> shapes = shown_shapes(mapping, direction);
    const auto inputs = find_table_inputs(tables, mapping, shapes, input_choices(arguments), record_scans_);
    return preview_build(mapping, mapping.schema ? schema.get() : nullptr, inputs, shapes, options);
  };
  Json result = options.is_whole ? behind_other_calls(run) : run();
  mention(stand_ins, result);
  return result;
}

Json Session::links(const Json& arguments) {
  std::unique_lock lock(mutex_);
  const Mapping mapping = drawn_in(arguments);
  const std::vector<std::string> tables = files_.of_kind(FileKind::table);
  lock.unlock();
  const std::vector<TableInput> inputs = find_table_inputs(tables, mapping, shown_shapes(mapping, Direction::build),
                                                           input_choices(arguments), record_scans_);
  const auto input_at = [&](const std::string& source) -> const TableInput& {
    const auto input = std::ranges::find(inputs, source, &TableInput::source);
    if (input == inputs.end()) throw Error(ErrorCode::usage, {source}, "is not open");
    return *input;
  };
  return link_candidates(input_at(arguments.at("parent")), input_at(arguments.at("child")));
}

Json Session::lines(const Json& arguments) {
  const std::string path = arguments.at("path");
  std::unique_lock lock(mutex_);
  const FileKind kind = files_.kind_of_open(path);
  lock.unlock();
  return text_around(path, kind, arguments.value("line", std::uint64_t{1}));
}

Json Session::infer(const Json& arguments) {
  std::unique_lock lock(mutex_);
  const std::shared_ptr<RunControl> control = take_turn(arguments);
  const std::vector<std::string> samples = files_.of_kind(FileKind::sample);
  const std::vector<std::string> schemas = files_.of_kind(FileKind::schema);
  InferOptions options{{.control = control.get(), .repair = repair_}};
  options.schema_files.assign(schemas.begin(), schemas.end());
  options.mapping_folder = file_of(arguments).folder();
  lock.unlock();
  return {{"yaml", infer_mapping(*open_documents(samples), options)}};
}

Json Session::sign_off(const Json& arguments) {
  const Mapping drawn = drawn_in(arguments);
  return {{"html", sign_off_page(finished(drawn, {.as_written = true}, schema_for(drawn).get()))}};
}

}  // namespace xmlmap::studio
