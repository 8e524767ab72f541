// Predicates.

#include <cmath>

#include "model/xpath/evaluate/conversions.hpp"
#include "model/xpath/operations/operations.hpp"

namespace xmlmap::xpath {
namespace {

class Filter : public Expression {
 public:
  Filter(const Expression& items, const Expression& predicate)
      : Expression("[]", {&items, &predicate}), is_positional_(predicate.traits().is_positional()) {
    set_inner_focus();
    select_from(items.traits());
    traits_.may_repeat = !is_positional_ && items.traits().may_repeat;
  }

  bool each(Context& context, const Focus& focus, Visitor visit) const override {
    return scan(context, focus, visit, true);
  }
  bool any(Context& context, const Focus& focus, Visitor visit) const override {
    return scan(context, focus, visit, false);
  }

 protected:
  bool scan(Context& context, const Focus& focus, Visitor visit, bool keeps_order) const {
    const Expression& predicate = operand(1);
    Focus inner{.position = 0};
    const auto next = [&](const Item& item) {
      inner.item = item;
      ++inner.position;
      const TextStore::Mark mark = context.texts.mark();
      const bool holds = is_positional_ ? predicate.test_predicate(context, inner) : predicate.test(context, inner);
      context.texts.rewind(mark);
      return holds && visit(item);
    };
    if (predicate.traits().uses.size) {
      const HeldValue items(operand(0), context, focus);
      inner.size = items.items().size();
      return visit_all(items.items(), next);
    }
    return keeps_order || is_positional_ ? operand(0).each(context, focus, next) : operand(0).any(context, focus, next);
  }

 private:
  bool is_positional_;
};

class Subscript final : public Expression {
 public:
  Subscript(const Expression& items, const Expression& predicate) : Expression("[n]", {&items, &predicate}) {
    set_inner_focus();
    select_from(items.traits());
    if (predicate.traits().yield == Yield::numbers) traits_.at_most_one = traits_.is_ordered = traits_.is_flat = true;
  }

  bool each(Context& context, const Focus& focus, Visitor visit) const override {
    const Expression& items = operand(0);
    std::optional<HeldValue> held;
    // The predicate looks at no item, but last() asks that there be one.
    Focus inner{.item = Item::of_boolean(true)};
    if (operand(1).traits().uses.size) {
      // Counting a step costs little, and may come from an index.
      inner.size =
          items.operands().empty() ? items.count(context, focus) : held.emplace(items, context, focus).items().size();
      if (inner.size == 0) return false;
    }
    bool has_more = false;
    Item value;
    try {
      value = operand(1).first(context, inner, &has_more);
    } catch (const XPathError& error) {
      if (error.is_limit() || items.exists(context, focus)) throw;
      return false;
    }
    if (has_more || !is_number(value.type())) {
      const std::array<Item, 2> start = {value, value};
      if (!truth_of(std::span(start).first(has_more ? 2 : 1))) return false;
      return held ? visit_all(held->items(), visit) : items.each(context, focus, visit);
    }
    const double place = to_double(value);
    if (!(place >= 1 && place < 1e18)) return false;
    const auto position = static_cast<std::size_t>(place);
    if (!compare_numbers(value, Operator::equal, Item::of_integer(static_cast<std::int64_t>(position)))) return false;
    if (held) return position <= held->items().size() && visit(held->items()[position - 1]);
    const Item found = items.at(context, focus, position);
    return !found.is_absent() && visit(found);
  }
};

class Head final : public Expression {
 public:
  Head(const Expression& items, std::size_t count) : Expression("head", {&items}), count_(count) {
    distinguish(count);
    select_from(items.traits());
  }

  bool each(Context& context, const Focus& focus, Visitor visit) const override {
    bool is_stopped = false;
    std::size_t taken = 0;
    operand(0).each(context, focus, [&](const Item& item) {
      is_stopped = visit(item);
      return is_stopped || ++taken == count_;
    });
    return is_stopped;
  }

 private:
  std::size_t count_;
};

/// A filter that looks its items up by their keys, once the same items have been searched before.
class JoinFilter final : public Filter {
 public:
  JoinFilter(const Expression& items, const Join& join)
      : Filter(items, join.predicate), key_(join.key), probe_(join.probe), is_strict_(join.is_strict) {
    distinguish("join");
  }

  bool each(Context& context, const Focus& focus, Visitor visit) const override {
    return find(context, focus, visit, true);
  }
  bool any(Context& context, const Focus& focus, Visitor visit) const override {
    return find(context, focus, visit, false);
  }

 private:
  bool find(Context& context, const Focus& focus, Visitor visit, bool keeps_order) const {
    constexpr std::size_t most_items_to_scan = 8;
    const std::shared_ptr<StoredValue> stored = operand(0).stored(context, focus);
    if (!stored || stored->items().size() <= most_items_to_scan) return scan(context, focus, visit, keeps_order);
    const std::span<const Item> items = stored->items();
    const std::shared_ptr<ValueIndex> index = index_of(context, *stored);
    ScratchSequence probes(context);
    if (!index || !find_probes(context, items[0], *index, probes.items))
      return scan(context, focus, visit, keeps_order);

    if (probes.items.size() == 1) {
      std::optional<std::uint32_t> last;
      return index->find(probes.items[0], [&](std::uint32_t place) {
        return std::exchange(last, place) != place && visit(items[place]);
      });
    }
    std::vector<std::uint32_t> places;
    for (const Item& probe : probes.items) {
      index->find(probe, [&](std::uint32_t place) {
        places.push_back(place);
        return false;
      });
    }
    std::ranges::sort(places);
    return std::any_of(places.begin(), std::unique(places.begin(), places.end()),
                       [&](std::uint32_t place) { return visit(items[place]); });
  }

  /// False if the index cannot answer for them.
  bool find_probes(Context& context, const Item& any_item, ValueIndex& index, Sequence& probes) const {
    constexpr std::size_t most_probes = 1'000;
    try {
      const HeldValue value(probe_, context, {.item = any_item});
      if (value.items().size() > most_probes) return false;
      append_atoms(context, value.items(), probes);
    } catch (const XPathError& error) {
      if (error.is_limit()) throw;
      return false;
    }
    if (is_strict_) return probes.size() == 1 && index.can_find_strictly(probes[0]);
    // Without any, a key that is a boolean could still make the comparison true.
    if (probes.empty()) return index.can_find(Item::of_text("")) || index.can_find(Item::of_integer(0));
    return std::ranges::all_of(probes, [&](const Item& probe) { return index.can_find(probe); });
  }

  /// Null on the first search, and if an index might give another result than a scan.
  std::shared_ptr<ValueIndex> index_of(Context& context, StoredValue& stored) const {
    const std::uint64_t stamp = context.stamp_of(key_.traits().uses);
    if (StoredValue::Index& known = stored.index_for(&key_, stamp);
        known.values || known.has_failed || ++known.searches < 2) {
      return known.values && fits_probe(stored) ? known.values : nullptr;
    }
    auto values = std::make_shared<ValueIndex>(context.mode);
    try {
      std::uint32_t place = 0;
      for (const Item& item : stored.items()) {
        const TextStore::Mark mark = context.texts.mark();
        key_.any(context, {.item = item}, [&](const Item& key) {
          const bool views_document = key.is_node() && key.node().document->type(key.node().index) == nullptr;
          return visit_atoms(context, key, [&](const Item& atom) {
            values->add(views_document ? atom : values->keep(atom), place);
            return false;
          });
        });
        context.texts.rewind(mark);
        ++place;
      }
    } catch (const XPathError& error) {
      if (error.is_limit()) throw;
      values = nullptr;
    }
    StoredValue::Index& made = stored.index_for(&key_, stamp);
    made.values = values;
    made.has_failed = !values;
    return fits_probe(stored) ? values : nullptr;
  }

  /// A probe that starts at the root is the same only for the nodes of one document.
  [[nodiscard]] bool fits_probe(const StoredValue& stored) const {
    return probe_.traits().uses.level == Dependencies::no_item || stored.is_of_one_document();
  }

  const Expression& key_;
  const Expression& probe_;
  bool is_strict_;
};

}  // namespace

NewExpression make_filter(const Expression& items, const Expression& predicate) {
  return std::make_unique<Filter>(items, predicate);
}
NewExpression make_subscript(const Expression& items, const Expression& predicate) {
  return std::make_unique<Subscript>(items, predicate);
}
NewExpression make_head(const Expression& items, std::size_t count) { return std::make_unique<Head>(items, count); }
NewExpression make_join(const Expression& items, const Join& join) { return std::make_unique<JoinFilter>(items, join); }

}  // namespace xmlmap::xpath
