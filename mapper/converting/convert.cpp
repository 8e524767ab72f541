#include "mapper/convert.hpp"

#include <algorithm>
#include <array>

#include "io/files/names.hpp"
#include "io/tables/formats.hpp"
#include "mapper/building/write/outputs.hpp"
#include "mapper/converting/pairing.hpp"
#include "mapper/converting/passed_rows.hpp"
#include "mapper/converting/record_files.hpp"
#include "mapper/run/publish.hpp"

namespace xmlmap::converting {
namespace {

using Build = std::function<Summary(const BuildOutput&, const BuildOptions&)>;

bool writes_records(const Mapping& to, const BuildOutput& output) {
  return to.has_record_codes() && format_extension(output.location) != ".xml" &&
         kind_of(output.location) != LocationKind::folder;
}

/// Runs `build` into XML, or into the mapping's multi-record file.
Summary write_output(const Mapping& to, const BuildOutput& output, BuildOptions options, const Build& build) {
  if (!writes_records(to, output)) return build(output, options);
  if (options.append) {
    throw Error(ErrorCode::usage, {output.location}, "--append adds to XML, and not to a multi-record file",
                "name all of the inputs in one run");
  }
  Summary written;
  const auto completed = [&](Summary summary) {
    if (!written.tables.empty()) summary.tables = written.tables;
    std::ranges::copy(written.notes, std::back_inserter(summary.notes));
    return summary;
  };
  if (options.around_publishing) {
    options.around_publishing = [&, around = options.around_publishing](const Summary& summary, const auto& publish) {
      around(completed(summary), publish);
    };
  }
  // Build and flatten each hold their share.
  options.memory /= 2;
  const auto open = [&](building::Job& job) { return open_record_files(job, output, written); };
  return completed(build({.open = open}, options));
}

/// Flattens with one mapping, and builds from those rows with another. The two share one list of rejects.
class Conversion {
 public:
  /// `real_place` is as for `PassedRows`, and may be left as it is.
  using Flatten = std::function<Summary(const Mapping&, const FlattenTarget&, const FlattenOptions&,
                                        std::function<Place(Place)>& real_place)>;

  Conversion(const Mapping& from, const Mapping& to, const BuildOutput& output, const ConvertOptions& options,
             Flatten flatten)
      : from_(reader_for(to, from, options.rejects.has_value())),
        to_(to),
        output_(output),
        options_(options),
        flatten_(std::move(flatten)),
        rejects_(options),
        rows_(options.temp_dir, [this](const Place& place) { return real_place_ ? real_place_(place) : place; }) {}

  /// The output must be none of `inputs`.
  Summary run(std::vector<FileId> inputs) {
    BuildOptions options = options_;
    options.take_bad_row = [this](const BadRow& row) { rejects_.add(row); };
    if (const std::optional<FileStatus> file = regular_file_at(from_.source)) inputs.push_back(file->id);
    std::ranges::copy(inputs, std::back_inserter(options.other_inputs));
    Summary result;
    options.around_publishing = [&](const Summary& built, const std::function<void()>& publish) {
      result = built;
      result.rejects = rejects_.count();
      result.repairs = flattened_.repairs;
      result.notes.insert(result.notes.begin(), flattened_.notes.begin(), flattened_.notes.end());
      result.left_behind = flattened_.left_behind;
      publish_run(options_, result, rejects_, publish);
    };
    const BuildSource source{.medium = Medium::database,
                             .open = [this](std::span<const TableLayout> layouts) { return open(layouts); },
                             .opens_again = true};
    write_output(to_, output_, options, [&](const BuildOutput& output, const BuildOptions& building) {
      return build(to_, source, output, building);
    });
    return result;
  }

 private:
  std::vector<OpenTables> open(std::span<const TableLayout> layouts) {
    if (!pairing_) read_input(pairing_.emplace(from_, to_, layouts, !options_.append || !options_.tables.empty()));
    std::vector<OpenTables> opened;
    for (const auto& [wanted, shape] : pairing_->pairs) {
      std::vector<bool> has_column;
      for (const std::optional<FieldId>& field : shape.fields) has_column.push_back(field.has_value());
      std::unique_ptr<TableSource> source = rows_.source(opened.size(), layouts[wanted], std::move(has_column));
      opened.push_back({.tables = {wanted}, .source = std::move(source)});
    }
    return opened;
  }

  void read_input(const Pairing& pairing) {
    FlattenOptions options{options_};
    options.take_bad_row = [this](const BadRow& row) {
      rejects_.add(row);
      refuse_to_cut_a_whole(from_, to_, row);
    };
    options.around_publishing = nullptr;
    options.strict = options_.strict;
    options.validate = options_.validate_input;
    options.query = options_.query;
    options.tables.clear();
    for (const Pairing::Pair& pair : pairing.pairs) options.tables.push_back(pair.shape.layout.name);

    FlattenTarget target{.medium = Medium::database,
                         .open = [this](std::vector<TableLayout> layouts) { return rows_.sink(std::move(layouts)); }};
    target.reshape = [&](std::vector<TableShape>& shapes) {
      for (std::size_t table = 0; table < shapes.size(); ++table) shapes[table] = pairing.pairs.at(table).shape;
    };
    if (output_.stream == nullptr) target.files = {WrittenFile::at(output_.location)};
    flattened_ = flatten_(from_, target, options, real_place_);
    std::ranges::copy(pairing.notes, std::back_inserter(flattened_.notes));
  }

  const Mapping from_;
  const Mapping& to_;
  const BuildOutput& output_;
  const ConvertOptions& options_;
  Flatten flatten_;
  Rejects rejects_;
  std::function<Place(Place)> real_place_;
  PassedRows rows_;
  std::optional<Pairing> pairing_;
  Summary flattened_;
};

std::vector<FileId> files_at(std::span<const std::string> locations) {
  std::vector<FileId> files;
  for (const std::string& location : locations) {
    if (const std::optional<FileStatus> file = regular_file_at(location)) files.push_back(file->id);
  }
  return files;
}

}  // namespace
}  // namespace xmlmap::converting

namespace xmlmap {

bool is_record_file(const Mapping& from, const std::string& input) {
  constexpr std::array<std::string_view, 6> document_extensions = {".xml", ".zip", ".tar", ".tgz", ".p7m", ".pdf"};
  if (!from.has_record_codes() || std::ranges::count(document_extensions, format_extension(input)) > 0) return false;
  if (input == "-" || !regular_file_at(input)) return kind_of(input) == LocationKind::file;
  constexpr std::size_t enough_to_tell = 256;
  ByteBuffer head;
  open_input(input)->read_more(head, enough_to_tell);
  // The bytes of a byte-order mark, and the zeros of UTF-16, may stand before the first tag.
  const std::size_t first = head.view().find_first_not_of(std::string_view(" \t\r\n\xEF\xBB\xBF\xFE\xFF\0", 10));
  return first == std::string_view::npos || head.view()[first] != '<';
}

Summary convert(const Mapping& from, std::span<const std::string> inputs, const Mapping& to, const BuildOutput& output,
                const ConvertOptions& options) {
  using namespace converting;
  const auto records =
      std::ranges::count_if(inputs, [&](const std::string& input) { return is_record_file(from, input); });
  if (records == 0 && !from.embedded && options.query.empty()) {
    return convert(from, *open_documents(inputs, options.input_options(options.strict)), to, output, options);
  }
  if (records > 0 && records != std::ssize(inputs)) {
    throw Error(ErrorCode::usage, {}, "some inputs are XML, and some are multi-record files",
                "convert each kind in a run of its own");
  }
  const auto read = [&](const Mapping& mapping, const FlattenTarget& target, FlattenOptions reading,
                        std::function<Place(Place)>& real_place) {
    if (records == 0) return flatten(mapping, inputs, target, reading);
    reading.memory /= 2;
    return flatten_record_files(mapping, inputs, target, reading, real_place);
  };
  return Conversion(from, to, output, options, read).run(files_at(inputs));
}

Summary convert(const Mapping& from, DocumentSource& documents, const Mapping& to, const BuildOutput& output,
                const ConvertOptions& options) {
  const auto read = [&](const Mapping& mapping, const FlattenTarget& target, const FlattenOptions& reading,
                        auto& /*real_place*/) { return flatten(mapping, documents, target, reading); };
  return converting::Conversion(from, to, output, options, read).run(documents.files());
}

Summary convert(std::span<const std::string> tables, const Mapping& to, const BuildOutput& output,
                const ConvertOptions& options) {
  BuildOptions building = options;
  building.reads_record_files = false;
  return converting::write_output(to, output, building, [&](const BuildOutput& where, const BuildOptions& how) {
    return build(to, tables, where, how);
  });
}

Summary convert(const BuildSource& tables, const Mapping& to, const BuildOutput& output,
                const ConvertOptions& options) {
  return converting::write_output(to, output, options, [&](const BuildOutput& where, const BuildOptions& how) {
    return build(to, tables, where, how);
  });
}

}  // namespace xmlmap
