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
#include "mapper/xmlmap.hpp"

namespace nb = nanobind;

namespace xmlmap {
namespace {

using Path = std::filesystem::path;
using PartTuple = std::tuple<Path, std::uint64_t, std::uint64_t, nb::bytes>;

std::string_view view_of(const nb::bytes& bytes) { return {bytes.c_str(), bytes.size()}; }

nb::object lenient_text(std::string_view text) {
  return nb::steal(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "replace"));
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

std::vector<std::string> paths_of_embedded(const std::vector<DocumentInput>& inputs) {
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

Summary flatten_inputs(const Mapping& mapping, const nb::list& items, nb::handle receiver, const ArrowOptions& arrow,
                       const FlattenOptions& options) {
  const std::vector<DocumentInput> inputs = inputs_of(items);
  const FlattenTarget target = target_of(receiver, arrow, options);
  const nb::gil_scoped_release released;
  if (mapping.embedded || !options.query.empty()) return flatten(mapping, paths_of_embedded(inputs), target, options);
  return flatten(mapping, *open_documents(inputs, options.input_options()), target, options);
}

Summary flatten_part(const Mapping& mapping, const PartTuple& part, nb::handle receiver, const ArrowOptions& arrow,
                     const FlattenOptions& options) {
  const auto& [path, begin, end, context] = part;
  const FilePart stretch{path, begin, end, std::string(view_of(context))};
  return without_gil([&] { return flatten(mapping, stretch, target_of(receiver, arrow, options), options); });
}

std::vector<PartTuple> split(const Mapping& mapping, const Path& path, std::uint64_t size,
                             const FlattenOptions& options) {
  std::vector<PartTuple> parts;
  for (const FilePart& part : without_gil([&] { return split_file(mapping, path, size, options); })) {
    parts.emplace_back(part.path, part.begin, part.end, nb::bytes(part.context.data(), part.context.size()));
  }
  return parts;
}

/// `capsules` has an Arrow stream for each table's name; the name "" stands for the only table that is wanted.
Summary build_streams(const Mapping& mapping, const nb::dict& capsules, const Path& location, nb::handle write,
                      const BuildOptions& options) {
  std::map<std::string, ArrowOwner<ArrowArrayStream>> streams;
  for (const auto [key, capsule] : capsules) {
    auto* const stream = static_cast<ArrowArrayStream*>(PyCapsule_GetPointer(capsule.ptr(), "arrow_array_stream"));
    if (stream == nullptr) throw nb::python_error();
    const auto name = nb::cast<std::string>(key);
    streams.emplace(name.empty() ? name : mapping.tables[mapping.table_named(name)].name, *stream);
  }
  const auto open = [&](std::span<const TableLayout> layouts) {
    if (streams.contains("") && layouts.size() != 1) {
      throw Error(ErrorCode::usage, {mapping.source}, "this mapping has several tables", "pass a dict of them by name");
    }
    std::vector<OpenTables> opened;
    for (std::size_t table = 0; table < layouts.size(); ++table) {
      const TableLayout& layout = layouts[table];
      auto stream = streams.extract(streams.contains(layout.name) ? layout.name : "");
      if (stream)
        opened.push_back({{table}, arrow_source(std::move(stream.mapped()), "<" + layout.name + ">", layout)});
    }
    return opened;
  };
  CallbackSink sink(write);
  const BuildOutput output{location, write.is_none() ? nullptr : &sink};
  return without_gil([&] { return build(mapping, BuildSource{Medium::files, open}, output, options); });
}

std::string infer_inputs(const nb::list& items, const InferOptions& options) {
  const std::vector<DocumentInput> inputs = inputs_of(items);
  return without_gil([&] { return infer_mapping(*open_documents(inputs, options.input_options()), options); });
}

/// Each finding as a tuple, in the order of the members of Python's `Finding`.
nb::list validate_inputs(const nb::list& items, const Mapping* mapping, ValidateOptions options) {
  const std::vector<DocumentInput> inputs = inputs_of(items);
  options.mapping = mapping;
  std::vector<Finding> findings;
  const FindingReport keep = [&](const Finding& finding) { findings.push_back(finding); };
  without_gil([&] {
    const bool is_embedded = (mapping != nullptr && mapping->embedded) || !options.query.empty();
    return is_embedded ? validate(paths_of_embedded(inputs), keep, options)
                       : validate(*open_documents(inputs, options.input_options()), keep, options);
  });
  nb::list tuples;
  for (const Finding& finding : findings) {
    tuples.append(nb::make_tuple(lenient_text(finding.source), finding.line, lenient_text(finding.path), finding.rule,
                                 std::string(finding.level_name()), lenient_text(finding.message)));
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
      .def_rw("names", &Limits::names)
      .def_rw("tables", &Limits::tables)
      .def_rw("columns", &Limits::columns)
      .def_rw("aliases", &Limits::aliases)
      .def_rw("mapping_depth", &Limits::mapping_depth);
  nb::class_<RunOptions>(native, "RunOptions")
      .def_rw("only", &RunOptions::tables)
      .def_rw("limit", &RunOptions::limit)
      .def_rw("rejects", &RunOptions::rejects)
      .def_rw("max_rejects", &RunOptions::max_rejects)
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
      .def_rw("on_conflict", &BuildOptions::on_conflict);
  nb::class_<InferOptions, RunOptions>(native, "InferOptions")
      .def(nb::init<>())
      .def_rw("schema", &InferOptions::schema_files)
      .def_rw("root", &InferOptions::root)
      .def_rw("depth", &InferOptions::depth);
  nb::class_<ValidateOptions, RunOptions>(native, "ValidateOptions")
      .def(nb::init<>())
      .def_rw("schema", &ValidateOptions::schema_files)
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
      .def_ro("rejects", &Summary::rejects)
      .def_prop_ro("notes", [](const Summary& summary) {
        nb::list notes;
        for (const std::string& note : summary.notes) notes.append(lenient_text(note));
        return notes;
      });
}

Mapping load(const std::optional<std::string>& yaml, const Path& file, std::map<std::string, std::string> parameters,
             std::vector<Path> schema_files, const Limits& limits) {
  const MappingOverrides overrides{
      .parameters = std::move(parameters), .schema_files = std::move(schema_files), .limits = limits};
  return without_gil([&] { return yaml ? parse_mapping(*yaml, file, overrides) : load_mapping(file, overrides); });
}

}  // namespace
}  // namespace xmlmap

NB_MODULE(_native, native) {
  using namespace xmlmap;
  // A daemon thread may still hold a run's objects when the interpreter ends.
  nb::set_leak_warnings(false);
  define_options(native);
  define_results(native);
  nb::class_<Mapping>(native, "Mapping")
      .def_ro("yaml", &Mapping::yaml)
      .def_prop_ro("now", [](const Mapping& mapping) { return mapping.parameter("now"); })
      .def("check", check, nb::call_guard<nb::gil_scoped_release>());
  native.def("load", load, nb::arg().none(), nb::arg(), nb::arg(), nb::arg(), nb::arg());
  native.def("flatten", flatten_inputs);
  native.def("flatten_part", flatten_part);
  native.def("split", split);
  native.def("documents_in_folder", [](const Path& folder) {
    const std::vector<std::string> paths = documents_in_folder(folder);
    return std::vector<Path>(paths.begin(), paths.end());
  });
  native.def("build", build_streams, nb::arg(), nb::arg(), nb::arg(), nb::arg().none(), nb::arg());
  native.def("validate", validate_inputs, nb::arg(), nb::arg().none(), nb::arg());
  native.def("infer", infer_inputs);
}
