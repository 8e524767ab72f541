#include <fmt/core.h>

#include <algorithm>

#include "io/arrow/arrow.hpp"
#include "io/arrow/batch_stream.hpp"
#include "io/arrow/struct_reader.hpp"
#include "io/tables/nested.hpp"

namespace xmlmap {
namespace {

bool is_struct(const ArrowSchema& field) { return std::string_view(field.format) == "+s"; }

bool is_list_of_structs(const ArrowSchema& field) {
  const std::string_view format = field.format;
  return (format == "+l" || format == "+L") && is_struct(*field.children[0]);
}

bool is_present(const ArrowArray& array, std::int64_t index) {
  const auto* const bits = static_cast<const std::uint8_t*>(array.buffers[0]);
  const std::int64_t place = array.offset + index;
  return bits == nullptr || (bits[place / 8] >> place % 8 & 1) != 0;
}

/// The rows of one table at one place in the schema.
struct NestedField {
  enum class Holder { one_struct, list, large_list };

  std::size_t table = 0;
  std::size_t position = 0;  ///< among the fields of the struct around it
  Holder holder = Holder::one_struct;
  StructReader reader;
  std::vector<NestedField> inner;  ///< in the order of `nested_children`

  /// Calls `visit(structs, index)` for each of its rows within one struct of the array around it.
  template <class Visit>
  void for_each_row_in(const ArrowArray& outer, std::int64_t outer_index, const Visit& visit) const {
    const ArrowArray& array = *outer.children[position];
    const std::int64_t index = outer.offset + outer_index;
    if (!is_present(array, index)) return;
    if (holder == Holder::one_struct) return visit(array, index);
    const auto offset = [&](std::int64_t at) -> std::int64_t {
      return holder == Holder::list ? static_cast<const std::int32_t*>(array.buffers[1])[array.offset + at]
                                    : static_cast<const std::int64_t*>(array.buffers[1])[array.offset + at];
    };
    for (std::int64_t row = offset(index); row < offset(index + 1); ++row) {
      if (is_present(*array.children[0], row)) visit(*array.children[0], row);
    }
  }

  [[nodiscard]] std::uint64_t rows_at(const ArrowArray& structs, std::int64_t index) const {
    std::uint64_t rows = 1;
    for (const NestedField& field : inner) {
      field.for_each_row_in(structs, index,
                            [&](const ArrowArray& own, std::int64_t at) { rows += field.rows_at(own, at); });
    }
    return rows;
  }
};

class NestedArrowSource final : public TableSource {
 public:
  NestedArrowSource(ArrowOwner<ArrowArrayStream> stream, std::string name, std::vector<TableLayout> layouts)
      : stream_(std::move(stream), std::move(name)),
        layouts_(std::move(layouts)),
        children_(nested_children(layouts_)),
        numbers_(stream_.name()),
        has_column_(layouts_.size()),
        top_(field_of(0, stream_.schema())) {}

  [[nodiscard]] bool pads_cells() const override { return true; }

  bool read(RowBatch& batch) override {
    batch.clear();
    batch.source = stream_.name();
    const std::optional<BatchStream::Slice> slice = stream_.next();
    if (!slice) return false;
    std::uint64_t most_rows = 1;
    for (std::int64_t row = 0; row < slice->rows; ++row) {
      most_rows = std::max(most_rows, top_.rows_at(*slice->batch->get(), slice->first + row));
    }
    batch.first_line = slice->first_row;
    numbers_.add(slice->first_row, slice->rows, most_rows);
    return true;
  }

  void decode(RowBatch& batch) const override {
    const BatchStream::Slice slice = stream_.take(batch.first_line);
    const NestedNumbers::LineBlock block = numbers_.block_at(batch.first_line);
    NestedBatch rows(layouts_, numbers_, batch);
    for (std::int64_t row = 0; row < slice.rows; ++row) {
      std::uint64_t number = block.first_number_of(slice.first_row + row);
      add(rows, top_, *slice.batch->get(), slice.first + row, std::nullopt, number);
    }
    rows.finish();
  }

  [[nodiscard]] bool has_column(std::size_t table, std::size_t column) const override {
    const TableLayout& layout = layouts_[table];
    return has_column_[table].empty() || has_column_[table][column] || is_nesting_key(layout, column);
  }
  [[nodiscard]] std::optional<Place> place_of(std::uint64_t line) const override { return numbers_.place_of(line); }
  [[nodiscard]] std::vector<std::string> notes() const override { return notes_; }

 private:
  NestedField field_of(std::size_t table, const ArrowSchema& fields) {
    const std::vector<std::string> names = arrow_field_names(fields);
    const std::string place =
        table == 0 ? stream_.name() : fmt::format("{} ({})", stream_.name(), layouts_[table].name);
    std::vector<NestedField> inner;
    std::vector<std::size_t> positions;
    for (const std::size_t child : children_[table]) {
      const auto is_its = [&](const std::string& name) {
        return nested_table_named(layouts_, {&child, 1}, name).has_value();
      };
      const std::size_t position = std::ranges::find_if(names, is_its) - names.begin();
      if (position == names.size()) {
        if (child != table)
          notes_.push_back(fmt::format("{}: has no field {}, so that table has no rows", place, layouts_[child].name));
        continue;
      }
      positions.push_back(position);
      const ArrowSchema& field = *fields.children[position];
      const bool is_list = is_list_of_structs(field);
      // A column of lists that are all empty or null may have no type for their items.
      const bool is_untyped =
          field.format[0] == 'n' || (field.n_children == 1 && field.children[0]->format[0] == 'n' && !is_struct(field));
      if (is_untyped) continue;
      if (!is_list && !is_struct(field)) {
        throw Error(ErrorCode::data, {place},
                    fmt::format("the field {} is named after a table, and holds no rows", names[position]),
                    "make it a list of structs");
      }
      NestedField& rows = inner.emplace_back(field_of(child, is_list ? *field.children[0] : field));
      rows.position = position;
      if (is_list) rows.holder = field.format[1] == 'l' ? NestedField::Holder::list : NestedField::Holder::large_list;
    }
    NestedField field{.table = table, .reader = {fields, layouts_[table], place, positions}, .inner = std::move(inner)};
    std::vector<bool>& has = has_column_[table];
    has.resize(layouts_[table].columns.size());
    for (std::size_t column = 0; column < has.size(); ++column)
      has[column] = has[column] || field.reader.has_column(column);
    if (const std::optional<std::string>& note = field.reader.note()) notes_.push_back(*note);
    return field;
  }

  static void add(NestedBatch& rows, const NestedField& field, const ArrowArray& structs, std::int64_t index,
                  std::optional<std::uint64_t> enclosing, std::uint64_t& next_number) {
    const std::uint64_t number = next_number++;
    rows.add(field.table, number, enclosing,
             [&] { field.reader.add_row(rows.flat(field.table), structs, index, number); });
    for (const NestedField& inner : field.inner) {
      inner.for_each_row_in(structs, index, [&](const ArrowArray& own, std::int64_t at) {
        add(rows, inner, own, at, inner.table == field.table ? std::optional(number) : std::nullopt, next_number);
      });
    }
  }

  BatchStream stream_;
  std::vector<TableLayout> layouts_;
  std::vector<std::vector<std::size_t>> children_;
  NestedNumbers numbers_;
  std::vector<std::string> notes_;
  std::vector<std::vector<bool>> has_column_;  ///< by table; empty for one that the schema lacks
  NestedField top_;
};

}  // namespace

bool has_nested_rows(ArrowArrayStream& stream) {
  ArrowOwner<ArrowSchema> schema;
  return stream.get_schema(&stream, schema.get()) == 0 &&
         std::any_of(schema->children, schema->children + schema->n_children,
                     [](const ArrowSchema* field) { return is_list_of_structs(*field); });
}

OpenTables nested_arrow_source(ArrowOwner<ArrowArrayStream> stream, std::string name,
                               std::span<const TableLayout> layouts, std::size_t table) {
  return open_nested(layouts, table, [&](std::vector<TableLayout> inside) {
    return std::make_unique<NestedArrowSource>(std::move(stream), std::move(name), std::move(inside));
  });
}

}  // namespace xmlmap
