#include "mapper/validating/schematron/svrl.hpp"

#include <algorithm>

#include "io/xml_writer/escape.hpp"
#include "mapper/validating/schematron/rule_set.hpp"

namespace xmlmap::validating::schematron {
namespace {

std::string escaped(std::string text, TextPlace place) {
  // A file's name, or a quotation from a malformed document, may have any bytes.
  if (why_not_xml_text(text))
    std::ranges::replace_if(
        text, [](char c) { return c < ' ' || c > '~'; }, '?');
  const std::size_t size = text.size();
  text.append(padding, '\0');
  ByteBuffer out;
  append_escaped(out, Cell::padded({text.data(), size}), place);
  return std::string(out.view());
}

/// Nothing for an empty value.
std::string attribute_text(const std::string& name, const std::string& value) {
  return value.empty() ? "" : ' ' + name + "=\"" + escaped(value, TextPlace::attribute) + '"';
}

std::string copied_attributes(const SourceNode& source, std::initializer_list<const char*> names) {
  std::string text;
  for (const char* name : names) text += attribute_text(name, source.token(name));
  return text;
}

std::string text_element(const std::string& text) {
  return "<svrl:text>" + escaped(text, TextPlace::content) + "</svrl:text>";
}

std::string references(const std::string& kind, std::span<const Detail> details, std::span<const std::string> texts) {
  std::string lines;
  for (std::size_t index = 0; index < texts.size(); ++index) {
    const SourceNode& source = details[index].source;
    lines += "    <svrl:" + kind + "-reference" + attribute_text(kind, source.token("id"));
    lines += copied_attributes(source, {"xml:lang", "role", "scheme"}) + '>' + text_element(texts[index]);
    lines += "</svrl:" + kind + "-reference>\n";
  }
  return lines;
}

}  // namespace

std::string svrl_head(std::span<const std::unique_ptr<RuleSet>> sets) {
  std::string head =
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
      "<svrl:schematron-output xmlns:svrl=\"http://purl.oclc.org/dsdl/svrl\"";
  if (sets.size() == 1) {
    const RuleSet& set = *sets.front();
    head += attribute_text("title", set.title) + attribute_text("phase", set.phase);
    head += copied_attributes(set.sources->root(), {"schemaVersion"});
  }
  head += ">\n";
  std::set<std::pair<std::string, std::string>> prefixes;
  for (const std::unique_ptr<RuleSet>& set : sets) prefixes.insert(set->prefixes.begin(), set->prefixes.end());
  for (const auto& [prefix, uri] : prefixes) {
    head += "  <svrl:ns-prefix-in-attribute-values" + attribute_text("prefix", prefix);
    head += attribute_text("uri", uri) + "/>\n";
  }
  return head;
}

std::string svrl_of(const Pattern& pattern, const std::string& document) {
  return "  <svrl:active-pattern" + copied_attributes(pattern.source, {"id", "role"}) +
         attribute_text("name", pattern.title) + attribute_text("documents", document) + "/>\n";
}

std::string svrl_of(const Rule& rule) {
  return "  <svrl:fired-rule" + attribute_text("context", rule.context_text) +
         copied_attributes(rule.source, {"id", "role", "flag"}) + "/>\n";
}

std::string svrl_of(const Assertion& assertion, const Outcome& outcome) {
  const SourceNode& source = assertion.source;
  const std::string name = assertion.is_report && !outcome.is_unevaluated ? "successful-report" : "failed-assert";
  std::string text = "  <svrl:" + name + attribute_text("test", assertion.test_text);
  if (source.attribute("id")) text += attribute_text("id", assertion.id);
  text += outcome.is_unevaluated ? " flag=\"fatal\"" : copied_attributes(source, {"role", "flag", "severity"});
  text += attribute_text("location", outcome.location) + ">\n";
  text += references("diagnostic", assertion.diagnostics, outcome.diagnostics);
  text += references("property", assertion.properties, outcome.properties);
  return text + "    " + text_element(outcome.message) + "\n  </svrl:" + name + ">\n";
}

std::string svrl_of(const Finding& finding) {
  const std::string path = finding.path.empty() ? "/" : finding.path;
  const std::string line = finding.line > 0 ? "line " + std::to_string(finding.line) + ": " : "";
  return "  <svrl:active-pattern" + attribute_text("documents", finding.source) + "/>\n" + "  <svrl:fired-rule" +
         attribute_text("context", path) + "/>\n" + "  <svrl:failed-assert test=\"false()\"" +
         attribute_text("id", finding.rule) + " flag=\"fatal\"" + attribute_text("location", path) + ">\n    " +
         text_element(line + finding.message) + "\n  </svrl:failed-assert>\n";
}

}  // namespace xmlmap::validating::schematron
