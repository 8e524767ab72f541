#include <algorithm>
#include <array>
#include <charconv>
#include <cstring>

#include "io/database/drivers/mysql_client.hpp"
#include "io/tables/cell_reader.hpp"
#include "model/value/number.hpp"

namespace xmlmap {
namespace {

Type our_type(const MYSQL_FIELD& field) {
  switch (field.type) {
    case MYSQL_TYPE_TINY:
    case MYSQL_TYPE_BIT:
      return {field.length == 1 ? TypeKind::boolean : TypeKind::integer};
    case MYSQL_TYPE_SHORT:
    case MYSQL_TYPE_INT24:
    case MYSQL_TYPE_LONG:
    case MYSQL_TYPE_LONGLONG:
    case MYSQL_TYPE_YEAR:
      return {TypeKind::integer};
    case MYSQL_TYPE_FLOAT:
    case MYSQL_TYPE_DOUBLE:
      return {TypeKind::floating};
    case MYSQL_TYPE_NEWDECIMAL:
      return {TypeKind::decimal,
              field.decimals == mysql_most_places ? std::nullopt : std::optional(static_cast<int>(field.decimals))};
    case MYSQL_TYPE_DATE:
      return {TypeKind::date};
    case MYSQL_TYPE_TIME:
      return {TypeKind::time};
    case MYSQL_TYPE_DATETIME:
    case MYSQL_TYPE_TIMESTAMP:
      return {TypeKind::datetime};
    default:
      return {};
  }
}

StoredColumn mysql_column(const MYSQL_FIELD& field) {
  const Type type = our_type(field);
  constexpr unsigned binary_character_set = 63;
  const bool is_zoned = field.type == MYSQL_TYPE_TIMESTAMP;
  using enum StoredColumn::Decimals;
  return {.name = field.name,
          .type = type,
          .zoned = is_zoned,
          .holds_utc = is_zoned,
          .fraction_digits = std::min<std::size_t>(field.decimals, StoredColumn::microsecond_digits),
          .decimals = type == Type{TypeKind::decimal} ? without_trailing_zeros : exact,
          .holds_bits = field.type == MYSQL_TYPE_BIT,
          .holds_bytes = type == Type() && field.charsetnr == binary_character_set};
}

/// The shortest digits that mean this float. As text, the client library would give only six.
Cell float_cell(float number, Arena& arena) {
  std::array<char, 32> digits{};
  const char* const end = std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr;
  return write_double(parse_double(arena.copy(std::string_view(digits.data(), end)).text()), arena);
}

class MysqlCursor final : public Cursor {
 public:
  MysqlCursor(MysqlStatement statement, std::span<const Cell> parameters) : statement_(std::move(statement)) {
    const unsigned long kind = CURSOR_TYPE_READ_ONLY;
    library_.mysql_stmt_attr_set(statement_.get(), STMT_ATTR_CURSOR_TYPE, &kind);
    library_.mysql_stmt_attr_set(statement_.get(), STMT_ATTR_PREFETCH_ROWS, &asked_);
    statement_.execute(parameters);
    slots_.resize(library_.mysql_stmt_field_count(statement_.get()));
    const MYSQL_FIELD* field = library_.mariadb_stmt_fetch_fields(statement_.get());
    std::vector<MYSQL_BIND> bindings;
    for (Slot& slot : slots_) {
      slot.type = field->type;
      columns_.push_back(mysql_column(*field));
      MYSQL_BIND& binding = bindings.emplace_back();
      const bool is_binary = field->type == MYSQL_TYPE_DOUBLE || field->type == MYSQL_TYPE_FLOAT;
      binding.buffer_type = is_binary ? field->type : MYSQL_TYPE_STRING;
      binding.buffer = slot.bytes;
      binding.buffer_length = sizeof slot.bytes;
      binding.length = &slot.size;
      binding.is_null = &slot.is_null;
      ++field;
    }
    statement_.check(library_.mysql_stmt_bind_result(statement_.get(), bindings.data()));
  }

  [[nodiscard]] const std::vector<StoredColumn>& columns() const override { return columns_; }

  bool next(std::span<Cell> row, Arena& arena) override {
    if (ended_) return false;
    if (taken_ == asked_) size_next_block();
    const int status = library_.mysql_stmt_fetch(statement_.get());
    ended_ = status == MYSQL_NO_DATA;
    if (ended_) return false;
    if (status != MYSQL_DATA_TRUNCATED) statement_.check(status);
    ++taken_;
    for (unsigned column = 0; column < row.size(); ++column) {
      row[column] = slots_[column].is_null != 0 ? Cell() : cell_of(column, arena);
      bytes_ += row[column].size() + sizeof(Cell);
    }
    return true;
  }

 private:
  struct Slot {
    alignas(double) char bytes[256];
    unsigned long size = 0;
    my_bool is_null = 0;
    enum_field_types type = MYSQL_TYPE_NULL;
  };

  void size_next_block() {
    asked_ = next_block_rows(asked_, bytes_);
    library_.mysql_stmt_attr_set(statement_.get(), STMT_ATTR_PREFETCH_ROWS, &asked_);
    taken_ = bytes_ = 0;
  }

  Cell cell_of(unsigned column, Arena& arena) {
    const Slot& slot = slots_[column];
    if (slot.type == MYSQL_TYPE_DOUBLE) {
      double number = 0;
      std::memcpy(&number, slot.bytes, sizeof number);
      return write_double(number, arena);
    }
    if (slot.type == MYSQL_TYPE_FLOAT) {
      float number = 0;
      std::memcpy(&number, slot.bytes, sizeof number);
      return float_cell(number, arena);
    }
    if (slot.size > sizeof slot.bytes) return long_cell(column, arena);
    std::string_view text(slot.bytes, slot.size);
    if (slot.type == MYSQL_TYPE_BIT) {
      std::uint64_t bits = 0;
      for (const char byte : text) bits = bits << 8 | static_cast<unsigned char>(byte);
      return arena.copy(std::to_string(bits));
    }
    const StoredColumn& stored = columns_[column];
    if (stored.type.is_temporal() || stored.type == Type{TypeKind::decimal}) text = without_trailing_places(text);
    char* const start = arena.reserve(text.size() + 1);
    std::size_t size = text.copy(start, text.size());
    if (stored.type.kind == TypeKind::datetime) std::replace(start, start + size, ' ', 'T');
    if (stored.zoned) start[size++] = 'Z';
    return arena.keep(size);
  }

  Cell long_cell(unsigned column, Arena& arena) {
    MYSQL_BIND whole{};
    whole.buffer_type = MYSQL_TYPE_STRING;
    whole.buffer_length = slots_[column].size;
    whole.buffer = arena.reserve(whole.buffer_length);
    statement_.check(library_.mysql_stmt_fetch_column(statement_.get(), &whole, column, 0));
    return arena.keep(slots_[column].size);
  }

  const Libmariadb& library_ = loaded<Libmariadb>();
  MysqlStatement statement_;
  std::vector<Slot> slots_;
  std::vector<StoredColumn> columns_;
  unsigned long asked_ = first_block_rows;
  std::size_t taken_ = 0;
  std::size_t bytes_ = 0;
  bool ended_ = false;
};

}  // namespace

std::unique_ptr<Cursor> mysql_cursor(MysqlStatement statement, std::span<const Cell> parameters) {
  return std::make_unique<MysqlCursor>(std::move(statement), parameters);
}

}  // namespace xmlmap
