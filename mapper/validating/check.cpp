#include "mapper/validating/check.hpp"

#include "mapper/validating/schematron/svrl.hpp"

namespace xmlmap::validating {
namespace {

const char* name_of(Fault::Kind kind) {
  switch (kind) {
    case Fault::Kind::value:
      return "value";
    case Fault::Kind::missing:
      return "missing";
    case Fault::Kind::unexpected:
      return "unexpected";
    case Fault::Kind::repeated:
      return "repeated";
    case Fault::Kind::dangling:
      return "dangling";
    case Fault::Kind::assertion:
      return "assertion";
    case Fault::Kind::rule:
      break;
  }
  return "rule";
}

/// The texts of many rule sets start with the id themselves.
std::string assertion_text(const std::string& id, const std::string& message,
                           const std::vector<std::string>& diagnostics) {
  const std::string label = '[' + id + ']';
  std::string text = message.starts_with(label) ? message : label + ' ' + message;
  for (const std::string& diagnostic : diagnostics) text += " (" + diagnostic + ')';
  return text;
}

}  // namespace

Finding Fault::finding(const std::string& source) const {
  const bool is_of_rules = kind == Kind::rule;
  return {.source = source,
          .line = line,
          .path = full_path(),
          .rule = is_of_rules ? rule : name_of(kind),
          .level = level,
          .message = is_of_rules ? cause : full_path() + ": " + cause + (cure.empty() ? "" : "; " + cure),
          .diagnostics = diagnostics,
          .is_of_rules = is_of_rules};
}

std::string Fault::brief() const {
  if (kind == Kind::rule) return assertion_text(rule, cause, diagnostics);
  const std::size_t last = path.rfind('/');
  const std::size_t before = last == 0 || last == std::string::npos ? last : path.rfind('/', last - 1);
  const std::string whole = full_path();
  return whole.substr(whole.find_first_not_of('/', before + 1)) + ": " + cause;
}

std::string Check::svrl_head() const { return schematron::svrl_head({}); }

std::string path_of(const Tag& tag) {
  std::vector<const Tag*> around;
  for (const Tag* one = &tag; one != nullptr; one = one->parent) around.push_back(one);
  std::string path;
  for (auto one = around.rbegin(); one != around.rend(); ++one) path.append(1, '/').append((*one)->qualified);
  return path;
}

}  // namespace xmlmap::validating

std::string xmlmap::Finding::text() const {
  if (!is_of_rules) return message;
  const std::string kind = level == Level::error ? "" : std::string(level_name()) + ' ';
  return path + ": " + kind + validating::assertion_text(rule, message, diagnostics);
}
