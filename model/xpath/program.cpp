#include "model/xpath/program.hpp"

#include <fmt/core.h>

#include "model/xpath/compile/compiler.hpp"

namespace xmlmap::xpath {

TestedNameId ProgramParts::id_of(const NodeTest& exact_test) {
  TestedName name{.kind = exact_test.kind.value_or(NodeKind::element),
                  .uri = exact_test.uri.value_or(""),
                  .local = exact_test.local.value_or("")};
  const auto [known, is_new] = name_ids.try_emplace(name.local + static_cast<char>(name.kind) + name.uri, names.size());
  if (is_new) names.push_back(std::move(name));
  return known->second;
}

Program::Program(ProgramOptions options) : parts_(std::make_unique<ProgramParts>()) {
  parts_->options = std::move(options);
}
Program::Program(Program&&) noexcept = default;
Program& Program::operator=(Program&&) noexcept = default;
Program::~Program() = default;

Variable Program::add_variable() { return {.index = parts_->slots++}; }

const Expression& Program::compile(const Syntax& syntax, const VariableScope& scope) {
  return Compiler(*parts_, scope).expression(syntax);
}

const Expression& Program::compile_pattern(const Syntax& pattern, const VariableScope& scope) {
  return Compiler(*parts_, scope).pattern(pattern);
}

void Program::declare_function(const FunctionSignature& signature) {
  const auto [place, is_new] = parts_->functions.try_emplace({signature.name, signature.parameters.size()});
  if (!is_new) {
    throw XPathError("XTSE0770",
                     fmt::format("two functions {}() take {}", signature.name.local,
                                 counted(signature.parameters.size(), "argument")),
                     "rename or remove one");
  }
  place->second.signature = signature;
  while (place->second.parameters.size() < signature.parameters.size())
    place->second.parameters.push_back(parts_->slots++);
}

void Program::define_function(const FunctionSignature& signature, const Syntax& body, const VariableScope& scope) {
  UserFunction& function = parts_->functions.at({signature.name, signature.parameters.size()});
  function.body = &Compiler(*parts_, scope).function_body(function, body);
}

void Program::declare_key(const ExpandedName& name) { parts_->keys.try_emplace(name); }

void Program::define_key(const ExpandedName& name, const Syntax& match, const Syntax& use, const VariableScope& scope) {
  const Key::Definition definition{.match = &compile_pattern(match, scope), .use = &compile(use, scope)};
  Key& key = parts_->keys[name];
  key.definitions.push_back(definition);
  key.uses.add_variables(definition.match->traits().uses);
  key.uses.add_variables(definition.use->traits().uses);
  // A key sees only global variables, and those do not change while a document is searched.
  std::erase_if(key.uses.variables, [](Slot slot) { return slot == current_item_slot || slot == any_variable_slot; });
}

}  // namespace xmlmap::xpath
