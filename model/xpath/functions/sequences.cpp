// Functions on sequences, and on the focus.

#include <fmt/core.h>

#include <cmath>
#include <unordered_set>

#include "model/xpath/functions/function.hpp"

namespace xmlmap::xpath {
namespace {

Item count_item(std::size_t count) { return Item::of_integer(static_cast<std::int64_t>(count)); }

const Focus& present_focus(const Call& call) {
  if (call.focus.item.is_absent()) fail_for_context_item(call.focus.item);
  return call.focus;
}

void append_argument(const Call& call, Sequence& out) { call[0].append(call.context, call.focus, out); }

void atomize(const Call& call, Sequence& out) {
  call.for_each_atom(0, [&](const Item& atom) { append_within_limit(out, atom); });
}

void distinct_values(const Call& call, Sequence& out) {
  call.check_collation(1);
  ScratchSequence values(call.context);
  atomize(call, values.items);
  // Beside a float, numbers that differ may be equal.
  const bool has_float = std::ranges::count(values.items, ItemType::single_float, &Item::type) > 0;
  const auto hash = [&](const Item& value) {
    return hash_value(has_float && is_number(value.type()) ? Item::of_double(to_double(value), ItemType::single_float)
                                                           : value);
  };
  std::unordered_set<Item, decltype(hash), decltype(&is_same_value)> seen(0, hash, is_same_value);
  for (const Item& value : values.items) {
    if (seen.insert(value).second) out.push_back(value);
  }
}

void index_of(const Call& call, Sequence& out) {
  const Item sought = call.required(1, ItemType::any_atomic);
  call.check_collation(2);
  std::int64_t position = 0;
  call.for_each_atom(0, [&](const Item& atom) {
    ++position;
    if (!is_nan(atom) && is_same_value(atom, sought)) append_within_limit(out, Item::of_integer(position));
  });
}

void insert_before(const Call& call, Sequence& out) {
  append_argument(call, out);
  const std::int64_t size = std::ssize(out);
  const std::int64_t before = std::clamp<std::int64_t>(call.integer(1) - 1, 0, size);
  call[2].append(call.context, call.focus, out);
  std::rotate(out.begin() + before, out.begin() + size, out.end());
}

void remove_item(const Call& call, Sequence& out) {
  append_argument(call, out);
  if (const std::int64_t position = call.integer(1); position >= 1 && position <= std::ssize(out))
    out.erase(out.begin() + position - 1);
}

void reverse_items(const Call& call, Sequence& out) {
  append_argument(call, out);
  std::ranges::reverse(out);
}

void subsequence(const Call& call, Sequence& out) {
  const double start = round_half_up(call.floating(1));
  const double end = call.size() > 2 ? start + round_half_up(call.floating(2)) : HUGE_VAL;
  double position = 0;
  call[0].each(call.context, call.focus, [&](const Item& item) {
    if (++position >= start && position < end) append_within_limit(out, item);
    return !(position + 1 < end);
  });
}

template <bool allows_none>
Item only_item(const Call& call) {
  bool has_more = false;
  const Item item = call[0].first(call.context, call.focus, &has_more);
  if (has_more || (item.is_absent() && !allows_none))
    call.fail(allows_none ? "FORG0003" : "FORG0005", has_more ? "got several items" : "got nothing");
  return item;
}

void one_or_more(const Call& call, Sequence& out) {
  append_argument(call, out);
  if (out.empty()) call.fail("FORG0004", "got nothing");
}

bool is_same_leaf(const Call& call, Node one, Node other) {
  if (one.kind() != other.kind() || one.name().local() != other.name().local() || one.name().uri != other.name().uri)
    return false;
  if (one.kind() == NodeKind::element || one.kind() == NodeKind::document) return true;
  if (one.document->type(one.index) == nullptr && other.document->type(other.index) == nullptr)
    return one.text() == other.text();
  Sequence left;
  Sequence right;
  append_atoms(call.context, std::array{Item(one)}, left);
  append_atoms(call.context, std::array{Item(other)}, right);
  return std::ranges::equal(left, right, is_same_value);
}

bool has_same_attributes(const Call& call, Node one, Node other) {
  const NodeIndex end = one.document->children_begin(one.index);
  const NodeIndex other_end = other.document->children_begin(other.index);
  if (end - one.index != other_end - other.index) return false;
  for (NodeIndex attribute = one.index + 1; attribute < end; ++attribute) {
    NodeIndex twin = other.index + 1;
    while (twin < other_end && !is_same_leaf(call, {one.document, attribute}, {other.document, twin})) ++twin;
    if (twin == other_end) return false;
  }
  return true;
}

/// Two trees are the same if they have the same nodes in the same order, each with as many others inside it.
bool is_same_tree(const Call& call, Node one, Node other) {
  struct Entry {
    NodeIndex node = 0;
    std::size_t depth = 0;
  };
  const auto entries_of = [](Node top) {
    std::vector<Entry> entries = {{.node = top.index}};
    std::vector<NodeIndex> ends;
    for (NodeIndex node = top.index + 1; node < top.document->end(top.index); ++node) {
      const NodeKind kind = top.document->kind(node);
      if (kind != NodeKind::element && kind != NodeKind::text) continue;
      while (!ends.empty() && ends.back() <= node) ends.pop_back();
      ends.push_back(top.document->end(node));
      entries.push_back({.node = node, .depth = ends.size()});
    }
    return entries;
  };
  return std::ranges::equal(entries_of(one), entries_of(other), [&](const Entry& left, const Entry& right) {
    const Node first{one.document, left.node};
    const Node second{other.document, right.node};
    return left.depth == right.depth && is_same_leaf(call, first, second) && has_same_attributes(call, first, second);
  });
}

Item deep_equal(const Call& call) {
  const HeldValue left(call[0], call.context, call.focus);
  const HeldValue right(call[1], call.context, call.focus);
  call.check_collation(2);
  return Item::of_boolean(std::ranges::equal(left.items(), right.items(), [&](const Item& one, const Item& other) {
    if (one.is_node() != other.is_node()) return false;
    return one.is_node() ? is_same_tree(call, one.node(), other.node()) : is_same_value(one, other);
  }));
}

Item raise_error(const Call& call) {
  const Item name = call.size() > 0 ? call.atom(0, ItemType::qualified_name) : Item();
  const std::string_view text =
      call.size() > 1 ? call.required_text(1) : string_value(name, call.context.mode, call.context.texts);
  call.fail("FOER0000", text.empty() ? "was called" : "was called with " + in_quotes(text));
}

}  // namespace

std::span<const Function> sequence_functions() {
  using enum Yield;
  static const Function all[] = {
      // The compiler has operations of its own for these five.
      {"true", 0, 0},
      {"false", 0, 0},
      {"not", 1, 1},
      {"boolean", 1, 1},
      {"current", 0, 0},
      {"position", 0, 0, numbers, [](const Call& call) { return count_item(present_focus(call).position); }},
      {"last", 0, 0, numbers, [](const Call& call) { return count_item(present_focus(call).size); }},
      {"count", 1, 1, numbers, [](const Call& call) { return count_item(call[0].count(call.context, call.focus)); }},
      {"exists", 1, 1, booleans,
       [](const Call& call) { return Item::of_boolean(call[0].exists(call.context, call.focus)); }},
      {"empty", 1, 1, booleans,
       [](const Call& call) { return Item::of_boolean(!call[0].exists(call.context, call.focus)); }},
      {"data", 1, 1, atoms, atomize},
      {"distinct-values", 1, 2, atoms, distinct_values},
      {"index-of", 2, 3, numbers, index_of},
      {"insert-before", 3, 3, anything, insert_before},
      {"remove", 2, 2, anything, remove_item},
      {"reverse", 1, 1, anything, reverse_items},
      {"subsequence", 2, 3, anything, subsequence},
      {"unordered", 1, 1, anything, append_argument},
      {"trace", 2, 2, anything, append_argument},
      {"zero-or-one", 1, 1, anything, only_item<true>},
      {"exactly-one", 1, 1, anything, only_item<false>},
      {"one-or-more", 1, 1, anything, one_or_more},
      {"deep-equal", 2, 3, booleans, deep_equal},
      {"error", 0, 3, anything, raise_error},
  };
  return all;
}

}  // namespace xmlmap::xpath
