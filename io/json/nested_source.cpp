#include <fmt/core.h>

#include <deque>

#include "io/json/decoder.hpp"
#include "io/json/encoder.hpp"
#include "io/json/json_lines.hpp"
#include "io/tables/nested.hpp"

namespace xmlmap {
namespace {

/// Finds the inner rows in the text of an object. One thread.
class InnerRowFinder {
 public:
  struct Inner {
    std::size_t table = 0;
    std::string_view object;
  };

  InnerRowFinder(std::span<const TableLayout> layouts, const std::vector<std::vector<std::size_t>>& children,
                 Arena& arena)
      : layouts_(layouts), children_(children), arena_(arena), known_(layouts.size()) {}

  /// Appends them in the order of their tables. False, with none appended, if the object is not well-formed or an
  /// array holds something other than rows.
  bool find(std::size_t table, std::string_view object, std::vector<Inner>& found) {
    if (children_[table].empty()) return true;
    const std::size_t first = found.size();
    const auto error = for_each_json_member(object, [&](json::field& field) {
      std::string_view key;
      SIMDJSON_TRY(field.unescaped_key().get(key));
      auto known = known_[table].find(key);
      if (known == known_[table].end()) {
        known = known_[table].emplace(key, nested_table_named(layouts_, children_[table], std::string(key))).first;
      }
      return known->second ? take_rows(*known->second, field.value(), true, found) : simdjson::SUCCESS;
    });
    if (error != simdjson::SUCCESS) found.resize(first);
    // A row of the same table comes last, since each row after it would be taken for its child.
    const auto rank = [&](const Inner& inner) { return inner.table == table ? SIZE_MAX : inner.table; };
    const std::span<Inner> own = std::span(found).subspan(first);
    if (!std::ranges::is_sorted(own, {}, rank)) std::ranges::stable_sort(own, {}, rank);
    return error == simdjson::SUCCESS;
  }

 private:
  simdjson::error_code take_rows(std::size_t table, json::value& value, bool may_be_array, std::vector<Inner>& found) {
    std::string_view token = value.raw_json_token();
    if (token.starts_with('{')) {
      json::object object;
      SIMDJSON_TRY(value.get_object().get(object));
      SIMDJSON_TRY(object.raw_json().get(token));
      found.push_back({.table = table, .object = token.substr(0, token.rfind('}') + 1)});
      return simdjson::SUCCESS;
    }
    if (token.starts_with('[')) return may_be_array ? take_array(table, value, found) : simdjson::INCORRECT_TYPE;
    if (may_be_array && token.starts_with("null")) return simdjson::SUCCESS;
    // A table of one column may be an array of its values.
    const std::vector<ColumnLayout>& columns = layouts_[table].columns;
    if (columns.size() != 1) return simdjson::INCORRECT_TYPE;
    ByteBuffer name;
    append_json_string(arena_.copy(columns.front().name), name);
    found.push_back({.table = table, .object = arena_.copy(fmt::format("{{{}:{}}}", name.view(), token)).text()});
    return simdjson::SUCCESS;
  }

  simdjson::error_code take_array(std::size_t table, json::value& value, std::vector<Inner>& found) {
    json::array array;
    SIMDJSON_TRY(value.get_array().get(array));
    for (auto element : array) {
      SIMDJSON_TRY(element.error());
      SIMDJSON_TRY(take_rows(table, element.value_unsafe(), false, found));
    }
    return simdjson::SUCCESS;
  }

  std::span<const TableLayout> layouts_;
  const std::vector<std::vector<std::size_t>>& children_;
  Arena& arena_;
  std::vector<std::map<std::string, std::optional<std::size_t>, std::less<>>> known_;  ///< by table and key
};

class NestedJsonSource final : public TableSource {
 public:
  NestedJsonSource(LineBlocks blocks, std::vector<TableLayout> layouts, const Limits& limits)
      : blocks_(std::move(blocks)),
        layouts_(std::move(layouts)),
        children_(nested_children(layouts_)),
        numbers_(blocks_.name()),
        most_depth_(limits.depth) {
    const std::vector<std::vector<std::string>> first = first_keys_by_table();
    for (std::size_t table = 0; table < layouts_.size(); ++table) {
      const TableLayout& layout = readers_.emplace_back(layouts_[table]).layout();
      const JsonKeys& keys =
          keys_.emplace_back(layout, first[table], blocks_.name(), [this, table](const std::string& key) {
            return nested_table_named(layouts_, children_[table], key).has_value();
          });
      std::vector<bool>& has = has_column_.emplace_back();
      for (std::size_t column = 0; column < layout.columns.size(); ++column) {
        has.push_back(keys.may_have(column) || is_nesting_key(layout, column));
      }
    }
  }

  bool read(RowBatch& batch) override {
    batch.clear();
    batch.source = blocks_.name();
    batch.bytes.resize(1);
    batch.first_line = blocks_.next(batch.bytes.front());
    std::uint64_t lines = 0;
    std::uint64_t most_rows = 1;
    for (std::string_view rest = batch.bytes.front().view(); !rest.empty(); ++lines) {
      // Each row but the line's own follows one of these characters.
      const auto may_lead_row = [](char c) { return c == '{' || c == '[' || c == ','; };
      most_rows = std::max<std::uint64_t>(most_rows, 1 + std::ranges::count_if(take_line(rest), may_lead_row));
    }
    if (lines > 0) numbers_.add(batch.first_line, lines, most_rows);
    return lines > 0;
  }

  void decode(RowBatch& batch) const override {
    Decoding decoding(*this, batch);
    const NestedNumbers::LineBlock block = numbers_.block_at(batch.first_line);
    std::string_view rest = batch.bytes.front().view();
    for (std::uint64_t line = batch.first_line; !rest.empty(); ++line) {
      decoding.next_number = block.first_number_of(line);
      if (const std::string_view text = take_line(rest); !is_blank_line(text))
        add(decoding, {0, text}, std::nullopt, 1);
    }
    decoding.rows.finish();
  }

  [[nodiscard]] bool has_column(std::size_t table, std::size_t column) const override {
    return has_column_[table][column];
  }
  [[nodiscard]] std::optional<Place> place_of(std::uint64_t line) const override { return numbers_.place_of(line); }
  [[nodiscard]] std::vector<std::string> notes() const override {
    std::vector<std::string> notes;
    for (std::size_t table = 0; table < layouts_.size(); ++table) {
      const std::string place = fmt::format("{} ({})", blocks_.name(), layouts_[table].name);
      std::ranges::move(keys_[table].notes(place), std::back_inserter(notes));
    }
    return notes;
  }

 private:
  struct Decoding {
    Decoding(const NestedJsonSource& source, RowBatch& batch)
        : rows(source.layouts_, source.numbers_, batch), finder(source.layouts_, source.children_, batch.arena) {
      for (std::size_t table = 0; table < source.layouts_.size(); ++table) {
        decoders.emplace_back(source.readers_[table], source.keys_[table], rows.flat(table));
      }
    }
    NestedBatch rows;
    InnerRowFinder finder;
    std::deque<JsonDecoder> decoders;
    std::vector<InnerRowFinder::Inner> waiting;
    std::uint64_t next_number = 0;
  };

  void add(Decoding& decoding, InnerRowFinder::Inner row, std::optional<std::uint64_t> enclosing,
           std::size_t depth) const {
    const std::uint64_t number = decoding.next_number++;
    if (depth > most_depth_) {
      throw Error(ErrorCode::limit, numbers_.place_of(number),
                  fmt::format("rows are nested more than {} deep", most_depth_), "raise --max-depth");
    }
    const std::size_t first = decoding.waiting.size();
    const bool is_whole = decoding.finder.find(row.table, row.object, decoding.waiting);
    decoding.rows.add(row.table, number, enclosing, [&] {
      decoding.decoders[row.table].add(row.object, number);
      if (is_whole) return;
      RowBatch& flat = decoding.rows.flat(row.table);
      readers_[row.table].flag(
          flat, flat.tables.front().size() - 1, CellReader::whole_row,
          {"an inner table is no array of objects", "write each of its rows as {…}, within one […]"}, row.object);
    });
    for (std::size_t index = first; index < decoding.waiting.size(); ++index) {
      const InnerRowFinder::Inner inner = decoding.waiting[index];
      add(decoding, inner, inner.table == row.table ? std::optional(number) : std::nullopt, depth + 1);
    }
    decoding.waiting.resize(first);
  }

  [[nodiscard]] std::vector<std::vector<std::string>> first_keys_by_table() const {
    constexpr std::size_t most_rows = 10'000;
    std::vector<std::vector<std::string>> keys(layouts_.size());
    std::vector<std::set<std::string, std::less<>>> known(layouts_.size());
    keys.front() = first_json_keys(blocks_);
    Arena arena;
    InnerRowFinder finder(layouts_, children_, arena);
    std::vector<InnerRowFinder::Inner> rows;
    std::string_view rest = blocks_.head();
    for (std::size_t line = 0; line < header_search_lines && !rest.empty(); ++line)
      finder.find(0, take_line(rest), rows);
    for (std::size_t index = 0; index < std::min(rows.size(), most_rows); ++index) {
      const InnerRowFinder::Inner row = rows[index];
      if (row.table > 0) static_cast<void>(add_json_keys(row.object, keys[row.table], known[row.table]));
      finder.find(row.table, row.object, rows);
    }
    return keys;
  }

  LineBlocks blocks_;
  std::vector<TableLayout> layouts_;
  std::vector<std::vector<std::size_t>> children_;
  NestedNumbers numbers_;
  std::size_t most_depth_;
  std::deque<CellReader> readers_;
  mutable std::deque<JsonKeys> keys_;
  std::vector<std::vector<bool>> has_column_;
};

}  // namespace

std::unique_ptr<TableSource> nested_json_source(std::unique_ptr<ByteSource> stream, std::string name,
                                                std::vector<TableLayout> layouts, const Limits& limits) {
  return std::make_unique<NestedJsonSource>(LineBlocks(std::move(stream), std::move(name), limits), std::move(layouts),
                                            limits);
}

std::vector<std::string> first_json_keys(std::unique_ptr<ByteSource> stream, std::string name, const Limits& limits) {
  return first_json_keys(LineBlocks(std::move(stream), std::move(name), limits));
}

}  // namespace xmlmap
