#include <fmt/core.h>
#include <libxml/xpath.h>

#include <algorithm>
#include <memory>

#include "model/libxml.hpp"
#include "model/load/path.hpp"
#include "model/load/yaml.hpp"
#include "model/nearest.hpp"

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
      // These may stand before a parenthesis too.
      "and", "or", "div", "mod", "comment", "node", "processing-instruction", "text"};
  if (std::ranges::count(known, name) == 1) return;
  const auto nearest = nearest_word(name, known);
  fail_at(place, fmt::format("XPath 1.0 has no function {}", name),
          nearest ? "did you mean " + *nearest + "?" : "the expressions of a table's compute have many more");
}

bool starts_xpath_name(unsigned char c) { return c >= 0x80 || c == '_' || std::isalpha(c) != 0; }

std::size_t xpath_name_end(std::string_view text, std::size_t at) {
  const auto continues = [](unsigned char c) {
    return starts_xpath_name(c) || c == '-' || c == '.' || std::isdigit(c) != 0;
  };
  return std::find_if_not(text.begin() + at, text.end(), continues) - text.begin();
}

}  // namespace

void check_xpath(const std::string& expression, const Mapping& mapping, const Place& place) {
  check_xpath_syntax(expression, place);
  // libxml2 looks names up only when evaluation reaches them.
  for (std::size_t at = 0; at < expression.size();) {
    const char c = expression[at];
    if (!starts_xpath_name(c)) {
      at = (c == '\'' || c == '"' ? std::min(expression.find(c, at + 1), expression.size()) : at) + 1;
      continue;
    }
    std::size_t end = xpath_name_end(expression, at);
    if (expression[end] == ':' && expression[end + 1] != ':') {
      static_cast<void>(namespace_of(expression.substr(at, end - at), mapping, place));
      end = xpath_name_end(expression, end + 1);
    }
    const std::string name = expression.substr(at, end - at);
    const std::size_t next = expression.find_first_not_of(" \t\n", end);
    if (at > 0 && expression[at - 1] == '$') {
      if (!mapping.parameters.contains(name)) {
        fail_at(place, fmt::format("there is no parameter {}", name), "declare it under params");
      }
    } else if (next != std::string::npos && expression[next] == '(') {
      check_xpath_function(name, place);
    }
    at = end;
  }
}

}  // namespace xmlmap
