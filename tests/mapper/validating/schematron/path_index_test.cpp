#include <boost/test/unit_test.hpp>
#include <fmt/core.h>

#include <random>

#include "tests/support/rules.hpp"
#include "tests/support/validated.hpp"

using namespace xmlmap;
using namespace xmlmap::test;

BOOST_AUTO_TEST_SUITE(rule_dispatch)

/// Seeded documents, contexts and tests over the same few names.
class RandomRules {
 public:
  explicit RandomRules(unsigned seed) : random_(seed) {}

  std::string element(int depth) {
    const std::string name = one_of({"a", "b", "c", "ab", "u:a"});
    std::string text = '<' + name + one_of({"", "", " k='1'", " k='2'"}) + (depth == 0 ? " xmlns:u='urn:u'>" : ">");
    for (auto count = depth > 3 ? 0 : random_() % 4; count > 0; --count) {
      text += random_() % 4 > 0 ? element(depth + 1) : one_of({"1", "<!--c-->"});
    }
    return text + "</" + name + '>';
  }

  std::string context() {
    std::string text = one_of({"", "", "/", "//"}) + step();
    while (random_() % 3 == 0) text += one_of({"/", "/", "//"}) + step();
    return text + one_of({"", "", "", "", "/@k", "/@*", "/text()", "/node()"});
  }

  std::string test() {
    const std::string nodes = one_of({"", "", "../", "(a | b)/", ".//", "self::a/"}) + one_of({"", "b/"}) + step() +
                              one_of({"", "/c", "/@k", "/..", "//b"});
    const std::string plain =
        one_of({nodes, "not(" + nodes + ')', "exists(/" + nodes + ')', "empty(" + nodes + ')', nodes + " != '1'",
                "count(" + nodes + ") " + one_of({"=", "!=", "&lt;", "&lt;=", ">", ">="}) + one_of({" 0", " 1"})});
    return random_() % 3 > 0 ? plain : '(' + plain + one_of({" or ", " and "}) + test() + ')';
  }

 private:
  std::string one_of(const std::vector<std::string>& choices) { return choices[random_() % choices.size()]; }
  std::string step() {
    return one_of({"a", "b", "c", "*", "u:a", "u:*", "*:a"}) +
           one_of({"", "", "", "", "[@k]", "[2]", "[ends-with(name(), 'a') and b]", "[name() != 'b'][1]"});
  }

  std::mt19937 random_;
};

// The plain way asks of every node whether the context selects it, and hides each test from the analysis.
BOOST_FIXTURE_TEST_CASE(the_index_finds_what_trying_every_rule_on_every_node_finds, Validated) {
  std::size_t found = 0;
  for (unsigned seed = 0; seed < 12; ++seed) BOOST_TEST_CONTEXT("seed " << seed) {
      RandomRules random(seed);
      std::string quick = pattern(rule("/ | *", ""));
      std::string plain = quick;
      for (int id = 0; id < 8; ++id) {
        std::string quick_rules;
        std::string plain_rules;
        for (const char letter : {'A', 'B', 'C'}) {
          const std::string context = random.context();
          const std::string name = letter + std::to_string(id);
          const std::string tag = (letter == 'B' ? "<report id='" : "<assert id='") + name + "' test=\"";
          const std::string test = random.test();
          const std::string end = letter == 'B' ? "\">x</report>" : "\">x</assert>";
          const std::string selected = "[. intersect " + (context[0] == '/' ? context : "//" + context) + ']';
          quick_rules += rule(context, fmt::format("{}{}{}", tag, test, end));
          plain_rules +=
              rule(fmt::format("node(){0} | @*{0}", selected), fmt::format("{}boolean(({})[1]){}", tag, test, end));
        }
        quick += pattern(quick_rules);
        plain += pattern(plain_rules);
      }
      std::vector<std::string> inputs(6);
      for (std::size_t index = 0; index < inputs.size(); ++index) {
        inputs[index] = write(std::to_string(index) + ".xml", random.element(0));
      }
      const auto findings_of = [&](const std::string& rules) {
        options.threads = 1;
        options.rule_files = {write("r.sch", schematron(rules))};
        std::vector<std::string> all;
        const auto keep = [&](const Finding& finding) {
          if (finding.rule != "unchecked") all.push_back(finding.source + finding.text());
        };
        validate(inputs, keep, options);
        return all;
      };
      const std::vector<std::string> expected = findings_of(plain);
      BOOST_TEST(findings_of(quick) == expected, boost::test_tools::per_element());
      found += expected.size();
    }
  BOOST_TEST(found > 300);
}

BOOST_AUTO_TEST_SUITE_END()
