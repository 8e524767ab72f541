// A rule set is refused, or else it checks a document, and its report is XML. The input is the rule set, the document,
// and the file "other".

#include "tests/support/rules.hpp"

#include "fuzz/in_memory.hpp"
#include "fuzz/samples.hpp"
#include "io/xml/document_builder.hpp"
#include "io/xml/reader.hpp"
#include "mapper/validate.hpp"

namespace xmlmap::fuzz {
namespace {

void apply_rule_set(std::string_view input) {
  const Texts parts = parts_of(input, 3);
  write_scratch_file("other", parts[2]);
  std::string report;
  ValidateOptions options;
  options.threads = 1;
  options.limits = small_limits;
  options.rule_files = {write_scratch_file("r.sch", parts[0])};
  options.write_svrl = [&](std::string_view piece) { report += piece; };
  OneDocument document(parts[1]);
  const auto ignore = [](const Finding&) {};
  validate(document, ignore, options);

  xpath::Document tree;
  DocumentBuilder builder(tree);
  const auto refusal = refusal_of([&] { read_xml(std::make_unique<MemorySource>(report), "report", builder); });
  if (refusal) finding(std::string("the report is no XML: ") + refusal->what());
}

Texts rule_set_seeds() {
  using namespace test;
  const std::string document = "<d k='1'><a k='x'>1</a><!--c--><a>-2<b/></a><?p q?></d>";
  Texts seeds;
  const auto add = [&](const std::string& rules, const std::string& other) {
    seeds.push_back(schematron(rules).append(between_parts).append(document).append(between_parts) + other);
  };
  for (const std::string& rules : literals_in("tests", "<rule context")) add(rules, "");
  const std::string plain = rule("a[@k] | //b", assertion("A", "not(b) and count(@k) = 0"));
  add("<include href='other'/>", pattern(plain, rule_namespaces));
  add(pattern(rule("d", "<extends href='other'/>")), "<rule" + rule_namespaces + '>' + assertion("A", "a") + "</rule>");
  add(pattern(rule("a", assertion("A", ". = document('other')/d/a"))), document);
  add(pattern(plain, "documents=\"'other'\""), document);
  return seeds;
}

const Listed rules_target({"rules", apply_rule_set, rule_set_seeds, "mapper/validating/schematron", true});

}  // namespace
}  // namespace xmlmap::fuzz
