#include "model/xpath/operations/cached.hpp"

#include "model/xpath/evaluate/context.hpp"

namespace xmlmap::xpath {

Cached::Cached(const Expression& expression) : Expression("cached", {&expression}) {
  traits_ = expression.traits();
  shape_ = Shape::cached;
  height_ = expression.height();
}

void Cached::keep(ProgramParts& program) const {
  if (!cache_) cache_ = program.caches++;
}

const std::shared_ptr<StoredValue>* Cached::kept(Context& context, const Focus& focus) const {
  return cache_ ? context.cached(*cache_, operand(0), focus) : nullptr;
}

std::shared_ptr<StoredValue> Cached::stored(Context& context, const Focus& focus) const {
  const auto* const value = kept(context, focus);
  return value != nullptr ? *value : nullptr;
}

bool Cached::each(Context& context, const Focus& focus, Visitor visit) const {
  const std::shared_ptr<StoredValue> value = stored(context, focus);
  return value ? visit_all(value->items(), visit) : operand(0).each(context, focus, visit);
}

bool Cached::any(Context& context, const Focus& focus, Visitor visit) const {
  const std::shared_ptr<StoredValue> value = stored(context, focus);
  return value ? visit_all(value->items(), visit) : operand(0).any(context, focus, visit);
}

Item Cached::first(Context& context, const Focus& focus, bool* has_more) const {
  const auto* const value = kept(context, focus);
  if (value == nullptr) return operand(0).first(context, focus, has_more);
  const std::span<const Item> items = (*value)->items();
  if (has_more != nullptr && items.size() > 1) *has_more = true;
  return items.empty() ? Item() : items[0];
}

bool Cached::test(Context& context, const Focus& focus) const {
  const auto* const value = kept(context, focus);
  return value != nullptr ? truth_of((*value)->items()) : operand(0).test(context, focus);
}

std::size_t Cached::count(Context& context, const Focus& focus) const {
  const auto* const value = kept(context, focus);
  return value != nullptr ? (*value)->items().size() : operand(0).count(context, focus);
}

Item Cached::at(Context& context, const Focus& focus, std::size_t position) const {
  const auto* const value = kept(context, focus);
  if (value == nullptr) return operand(0).at(context, focus, position);
  return position <= (*value)->items().size() ? (*value)->items()[position - 1] : Item();
}

}  // namespace xmlmap::xpath
