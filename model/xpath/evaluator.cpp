#include "model/xpath/evaluator.hpp"

#include "model/xpath/evaluate/conversions.hpp"

namespace xmlmap::xpath {

Evaluator::Evaluator(const Program& program) : context_(std::make_unique<Context>(program.parts())) {}
Evaluator::Evaluator(Evaluator&&) noexcept = default;
Evaluator& Evaluator::operator=(Evaluator&&) noexcept = default;
Evaluator::~Evaluator() = default;

void Evaluator::set(Variable variable, std::span<const Item> value) { context_->set(variable.index, value); }

void Evaluator::set(Variable variable, const SimpleType& type, std::string_view text, Node scope) {
  ScratchSequence values(*context_);
  append_typed_values(type, text, scope, context_->texts, values.items);
  context_->set(variable.index, values.items);
}

void Evaluator::set_lazily(Variable variable, const Expression& expression, const Focus& focus) {
  context_->set_lazily(variable.index, expression, focus);
}

std::span<const Item> Evaluator::evaluate(const Expression& expression, const Focus& focus) {
  Context& context = *context_;
  const Focus& own = context.start_run(focus);
  context.result.clear();
  expression.append(context, own, context.result);
  return context.result;
}

bool Evaluator::test(const Expression& expression, const Focus& focus) {
  return expression.test(*context_, context_->start_run(focus));
}

bool Evaluator::test_predicate(const Expression& expression, const Focus& focus) {
  return expression.test_predicate(*context_, context_->start_run(focus));
}

std::string_view Evaluator::text(const Expression& expression, const Focus& focus) {
  if (context_->mode != Mode::standard || expression.traits().at_most_one) {
    return string_of(expression.first(*context_, context_->start_run(focus), nullptr));
  }
  std::string joined;
  const Item* last = nullptr;
  const auto is_text_node = [](const Item& item) { return item.is_node() && item.node().kind() == NodeKind::text; };
  for (const Item& item : evaluate(expression, focus)) {
    if (last != nullptr && !(is_text_node(*last) && is_text_node(item))) joined += ' ';
    TextStore::check_size((joined += string_of(item)).size());
    last = &item;
  }
  return context_->texts.copy(joined);
}

std::string_view Evaluator::string_of(const Item& item) { return string_value(item, context_->mode, context_->texts); }

}  // namespace xmlmap::xpath
