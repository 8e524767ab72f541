#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "io/xml/document_builder.hpp"
#include "io/xml/reader.hpp"
#include "model/xpath/evaluator.hpp"

namespace xmlmap::test {

inline void fill(xpath::Document& document, std::string_view xml) {
  DocumentBuilder builder(document);
  builder.clear();
  read_xml(std::make_unique<MemorySource>(xml), "in.xml", builder);
}

/// The strings of the items, with | between them.
inline std::string strings_of(xpath::Evaluator& evaluator, const xpath::Expression& expression,
                              const xpath::Focus& focus) {
  std::string all;
  const char* separator = "";
  for (const xpath::Item& item : evaluator.evaluate(expression, focus)) {
    all.append(std::exchange(separator, "|")).append(evaluator.string_of(item));
  }
  return all;
}

/// With the root element as the context. An error gives its code.
inline std::string evaluated(std::string_view expression, std::string_view xml = "<d/>",
                             xpath::Mode mode = xpath::Mode::standard) {
  xpath::Document document;
  fill(document, xml);
  try {
    xpath::Program program({.mode = mode});
    const xpath::Expression& compiled = program.compile(xpath::parse(expression, {.mode = mode}));
    xpath::Evaluator evaluator(program);
    return strings_of(evaluator, compiled, {.item = xpath::Node{&document, document.root_element()}});
  } catch (const xpath::XPathError& error) {
    return std::string(error.code());
  }
}

inline std::string repeated(std::string_view text, std::size_t times) {
  std::string all;
  while (times-- > 0) all += text;
  return all;
}

}  // namespace xmlmap::test
