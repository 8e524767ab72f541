#include "model/xpath/evaluate/context.hpp"

#include <pthread.h>

#include "model/xpath/limits.hpp"

namespace xmlmap::xpath {
namespace {

/// A thread may have a small stack: glibc gives it 2 MB where the limit for the process is lifted.
std::size_t stack_allowance() {
  thread_local const std::size_t allowance = [] {
    std::size_t size = 0;
    if (pthread_attr_t attributes; pthread_getattr_np(pthread_self(), &attributes) == 0) {
      pthread_attr_getstacksize(&attributes, &size);
      pthread_attr_destroy(&attributes);
    }
    return size == 0 ? most_stack_bytes : std::min(size / 2, most_stack_bytes);
  }();
  return allowance;
}

}  // namespace

void Context::fit_program() {
  caches_.resize(program.caches);
  bindings_.resize(program.slots);
  variables_.resize(program.slots);
}

const Focus& Context::start_run(const Focus& focus) {
  constexpr std::size_t most_documents = 1'000;
  if (bindings_.size() != program.slots || caches_.size() != program.caches) fit_program();
  if (indexes_.size() > most_documents) {
    indexes_.clear();
    last_index_ = nullptr;
  }
  focus_ = focus;
  // A text as the context item may be the last result.
  if (focus.item.views_text()) {
    focus_text_.assign({&focus.item, 1});
    focus_.item = focus_text_.items()[0];
  }
  texts.clear();
  replaced_.clear();
  ++run_;
  bindings_[current_item_slot] = {.items = {&focus_.item, focus_.item.is_absent() ? 0U : 1U}, .stamp = ++clock_};
  stack_base_ = static_cast<const char*>(__builtin_frame_address(0));
  return focus_;
}

void Context::check_stack() const {
  constexpr std::size_t always_there = std::size_t{128} << 10;
  const std::size_t used = stack_base_ - static_cast<const char*>(__builtin_frame_address(0));
  if (used <= always_there || used <= stack_allowance()) return;
  throw XPathError("XPDY0130", "functions call each other too deeply", "see that each recursion ends, or use for");
}

Context::CallersVariable& Context::start_setting(Slot slot) {
  if (slot >= bindings_.size()) fit_program();
  if (!variables_[slot]) variables_[slot] = std::make_unique<CallersVariable>();
  bindings_[any_variable_slot].stamp = bindings_[slot].stamp = ++clock_;
  return *variables_[slot];
}

void Context::store(Slot slot, std::span<const Item> items) {
  std::shared_ptr<StoredValue>& value = variables_[slot]->value;
  const std::shared_ptr<StoredValue> old = value.use_count() > 1 ? std::exchange(value, nullptr) : nullptr;
  if (!value) value = std::make_shared<StoredValue>();
  value->assign(items);
  bindings_[slot].items = value->items();
  bindings_[slot].pending = nullptr;
}

void Context::set(Slot slot, std::span<const Item> items) {
  CallersVariable& variable = start_setting(slot);
  variable.pending.expression = nullptr;
  // The last result may view the texts that this replaces.
  if (variable.value && variable.value->has_texts() && replaced_.size() < variables_.size())
    replaced_.push_back(variable.value);
  store(slot, items);
}

void Context::set_lazily(Slot slot, const Expression& expression, const Focus& focus) {
  const bool is_set_already =
      slot < variables_.size() && variables_[slot] && variables_[slot]->pending.expression == &expression;
  if (is_set_already && expression.traits().uses == Dependencies()) return;
  CallersVariable& variable = start_setting(slot);
  variable.pending = {.expression = &expression, .focus = focus};
  if (focus.item.views_text()) {
    variable.focus_item.assign({&focus.item, 1});
    variable.pending.focus.item = variable.focus_item.items()[0];
  }
  bindings_[slot].pending = &variable.pending;
}

void Context::evaluate_pending(Slot slot) {
  PendingValue& pending = *bindings_[slot].pending;
  if (pending.is_being_evaluated) throw XPathError("XTDE0640", "the value of a variable depends on itself");
  check_stack();
  struct Unmark {
    bool& flag;
    ~Unmark() { flag = false; }
  } const unmark{pending.is_being_evaluated = true};

  if (pending.items != nullptr) {
    pending.items->clear();
    pending.expression->append(*this, pending.focus, *pending.items);
    // The first use may be inside a predicate, whose texts would be dropped.
    if (std::ranges::any_of(*pending.items, &Item::views_text)) texts.pin();
    bindings_[slot].items = *pending.items;
    bindings_[slot].pending = nullptr;
    return;
  }
  ScopedBinding current(*this, current_item_slot);
  current.bind({&pending.focus.item, pending.focus.item.is_absent() ? 0U : 1U});
  if (std::shared_ptr<StoredValue> kept = pending.expression->stored(*this, pending.focus)) {
    bindings_[slot].items = kept->items();
    bindings_[slot].pending = nullptr;
    variables_[slot]->value = std::move(kept);
    return;
  }
  ScratchSequence value(*this);
  pending.expression->append(*this, pending.focus, value.items);
  store(slot, value.items);
}

const std::shared_ptr<StoredValue>* Context::cached(std::uint32_t number, const Expression& expression,
                                                    const Focus& focus) {
  const Dependencies& uses = expression.traits().uses;
  Cache::Source source{.stamp = stamp_of(uses)};
  if (uses.level != Dependencies::no_item) {
    if (!focus.item.is_node()) return nullptr;
    const auto [document, node] = focus.item.node();
    source.document = document->serial();
    source.node = uses.level == Dependencies::only_root ? no_node : node;
    for (std::uint32_t up = 0; up < uses.level && source.node != no_node; ++up)
      source.node = document->parent(source.node);
  }
  Cache& cache = caches_[number];
  if (cache.source != source) {
    ScratchSequence value(*this);
    bool has_failed = false;
    try {
      expression.append(*this, focus, value.items);
    } catch (const XPathError& error) {
      if (error.is_limit() || expression.traits().at_most_one) throw;
      has_failed = true;
    }
    if (cache.value && cache.value->has_texts() && cache.last_run == run_) replaced_.push_back(cache.value);
    const std::shared_ptr<StoredValue> old =
        cache.value.use_count() > 1 ? std::exchange(cache.value, nullptr) : nullptr;
    if (!cache.value) cache.value = std::make_shared<StoredValue>();
    cache.value->assign(value.items);
    cache.source = source;
    cache.has_failed = has_failed;
  }
  cache.last_run = run_;
  return cache.has_failed ? nullptr : &cache.value;
}

DocumentIndex& Context::find_index(const Document& document) {
  last_index_ = &indexes_.try_emplace(&document, document, program.names, indexes_.size()).first->second;
  if (!last_index_->is_of(document)) last_index_->refresh();
  return *last_index_;
}

}  // namespace xmlmap::xpath
