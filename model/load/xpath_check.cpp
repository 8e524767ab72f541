#include <fmt/core.h>
#include <libxml/xpath.h>

#include <algorithm>
#include <memory>

#include "model/libxml.hpp"
#include "model/load/path.hpp"
#include "model/load/yaml.hpp"
#include "model/nearest.hpp"
#include "model/xpath_tokens.hpp"

namespace xmlmap {
namespace {

void check_xpath_syntax(const std::string& expression, const Place& place) {
  start_libxml();
  const std::unique_ptr<xmlXPathContext, FreeWith<xmlXPathFreeContext>> context(xmlXPathNewContext(nullptr));
  context->error = [](void* /*data*/, XmlErrorPointer /*fault*/) {};
  const std::unique_ptr<xmlXPathCompExpr, FreeWith<xmlXPathFreeCompExpr>> compiled(
      xmlXPathCtxtCompile(context.get(), as_xml(expression)));
  if (compiled) return;
  const std::string rest = expression.substr(std::min<std::size_t>(context->lastError.int1, expression.size()));
  fail_at(place,
          fmt::format("{} is not XPath 1.0: {}", in_quotes(expression),
                      rest.empty() ? "it ends too soon" : "it goes wrong at " + in_quotes(rest)),
          rest.empty() ? "put it in double quotes if it holds \" #\", or a comma inside {…}" : "");
}

void check_xpath_function(const std::string& name, const Place& place) {
  static const std::vector<std::string> known = {
      "boolean", "ceiling", "concat", "contains", "count", "false", "floor", "id", "lang", "last", "local-name", "name",
      "namespace-uri", "normalize-space", "not", "number", "position", "round", "starts-with", "string",
      "string-length", "substring", "substring-after", "substring-before", "sum", "translate", "true",
      // The node types.
      "comment", "node", "processing-instruction", "text"};
  if (std::ranges::count(known, name) == 1) return;
  const auto nearest = nearest_word(name, known);
  fail_at(place, fmt::format("XPath 1.0 has no function {}", name),
          nearest ? "did you mean " + *nearest + "?" : "the expressions of a table's compute have many more");
}

}  // namespace

void check_xpath(const std::string& expression, const Mapping& mapping, const Place& place) {
  check_xpath_syntax(expression, place);
  // libxml2 looks names up only when evaluation reaches them.
  for (const XPathToken& token : xpath_tokens(expression)) {
    const std::string name(token.text);
    if (token.kind == XPathToken::Kind::function) check_xpath_function(name, place);
    if (token.kind == XPathToken::Kind::name_test && name.find(':') != std::string::npos) {
      static_cast<void>(namespace_of(name.substr(0, name.find(':')), mapping, place));
    }
    if (token.kind == XPathToken::Kind::variable && !mapping.parameters.contains(name)) {
      fail_at(place, "there is no parameter " + name, "declare it under params");
    }
  }
}

}  // namespace xmlmap
