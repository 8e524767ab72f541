// The words for a repeated key and for a reference to nothing.

#include <fmt/core.h>

#include "mapper/validating/xsd/identity_tracker.hpp"

namespace xmlmap::validating {
namespace {

std::string selected_path(const std::string& scope, const IdentityConstraint::Path& selector) {
  std::string path = scope + (selector.starts_at_any_depth && !selector.steps.empty() ? "/" : "");
  for (const IdentityConstraint::NameTest& step : selector.steps) path += '/' + (step.local.empty() ? "*" : step.local);
  return path;
}

}  // namespace

std::vector<std::string> names_of(const IdentityConstraint::Field& field) {
  const IdentityConstraint::Path& path = field.paths.front();
  std::vector<std::string> names;
  names.reserve(path.steps.size() + 1);
  for (const IdentityConstraint::NameTest& step : path.steps) names.push_back(step.local);
  if (path.attribute) names.push_back('@' + path.attribute->local);
  return names;
}

Fault identity_fault(KeyEntry entry, const KeyEntry* other, const std::string& scope, bool names_lines) {
  const KeyEntry::Head head = entry.head();
  const bool is_reference = head.role == KeyEntry::reference;
  Fault fault{.kind = is_reference ? Fault::Kind::dangling : Fault::Kind::repeated,
              .line = head.line,
              .offset = head.offset,
              .seen_at = head.offset};
  const std::string_view key = entry.key_bytes();
  const std::string_view note = entry.note();
  std::string what = "the ID";
  if (const IdentityConstraint* constraint = head.constraint) {
    fault.path = selected_path(scope, constraint->selector[head.alternative]);
    fault.value = note.empty() && !key.empty() ? key.substr(1) : note;
    fault.names = names_of(constraint->fields.front());
    what = "the key " + (is_reference ? constraint->referred : constraint)->name;
  } else {
    fault.path = "//" + std::string(note.substr(0, note.find('@')));
    fault.attribute = note.substr(note.find('@') + 1);
    fault.value = key;
  }
  what += ' ' + in_quotes(fault.value);
  if (!is_reference) {
    const std::uint64_t line = other->head().line;
    fault.cause = names_lines ? fmt::format("the element at line {} has {} already", line, what)
                              : fmt::format("an earlier element has {} already", what);
    fault.cure = "give each its own";
  } else {
    fault.cause = fmt::format("{} element has {}", other == nullptr ? "no" : "more than one", what);
    fault.cure = other == nullptr ? "correct the reference, or add what it refers to" : "give each its own";
  }
  return fault;
}

}  // namespace xmlmap::validating
