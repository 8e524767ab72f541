#include "model/schema/types/simple_type.hpp"

#include <boost/test/unit_test.hpp>

#include <random>

namespace xmlmap::test {

BOOST_AUTO_TEST_SUITE(simple_types)

using Samples = std::vector<std::string>;

void expect_verdicts(const SimpleType& type, const Samples& right, const Samples& wrong) {
  ValueReading reading;
  for (const std::string& text : right)
    BOOST_TEST((type.check(text, reading) == TypeFailure::none), text << " is right");
  for (const std::string& text : wrong)
    BOOST_TEST((type.check(text, reading) != TypeFailure::none), text << " is wrong");
}

SimpleType with_facet(std::string_view base, const std::string& name, const std::string& value) {
  const Facet facet{.name = name, .value = value};
  return built_in_type(base)->restricted({&facet, 1});
}

BOOST_AUTO_TEST_CASE(built_in_types_take_all_their_spellings_and_no_others) {
  expect_verdicts(*built_in_type("decimal"), {" +01.50\n", ".5", "5.", std::string(90, '9') + ".1"},
                  {"", ".", "1e3", "1 2", "1,5"});
  expect_verdicts(*built_in_type("unsignedByte"), {"0255", "-0"}, {"256", "-1", "1.0"});
  expect_verdicts(*built_in_type("double"), {"1e-3", "-INF", "NaN", "+1E+400"}, {"inf", "1e", "e1", "0x1"});
  expect_verdicts(*built_in_type("date"), {" 2024-02-29 ", "-0044-03-15", "12000-02-29+14:00"},
                  {"2023-02-29", "0000-01-01", "02024-01-01", "2024-1-1", "2024-01-01+14:01"});
  expect_verdicts(*built_in_type("dateTime"), {"2024-01-01T24:00:00", "12024-01-01T01:02:03.50Z"},
                  {"2024-01-01", "2024-01-01T24:00:01"});
  expect_verdicts(*built_in_type("gMonthDay"), {"--02-29", "--12-31Z"}, {"--02-30", "02-01"});
  expect_verdicts(*built_in_type("duration"), {"P1Y2M3DT4H5M6.7S", "-PT1M"}, {"P", "P1DT", "P1M1Y", "P1.5D", "1D"});
  expect_verdicts(*built_in_type("base64Binary"), {"", "YQ==", "YW\n Jj"}, {"YQ=", "YR==", "Y=Q="});
  expect_verdicts(*built_in_type("NMTOKENS"), {"1 é\tb"}, {" ", "a,b"});
}

BOOST_AUTO_TEST_CASE(facets_judge_the_value_and_not_its_spelling) {
  expect_verdicts(with_facet("decimal", "totalDigits", "3"), {"001.2300", "0.001"}, {"1.234", "1000"});
  expect_verdicts(with_facet("decimal", "enumeration", "1.50"), {"01.5"}, {"1.51"});
  expect_verdicts(with_facet("string", "maxLength", "2"), {"éé"}, {"abc", " a "});
  expect_verdicts(with_facet("token", "length", "3"), {" a \n b "}, {"ab"});
  expect_verdicts(with_facet("dateTime", "maxExclusive", "2024-01-01T12:00:00Z"),
                  {"2024-01-01T12:59:59.9+01:00", "2023-12-31T21:00:00"},
                  {"2024-01-01T13:00:00+01:00", "2024-01-01T00:00:00"});
  expect_verdicts(with_facet("duration", "maxInclusive", "P1M"), {"P27D", "P0Y1M"}, {"P30D", "P32D"});
}

BOOST_AUTO_TEST_CASE(a_pattern_has_the_classes_of_xml_schema_and_matches_the_whole_text) {
  const auto pattern = [](const std::string& text) { return with_facet("string", "pattern", text); };
  expect_verdicts(pattern("^a$|b"), {"^a$", "b"}, {"a", "bb"});
  expect_verdicts(pattern("[\\p{L}-[a-z-[x]]]\\i\\c*"), {"Éa1", "x_"}, {"aa", "A1"});
  expect_verdicts(pattern("\\p{IsGreek}\\d\\w[^\\s]"), {"α٣$é"}, {"a1aa", "α1_a"});
  expect_verdicts(pattern("[a-z]*z(a{40}){40}.{0,1500}"), {"zz" + std::string(3'100, 'a')},
                  {"zz" + std::string(3'101, 'a')});
  expect_verdicts(pattern("((a*)*)*b"), {}, {std::string(100'000, 'a')});
  for (const char* wrong : {"a{2,1}", "[z-a]", "a**", "\\p{IsNowhere}", "[]", "\\q", "(a{999}){999}"}) {
    BOOST_CHECK_THROW(pattern(wrong), WrongFacet);
  }
}

std::string random_pattern(std::mt19937& random, int depth) {
  const auto pick = [&](std::initializer_list<const char*> choices) {
    return choices.begin()[random() % choices.size()];
  };
  std::string text;
  for (unsigned count = random() % 4; count > 0; --count) {
    text += depth > 0 && random() % 3 == 0 ? '(' + random_pattern(random, depth - 1) + ')'
                                           : pick({"a", "b", "é", ".", "[^a]", "[a-é-[b]]"});
    text += pick({"", "", "?", "*", "+", "{2}", "{1,2}", "{0}", "{2,}"});
    if (random() % 5 == 0) text += '|';
  }
  return text;
}

BOOST_AUTO_TEST_CASE(the_greedy_walk_finds_only_matches_that_re2_finds) {
  std::mt19937 random(16);
  int found = 0;
  for (int round = 0; round < 300; ++round) {
    const std::string source = random_pattern(random, 2);
    const Pattern pattern({&source, 1});
    for (int sample = 0; sample < 30; ++sample) {
      std::string text;
      for (unsigned count = random() % 6; count > 0; --count) text += std::array{"a", "b", "é"}[random() % 3];
      if (!pattern.matches_greedily(text)) continue;
      ++found;
      if (!pattern.matches_exactly(text)) BOOST_ERROR(source << " on " << text);
    }
  }
  BOOST_TEST(found > 1'000);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace xmlmap::test
