#include "mapper/building/validate/fault_log.hpp"

#include <boost/algorithm/string/split.hpp>
#include <fmt/core.h>

#include <algorithm>

#include "mapper/building/inputs.hpp"

namespace xmlmap::building {
namespace {

using validating::Fault;

constexpr std::string Fault::*fault_texts[] = {&Fault::path, &Fault::attribute, &Fault::cause,
                                               &Fault::cure, &Fault::value,     &Fault::rule};
constexpr std::vector<std::string> Fault::*fault_lists[] = {&Fault::names, &Fault::diagnostics};
constexpr std::uint64_t Fault::*fault_numbers[] = {&Fault::line, &Fault::offset, &Fault::parent_offset,
                                                   &Fault::seen_at};

void append_fault(ByteBuffer& out, const Fault& fault) {
  append_raw(out, fault.kind);
  for (const auto number : fault_numbers) append_raw(out, fault.*number);
  for (const auto text : fault_texts) append_sized(out, fault.*text);
  for (const auto list : fault_lists) {
    append_raw(out, (fault.*list).size());
    for (const std::string& text : fault.*list) append_sized(out, text);
  }
}

Fault read_fault(const char* bytes) {
  RawReader reader(bytes);
  Fault fault{.kind = reader.raw<Fault::Kind>()};
  for (const auto number : fault_numbers) fault.*number = reader.raw<std::uint64_t>();
  for (const auto text : fault_texts) fault.*text = reader.sized();
  for (const auto list : fault_lists) {
    (fault.*list).resize(reader.raw<std::size_t>());
    for (std::string& text : fault.*list) text = reader.sized();
  }
  return fault;
}

/// `names` may have prefixes, as a DTD's do.
bool has_one_of(const Item& item, std::span<const std::string> names) {
  return std::ranges::any_of(names, [&](std::string_view name) {
    if (name.starts_with('@') != (item.kind == Step::Kind::attribute)) return false;
    name.remove_prefix(name.find_last_of("@:") + 1);
    return std::ranges::count(item.node->step.names, name, &NameTest::local) > 0;
  });
}

const Item* item_at(const Plan& plan, const std::string& path) {
  std::vector<std::string> steps;
  boost::split(steps, std::string_view(path).substr(1), [](char c) { return c == '/'; });
  const Item* item = &plan.items.front();
  for (const std::string& step : steps) {
    if (item != nullptr) item = child_named(*item, {&step, 1});
  }
  return item;
}

}  // namespace

const Item* child_named(const Item& parent, std::span<const std::string> names, const Item** unnamed_loop) {
  const Item& shape = parent.level != nullptr && parent.level->is_recursion() ? *parent.level->owner->item : parent;
  for (const Item* attribute : shape.attributes) {
    if (has_one_of(*attribute, names)) return attribute;
  }
  for (const Item* child : shape.children) {
    if (has_one_of(*child, names)) return child;
    if (!child->node->step.is_unnamed()) continue;
    if (const Item* inner = child_named(*child, names)) {
      if (unnamed_loop != nullptr) *unnamed_loop = child;
      return inner;
    }
  }
  return nullptr;
}

bool FaultLog::awaits_other_table(const Fault& fault) {
  const Plan& plan = job_.plan;
  if (!fault.is_missing_child() || !plan.options.append || plan.options.tables.empty()) return false;
  const Item* const parent = item_at(plan, fault.path);
  const Item* unnamed_loop = nullptr;
  const Item* const missing = parent != nullptr ? child_named(*parent, fault.names, &unnamed_loop) : nullptr;
  if (missing == nullptr) return false;
  const Item& top = unnamed_loop != nullptr ? *unnamed_loop : *missing;
  const std::vector<TableId> given = picked_tables(plan);
  for (const TableId table : plan.tables()) {
    const Level& level = plan.level_of(table);
    if (level.item->id < top.id || level.item->id >= top.end) continue;
    if (std::ranges::count(given, table) > 0) return false;
    std::string note =
        fmt::format("the document is not valid until the table {} is appended: the schema requires {} in {}",
                    level.scope->name, missing->node->step.text(), parent->node->step.text());
    if (std::ranges::count(job_.notes, note) == 0) job_.notes.push_back(std::move(note));
    return true;
  }
  return false;
}

void FaultLog::take(std::vector<Fault>& faults) {
  for (const Fault& fault : faults) {
    if (!fault.is_error()) warnings_.add(fault, {});
    // Even a run that ends names all the rules that its first bad row breaks.
    if (!fault.is_error() || (ends_run() && fault.kind != Fault::Kind::rule) || awaits_other_table(fault)) continue;
    ByteBuffer key;
    append_ordered(key, fault.seen_at);
    append_ordered(key, ++count_);
    ByteBuffer payload;
    append_fault(payload, fault);
    (fault.is_of_identity() ? of_keys_ : of_content_).add(0, {}, key.view(), payload.view());
  }
  faults.clear();
}

std::optional<Fault> FaultLog::next() {
  if (!cursor_) cursor_.emplace(of_content_.empty() ? of_keys_ : of_content_);
  const Record record = cursor_->next();
  return record ? std::optional(read_fault(record.payload().data())) : std::nullopt;
}

}  // namespace xmlmap::building
