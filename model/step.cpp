#include "model/step.hpp"

namespace xmlmap {
namespace {

std::string predicate_text(const ValuePredicate& predicate) {
  std::string path;
  for (const NameTest& element : predicate.elements) path += (path.empty() ? "" : "/") + element.text();
  if (predicate.attribute) path += (path.empty() ? "@" : "/@") + predicate.attribute->text();
  const char quote = predicate.value.find('\'') == std::string::npos ? '\'' : '"';
  return '[' + path + '=' + quote + predicate.value + quote + ']';
}

}  // namespace

std::string Step::text() const {
  std::string spelt;
  switch (kind) {
    case Kind::document:
      return "/";
    case Kind::text:
      return "text()";
    case Kind::sequence:
      return "$sequence";
    case Kind::choice:
      return "$choice";
    case Kind::any:
      return "$any";
    case Kind::descendant:
      spelt = "//";
      break;
    case Kind::attribute:
      spelt = "@";
      break;
    case Kind::child:
      break;
  }
  for (const NameTest& name : names) spelt += (&name == names.data() ? "" : "|") + name.text();
  return spelt + predicates();
}

std::string Step::predicates() const {
  std::string spelt;
  for (const ValuePredicate& predicate : values) spelt += predicate_text(predicate);
  if (position) spelt += '[' + std::to_string(*position) + ']';
  return spelt + xpath;
}

}  // namespace xmlmap
