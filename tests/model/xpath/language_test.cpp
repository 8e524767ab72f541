#include <boost/test/unit_test.hpp>

#include "model/xpath/limits.hpp"
#include "tests/model/xpath/evaluated.hpp"

using namespace xmlmap;
using test::evaluated;
using test::repeated;
using xpath::Mode;

BOOST_AUTO_TEST_SUITE(xpath_language)

constexpr std::string_view shop =
    R"(<d xmlns:p="urn:p" xml:lang="en-GB"><o n="1" xml:id="a"><q>2</q><q>3.5</q></o><!--c--><o n="2"><q>4</q></o><p:o>x</p:o><?i j?></d>)";

std::string refusal(std::string_view expression) {
  try {
    (void)xpath::Program().compile(xpath::parse(expression));
    return "accepted";
  } catch (const xpath::XPathError& error) {
    return error.at(ErrorCode::mapping, {.source = "m.yaml", .line = 3}, expression).what();
  }
}

BOOST_AUTO_TEST_CASE(paths_give_nodes_in_order_and_values_as_they_come) {
  BOOST_TEST(evaluated("(o[2], o[1])/q", shop) == "2|3.5|4");
  BOOST_TEST(evaluated("(o[2], o[1])/count(q)", shop) == "1|2");
  BOOST_TEST(evaluated("o/(q[last()], @n)", shop) == "1|3.5|2|4");
  BOOST_TEST(evaluated("*:o/name()", shop) == "o|o|p:o");
  BOOST_TEST(evaluated("//q except o[1]/q[1], //q intersect o[2]/*", shop) == "3.5|4|4");
  BOOST_TEST(evaluated("comment(), processing-instruction(i), o/attribute(n)", shop) == "c|j|1|2");
  BOOST_TEST(evaluated("o[1] << o[2], o[1] is (//o)[1], o[3] is o[1]", shop) == "true|true");
  BOOST_TEST(evaluated("(1 to 5)[. mod 2 = 1][last() - 1], (4, 5)[last() = 2]") == "3|4|5");
  BOOST_TEST(evaluated("o/(q, 1)", shop) == "XPTY0018");
  BOOST_TEST(evaluated("(1, 2)/a") == "XPTY0019");
}

BOOST_AUTO_TEST_CASE(loops_bind_their_variables) {
  BOOST_TEST(evaluated("for $a in (1, 2), $b in ($a, 10) return $a * $b") == "1|10|4|20");
  BOOST_TEST(evaluated("for $a in (1, 2) return (for $a in $a + 1 return $a, $a)") == "2|1|3|2");
  BOOST_TEST(evaluated("every $q in //q satisfies $q > 1, some $q in //q satisfies $q = 3", shop) == "true|false");
  BOOST_TEST(evaluated("if (o[3]) then error() else 'none'", shop) == "none");
  BOOST_TEST(evaluated("for + if, some", "<d><for>1</for><if>2</if><some>s</some></d>") == "3|s");
}

BOOST_AUTO_TEST_CASE(numbers_keep_their_types) {
  BOOST_TEST(evaluated("xs:integer('221021290110000123452229211210282900128222984') mod 97, xs:integer(' -7') mod 2, "
                       "xs:integer(7.9) mod 2, xs:integer(()) mod 2, xs:integer('7') mod 2.5") == "1|-1|1|2");
  BOOST_TEST(evaluated("0.1 + 0.2, 0.1e0 + 0.2, 7 div 2, -7 idiv 2, -7 mod 2, 2 div 3") ==
             "0.3|0.30000000000000004|3.5|-3|-1|0.666666666666666667");
  BOOST_TEST(evaluated("1e6, 1e-7, -0e0, 1e0 div 0, xs:float(0.1)") == "1.0E6|1.0E-7|-0|INF|0.1");
  BOOST_TEST(evaluated("round(2.5), round(-2.5), round-half-to-even(2.345, 2), round-half-to-even(250, -2)") ==
             "3|-2|2.34|200");
  BOOST_TEST(evaluated("sum(//q), avg((1, 2)), max(//q), min(('b', 'a')), sum(())", shop) == "9.5|1.5|4|a|0");
  BOOST_TEST(evaluated("1 div 0") == "FOAR0001");
  BOOST_TEST(evaluated("'1' + 1") == "XPTY0004");
  BOOST_TEST(evaluated("//q + 1", shop) == "XPTY0004");
  BOOST_TEST(evaluated("* = 7", shop) == "FORG0001");
}

BOOST_AUTO_TEST_CASE(casts_follow_xml_schema) {
  BOOST_TEST(evaluated("xs:integer(' +07 '), xs:token(' a  b '), xs:boolean('0'), xs:int(3.9)") == "7|a b|false|3");
  BOOST_TEST(evaluated("'128' castable as xs:byte, '2023-02-29' castable as xs:date, () castable as xs:int?") ==
             "false|false|true");
  BOOST_TEST(evaluated("xs:base64Binary(xs:hexBinary('ff00a1b2')), xs:hexBinary(xs:base64Binary('/wA='))") ==
             "/wChsg==|FF00");
  BOOST_TEST(evaluated("1 instance of xs:decimal, (1, 'a') instance of xs:integer*, . instance of element(d)") ==
             "true|false|true");
  BOOST_TEST(evaluated("namespace-uri-from-QName(xs:QName('xs:a'))") == "http://www.w3.org/2001/XMLSchema");
  BOOST_TEST(evaluated("1 treat as xs:string") == "XPDY0050");
}

BOOST_AUTO_TEST_CASE(dates_move_by_durations) {
  BOOST_TEST(evaluated("xs:date('2024-01-31') + xs:yearMonthDuration('P1M')") == "2024-02-29");
  BOOST_TEST(evaluated("xs:dateTime('2024-03-01T00:00:00+01:00') - xs:dateTime('2024-02-28T22:59:59.5Z')") ==
             "P1DT0.5S");
  BOOST_TEST(evaluated("adjust-time-to-timezone(xs:time('23:30:00Z'), xs:dayTimeDuration('PT2H'))") ==
             "01:30:00+02:00");
  BOOST_TEST(evaluated("xs:dateTime('1999-12-31T24:00:00'), xs:gYearMonth(xs:date('-12345-06-07Z'))") ==
             "2000-01-01T00:00:00|-12345-06Z");
  BOOST_TEST(evaluated("xs:dayTimeDuration('PT36H') div 2, days-from-duration(xs:duration('-P1Y40D'))") == "PT18H|-40");
  BOOST_TEST(evaluated("current-date() gt xs:date('2020-01-01')") == "true");
}

BOOST_AUTO_TEST_CASE(strings_count_characters) {
  BOOST_TEST(
      evaluated("substring('aßc😀e', 2, 3), string-length('😀'), upper-case('straße ﬁn'), translate('aéb', 'éb', 'e')") ==
      "ßc😀|1|STRASSE FIN|ae");
  BOOST_TEST(evaluated("'it''s', encode-for-uri('a b/é'), string-to-codepoints(normalize-unicode('é', 'NFD'))") ==
             "it's|a%20b%2F%C3%A9|101|769");
  BOOST_TEST(evaluated("distinct-values((1, 1.0, '1', 1e0)), index-of((3, 4, 3), 3), subsequence(1 to 9, 8)") ==
             "1|1|1|3|8|9");
  BOOST_TEST(evaluated("lang('en'), id('b a')/@n, deep-equal(o[1], o[2]), deep-equal(., /d)", shop) ==
             "true|1|false|true");
}

BOOST_AUTO_TEST_CASE(regular_expressions_are_those_of_xml_schema_with_more) {
  BOOST_TEST(evaluated(R"(matches('b', '^[a-c-[b]]$'), matches('É', '\p{Lu}'), matches('AB', 'a b', 'ix'))") ==
             "false|true|true");
  BOOST_TEST(evaluated(R"(replace('a1b22', '(\d+?)', '<$1>'), tokenize(',a, b', ',\s*'))") == "a<1>b<2><2>||a|b");
  BOOST_TEST(evaluated(R"(replace('éaabcc', '(\w)\1', '$1'), matches('a', '^a{1,2000}$'))") == "éabc|true");
  BOOST_TEST(evaluated("matches(., '^b$'), matches(., '^b$', 'm'), matches(., 'a.b', 's')", "<d>a\nb</d>") ==
             "false|true|true");
  BOOST_TEST(evaluated("tokenize('a', 'b*')") == "FORX0003");
}

BOOST_AUTO_TEST_CASE(pictures_write_numbers_and_dates) {
  BOOST_TEST(
      evaluated("format-number(1234567.125, '#,##0.00'), format-number(-0.5, '0%;(0%)'), format-number(7, '000.#')") ==
      "1,234,567.12|(50%)|007");
  BOOST_TEST(evaluated("format-date(xs:date('2024-03-05'), '[FNn,*-3], [D] [MNn] [Y0001] [[[M01]]]')") ==
             "Tue, 5 March 2024 [03]");
  BOOST_TEST(evaluated("format-time(xs:time('13:05:09.25+01:00'), '[h]:[m]:[s].[f001][Z]')") == "1:05:09.250+01:00");
  BOOST_TEST(evaluated("format-date(xs:date('2024-03-05'), '[D01].[M01].', 'de', (), ())") == "05.03.");
  BOOST_TEST(evaluated("format-date(xs:date('2024-03-05'), '[MNn]', 'de', (), ())") == "XTDE1340");
  BOOST_TEST(evaluated("format-number(1, '0#')") == "XTDE1310");
}

BOOST_AUTO_TEST_CASE(compatible_mode_converts_as_version_1_does) {
  const auto compatibly = [](std::string_view expression) { return evaluated(expression, shop, Mode::compatible); };
  BOOST_TEST(compatibly("//q + '1', none + 1, string-length(//q), '10' < '9', 3 > 2 > 1, none = false()") ==
             "3|NaN|1|false|false|true");
  BOOST_TEST(compatibly("1000000 * 10, 1 div 0, 0.1 + 0.2") == "10000000|Infinity|0.30000000000000004");
  BOOST_TEST(compatibly("xs:date('2024-01-01') < xs:date('2024-01-02'), remove((1, 2), 1 + 1)") == "true|1");
}

BOOST_AUTO_TEST_CASE(mapping_mode_is_exact_on_decimal_text) {
  const auto exactly = [](std::string_view expression, std::string_view xml = "<d/>") {
    return evaluated(expression, xml, Mode::mapping);
  };
  BOOST_TEST(exactly("sum(a)", "<d>" + repeated("<a>9999.99</a>", 5'000) + "</d>") == "49999950");
  BOOST_TEST(exactly("a + 0.02, a = 99999999999999999.98", "<d><a> 99999999999999999.99 </a></d>") ==
             "100000000000000000.01|false");
  BOOST_TEST(exactly("concat('INV-', 4000000001 + 1), 1e21 * 10, 1 div 10000000") ==
             "INV-4000000002|10000000000000000000000|0.0000001");
  BOOST_TEST(exactly("1 div 3, 2 div 3 * 3, round(10 div 3 * 100) div 100 + 0.1 = 3.43, 1 div -0, 5 mod 0") ==
             "0.333333333333333|2|true|-Infinity|NaN");
}

BOOST_AUTO_TEST_CASE(a_refusal_gives_the_place_the_cause_and_the_cure) {
  BOOST_TEST(
      refusal("a == 1") ==
      "m.yaml:3: in the XPath \"a == 1\", at \"= 1\": expected a value or a path\n  hint: write = once to compare");
  BOOST_TEST(refusal("a[1") == "m.yaml:3: in the XPath \"a[1\", at its end: expected ]");
  BOOST_TEST(refusal("false() and cont(a)").ends_with("there is no function cont()\n  hint: did you mean count()?"));
  BOOST_TEST(refusal("substring('a')").ends_with("substring() takes 2 to 3 arguments, not 1"));
  BOOST_TEST(refusal("p:a").ends_with("the prefix p is not declared\n  hint: declare its namespace"));
  BOOST_TEST(refusal("$n-1").ends_with("there is no variable $n-1\n  hint: define it, or put spaces around a minus"));
  BOOST_TEST(refusal("none[matches(., '(')]").ends_with("a ( is not closed"));
  BOOST_TEST(refusal("document('a.xml')").ends_with("document() cannot be used here"));
}

BOOST_AUTO_TEST_CASE(nesting_chains_and_ranges_have_limits) {
  const auto nested = [](std::size_t depth) { return repeated("abs(", depth - 1) + "1" + repeated(")", depth - 1); };
  BOOST_TEST(evaluated(nested(xpath::deepest_nesting)) == "1");
  BOOST_TEST(evaluated(nested(xpath::deepest_nesting + 1)) == "XPDY0130");
  BOOST_TEST(evaluated("1" + repeated("+1", xpath::longest_chain - 1)) == "1000");
  BOOST_TEST(evaluated("1" + repeated("+1", xpath::longest_chain)) == "XPDY0130");
  BOOST_TEST(evaluated("1" + repeated("+1", 100'000)) == "XPDY0130");
  BOOST_TEST(evaluated("." + repeated("/self::*", 5'000)) == "XPDY0130");
  BOOST_TEST(evaluated("a" + repeated(" or a", 5'000)) == "false");
  BOOST_TEST(evaluated("exists(1 to 10000000), count(1 to 100000000000)") == "true|100000000000");
  BOOST_TEST(evaluated("exists(1 to 10000001)") == "XPDY0130");
}

BOOST_AUTO_TEST_SUITE_END()
