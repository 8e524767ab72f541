#include "model/load/mapping_xpath.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "model/load/path.hpp"
#include "model/load/yaml.hpp"
#include "model/xpath/program.hpp"

namespace xmlmap {
namespace {

/// These name types and functions too, so they keep their namespaces.
constexpr std::array<std::pair<std::string_view, std::string_view>, 3> xpath_prefixes = {
    {{"xml", xml_namespace}, {"xs", xpath::schema_namespace}, {"fn", xpath::function_namespace}}};

const auto* find_xpath_prefix(std::string_view prefix) {
  return std::ranges::find(xpath_prefixes, prefix, [](const auto& known) { return known.first; });
}

/// Where namespaces are ignored, a name has no prefix either.
void drop_prefixes_of_names(xpath::Syntax& syntax) {
  if (syntax.calls("name")) syntax.name.local = "local-name";
  for (xpath::Syntax& part : syntax.parts) drop_prefixes_of_names(part);
}

std::string name_as_written(const xpath::Syntax& step) {
  const bool is_attribute = step.axis == xpath::Axis::attribute;
  const xpath::NodeTest& test = step.test;
  if (step.kind != xpath::Syntax::Kind::step || !step.parts.empty() || !test.uri || !test.local || !test.type.empty() ||
      (!is_attribute && step.axis != xpath::Axis::child) ||
      test.kind != (is_attribute ? xpath::NodeKind::attribute : xpath::NodeKind::element)) {
    return {};
  }
  std::string prefix = *test.uri;
  for (const auto& [known, uri] : xpath_prefixes) {
    if (prefix == uri) prefix = known;
  }
  return (is_attribute ? "@" : "") + prefix + (prefix.empty() ? "" : ":") + *test.local;
}

}  // namespace

std::string_view uri_as_written(std::string_view prefix) {
  const auto* known = find_xpath_prefix(prefix);
  return known == xpath_prefixes.end() ? prefix : known->second;
}

xpath::Syntax parse_xpath_as_written(std::string_view expression) {
  const auto as_written = [](std::string_view prefix) { return std::string(uri_as_written(prefix)); };
  return xpath::parse(expression, {.mode = xpath::Mode::mapping, .namespace_of = as_written});
}

std::string path_as_written(std::span<const xpath::Syntax> steps) {
  std::string path;
  for (const xpath::Syntax& step : steps) {
    const std::string name = name_as_written(step);
    if (name.empty() || (name.starts_with('@') && &step != &steps.back())) return {};
    path += (path.empty() ? "" : "/") + name;
  }
  return path;
}

xpath::Syntax parse_xpath(std::string_view expression, const Mapping& mapping, const Place& place,
                          const std::string& plain_uri) {
  const Namespaces& namespaces = mapping.namespaces;
  if (namespaces.by_prefix) return parse_xpath_as_written(expression);
  const auto bound = [&](std::string_view prefix) -> std::optional<std::string> {
    const bool is_own = std::ranges::count(namespaces.bindings, prefix, &Namespaces::Binding::prefix) > 0;
    if (!is_own && find_xpath_prefix(prefix) != xpath_prefixes.end()) return std::nullopt;
    return namespace_of(prefix, mapping, place);
  };
  xpath::Syntax syntax = xpath::parse(expression, {.mode = xpath::Mode::mapping,
                                                   .namespace_of = bound,
                                                   .default_namespace = plain_uri,
                                                   .ignores_namespaces = namespaces.ignore});
  if (namespaces.ignore) drop_prefixes_of_names(syntax);
  return syntax;
}

void check_xpath(const std::string& expression, const Mapping& mapping, const Place& place) {
  xpath::Program program({.mode = xpath::Mode::mapping});
  const auto parameter = [&](const xpath::ExpandedName& name) -> std::optional<xpath::Variable> {
    if (mapping.parameters.contains(name.local) && name.uri.empty()) return program.add_variable();
    fail_at(place, "there is no parameter " + name.local, "declare it under params");
  };
  try {
    static_cast<void>(program.compile(parse_xpath(expression, mapping, place), parameter));
  } catch (const xpath::XPathError& fault) {
    const Error error = fault.at(ErrorCode::mapping, place, expression);
    if (fault.offset() != expression.size()) throw Error(error);
    fail_at(place, error.cause(), "put it in double quotes if it holds \" #\", or a comma inside {…}");
  }
}

}  // namespace xmlmap
