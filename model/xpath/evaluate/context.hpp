#pragma once

#include <memory>
#include <span>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "model/xpath/evaluate/document_index.hpp"
#include "model/xpath/evaluate/stored_value.hpp"

namespace xmlmap::xpath {

class Regex;

/// The value of a variable that is found when it is first used.
struct PendingValue {
  const Expression* expression = nullptr;
  Focus focus;
  Sequence* items = nullptr;  ///< where that of a `let` goes; null for a caller's variable
  bool is_being_evaluated = false;
};

struct Binding {
  std::span<const Item> items;
  std::uint64_t stamp = 0;  ///< later bindings have higher ones
  PendingValue* pending = nullptr;
};

/// The last value of an expression, with what it depended on.
struct Cache {
  struct Source {
    std::uint64_t stamp = 0;
    std::uint64_t document = 0;
    NodeIndex node = no_node;
    friend bool operator==(const Source&, const Source&) = default;
  };
  std::optional<Source> source;
  std::shared_ptr<StoredValue> value;
  bool has_failed = false;
  std::uint64_t last_run = 0;
};

/// The state of an `Evaluator`. A run is the evaluation of one of the caller's expressions.
class Context {
 public:
  explicit Context(const ProgramParts& program_parts) : program(program_parts), mode(program.options.mode) {}

  /// Ends the texts of the last run. Returns the focus, with a text of its own.
  [[nodiscard]] const Focus& start_run(const Focus& focus);
  void set(Slot slot, std::span<const Item> items);
  void set_lazily(Slot slot, const Expression& expression, const Focus& focus);

  [[nodiscard]] std::span<const Item> value_of(Slot slot) {
    if (bindings_[slot].pending != nullptr) evaluate_pending(slot);
    return bindings_[slot].items;
  }
  /// Null unless it is the caller's.
  [[nodiscard]] std::shared_ptr<StoredValue> stored_value_of(Slot slot) {
    (void)value_of(slot);
    return variables_[slot] ? variables_[slot]->value : nullptr;
  }
  /// It changes whenever one of the variables does.
  [[nodiscard]] std::uint64_t stamp_of(const Dependencies& uses) const {
    std::uint64_t stamp = 0;
    for (const Slot slot : uses.variables) stamp = std::max(stamp, bindings_[slot].stamp);
    return stamp;
  }

  /// The value of an expression, evaluated again only if what it depends on has changed. Null if that fails, since a
  /// use that stops early might not have come to the error.
  [[nodiscard]] const std::shared_ptr<StoredValue>* cached(std::uint32_t number, const Expression& expression,
                                                           const Focus& focus);

  [[nodiscard]] DocumentIndex& index_of(const Document& document) {
    return last_index_ != nullptr && last_index_->is_of(document) ? *last_index_ : find_index(document);
  }
  /// Throws `XPathError` if calls inside each other have taken too much.
  void check_stack() const;

  const ProgramParts& program;
  const Mode mode;
  TextStore texts;
  Sequence result;
  std::unordered_map<std::string, std::shared_ptr<Regex>> regexes;

 private:
  friend class ScopedBinding;
  friend class ScratchSequence;

  struct CallersVariable {
    std::shared_ptr<StoredValue> value;
    PendingValue pending;
    StoredValue focus_item;
  };

  void fit_program();
  CallersVariable& start_setting(Slot slot);
  void store(Slot slot, std::span<const Item> items);
  void evaluate_pending(Slot slot);
  DocumentIndex& find_index(const Document& document);

  std::vector<Binding> bindings_;
  std::vector<std::unique_ptr<CallersVariable>> variables_;
  std::vector<Cache> caches_;
  /// Values that were replaced while the run may still view their texts.
  std::vector<std::shared_ptr<StoredValue>> replaced_;
  std::unordered_map<const Document*, DocumentIndex> indexes_;
  DocumentIndex* last_index_ = nullptr;
  std::vector<Sequence> spare_sequences_;
  Focus focus_;
  StoredValue focus_text_;
  std::uint64_t clock_ = 0;
  std::uint64_t run_ = 0;
  const char* stack_base_ = nullptr;
};

/// Gives a variable other values until the end of a scope.
class ScopedBinding {
 public:
  ScopedBinding(Context& context, Slot slot) : context_(context), slot_(slot), outer_(context.bindings_[slot]) {}
  ScopedBinding(const ScopedBinding&) = delete;
  ~ScopedBinding() { context_.bindings_[slot_] = outer_; }

  void bind(std::span<const Item> items) { context_.bindings_[slot_] = {.items = items, .stamp = ++context_.clock_}; }
  void bind(PendingValue& value) { context_.bindings_[slot_] = {.stamp = ++context_.clock_, .pending = &value}; }

 private:
  Context& context_;
  Slot slot_;
  Binding outer_;
};

/// An empty sequence whose memory is used again after the end of its scope.
class ScratchSequence {
 public:
  explicit ScratchSequence(Context& context) : spares_(context.spare_sequences_) {
    if (spares_.empty()) return;
    items.swap(spares_.back());
    spares_.pop_back();
  }
  ScratchSequence(const ScratchSequence&) = delete;
  ~ScratchSequence() {
    items.clear();
    if (items.capacity() > 0) spares_.push_back(std::move(items));
  }

  Sequence items;

 private:
  std::vector<Sequence>& spares_;
};

/// The whole value of an expression, without a copy if the context keeps it.
class HeldValue {
 public:
  HeldValue(const Expression& expression, Context& context, const Focus& focus)
      : stored_(expression.stored(context, focus)), scratch_(context) {
    if (!stored_) expression.append(context, focus, scratch_.items);
  }

  [[nodiscard]] std::span<const Item> items() const { return stored_ ? stored_->items() : scratch_.items; }
  [[nodiscard]] StoredValue* stored() const { return stored_.get(); }

 private:
  std::shared_ptr<StoredValue> stored_;
  ScratchSequence scratch_;
};

/// The effective boolean value. The texts that it took are dropped at once.
inline bool test_and_rewind(const Expression& condition, Context& context, const Focus& focus) {
  const TextStore::Mark mark = context.texts.mark();
  const bool holds = condition.test(context, focus);
  context.texts.rewind(mark);
  return holds;
}

}  // namespace xmlmap::xpath
