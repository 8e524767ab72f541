#pragma once

#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/value/decimal.hpp"
#include "model/xpath/tree/document.hpp"
#include "model/xpath/values/atomic_type.hpp"

namespace xmlmap::xpath {

/// A duration, or a point in time as the time since 1970 by its own clock.
struct TimeSpan {
  std::int64_t seconds = 0;
  std::int32_t nanoseconds = 0;  ///< from 0 to 999,999,999, to be added to `seconds` whatever their sign
  std::int32_t months = 0;       ///< of a duration
};

/// A node or an atomic value, or nothing. It views its text, which someone else owns.
class Item {
 public:
  Item() = default;
  Item(Node node) : type_(ItemType::node) {  // NOLINT(google-explicit-constructor): a node is an item
    value_.node = {node.document, node.index};
  }

  /// For texts; also for the bytes of a binary value, and for a QName as "{uri}prefix:local".
  [[nodiscard]] static Item of_text(std::string_view text, ItemType type = ItemType::string) {
    Item item(type);
    item.value_.text = {text.data(), text.size()};
    return item;
  }
  [[nodiscard]] static Item of_boolean(bool truth) {
    Item item(ItemType::boolean);
    item.small_ = truth ? 1 : 0;
    return item;
  }
  [[nodiscard]] static Item of_decimal(const Decimal& number, ItemType type = ItemType::decimal) {
    Item item(type);
    item.value_.units = {static_cast<std::uint64_t>(number.units()), static_cast<std::int64_t>(number.units() >> 64)};
    item.small_ = number.places();
    return item;
  }
  [[nodiscard]] static Item of_integer(std::int64_t number) { return of_decimal(Decimal(number), ItemType::integer); }
  [[nodiscard]] static Item of_double(double number, ItemType type = ItemType::double_float) {
    Item item(type);
    item.value_.floating = type == ItemType::single_float ? static_cast<float>(number) : number;
    return item;
  }
  /// `zone` is in minutes east of UTC.
  [[nodiscard]] static Item of_time(ItemType type, const TimeSpan& span, std::optional<int> zone = {}) {
    Item item(type);
    item.value_.span = {span.seconds, span.nanoseconds, span.months};
    item.small_ = zone.value_or(no_zone);
    return item;
  }

  [[nodiscard]] ItemType type() const { return type_; }
  [[nodiscard]] bool is_absent() const { return type_ == ItemType::absent; }
  [[nodiscard]] bool is_node() const { return type_ == ItemType::node; }
  [[nodiscard]] bool views_text() const {
    return is_text(type_) || is_binary(type_) || type_ == ItemType::qualified_name;
  }
  /// The same value under a type that is held in the same way.
  [[nodiscard]] Item as(ItemType type) const {
    Item item = *this;
    item.type_ = type;
    return item;
  }

  // Each of these is for the types that the maker of its name makes.
  [[nodiscard]] Node node() const { return {value_.node.document, static_cast<NodeIndex>(value_.node.index)}; }
  [[nodiscard]] std::string_view text() const { return {value_.text.data, value_.text.size}; }
  [[nodiscard]] bool boolean() const { return small_ != 0; }
  [[nodiscard]] Decimal decimal() const { return {Decimal::Units{value_.units.high} << 64 | value_.units.low, small_}; }
  [[nodiscard]] double floating() const { return value_.floating; }
  [[nodiscard]] TimeSpan span() const { return {value_.span.seconds, value_.span.nanoseconds, value_.span.months}; }
  [[nodiscard]] std::optional<int> zone() const { return small_ == no_zone ? std::nullopt : std::optional(small_); }

 private:
  static constexpr std::int32_t no_zone = 10'000;
  explicit Item(ItemType type) : type_(type) {}

  union {
    struct {
      std::uint64_t low;
      std::int64_t high;
    } units;
    struct {
      const Document* document;
      std::uint64_t index;
    } node;
    struct {
      const char* data;
      std::size_t size;
    } text;
    struct {
      std::int64_t seconds;
      std::int32_t nanoseconds;
      std::int32_t months;
    } span;
    double floating;
  } value_{};
  std::int32_t small_ = 0;  ///< a truth, the places of a decimal, or a zone
  ItemType type_ = ItemType::absent;
};

using Sequence = std::vector<Item>;

}  // namespace xmlmap::xpath
