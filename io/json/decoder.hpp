#pragma once

#include <fmt/core.h>
#include <simdjson.h>

#include <algorithm>
#include <functional>
#include <map>
#include <mutex>
#include <set>
#include <utility>

#include "io/json/line_blocks.hpp"
#include "io/tables/cell_reader.hpp"
#include "io/text/reading/header.hpp"
#include "model/support/nearest.hpp"
#include "model/value/number.hpp"

// JSON objects to the rows of one table, for the flat source and the nested one.

namespace xmlmap {

namespace json = simdjson::ondemand;
static_assert(simdjson::SIMDJSON_PADDING <= padding);

inline constexpr const char* one_object_a_line =
    "each line must be one JSON object; jq -c '.[]' turns an array into that";

/// Calls `take(field)` for each member of the object that `line` holds. `line` is padded.
template <class Take>
simdjson::error_code for_each_json_member(std::string_view line, Take take) {
  thread_local json::parser parser;
  if (parser.capacity() < line.size()) SIMDJSON_TRY(parser.allocate(2 * line.size()));
  json::document document;
  json::object object;
  SIMDJSON_TRY(parser.iterate(line.data(), line.size(), line.size() + padding).get(document));
  SIMDJSON_TRY(document.get_object().get(object));
  for (auto member : object) {
    json::field field;
    SIMDJSON_TRY(std::move(member).get(field));
    SIMDJSON_TRY(take(field));
  }
  const bool is_at_end = document.current_location().error() == simdjson::OUT_OF_BOUNDS;
  return is_at_end ? simdjson::SUCCESS : simdjson::TRAILING_CONTENT;
}

/// Adds the keys of an object that are not `known` yet. False if it is no well-formed object.
[[nodiscard]] inline bool add_json_keys(std::string_view object, std::vector<std::string>& keys,
                                        std::set<std::string, std::less<>>& known) {
  return for_each_json_member(object, [&](json::field& field) {
           std::string_view key;
           SIMDJSON_TRY(field.unescaped_key().get(key));
           if (known.emplace(key).second) keys.emplace_back(key);
           return simdjson::SUCCESS;
         }) == simdjson::SUCCESS;
}

/// The keys of the first lines, in order of appearance. Throws if those lines have something, but no object.
[[nodiscard]] inline std::vector<std::string> first_json_keys(const LineBlocks& blocks) {
  std::vector<std::string> keys;
  std::set<std::string, std::less<>> known;
  std::string_view rest = blocks.head();
  std::string_view first_line;
  bool has_object = false;
  for (std::size_t count = 0; count < header_search_lines && !rest.empty(); ++count) {
    const std::string_view line = take_line(rest);
    if (is_blank_line(line)) continue;
    if (first_line.empty()) first_line = line;
    if (add_json_keys(line, keys, known)) has_object = true;
  }
  if (has_object || first_line.empty()) return keys;
  throw Error(ErrorCode::malformed, {blocks.name(), 1},
              "is not JSON Lines in UTF-8: it starts " + in_quotes(first_line), one_object_a_line);
}

/// Which column each key stands for, and which keys and columns were met. Threads share it.
class JsonKeys {
 public:
  static constexpr std::size_t no_column = SIZE_MAX;

  /// `holds_rows` tells the keys of inner tables, which are neither columns nor passed over.
  JsonKeys(const TableLayout& layout, std::vector<std::string> first, const std::string& source,
           std::function<bool(const std::string&)> holds_rows = {})
      : columns_(layout.columns), holds_rows_(std::move(holds_rows)), met_(columns_.size()) {
    if (holds_rows_) std::erase_if(first, holds_rows_);
    const HeaderMatch match = match_header(columns_, first);
    for (const std::string& key : first) known_[key] = no_column;
    for (std::size_t column = 0; column < columns_.size(); ++column) {
      if (const auto position = match.positions[column]) known_[first[*position]] = column;
      met_[column] = match.positions[column].has_value();
    }
    // A key that is left out is null; but where a similar one stands instead, it is misspelt.
    const std::vector<std::string> unused = unused_keys();
    const auto is_misspelt = [&](const std::string& name) { return nearest_word(name, unused).has_value(); };
    if ((match.found == 0 && !first.empty()) || !match.twice.empty() ||
        std::ranges::any_of(match.missing, is_misspelt)) {
      match.check({source, 1});
    }
  }

  [[nodiscard]] std::size_t column_of(std::string_view key) {
    constexpr std::size_t most_remembered = 10'000;
    const std::scoped_lock lock(mutex_);
    if (const auto found = known_.find(key); found != known_.end()) return found->second;
    const auto positions = match_header(columns_, {std::string(key)}).positions;
    const std::size_t place = std::ranges::find(positions, std::optional<std::size_t>(0)) - positions.begin();
    const std::size_t column = place < positions.size() ? place : no_column;
    if (column != no_column) met_[column] = true;
    if (known_.size() < most_remembered) known_.emplace(key, column);
    return column;
  }

  /// Any key may yet come after the first lines, but a file has generated keys from its start or not at all.
  [[nodiscard]] bool may_have(std::size_t column) const {
    return !columns_[column].optional || !columns_[column].generated || has_met(column);
  }
  [[nodiscard]] bool has_met(std::size_t column) const {
    const std::scoped_lock lock(mutex_);
    return met_[column];
  }

  [[nodiscard]] std::vector<std::string> notes(const std::string& source) const {
    std::vector<std::string> notes;
    std::vector<std::string> absent;
    for (std::size_t column = 0; column < columns_.size(); ++column) {
      if (!met_[column] && !columns_[column].optional) absent.push_back(columns_[column].name);
    }
    if (const std::vector<std::string> unused = unused_keys(); !unused.empty()) {
      notes.push_back(fmt::format("{}: passed over the keys {}", source, some_of(unused)));
    }
    if (!absent.empty() && !known_.empty()) notes.push_back(fmt::format("{}: no line has {}", source, some_of(absent)));
    return notes;
  }

 private:
  [[nodiscard]] std::vector<std::string> unused_keys() const {
    std::vector<std::string> unused;
    for (const auto& [key, column] : known_) {
      if (column == no_column && !(holds_rows_ && holds_rows_(key))) unused.push_back(key);
    }
    return unused;
  }

  const std::vector<ColumnLayout>& columns_;
  std::function<bool(const std::string&)> holds_rows_;
  mutable std::mutex mutex_;
  std::map<std::string, std::size_t, std::less<>> known_;
  std::vector<bool> met_;
};

/// Turns the lines of one batch into rows.
class JsonDecoder {
 public:
  JsonDecoder(const CellReader& reader, JsonKeys& keys, RowBatch& batch)
      : reader_(reader), keys_(keys), batch_(batch), rows_(batch.tables.front()), filled_in_(rows_.width, SIZE_MAX) {
    for (std::size_t column = 0; column < rows_.width; ++column) {
      const ColumnLayout& layout = reader.layout().columns[column];
      if (layout.optional && !layout.generated) optional_.push_back(column);
    }
  }

  void add(std::string_view line, std::uint64_t number) {
    row_ = rows_.size();
    rows_.lines.push_back(number);
    rows_.cells.resize(rows_.cells.size() + rows_.width);
    const std::size_t flaws = batch_.flaws.size();
    std::size_t place = 0;
    const auto error = for_each_json_member(line, [&](json::field& field) { return take(field, place++); });
    if (error != simdjson::SUCCESS) {
      batch_.flaws.resize(flaws);
      const char* const cause = error == simdjson::UTF8_ERROR ? "is not UTF-8" : "is no well-formed JSON object";
      reader_.flag(batch_, row_, CellReader::whole_row,
                   {fmt::format("the line {}: {}", cause, in_quotes(line)), one_object_a_line}, line);
    } else if (batch_.flaws.size() > flaws) {
      batch_.flaws.back().bad.data = line;
    }
    for (const std::size_t column : optional_) {
      if (filled_in_[column] != row_) rows_.omitted.push_back(row_ * rows_.width + column);
    }
  }

 private:
  struct Expected {
    std::string quoted = "\xFF";  ///< the key, after its opening quote; at first, what no line has
    std::size_t column = JsonKeys::no_column;
  };

  simdjson::error_code take(json::field& field, std::size_t place) {
    // Most lines have the keys of the line before, in the same order.
    if (place == expected_.size()) expected_.emplace_back();
    Expected& expected = expected_[place];
    const char* const raw = field.key().raw();
    const std::string_view before_value(raw, field.value().raw_json_token().data());
    if (!before_value.starts_with(expected.quoted)) [[unlikely]] {
      std::string_view key;
      SIMDJSON_TRY(field.unescaped_key().get(key));
      expected = {std::string(before_value.substr(0, before_value.rfind('"') + 1)), keys_.column_of(key)};
    }
    const std::size_t column = expected.column;
    if (column == JsonKeys::no_column) return simdjson::SUCCESS;
    if (std::exchange(filled_in_[column], row_) == row_) {
      reader_.flag(batch_, row_, column, {"the line has this key twice", "remove one"}, {});
    }
    SIMDJSON_TRY(take_value(field.value(), column));
    reader_.read(batch_, row_, column, CellReader::Writer::program);
    return simdjson::SUCCESS;
  }

  simdjson::error_code take_value(json::value& value, std::size_t column) {
    Cell& cell = rows_.cells[row_ * rows_.width + column];
    std::string_view token = value.raw_json_token();
    while (!token.empty() && static_cast<unsigned char>(token.back()) <= ' ') token.remove_suffix(1);
    if (token.starts_with('"')) {
      std::string_view text = token.substr(1, token.size() - 2);
      const bool has_escape = text.find('\\') != std::string_view::npos || !token.ends_with('"');
      if (has_escape) SIMDJSON_TRY(value.get_string().get(text));
      cell = has_escape ? batch_.arena.copy(text) : Cell::padded(text);
    } else if (token == "{" || token == "[") {
      reader_.flag(batch_, row_, column,
                   {"expected a single value, found an object or array", "give nested data a table of its own"}, {});
    } else if (token != "null") {
      // The digits are taken as they stand, since a decimal must not pass through a double.
      cell = Cell::padded(token);
      if (!reader_.layout().columns[column].type.is_number() && !is_literal(token)) return simdjson::TAPE_ERROR;
    }
    return simdjson::SUCCESS;
  }

  bool is_literal(std::string_view token) {
    return token == "true" || token == "false" ||
           (!token.empty() && read_number(token, {TypeKind::floating}, {}, batch_.arena));
  }

  const CellReader& reader_;
  JsonKeys& keys_;
  RowBatch& batch_;
  TableRows& rows_;
  std::size_t row_ = 0;
  std::vector<Expected> expected_;
  std::vector<std::size_t> filled_in_;  ///< for each column, the last row that had it
  std::vector<std::size_t> optional_;
};

}  // namespace xmlmap
