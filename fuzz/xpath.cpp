// An XPath is refused, or else gives a node the same value whatever its evaluator has kept from other nodes.

#include "fuzz/samples.hpp"
#include "io/encoding.hpp"
#include "io/xml/document_builder.hpp"
#include "io/xml/reader.hpp"
#include "model/xpath/evaluator.hpp"

namespace xmlmap::fuzz {
namespace {

/// It has the names of the unit tests, whose expressions are the seeds, and is just wide enough to be indexed.
const xpath::Document& xpath_sample() {
  static const auto sample = [] {
    std::string xml =
        R"(<d xmlns:p="urn:p" xml:lang="en"><o n="1" xml:id="a"><q>2</q><q>3.5</q></o><!--c--><p:o>é😀</p:o><?i j?>)";
    for (int id = 0; id < 66; ++id) xml += "<a k='" + std::to_string(id % 7) + "'/>";
    xml += "<b>2024-02-29</b></d>";
    auto document = std::make_unique<xpath::Document>();
    DocumentBuilder builder(*document);
    read_xml(std::make_unique<MemorySource>(xml), "in.xml", builder);
    return document;
  }();
  return *sample;
}

/// Nothing after an error: which of an operand's errors is met may depend on the indexes.
std::optional<std::string> xpath_value(xpath::Evaluator& evaluator, const xpath::Expression& expression,
                                       xpath::NodeIndex node) {
  try {
    std::string all;
    for (const xpath::Item& item : evaluator.evaluate(expression, {.item = xpath::Node{&xpath_sample(), node}})) {
      all += item.is_node() ? '#' + std::to_string(item.node().index) : in_quotes(evaluator.string_of(item));
    }
    return all;
  } catch (const xpath::XPathError&) {
    return std::nullopt;
  }
}

/// An expression that loops inside loops is slow by its own meaning, and so is one over a long range.
int loops_in(const xpath::Syntax& syntax) {
  using Kind = xpath::Syntax::Kind;
  int inside = 0;
  for (const xpath::Syntax& part : syntax.parts) inside += loops_in(part);
  const auto is_small = [](const xpath::Syntax& bound) { return bound.kind == Kind::number && bound.text.size() <= 2; };
  if (syntax.kind == Kind::range) return std::ranges::all_of(syntax.parts, is_small) ? 1 : 100;
  const bool loops = syntax.kind == Kind::for_each || syntax.kind == Kind::some || syntax.kind == Kind::every ||
                     (syntax.kind == Kind::step && !goes_one_down(syntax.axis));
  return inside + (loops ? 1 : 0);
}

void evaluate_xpath(std::string_view text) {
  // Expressions come from YAML and XML, whose readers let only UTF-8 through.
  if (find_invalid_utf8(text)) return;
  for (const xpath::Mode mode : {xpath::Mode::standard, xpath::Mode::compatible, xpath::Mode::mapping}) {
    try {
      const xpath::Syntax syntax = xpath::parse(text, {.mode = mode});
      xpath::Program program({.mode = mode});
      const xpath::Expression& expression = program.compile(syntax);
      if (loops_in(syntax) > 3) continue;
      xpath::Evaluator used(program);
      for (const xpath::NodeIndex node : {0, 1, 3, 4, 6, 14, 16, 18, 1}) {
        xpath::Evaluator fresh(program);
        const std::optional<std::string> expected = xpath_value(fresh, expression, node);
        const std::optional<std::string> found = xpath_value(used, expression, node);
        if (found && expected) expect_same(*found, *expected, "the values of a used and of a new evaluator");
      }
      (void)xpath_value(used, program.compile_pattern(syntax), 6);
    } catch (const xpath::XPathError& error) {
      (void)error.at(ErrorCode::mapping, {}, text);
    }
  }
}

const Listed xpath_target({"xpath", evaluate_xpath, [] { return literals_in("tests/model/xpath"); }, "model/xpath"});

}  // namespace
}  // namespace xmlmap::fuzz
