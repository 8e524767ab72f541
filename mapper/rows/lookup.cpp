#include "mapper/rows/lookup.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "io/encoding.hpp"
#include "io/tables/formats.hpp"
#include "io/tables/open.hpp"
#include "io/text/reading/header.hpp"
#include "io/text/text.hpp"
#include "mapper/flatten.hpp"
#include "mapper/open_mapping.hpp"
#include "mapper/run/pipeline.hpp"
#include "model/load/load.hpp"
#include "model/support/nearest.hpp"

namespace xmlmap {
namespace {

const Lookup& lookup_of(const Mapping& mapping, const Join& join) {
  return *std::ranges::find(mapping.lookups, join.lookup, &Lookup::name);
}

/// The key columns, and then those that expressions use.
std::vector<std::string> wanted_columns(const Join& join, const Program::Join& use) {
  std::vector<std::string> names;
  for (const auto& pair : join.by) names.push_back(pair.first);
  names.insert(names.end(), use.columns.begin(), use.columns.end());
  return names;
}

/// True for UTF-8 without the null and escape characters by which UTF-16 and ISO 2022 would pass for it.
bool is_utf8_file(const std::string& path) {
  const std::string text = read_whole(path);
  return text.find_first_of(std::string_view("\0\x1B", 2)) == std::string::npos && !find_invalid_utf8(text);
}

/// A lookup that states no encoding has the mapping's, unless it is in UTF-8.
TextFormat dialect_of(const Lookup& lookup, const Mapping& mapping) {
  TextFormat text = lookup.text;
  const bool is_text_file =
      kind_of(lookup.file) == LocationKind::file && regular_file_at(lookup.file) && format_of(lookup.file).delimiter;
  if (!text.encoding && mapping.text.encoding && is_text_file && !is_utf8_file(lookup.file))
    text.encoding = mapping.text.encoding;
  return text;
}

FoundTable open_lookup_file(const Mapping& mapping, const Lookup& lookup, std::vector<std::string> wanted,
                            const InputOptions& options) {
  std::ranges::sort(wanted);
  wanted.erase(std::unique(wanted.begin(), wanted.end()), wanted.end());
  try {
    return open_table_file(lookup.file, dialect_of(lookup, mapping), wanted, options);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::data) throw;
    // The reader's own cures are for a table of the mapping.
    throw Error(error.code(), error.place(), error.cause(),
                fmt::format("check the names that joins and expressions use of {}, and the text dialect at {}",
                            lookup.name, lookup.place.text()));
  }
}

/// Text is read as the other side's type.
Type key_type(const Type& ours, const Type& theirs) {
  const Type& typed = ours.is_verbatim() ? theirs : ours;
  if (typed.is_verbatim()) return {};
  if (typed.is_number()) {
    return {ours.kind == TypeKind::floating || theirs.kind == TypeKind::floating ? TypeKind::floating
                                                                                 : TypeKind::decimal};
  }
  return typed.kind == TypeKind::date && theirs.kind == TypeKind::datetime ? theirs : typed;
}

/// Picks a join's columns from the rows of a lookup. Threads share it.
class LookupRows {
 public:
  LookupRows(const TableLayout& layout, std::string source, const Spelling& text_spelling, const Join& join,
             const Program::Join& use)
      : source_(std::move(source)), names_(wanted_columns(join, use)), key_size_(join.by.size()), match_(join.match) {
    std::vector<std::string> headings(layout.columns.size());
    std::ranges::transform(layout.columns, headings.begin(), &ColumnLayout::name);
    std::vector<ValueReader> ours;
    std::vector<ValueReader> theirs;
    for (std::size_t i = 0; i < names_.size(); ++i) {
      const ColumnLayout wanted{names_[i]};
      const HeaderMatch match = match_header({&wanted, 1}, headings);
      if (match.found == 0) {
        throw Error(ErrorCode::mapping, {source_}, "there is no column " + in_quotes(names_[i]),
                    suggestion(names_[i], headings));
      }
      match.check({source_});
      positions_.push_back(match.positions[0].value_or(0));
      const Type& type = layout.columns[positions_.back()].type;
      Spelling spelling = type.is_verbatim() ? text_spelling : Spelling{};
      if (i >= key_size_) {
        spellings_.push_back(std::move(spelling));
        continue;
      }
      const Type common = key_type(use.key_types[i], type);
      if (common.kind != TypeKind::date) spelling.pattern.clear();
      ours.emplace_back(common, Spelling{.as_typed_by_people = true});
      theirs.emplace_back(common, std::move(spelling));
    }
    our_keys_ = KeyMaker(std::move(ours), join.nulls_match);
    their_keys_ = KeyMaker(std::move(theirs), join.nulls_match);
  }

  void take(RowBatch& batch, LookupIndex::Batch& block) const {
    if (!batch.flaws.empty()) {
      const BadRow& bad = batch.flaws.front().bad;
      throw Error(ErrorCode::data, bad.place, bad.reason, bad.hint);
    }
    const TableRows& rows = batch.tables[0];
    std::vector<Cell> cells(positions_.size());
    for (std::size_t row = 0; row < rows.size(); ++row) {
      for (std::size_t i = 0; i < cells.size(); ++i) cells[i] = rows.row(row)[positions_[i]];
      std::optional<std::size_t> at_fault;
      const Cell key = their_keys_.make(std::span(cells).first(key_size_), batch.arena, at_fault);
      if (at_fault) refuse_key(*at_fault, cells[*at_fault], rows.lines[row]);
      if (!key.is_null()) block.add(key, std::span(cells).subspan(key_size_), rows.lines[row]);
    }
  }

  [[nodiscard]] LoadedLookup finish(LookupIndex index) const {
    index.finish(match_);
    return {source_, std::move(index), our_keys_, spellings_};
  }

 private:
  [[noreturn]] void refuse_key(std::size_t column, Cell found, std::uint64_t line) const {
    const Misfit misfit = their_keys_.reader(column).misfit(found.text());
    throw Error(ErrorCode::data, {source_, line}, names_[column] + ": " + misfit.reason,
                misfit.hint.empty() ? "to match by spelling, join by cast(… as text)" : misfit.hint);
  }

  std::string source_;
  std::vector<std::string> names_;
  std::size_t key_size_;
  Join::Match match_;
  std::vector<std::size_t> positions_;
  std::vector<Spelling> spellings_;
  KeyMaker our_keys_;
  KeyMaker their_keys_;
};

void load_rows(TableSource& source, const LookupRows& rows, LookupIndex& index, const RunOptions& options) {
  const Pipeline pipeline(options);
  std::vector<RowBatch> batches(pipeline.slots());
  std::vector<LookupIndex::Batch> blocks(pipeline.slots());
  const auto decode = [&](std::size_t slot, std::size_t /*thread*/) {
    source.decode(batches[slot]);
    rows.take(batches[slot], blocks[slot]);
  };
  const auto keep = [&](std::size_t slot, std::size_t /*thread*/) { index.add(blocks[slot]); };
  pipeline.run([&](std::size_t slot) { return source.read(batches[slot]); },
               {{Pipeline::Order::any, decode}, {Pipeline::Order::as_taken, keep}});
}

class IndexSink final : public TableSink {
 public:
  IndexSink(const LookupRows& rows, LookupIndex& index) : rows_(rows), index_(index) {}
  void write(RowBatch& batch) override {
    rows_.take(batch, block_);
    index_.add(block_);
  }
  void commit() override {}

 private:
  const LookupRows& rows_;
  LookupIndex& index_;
  LookupIndex::Batch block_;
};

/// The mapping that turns a lookup's XML into rows, and the table that is wanted.
struct XmlLookup {
  XmlLookup(const Lookup& lookup, const Limits& limits) : mapping(open_mapping(lookup.mapping, {.limits = limits})) {
    if (lookup.table.empty() && mapping.tables.size() > 1) {
      throw Error(ErrorCode::mapping, lookup.place, mapping.source + " has several tables",
                  "say which, as in table: " + mapping.tables[0].name);
    }
    const TableId table = lookup.table.empty() ? 0 : mapping.table_named(lookup.table);
    // As in a database, no other table is folded into it.
    layout = table_shapes(mapping, {&table, 1}, Direction::flatten, Medium::database)[0].layout;
  }

  Mapping mapping;
  TableLayout layout;
};

LoadedLookup load_xml(const Lookup& lookup, const Join& join, const Program::Join& use, const RunOptions& options) {
  constexpr int most_nested = 16;
  thread_local int nested = 0;
  const struct Nesting {
    Nesting() { ++nested; }
    ~Nesting() { --nested; }
  } nesting;
  if (nested > most_nested) {
    throw Error(ErrorCode::mapping, lookup.place, "the mappings of lookups name each other in a circle");
  }

  const XmlLookup xml(lookup, options.limits);
  const std::string file = lookup.file;
  const LookupRows rows(xml.layout, file, {.as_typed_by_people = true}, join, use);
  LookupIndex index(use.columns.size());
  FlattenOptions flatten_options{options};
  flatten_options.tables = {xml.layout.name};
  const auto open = [&](const std::vector<TableLayout>& /*layouts*/) {
    return std::make_unique<IndexSink>(rows, index);
  };
  flatten(xml.mapping, {&file, 1}, FlattenTarget{Medium::database, open}, flatten_options);
  return rows.finish(std::move(index));
}

/// All of a join with the rows of the same document, but for those rows. Both sides make their keys alike.
LoadedLookup without_rows(const Mapping& mapping, const Join& join, const Program::Join& use) {
  std::vector<ValueReader> readers;
  for (std::size_t i = 0; i < join.by.size(); ++i) {
    readers.emplace_back(key_type(use.key_types[i], mapping.fields[join.rows->keys[i]].type),
                         Spelling{.as_typed_by_people = true});
  }
  readers.emplace_back();
  LookupIndex index(0);
  index.finish(join.match);
  return {.source = join.lookup, .index = std::move(index), .our_keys = KeyMaker(std::move(readers), join.nulls_match)};
}

}  // namespace

Cell KeyMaker::encode(std::span<const Cell> cells, Arena& arena, std::optional<std::size_t>& misfit) const {
  thread_local std::string key;
  key.clear();
  for (std::size_t i = 0; i < cells.size(); ++i) {
    Cell cell = cells[i];
    if (!readers_[i].read(cell, arena)) misfit = i;
    if (misfit || (cell.is_null() && !nulls_match_)) return {};
    append_key(key, readers_[i].type(), cell);
  }
  return arena.copy(key);
}

LoadedLookup load_lookup(const Mapping& mapping, const Join& join, const Program::Join& use,
                         const RunOptions& options) {
  if (join.rows) return without_rows(mapping, join, use);
  const Lookup& lookup = lookup_of(mapping, join);
  for (const std::string& name : lookup.unset_parameters) static_cast<void>(mapping.parameter(name));
  // A lookup is read whole, and a bad row in it ends the run.
  const RunOptions own{
      .threads = options.threads, .memory = options.memory, .temp_dir = options.temp_dir, .limits = options.limits};
  if (!lookup.mapping.empty()) return load_xml(lookup, join, use, own);
  const bool is_file = lookup.database.empty();
  const FoundTable table = is_file ? open_lookup_file(mapping, lookup, wanted_columns(join, use), own.input_options())
                                   : open_query(lookup.database, lookup.query);
  const Spelling spelling = spelling_in(lookup.text, table.layout.text.delimiter.value_or(""));
  const LookupRows rows(table.layout, is_file ? lookup.file.string() : "the query of " + lookup.name, spelling, join,
                        use);
  LookupIndex index(use.columns.size());
  load_rows(*table.source, rows, index, own);
  return rows.finish(std::move(index));
}

void check_lookup(const Mapping& mapping, const Join& join, const Program::Join& use) {
  if (join.rows) return;
  const Lookup& lookup = lookup_of(mapping, join);
  if (!lookup.database.empty() || !lookup.unset_parameters.empty()) return;
  const TableLayout layout = lookup.mapping.empty()
                                 ? open_lookup_file(mapping, lookup, wanted_columns(join, use), {}).layout
                                 : XmlLookup(lookup, mapping.limits).layout;
  static_cast<void>(LookupRows(layout, lookup.mapping.empty() ? lookup.file : lookup.mapping, {}, join, use));
}

}  // namespace xmlmap
