// The C++ library as the package's private module. Every run releases the GIL, and takes it only to call back.
// The objects that it calls back are borrowed: the arguments of the call keep them alive.

#include <nanobind/nanobind.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <algorithm>

#include "io/files/names.hpp"
#include "io/tables/open.hpp"
#include "mapper/xmlmap.hpp"
#include "python/stores.hpp"

namespace nb = nanobind;

namespace xmlmap {
namespace {

using Path = std::filesystem::path;
using PartTuple = std::tuple<nb::object, std::uint64_t, std::uint64_t, nb::bytes>;

std::string_view view_of(const nb::bytes& bytes) { return {bytes.c_str(), bytes.size()}; }

nb::object lenient_text(std::string_view text) {
  return nb::steal(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "replace"));
}

/// A `pathlib.Path` would drop a slash of an address.
nb::object path_text(std::string_view path) {
  return nb::steal(PyUnicode_DecodeFSDefaultAndSize(path.data(), std::ssize(path)));
}

/// The caller keeps `take` alive for the run.
void send_rejects_to(RunOptions& options, nb::handle take) {
  options.rejects = "-";
  options.take_bad_row = [take](const BadRow& row) {
    const nb::gil_scoped_acquire held;
    take(lenient_text(row.place.source), row.place.line, row.table, row.column, lenient_text(row.reason),
         lenient_text(row.data));
  };
}

template <class Work>
auto without_gil(Work work) {
  const nb::gil_scoped_release released;
  return work();
}

class FileObjectSource final : public ByteSource {
 public:
  explicit FileObjectSource(nb::handle file) : file_(file) {}

  std::size_t read(std::span<char> room) override {
    const nb::gil_scoped_acquire held;
    const auto bytes = nb::cast<nb::bytes>(file_.attr("read")(room.size()));
    if (bytes.size() > room.size()) throw nb::value_error("read() returned more than was asked for");
    std::ranges::copy(view_of(bytes), room.begin());
    return bytes.size();
  }

 private:
  nb::handle file_;
};

class CallbackSink final : public ByteSink {
 public:
  explicit CallbackSink(nb::handle write) : write_(write) {}

  void write(std::string_view bytes) override {
    const nb::gil_scoped_acquire held;
    write_(nb::bytes(bytes.data(), bytes.size()));
  }

 private:
  nb::handle write_;
};

template <class Structure>
nb::capsule capsule_of(ArrowOwner<Structure> owner, const char* name) {
  auto* const structure = new Structure(*owner.get());
  owner->release = nullptr;
  return nb::capsule(structure, name, [](void* address) noexcept {
    const std::unique_ptr<Structure> held(static_cast<Structure*>(address));
    if (held->release != nullptr) held->release(held.get());
  });
}

class PythonReceiver final : public ArrowReceiver {
 public:
  explicit PythonReceiver(nb::handle receiver) : receiver_(receiver) {}

  void begin(std::size_t table, const std::string& name, ArrowOwner<ArrowSchema> schema) override {
    const nb::gil_scoped_acquire held;
    receiver_.attr("begin")(table, name, capsule_of(std::move(schema), "arrow_schema"));
  }
  void take(std::size_t table, ArrowOwner<ArrowArray> batch) override {
    const nb::gil_scoped_acquire held;
    receiver_.attr("take")(table, capsule_of(std::move(batch), "arrow_array"));
  }

 private:
  nb::handle receiver_;
};

FlattenTarget target_of(nb::handle receiver, ArrowOptions arrow, const RunOptions& options) {
  arrow.cancel = &options.control->cancel;
  return {Medium::files, [=](std::vector<TableLayout> layouts) {
            return arrow_sink(std::move(layouts), std::make_unique<PythonReceiver>(receiver), arrow);
          }};
}

/// Each item is a name with None for a path, bytes, or a binary file.
std::vector<DocumentInput> inputs_of(const nb::list& items) {
  std::vector<DocumentInput> inputs;
  for (const nb::handle item : items) {
    const auto [name, content] = nb::cast<std::tuple<Path, nb::object>>(item);
    DocumentInput& input = inputs.emplace_back(DocumentInput{name});
    if (nb::isinstance<nb::bytes>(content)) {
      input.stream = std::make_shared<MemorySource>(view_of(nb::borrow<nb::bytes>(content)));
    } else if (!content.is_none()) {
      input.stream = std::make_shared<FileObjectSource>(content);
    }
  }
  return inputs;
}

std::vector<std::string> paths_of(const std::vector<DocumentInput>& inputs) {
  std::vector<std::string> paths;
  for (const DocumentInput& input : inputs) {
    if (input.stream) {
      throw Error(ErrorCode::usage, {input.name}, "embedded documents are read from files and databases only",
                  "pass a path");
    }
    paths.push_back(input.name);
  }
  return paths;
}

/// Calls `run` without the GIL: with the paths if all items are paths, and else with the documents.
template <class Options, class Run>
Summary run_on_inputs(const Mapping& mapping, const nb::list& items, const Options& options, const Run& run) {
  const std::vector<DocumentInput> inputs = inputs_of(items);
  const nb::gil_scoped_release released;
  const bool are_paths =
      std::ranges::none_of(inputs, [](const DocumentInput& input) { return input.stream != nullptr; });
  if (are_paths || mapping.embedded || !options.query.empty()) return run(paths_of(inputs));
  return run(*open_documents(inputs, options.input_options(options.strict)));
}

Summary flatten_inputs(const Mapping& mapping, const nb::list& items, nb::handle receiver, const ArrowOptions& arrow,
                       const FlattenOptions& options) {
  const FlattenTarget target = target_of(receiver, arrow, options);
  return run_on_inputs(mapping, items, options,
                       [&](auto&& inputs) { return flatten(mapping, inputs, target, options); });
}

Summary flatten_nested(const Mapping& mapping, const nb::list& items, const Path& location,
                       const FlattenOptions& options) {
  const FlattenTarget target = target_at({.location = location, .nested = true}, mapping, options);
  return run_on_inputs(mapping, items, options,
                       [&](auto&& inputs) { return flatten(mapping, inputs, target, options); });
}

Summary load_database(const Mapping* mapping, const nb::list& items, const Destination& destination,
                      const FlattenOptions& options) {
  if (mapping == nullptr) {
    const std::vector<DocumentInput> inputs = inputs_of(items);
    return without_gil([&] { return infer_and_load(inputs, destination, options); });
  }
  const FlattenTarget target = target_at(destination, *mapping, options);
  return run_on_inputs(*mapping, items, options,
                       [&](auto&& inputs) { return flatten(*mapping, inputs, target, options); });
}

void make_destination(Destination* made, const Path& location, bool replaces, bool appends, const std::string& rule,
                      bool once, bool evolve) {
  using enum Destination::Existing;
  const Destination::Existing existing = appends ? append : replaces ? replace : refuse;
  Destination destination{.location = location, .existing = existing, .once = once, .evolve = evolve};
  if (medium_of(destination.location, false) != Medium::database) {
    throw Error(ErrorCode::usage, {}, "load needs a database", "name FILE.db, postgresql://… or mysql://…");
  }
  if (rule != "refuse" && !destination.set_conflict_rule(rule)) {
    throw Error(ErrorCode::usage, {}, "on_conflict is keep, update or newer:COLUMN, and not " + in_quotes(rule));
  }
  new (made) Destination(std::move(destination));
}

Summary flatten_part(const Mapping& mapping, const PartTuple& part, nb::handle receiver, const ArrowOptions& arrow,
                     const FlattenOptions& options) {
  const auto& [path, begin, end, context] = part;
  const FilePart stretch{nb::cast<Path>(path), begin, end, std::string(view_of(context))};
  return without_gil([&] { return flatten(mapping, stretch, target_of(receiver, arrow, options), options); });
}

std::vector<PartTuple> split(const Mapping& mapping, const Path& path, std::uint64_t size,
                             const FlattenOptions& options) {
  std::vector<PartTuple> parts;
  for (const FilePart& part : without_gil([&] { return split_file(mapping, path, size, options); })) {
    parts.emplace_back(path_text(part.path), part.begin, part.end, nb::bytes(part.context.data(), part.context.size()));
  }
  return parts;
}

using ArrowStreams = std::map<std::string, ArrowOwner<ArrowArrayStream>>;

/// `capsules` has an Arrow stream for each table's name; the name "" stands for the only table that is wanted.
ArrowStreams streams_of(const Mapping& mapping, const nb::dict& capsules) {
  ArrowStreams streams;
  for (const auto [key, capsule] : capsules) {
    auto* const stream = static_cast<ArrowArrayStream*>(PyCapsule_GetPointer(capsule.ptr(), "arrow_array_stream"));
    if (stream == nullptr) throw nb::python_error();
    const auto name = nb::cast<std::string>(key);
    streams.emplace(name.empty() ? name : mapping.tables[mapping.table_named(name)].name, *stream);
  }
  return streams;
}

/// Each opening of the source uses up one of `readings`, which all give the same rows.
BuildSource source_of(const Mapping& mapping, std::vector<ArrowStreams>& readings, const BuildOptions& options) {
  const bool nests = options.nested || std::ranges::any_of(readings.back(), [](auto& entry) {
                       return has_nested_rows(*entry.second.get());
                     });
  const auto open = [&mapping, &readings, nests](std::span<const TableLayout> layouts) {
    ArrowStreams streams = std::move(readings.back());
    readings.pop_back();
    const auto has_stream_of_its_own = [&](const TableLayout& layout) { return !nests || !layout.parent; };
    if (streams.contains("") && std::ranges::count_if(layouts, has_stream_of_its_own) != 1) {
      throw Error(ErrorCode::usage, {mapping.source}, "this mapping has several tables", "pass a dict of them by name");
    }
    std::vector<OpenTables> opened;
    for (std::size_t table = 0; table < layouts.size(); ++table) {
      const TableLayout& layout = layouts[table];
      auto stream = streams.extract(streams.contains(layout.name) ? layout.name : "");
      if (!stream) continue;
      const std::string name = "<" + layout.name + ">";
      opened.push_back(nests ? nested_arrow_source(std::move(stream.mapped()), name, layouts, table)
                             : OpenTables{{table}, arrow_source(std::move(stream.mapped()), name, layout)});
    }
    return opened;
  };
  return {.medium = nests ? Medium::records : Medium::files,
          .open = open,
          .nests = nests,
          .opens_again = readings.size() > 1};
}

/// Calls `run` with tables, which are a tuple of dicts of Arrow streams or a list of locations, and with the output.
template <class Run>
Summary run_on_tables(const Mapping& mapping, const nb::object& tables, const Path& location, nb::handle write,
                      const BuildOptions& options, const Run& run) {
  CallbackSink sink(write);
  const BuildOutput output{.location = location, .stream = write.is_none() ? nullptr : &sink};
  if (nb::isinstance<nb::list>(tables)) {
    const auto paths = nb::cast<std::vector<Path>>(tables);
    const std::vector<std::string> locations(paths.begin(), paths.end());
    return without_gil([&] { return run(std::span(locations), output); });
  }
  std::vector<ArrowStreams> readings;
  for (const nb::handle capsules : tables) readings.push_back(streams_of(mapping, nb::borrow<nb::dict>(capsules)));
  const BuildSource source = source_of(mapping, readings, options);
  return without_gil([&] { return run(source, output); });
}

Summary build_tables(const Mapping& mapping, const nb::object& tables, const Path& location, nb::handle write,
                     const BuildOptions& options) {
  return run_on_tables(mapping, tables, location, write, options, [&](const auto& input, const BuildOutput& output) {
    return build(mapping, input, output, options);
  });
}

Summary convert_tables(const Mapping& to, const nb::object& tables, const Path& location, nb::handle write,
                       const ConvertOptions& options) {
  return run_on_tables(to, tables, location, write, options, [&](const auto& input, const BuildOutput& output) {
    return convert(input, to, output, options);
  });
}

Summary convert_inputs(const Mapping& from, const nb::list& items, const Mapping& to, const Path& location,
                       nb::handle write, const ConvertOptions& options) {
  CallbackSink sink(write);
  const BuildOutput output{.location = location, .stream = write.is_none() ? nullptr : &sink};
  return run_on_inputs(from, items, options, [&](auto&& inputs) { return convert(from, inputs, to, output, options); });
}

/// The mapping, and the notes.
nb::tuple infer_inputs(const nb::list& items, const InferOptions& options) {
  const std::vector<DocumentInput> inputs = inputs_of(items);
  const InferredMapping inferred =
      without_gil([&] { return infer(*open_documents(inputs, options.input_options()), options); });
  return nb::make_tuple(inferred.yaml, inferred.notes);
}

/// Each finding as a tuple, in the order of the members of Python's `Finding`.
nb::list validate_inputs(const nb::list& items, const Mapping* mapping, ValidateOptions options) {
  const std::vector<DocumentInput> inputs = inputs_of(items);
  options.mapping = mapping;
  std::vector<Finding> findings;
  const FindingReport keep = [&](const Finding& finding) { findings.push_back(finding); };
  without_gil([&] {
    const bool is_embedded = (mapping != nullptr && mapping->embedded) || !options.query.empty();
    return is_embedded ? validate(paths_of(inputs), keep, options)
                       : validate(*open_documents(inputs, options.input_options()), keep, options);
  });
  nb::list tuples;
  for (const Finding& finding : findings) {
    tuples.append(nb::make_tuple(lenient_text(finding.source), finding.line, lenient_text(finding.path), finding.rule,
                                 std::string(finding.level_name()), lenient_text(finding.message),
                                 finding.diagnostics));
  }
  return tuples;
}

void raise_in_python(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Error& error) {
    const Place& place = error.place();
    const nb::object raised =
        nb::module_::import_("xmlmap.errors")
            .attr("from_native")(error.code(), lenient_text(error.what()), lenient_text(place.source), place.line,
                                 place.column, lenient_text(error.cause()), lenient_text(error.hint()));
    PyErr_SetObject(raised.type().ptr(), raised.ptr());
  }
}

void define_options(nb::module_& native) {
  nb::class_<RunControl>(native, "RunControl").def(nb::init<>()).def("cancel", [](RunControl& run) {
    run.cancel = true;
  });
  nb::class_<Limits>(native, "Limits")
      .def(nb::init<>())
      .def_rw("depth", &Limits::depth)
      .def_rw("attributes", &Limits::attributes)
      .def_rw("value", &Limits::value_bytes)
      .def_rw("entity_expansion", &Limits::entity_expansion)
      .def_rw("archive_expansion", &Limits::archive_expansion)
      .def_rw("archive_depth", &Limits::archive_depth)
      .def_rw("names", &Limits::names)
      .def_rw("tables", &Limits::tables)
      .def_rw("columns", &Limits::columns)
      .def_rw("aliases", &Limits::aliases)
      .def_rw("mapping_depth", &Limits::mapping_depth);
  nb::enum_<Repair>(native, "Repair").value("none", Repair::none).value("safe", Repair::safe).value("all", Repair::all);
  nb::class_<RunOptions>(native, "RunOptions")
      .def_rw("only", &RunOptions::tables)
      .def_rw("limit", &RunOptions::limit)
      .def_rw("rejects", &RunOptions::rejects)
      .def("send_rejects_to", send_rejects_to)
      .def_rw("max_rejects", &RunOptions::max_rejects)
      .def_rw("repair", &RunOptions::repair)
      .def_rw("xml_encoding", &RunOptions::xml_encoding)
      .def_rw("recursive", &RunOptions::recursive)
      .def_rw("include", &RunOptions::include)
      .def_rw("threads", &RunOptions::threads)
      .def_rw("memory", &RunOptions::memory)
      .def_rw("temp_dir", &RunOptions::temp_dir)
      .def_ro("limits", &RunOptions::limits)
      .def_rw("control", &RunOptions::control);
  nb::class_<FlattenOptions, RunOptions>(native, "FlattenOptions")
      .def(nb::init<>())
      .def_rw("strict", &FlattenOptions::strict)
      .def_rw("validate", &FlattenOptions::validate)
      .def_rw("query", &FlattenOptions::query)
      .def_rw("piece_bytes", &FlattenOptions::piece_bytes)
      .def_rw("first_row_number", &FlattenOptions::first_row_number);
  nb::enum_<OnConflict>(native, "OnConflict")
      .value("refuse", OnConflict::refuse)
      .value("keep", OnConflict::keep)
      .value("update", OnConflict::update);
  nb::class_<BuildOptions, RunOptions>(native, "BuildOptions")
      .def(nb::init<>())
      .def_rw("split", &BuildOptions::split)
      .def_rw("split_table", &BuildOptions::split_table)
      .def_rw("root", &BuildOptions::root)
      .def_rw("validate", &BuildOptions::validate)
      .def_rw("append", &BuildOptions::append)
      .def_rw("rejected_rows", &BuildOptions::rejected_rows)
      .def_rw("nested", &BuildOptions::nested)
      .def_rw("on_conflict", &BuildOptions::on_conflict);
  nb::class_<ConvertOptions, BuildOptions>(native, "ConvertOptions")
      .def(nb::init<>())
      .def_rw("strict", &ConvertOptions::strict)
      .def_rw("validate_input", &ConvertOptions::validate_input)
      .def_rw("query", &ConvertOptions::query);
  nb::class_<InferOptions, RunOptions>(native, "InferOptions")
      .def(nb::init<>())
      .def_rw("schema", &InferOptions::schema_files)
      .def_rw("root", &InferOptions::root)
      .def_rw("rows", &InferOptions::rows)
      .def_rw("depth", &InferOptions::depth);
  nb::class_<ValidateOptions, RunOptions>(native, "ValidateOptions")
      .def(nb::init<>())
      .def_rw("schema", &ValidateOptions::schema_files)
      .def_rw("rules", &ValidateOptions::rule_files)
      .def_rw("phase", &ValidateOptions::phase)
      .def_rw("query", &ValidateOptions::query);
  nb::enum_<ArrowOptions::Schema>(native, "ArrowSchemaKind")
      .value("fitted", ArrowOptions::Schema::fitted)
      .value("fixed", ArrowOptions::Schema::fixed)
      .value("fixed_with_spellings", ArrowOptions::Schema::fixed_with_spellings);
  nb::class_<ArrowOptions>(native, "ArrowOptions").def(nb::init<ArrowOptions::Schema, bool>());
}

void define_results(nb::module_& native) {
  nb::enum_<ErrorCode>(native, "ErrorCode")
      .value("usage", ErrorCode::usage)
      .value("mapping", ErrorCode::mapping)
      .value("malformed", ErrorCode::malformed)
      .value("bad_row", ErrorCode::bad_row)
      .value("data", ErrorCode::data)
      .value("limit", ErrorCode::limit)
      .value("io", ErrorCode::io)
      .value("cancelled", ErrorCode::cancelled);
  nb::register_exception_translator(raise_in_python);
  nb::class_<Summary>(native, "Summary")
      .def_prop_ro("rows",
                   [](const Summary& summary) {
                     nb::dict rows;
                     for (const auto& [table, count] : summary.tables) rows[table.c_str()] = count;
                     return rows;
                   })
      .def_ro("documents", &Summary::documents)
      .def_prop_ro("repairs",
                   [](const Summary& summary) {
                     nb::list repairs;
                     for (const RepairCount& made : summary.repairs) {
                       repairs.append(nb::make_tuple(lenient_text(made.name()), made.count,
                                                     lenient_text(made.first.source), made.first.line));
                     }
                     return repairs;
                   })
      .def_prop_ro("inputs",
                   [](const Summary& summary) {
                     nb::list inputs;
                     for (const InputTally& input : summary.inputs) {
                       inputs.append(nb::make_tuple(lenient_text(input.source), std::string(input.status_name()),
                                                    input.rows, input.rejects, input.sha256));
                     }
                     return inputs;
                   })
      .def_prop_ro("changes",
                   [](const Summary& summary) {
                     nb::dict changes;
                     for (const auto& [table, inserted, updated, unchanged, deleted] : summary.changes) {
                       changes[table.c_str()] = nb::make_tuple(inserted, updated, unchanged, deleted);
                     }
                     return changes;
                   })
      .def_ro("rejects", &Summary::rejects)
      .def_prop_ro("left_behind",
                   [](const Summary& summary) {
                     nb::list entries;
                     for (const auto& [path, count, first, remark, hint] : summary.left_behind)
                       entries.append(nb::make_tuple(path, count, lenient_text(first.source), first.line, remark,
                                                     lenient_text(hint)));
                     return entries;
                   })
      .def_prop_ro("notes", [](const Summary& summary) {
        nb::list notes;
        for (const std::string& note : summary.notes) notes.append(lenient_text(note));
        return notes;
      });
}

Mapping load(const std::optional<std::string>& yaml, const Path& file, std::map<std::string, std::string> parameters,
             std::vector<Path> schema_files, std::vector<Path> rule_files, std::string phase, const Limits& limits) {
  const MappingOverrides overrides{.parameters = std::move(parameters),
                                   .schema_files = std::move(schema_files),
                                   .limits = limits,
                                   .rules = {.files = std::move(rule_files), .phase = std::move(phase)}};
  return without_gil([&] { return yaml ? parse_mapping(*yaml, file, overrides) : open_mapping(file, overrides); });
}

}  // namespace
}  // namespace xmlmap

NB_MODULE(_native, native) {
  using namespace xmlmap;
  // A daemon thread may still hold a run's objects when the interpreter ends.
  nb::set_leak_warnings(false);
  define_options(native);
  define_results(native);
  define_stores(native);
  nb::class_<Mapping>(native, "Mapping")
      .def_ro("yaml", &Mapping::yaml)
      .def_prop_ro("now", [](const Mapping& mapping) { return mapping.parameter("now"); })
      .def("check", check, nb::call_guard<nb::gil_scoped_release>());
  native.def("load", load, nb::arg().none(), nb::arg(), nb::arg(), nb::arg(), nb::arg());
  native.def("flatten", flatten_inputs);
  nb::class_<Destination>(native, "Destination").def("__init__", make_destination);
  native.def("load_database", load_database, nb::arg().none(), nb::arg(), nb::arg(), nb::arg());
  native.def("flatten_part", flatten_part);
  native.def("split", split);
  native.def("documents_in_folder", [](const Path& folder) {
    nb::list paths;
    for (const std::string& path : without_gil([&] { return documents_in_folder(folder); }))
      paths.append(path_text(path));
    return paths;
  });
  native.def("flatten_nested", flatten_nested);
  native.def("build", build_tables, nb::arg(), nb::arg(), nb::arg(), nb::arg().none(), nb::arg());
  native.def("convert_tables", convert_tables, nb::arg(), nb::arg(), nb::arg(), nb::arg().none(), nb::arg());
  native.def("convert", convert_inputs, nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg().none(), nb::arg());
  native.def("validate", validate_inputs, nb::arg(), nb::arg().none(), nb::arg());
  native.def("infer", infer_inputs);
}
