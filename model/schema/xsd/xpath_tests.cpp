#include "model/schema/xsd/xpath_tests.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "model/schema/types/simple_type.hpp"

namespace xmlmap {
namespace {

using SyntaxKind = xpath::Syntax::Kind;

std::string on_one_line(std::string_view text) {
  std::string line;
  for_each_word(text,
                [&](std::string_view word) { return !line.append(line.empty() ? "" : " ").append(word).empty(); });
  return line;
}

/// A test's element stands in no document, so it is an error to evaluate a path that starts with a slash.
void cut_off_root(xpath::Syntax& syntax) {
  if (syntax.kind == SyntaxKind::root) {
    syntax = xpath::parse("error(xs:QName('XPDY0050'), 'it sees only its own element, so no path can start with /')");
    return;
  }
  for (xpath::Syntax& part : syntax.parts) cut_off_root(part);
}

bool is_call_of(const xpath::Syntax& syntax, std::initializer_list<std::string_view> functions) {
  return std::ranges::any_of(functions, [&](std::string_view function) { return syntax.calls(function); });
}

/// Notes what `syntax` can reach. `is_at_element`: its context item is the test's own element.
void note_reach(const xpath::Syntax& syntax, bool is_at_element, XPathTest& test) {
  using xpath::Axis;
  if (syntax.kind == SyntaxKind::step) {
    const bool is_named_child = syntax.axis == Axis::child && syntax.test.local;
    const bool goes_down = syntax.axis == Axis::child || syntax.axis == Axis::self || syntax.axis == Axis::descendant ||
                           syntax.axis == Axis::descendant_or_self;
    if (is_at_element && is_named_child) {
      test.children_read.push_back(*syntax.test.local);
    } else if (syntax.axis != Axis::attribute) {
      test.reads_all |= is_at_element || !goes_down;
    }
  }
  const bool takes_context =
      syntax.kind == SyntaxKind::context_item ||
      (syntax.kind == SyntaxKind::call && syntax.parts.empty() &&
       !is_call_of(syntax, {"true", "false", "current-date", "current-dateTime", "current-time"}));
  test.reads_all |= (is_at_element && takes_context) || is_call_of(syntax, {"root", "id", "idref", "current"});

  std::span<const xpath::Syntax> parts = syntax.parts;
  if (syntax.kind == SyntaxKind::path && parts.front().kind == SyntaxKind::context_item) parts = parts.subspan(1);
  is_at_element &= syntax.kind != SyntaxKind::step;
  for (const xpath::Syntax& part : parts) {
    note_reach(part, is_at_element, test);
    is_at_element &= syntax.kind != SyntaxKind::path && syntax.kind != SyntaxKind::filter;
  }
}

}  // namespace

const XPathTest& XPathTests::add(XsdNode node) {
  const std::optional<std::string_view> text = node.attribute("test");
  if (!text) node.fail(fmt::format("this xs:{} needs a test", node.tag()));
  XPathTest test{.text = on_one_line(*text)};
  // Xerces and Saxon each take one, in a namespace of their own.
  for (const XsdNode::Attribute& attribute : node.get().attributes) {
    if (attribute.name == "message") test.message = on_one_line(attribute.value);
  }
  const auto namespace_of = [node](std::string_view prefix) {
    return std::optional<std::string>(node.namespace_of(prefix));
  };
  const auto variable_named = [&](const xpath::ExpandedName& name) {
    const bool is_value = name.uri.empty() && name.local == "value" && node.tag() != "alternative";
    return is_value ? std::optional(value_) : std::nullopt;
  };
  try {
    xpath::Syntax syntax =
        xpath::parse(*text, {.namespace_of = namespace_of, .default_namespace = node.xpath_default_namespace()});
    cut_off_root(syntax);
    note_reach(syntax, true, test);
    test.expression = &program_.compile(syntax, variable_named);
  } catch (const xpath::XPathError& error) {
    throw error.at(ErrorCode::mapping, node.place(), *text);
  }
  return tests_.emplace_back(std::move(test));
}

}  // namespace xmlmap
