#include "mapper/flatten.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "io/attachments/attachments.hpp"
#include "io/files/names.hpp"
#include "io/tables/formats.hpp"
#include "io/tables/open.hpp"
#include "mapper/flattening/earlier_tables.hpp"
#include "mapper/flattening/read/embedded_feed.hpp"
#include "mapper/flattening/run.hpp"
#include "mapper/loading/database_target.hpp"
#include "mapper/loading/once.hpp"
#include "mapper/matching/xpath/needs.hpp"
#include "mapper/overwrites.hpp"
#include "mapper/run/pipeline.hpp"
#include "mapper/validating/whole_documents.hpp"

namespace xmlmap {
namespace {

std::vector<FileId> files_among(std::span<const std::string> locations) {
  std::vector<FileId> files;
  for (const std::string& location : locations) {
    if (const std::optional<FileStatus> file = regular_file_at(location)) files.push_back(file->id);
  }
  return files;
}

std::vector<std::string> tables_written(const Mapping& mapping, const RunOptions& options) {
  std::vector<std::string> names;
  for (const Table& table : mapping.tables) {
    if (options.tables.empty() ? table.output : std::ranges::count(options.tables, table.name) > 0)
      names.push_back(table.name);
  }
  return names;
}

/// True if some value is computed from a generated key.
bool reads_row_numbers(const Mapping& mapping) {
  const auto is_generated = [&](FieldId field) {
    const Field::Role role = mapping.fields[field].role;
    return role == Field::Role::row_number || role == Field::Role::enclosing_row;
  };
  return std::ranges::any_of(
      mapping.tables, [&](const Table& table) { return std::ranges::any_of(table.flatten.reads, is_generated); });
}

/// Nested rows are JSON Lines, so no format need be stated.
void state_nested_format(Destination& destination) {
  const LocationKind kind = kind_of(destination.location);
  const StreamFormat* const named = kind == LocationKind::file ? format_named_by(destination.location) : nullptr;
  if (destination.format.empty()) destination.format = "jsonl";
  const bool is_json =
      without_compression(destination.format) == "jsonl" && (named == nullptr || named->name == "jsonl");
  if (is_json && (kind == LocationKind::file || kind == LocationKind::folder)) return;
  throw Error(ErrorCode::usage, {}, "--nested writes JSON Lines", "name the output FILE.jsonl or DIR/");
}

}  // namespace

Summary flatten(const Mapping& mapping, std::span<const std::string> inputs, const Destination& destination,
                const FlattenOptions& options) {
  return flatten(mapping, inputs, target_at(destination, mapping, options), options);
}

Summary flatten(const Mapping& mapping, std::span<const std::string> inputs, const FlattenTarget& target,
                const FlattenOptions& options) {
  if (mapping.embedded && target.ledger.empty()) {
    OverwriteGuard(mapping, files_among(inputs), options).claim(target.files);
    const auto feed = flattening::embedded_feed(mapping, inputs, options);
    return flattening::run(flattening::Plan(mapping), *feed, flattening::xml_options_for(mapping, options), target,
                           options);
  }
  if (!mapping.embedded && !options.query.empty()) {
    throw Error(ErrorCode::usage, {mapping.source}, "--query needs a mapping for documents in a column",
                "add embedded: {column: NAME}");
  }
  if (!target.ledger.empty()) return loading::flatten_once(mapping, inputs, target, options);
  return flatten(mapping, *open_documents(inputs, options.input_options(options.strict)), target, options);
}

Summary flatten(const Mapping& mapping, DocumentSource& documents, const FlattenTarget& target,
                const FlattenOptions& options) {
  if (!target.ledger.empty()) return loading::flatten_once(mapping, documents, target, options);
  return flattening::run(mapping, documents, flattening::xml_options_for(mapping, options), target, options);
}

Summary flattening::run(const Mapping& mapping, DocumentSource& documents, const XmlOptions& xml,
                        const FlattenTarget& target, const FlattenOptions& options) {
  OverwriteGuard(mapping, documents.files(), options).claim(target.files);
  // A limit must be able to end the run in the middle of a document, whatever follows there.
  const bool has_rules = options.validate && !mapping.rules.files.empty();
  const auto feed = has_rules ? validating::whole_documents(documents) : document_feed(documents, xml, !options.limit);
  return run(Plan(mapping), *feed, xml, target, options);
}

FlattenTarget target_at(Destination destination, const Mapping& mapping, const RunOptions& options) {
  loading::check_load_options(destination, options);
  destination.temp_dir = options.temp_dir;
  destination.cancel = options.cancel();
  destination.threads = Pipeline(options).threads();
  const std::vector<std::string> written = tables_written(mapping, options);
  flattening::refuse_earlier_tables(mapping, written, destination.location);
  destination.may_renumber = !reads_row_numbers(mapping);
  if (destination.nested) state_nested_format(destination);
  const Medium medium =
      destination.nested ? Medium::records : medium_of(destination.location, mapping.has_record_codes());
  FlattenTarget target{
      medium, [=](std::vector<TableLayout> layouts) { return open_sink(destination, medium, std::move(layouts)); },
      files_written_at(destination, written), destination.nested};
  if (medium == Medium::database) loading::aim_at_database(target, destination, mapping, options);
  target.open = [destination, folder = options.attachments, open = target.open](std::vector<TableLayout> layouts) {
    return open_detaching(folder, destination, std::move(layouts), open);
  };
  return target;
}

std::vector<std::string> held_in_memory(const Mapping& mapping) {
  std::vector<std::string> held;
  const flattening::XPathNeeds needs(mapping, mapping.tree);
  for (const auto& [node, reason] : needs.held) {
    const std::string what =
        node == &mapping.tree ? "the whole document" : fmt::format("one {} at a time", node->step.text());
    held.push_back(fmt::format("{}, for {}", what, reason));
  }
  for (const auto& [node, reason] : needs.projected) {
    const std::string where = node == &mapping.tree ? "the document" : fmt::format("one {}", node->step.text());
    if (!needs.held.contains(node)) held.push_back(fmt::format("what is named in {}, for {}", where, reason));
  }
  std::ranges::sort(held);
  for (const Table& table : mapping.tables) {
    if (table.loops.size() > 1) held.push_back(fmt::format("the combinations of {} within one parent", table.name));
    if (table.folded) held.push_back(fmt::format("the rows of {} within one parent", table.name));
  }
  return held;
}

}  // namespace xmlmap
