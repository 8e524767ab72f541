#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "io/arrow/field_reader.hpp"
#include "io/tables/cell_reader.hpp"

namespace xmlmap {

/// Reads the structs of an Arrow array as the rows of one table. Immutable; threads share it.
class StructReader {
 public:
  /// `others` are the positions of fields that the caller reads itself. `place` is for messages.
  StructReader(const ArrowSchema& fields, TableLayout layout, const std::string& place,
               std::span<const std::size_t> others = {});

  [[nodiscard]] const CellReader& cell_reader() const { return reader_; }
  [[nodiscard]] bool has_column(std::size_t column) const { return feeds_[column].value.has_value(); }
  /// The fields that are passed over, if there are any.
  [[nodiscard]] const std::optional<std::string>& note() const { return note_; }

  /// Appends the struct at `index` to a batch of this one table.
  void add_row(RowBatch& batch, const ArrowArray& structs, std::int64_t index, std::uint64_t line) const;

 private:
  struct Field {
    std::size_t position = 0;
    FieldReader reader;

    Cell read(const ArrowArray& structs, std::int64_t index, Arena& arena) const {
      return reader.read(*structs.children[position], structs.offset + index, arena);
    }
  };
  struct Feed {
    std::optional<Field> value;
    std::optional<Field> spelling;
  };

  static Field field_at(const ArrowSchema& fields, std::size_t position, TypeKind wanted, const std::string& place);
  void decode_cell(RowBatch& batch, const ArrowArray& structs, std::int64_t index, std::size_t column) const;

  CellReader reader_;
  std::vector<Feed> feeds_;
  std::optional<std::string> note_;
};

}  // namespace xmlmap
