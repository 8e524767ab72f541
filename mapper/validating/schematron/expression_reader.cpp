#include "mapper/validating/schematron/expression_reader.hpp"

#include "io/xml/characters.hpp"

namespace xmlmap::validating::schematron {

std::string ExpressionReader::filled(std::string_view text) const {
  if (parameters.empty()) return std::string(text);
  std::string result;
  for (std::size_t dollar = 0; (dollar = text.find('$')) != std::string_view::npos;) {
    result += text.substr(0, dollar);
    text.remove_prefix(dollar + 1);
    std::string_view name = leading_name(text);
    name = name.substr(0, name.find(':'));
    // In a message, a name may end a sentence.
    if (name.ends_with('.') && !parameters.contains(std::string(name))) name.remove_suffix(1);
    const auto parameter = parameters.find(std::string(name));
    result += parameter == parameters.end() ? "$" : parameter->second;
    if (parameter != parameters.end()) text.remove_prefix(name.size());
  }
  return result += text;
}

xpath::ParseOptions ExpressionReader::options_at(const SourceNode& source) const {
  // Schematron binds prefixes with `ns`, and XSLT with xmlns. Rule sets mix the two, so each stands in for the other.
  const auto namespace_of = [this, &source](std::string_view prefix) -> std::optional<std::string> {
    const auto bound = prefixes.find(prefix);
    if (bound != prefixes.end() && !source.is_xslt()) return bound->second;
    if (const auto declared = source.file->tree.namespace_of(source.index, prefix)) return std::string(*declared);
    return bound != prefixes.end() ? std::optional(bound->second) : std::nullopt;
  };
  return {.mode = mode, .namespace_of = namespace_of};
}

WrittenExpression ExpressionReader::read(const SourceNode& source, std::string_view attribute) const {
  WrittenExpression written{.source = source, .text = filled(source.required(attribute))};
  written.syntax = at_source(source, written.text, [&] { return xpath::parse(written.text, options_at(source)); });
  return written;
}

xpath::ExpandedName ExpressionReader::name_of(const SourceNode& source) const {
  const std::string text = source.required("name");
  return at_source(source, text, [&] { return xpath::parse_name(text, options_at(source)); });
}

xpath::SequenceType ExpressionReader::type_of(const SourceNode& source) const {
  const std::string text = source.token("as");
  if (text.empty()) return {};
  return at_source(source, text, [&] { return xpath::parse_sequence_type(text, options_at(source)); });
}

}  // namespace xmlmap::validating::schematron
