#include "io/database/matching/versions.hpp"

#include <utility>

#include "model/value/convert.hpp"
#include "model/value/decimal.hpp"
#include "model/value/moment.hpp"
#include "model/value/number.hpp"

namespace xmlmap {
namespace {

std::pair<std::int64_t, std::string_view> instant_of(Cell plain, TypeKind kind) {
  const Moment moment = Moment::from_plain(plain.text(), kind);
  return {moment.utc_seconds(), moment.fraction.substr(0, moment.fraction.find_last_not_of('0') + 1)};
}

}  // namespace

std::partial_ordering VersionComparer::compare(Cell incoming, Cell stored) {
  if (incoming == stored) return std::partial_ordering::equivalent;
  if (stored.is_null()) return std::partial_ordering::greater;
  if (incoming.is_null()) return std::partial_ordering::unordered;
  arena_.clear();
  if (!type_.is_verbatim()) return compare_as(type_.kind, incoming, stored);
  // Of the texts 1.9 and 1.10, either may be the later one.
  for (const TypeKind kind : {TypeKind::integer, TypeKind::datetime}) {
    const std::partial_ordering order = compare_as(kind, incoming, stored);
    if (order != std::partial_ordering::unordered) return order;
  }
  return std::partial_ordering::unordered;
}

std::partial_ordering VersionComparer::compare_as(TypeKind kind, Cell incoming, Cell stored) {
  // A database may hold a decimal as a double, and a date as a datetime.
  if (kind == TypeKind::decimal && stored.text().find_first_of("eE") != std::string_view::npos) {
    kind = TypeKind::floating;
  }
  if (kind == TypeKind::date) kind = TypeKind::datetime;
  const ValueReader reader({kind}, {.as_typed_by_people = !type_.is_verbatim()});
  if (!reader.read(incoming, arena_) || !reader.read(stored, arena_) || incoming.is_null() || stored.is_null()) {
    return std::partial_ordering::unordered;
  }
  if (Type{kind}.is_temporal()) return instant_of(incoming, kind) <=> instant_of(stored, kind);
  if (kind == TypeKind::floating) return parse_double(incoming.text()) <=> parse_double(stored.text());
  const std::optional<Decimal> ours = Type{kind}.is_number() ? Decimal::parse(incoming.text()) : std::nullopt;
  const std::optional<Decimal> theirs = ours ? Decimal::parse(stored.text()) : std::nullopt;
  return ours && theirs ? std::partial_ordering(*ours <=> *theirs) : std::partial_ordering::unordered;
}

}  // namespace xmlmap
