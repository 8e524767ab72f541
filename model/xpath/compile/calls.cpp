// Calls of functions.

#include <fmt/core.h>

#include "model/support/nearest.hpp"
#include "model/xpath/compile/compiler.hpp"
#include "model/xpath/functions/function.hpp"
#include "model/xpath/functions/regex.hpp"

namespace xmlmap::xpath {

const Expression& Compiler::call(const Syntax& syntax) {
  const std::size_t count = syntax.parts.size();
  if (const auto own =
          program_.functions.empty() ? program_.functions.end() : program_.functions.find({syntax.name, count});
      own != program_.functions.end()) {
    return add(make_user_call(own->second, compile_all(syntax.parts)));
  }
  const Function* const function = syntax.name.uri == function_namespace ? find_function(syntax.name.local) : nullptr;
  if (function == nullptr || count < function->fewest || count > function->most) refuse_call(syntax, function);
  if (const Expression* const special = special_call(syntax)) return *special;
  try {
    check_literals(syntax, *function);
  } catch (const XPathError& error) {
    throw XPathError(error.code(), error.what(), error.hint(), syntax.offset);
  }
  Operands arguments = compile_all(syntax.parts);
  if (function->last_argument == Function::Default::context_item && count < function->most) {
    const Expression& item = add(make_context_item(here_.focus_yield));
    const bool takes_its_text = count == 0 && here_.focus_yield != Yield::nodes &&
                                (syntax.calls("string-length") || syntax.calls("normalize-space"));
    arguments.push_back(takes_its_text ? &add(make_call(*find_function("string"), {&item})) : &item);
  }

  if (function->last_argument == Function::Default::root && count < function->most)
    arguments.push_back(&add(make_root()));
  return add(make_call(*function, std::move(arguments)));
}

/// Null unless the call has an operation of its own.
const Expression* Compiler::special_call(const Syntax& syntax) {
  constexpr std::size_t longest_text_to_scan = 100;
  const std::string& name = syntax.name.local;
  if (name == "true" || name == "false") return &add(make_constant(Item::of_boolean(name == "true")));
  if (name == "not" || name == "boolean") return &add(make_truth(compile(syntax.parts[0]), name == "not"));
  if (name == "current") {
    if (!is_in_function_) return &add(make_variable(current_item_slot, Yield::anything, true));
    throw XPathError("XTDE1360", "a function has no current item", "pass it as a parameter", syntax.offset);
  }
  if (name == "contains" && syntax.parts.size() == 2 && syntax.parts[0].kind == Syntax::Kind::string &&
      syntax.parts[0].text.size() > longest_text_to_scan) {
    return &add(make_list_search(syntax.parts[0].text, compile(syntax.parts[1])));
  }
  return nullptr;
}

/// What is sure to fail is refused now.
void Compiler::check_literals(const Syntax& syntax, const Function& function) const {
  const auto literal = [&](std::size_t index) -> const std::string* {
    return index < syntax.parts.size() && syntax.parts[index].kind == Syntax::Kind::string ? &syntax.parts[index].text
                                                                                           : nullptr;
  };
  const std::string_view name = function.name;
  if (name == "matches" || name == "replace" || name == "tokenize") {
    const std::string* const flags = literal(function.most - 1);
    if (literal(1) != nullptr && (flags != nullptr || syntax.parts.size() < function.most)) {
      Regex::check(*literal(1), flags != nullptr ? *flags : "");
    }
  } else if (name == "document" || name == "doc" || name == "doc-available") {
    if (!program_.options.load_document) throw XPathError("XPST0017", fmt::format("{}() cannot be used here", name));
    if (literal(0) != nullptr && name != "doc-available") (void)load_document(program_, *literal(0));
  } else if (name == "key" && literal(0) != nullptr) {
    (void)key_named(program_, *literal(0));
  }
}

void Compiler::refuse_call(const Syntax& syntax, const Function* function) const {
  const std::string& written = syntax.text.empty() ? syntax.name.local : syntax.text;
  std::optional<std::pair<std::size_t, std::size_t>> counts;
  std::vector<std::string> names =
      syntax.name.uri == function_namespace ? function_names() : std::vector<std::string>();
  if (function != nullptr) counts = {function->fewest, function->most};
  if (syntax.name.uri == schema_namespace &&
      !is_abstract(atomic_type_named(syntax.name.local).value_or(ItemType::notation)))
    counts = {1, 1};
  for (const auto& [key, own] : program_.functions) {
    if (key.first == syntax.name) counts = {key.second, key.second};
    if (key.first.uri == syntax.name.uri) names.push_back(key.first.local);
  }
  if (counts) {
    const auto [fewest, most] = *counts;
    const std::string wanted = fewest == most               ? counted(most, "argument")
                               : most == Function::no_limit ? "at least " + counted(fewest, "argument")
                                                            : fmt::format("{} to {} arguments", fewest, most);
    throw XPathError("XPST0017", fmt::format("{}() takes {}, not {}", written, wanted, syntax.parts.size()), {},
                     syntax.offset);
  }
  const std::optional<std::string> near = nearest_word(syntax.name.local, names);
  throw XPathError("XPST0017", fmt::format("there is no function {}()", written),
                   near ? fmt::format("did you mean {}()?", *near) : "docs/xpath.md says which functions there are",
                   syntax.offset);
}

}  // namespace xmlmap::xpath
