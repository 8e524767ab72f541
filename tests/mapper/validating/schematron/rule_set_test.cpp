#include <boost/test/unit_test.hpp>

#include <filesystem>

#include "tests/support/rules.hpp"
#include "tests/support/validated.hpp"

using namespace xmlmap;
using namespace xmlmap::test;

BOOST_AUTO_TEST_SUITE(rule_sets)

struct Ruled : Validated {
  void use_rules(const std::string& content, const std::string& attributes = "queryBinding='xslt2'") {
    options.rule_files = {write("rules/r.sch", schematron(content, attributes))};
  }
  std::string texts(const std::string& document) const {
    std::string all;
    for (const Finding& finding : findings(document)) all += finding.text() + '\n';
    return all;
  }
  /// What an expression gives at the root, after `declarations`.
  std::string value_of(const std::string& expression, const std::string& declarations) {
    use_rules(declarations +
              pattern(rule("/d", "<report test='true()'><value-of select=\"" + expression + "\"/></report>")));
    return findings("<d><a k='1'>x</a><a k='2'>y</a></d>").at(0).message;
  }
  std::string refusal(const std::string& content, const std::string& attributes = "queryBinding='xslt2'") {
    use_rules(content, attributes);
    const Error error = error_of([&] { findings("<d/>"); });
    BOOST_TEST((error.code() == ErrorCode::mapping));
    return error.what();
  }
};

BOOST_FIXTURE_TEST_CASE(the_first_rule_of_each_pattern_fires_and_findings_are_in_document_order, Ruled) {
  use_rules(pattern(rule("a[@k]", assertion("A", "false()")) + rule("a | b", assertion("B", "false()"))) +
            pattern(rule("/d/a", assertion("C", "@k"))));
  BOOST_TEST(faults("<d><b/><a k=''/><a><a/></a></d>") == "B /d/b, A /d/a[1], B /d/a[2], C /d/a[2], B /d/a[2]/a");
}

BOOST_FIXTURE_TEST_CASE(any_kind_of_node_can_be_a_context, Ruled) {
  use_rules(
      pattern(rule("/ | @k | text()[. = 'y'] | comment() | processing-instruction('p')", assertion("A", "false()"))));
  BOOST_TEST(faults("<d k=''>x<!--c-->y<?p q?><?r?></d>") ==
             "A /, A /d/@k, A /d/comment(), A /d/text()[2], A /d/processing-instruction('p')");
}

BOOST_FIXTURE_TEST_CASE(only_warnings_and_infos_do_not_fail, Ruled) {
  use_rules(pattern("<rule context='d' role='Warning'>" + assertion("A", "a") + assertion("B", "a", "flag='odd'") +
                    assertion("C", "a", "role='information'") + assertion("D", "a", "flag='x' role='info'") +
                    assertion("E", "a", "flag='fatal' role='info'") + "</rule>") +
            pattern(rule("d", "\n<report test='true()'/>")));
  BOOST_TEST(texts("<d/>") ==
             "/d: warning [A] a\n/d: [B] b\n/d: info [C] c\n/d: info [D] d\n/d: [E] e\n/d: [r.sch:2] true() is true\n");
}

BOOST_FIXTURE_TEST_CASE(a_test_that_cannot_be_evaluated_is_an_error_but_an_unused_variable_is_not, Ruled) {
  use_rules(R"x(<let name="g" value="xs:date(d)"/><pattern><rule context="d[. > 1]"/><rule context="d">
    <let name="v" value="xs:date(.)"/><assert id="A" test="true() or $v or $g"/>
    <assert id="B" flag="warning" test="exists($v)"/></rule></pattern>)x");
  BOOST_TEST(texts("<d>x</d>").starts_with("/d: [B] the rule cannot be evaluated here: "));
  BOOST_TEST(faults("<d>2027-01-04</d>") == "");
}

BOOST_FIXTURE_TEST_CASE(messages_have_values_diagnostics_and_a_subject, Ruled) {
  use_rules(R"x(<pattern><rule context="d"><let name="n" value="count(a)"/>
    <assert id="A" test="false()" subject="a[2]" diagnostics="one two">[A] <name/> has
      <emph><value-of select="$n"/></emph> <name path="*[1]"/>: <value-of select="a"/>
      <xsl:if test="a">!</xsl:if></assert></rule></pattern>
    <diagnostics><diagnostic id="one">n=<value-of select="$n"/></diagnostic>
      <diagnostic id="two">t</diagnostic></diagnostics>)x");
  BOOST_TEST(texts("<d><a>x</a><a>y</a></d>") == "/d/a[2]: [A] d has 2 a: x y ! (n=2) (t)\n");
}

BOOST_FIXTURE_TEST_CASE(the_binding_xslt_converts_as_version_one_does, Ruled) {
  use_rules(pattern(rule("d", "<report test=\"string(a) + 1 = 2\"><value-of select='a'/></report>")), "");
  BOOST_TEST(findings("<d><a>1</a><a>5</a></d>").at(0).message == "1");
}

BOOST_FIXTURE_TEST_CASE(abstract_patterns_take_whole_names_as_parameters, Ruled) {
  use_rules(R"(<pattern abstract="true" id="p"><let name="v" value="$n"/>
      <rule context="$at"><let name="n-1" value="1"/><assert id="$id" test=". = $v + $n-1">not $n.</assert></rule></pattern>
    <pattern is-a="p"><param name="at " value="a"/><param name="n" value="1"/><param name="id" value="A"/></pattern>
    <pattern is-a="p"><param name="at" value="b"/><param name="n" value="2"/><param name="id" value="B"/></pattern>)");
  BOOST_TEST(texts("<d><a>2</a><b>2</b><b>3</b></d>") == "/d/b[1]: [B] not 2.\n");
}

BOOST_FIXTURE_TEST_CASE(a_rule_extends_those_of_its_own_pattern_first_and_else_of_others, Ruled) {
  const auto abstract = [](const std::string& id, const std::string& content) {
    return "<rule abstract='true' id='" + id + "'>" + content + "</rule>";
  };
  use_rules(pattern(abstract("x", assertion("A", "a")) + abstract("y", assertion("B", "a"))) +
            pattern(abstract("x", assertion("C", "a") + "<extends rule='y'/>") + rule("d", "<extends rule='x'/>")));
  BOOST_TEST(faults("<d/>") == "C /d, B /d");
}

BOOST_FIXTURE_TEST_CASE(includes_are_relative_to_the_file_that_has_them, Ruled) {
  write("rules/in/p.sch", pattern("<include href='../../all.sch#two'/>", rule_namespaces));
  write("all.sch", schematron(pattern(rule("d", assertion("A", "a")) +
                                      "<rule id='two' context='d'><extends href='more.sch'/></rule>")));
  write("more.sch", "<rule" + rule_namespaces + '>' + assertion("B", "u:no()") + "</rule>");
  write("rules/f.xsl",
        "<xsl:stylesheet" + rule_namespaces +
            "><xsl:function name='u:no'><xsl:sequence select='false()'/></xsl:function></xsl:stylesheet>");
  use_rules("<xsl:include href='f.xsl'/><include href='in/p.sch'/>");
  BOOST_TEST(faults("<d/>") == "B /d");
}

BOOST_FIXTURE_TEST_CASE(a_phase_picks_patterns_and_may_set_variables, Ruled) {
  use_rules(
      "<let name='n' value='1'/><phase id='one'><active pattern='a'/></phase>"
      "<phase id='two'><let name='n' value='2'/><active pattern='b'/></phase>" +
          pattern("<let name='m' value='$n'/>" + rule("d", assertion("A", "a")), "id='a'") +
          pattern(rule("d", assertion("B", "a") + assertion("C", "$m = 1")), "id='b'"),
      "defaultPhase='one'");
  BOOST_TEST(faults("<d/>") == "A /d");
  options.phase = "#ALL";
  BOOST_TEST(faults("<d/>") == "A /d, B /d");
  options.phase = "two";
  options.rule_files.emplace_back(write("other.sch", schematron(pattern(rule("d", assertion("D", "a"))))));
  BOOST_TEST(faults("<d/>") == "B /d, C /d, D /d");
  options.phase = "twoo";
  BOOST_TEST(contains(error_of([&] { faults("<d/>"); }).what(), "did you mean two?"));
}

BOOST_FIXTURE_TEST_CASE(variables_follow_each_document_and_each_node, Ruled) {
  use_rules(R"x(<let name="limit" value="$base + d/@n"/><let name="base" value="10"/>
    <let name="codes"><u:c>x</u:c> <u:c>y</u:c></let>
    <pattern><rule context="a"><let name="own" value="@k"/>
      <assert id="A" test=". le string($limit)"/><assert id="B" test="$own = $codes/u:c"/></rule></pattern>)x");
  write("in/1.xml", "<d n='5'><a k='x'>13</a><a k='z'>13</a></d>");
  write("in/2.xml", "<d n='1'><a k='y'>13</a></d>");
  BOOST_TEST(run("xmlmap validate in --rules rules/r.sch --threads 1 | cut -d' ' -f1-3").out ==
             "in/1.xml:1: /d/a[2]: [B]\nin/2.xml:1: /d/a: [A]\n");
}

BOOST_FIXTURE_TEST_CASE(functions_convert_their_texts_and_may_call_themselves, Ruled) {
  const std::string functions = R"x(
    <xsl:function name="u:odd" as="xs:boolean"><xsl:param name="n" as="xs:integer"/>
      <xsl:choose><xsl:when test="$n = 0"><xsl:value-of select="1 = 2"/></xsl:when>
        <xsl:otherwise><xsl:sequence select="not(u:odd($n - 1))"/></xsl:otherwise></xsl:choose></xsl:function>
    <xsl:function name="u:list"><xsl:param name="items"/>
      <xsl:variable name="text">(<xsl:value-of select="$items" separator="+"/><xsl:text> </xsl:text>
        <xsl:sequence select="1"/> <xsl:sequence select="2"/><xsl:if test="$items[3]">…</xsl:if>)</xsl:variable>
      <xsl:sequence select="$text"/></xsl:function>
    <pattern><rule context="absent"/></pattern>)x";
  BOOST_TEST(value_of("u:odd(a[1]/@k), u:odd(40)", functions) == "true false");
  BOOST_TEST(value_of("u:list(a)", functions) == "(x+y 1 2)");
}

BOOST_FIXTURE_TEST_CASE(keys_find_nodes, Ruled) {
  BOOST_TEST(value_of("key('k', '2')", "<xsl:key name='k' match='a' use='@k'/>") == "y");
  BOOST_TEST(value_of("key('k', 'n1')",
                      "<xsl:key name='k' match='a'><xsl:sequence select=\"concat('n', @k)\"/></xsl:key>") == "x");
}

BOOST_FIXTURE_TEST_CASE(only_files_beside_the_rules_can_be_read, Ruled) {
  write("rules/lists/c.xml", "<c>near</c>");
  write("rules-old/c.xml", "<c>far</c>");
  std::filesystem::create_symlink(path("rules-old/c.xml"), path("rules/link.xml"));
  BOOST_TEST(value_of("document('lists/c.xml')", "") == "near");
  BOOST_TEST(value_of("doc-available('../rules-old/c.xml')", "") == "false");
  for (const std::string& uri : {std::string("../rules-old/c.xml"), std::string("link.xml"), path("rules-old/c.xml")}) {
    BOOST_TEST(contains(refusal("<let name='v' value=\"document('" + uri + "')\"/>"), "beside the rules"));
    use_rules(pattern(rule("d", assertion("A", "document(@f) = 'far'"))));
    BOOST_TEST(contains(texts("<d f='" + uri + "'/>"), "beside the rules"));
    use_rules(pattern(rule("c", assertion("A", "a")), "documents='d/@f'"));
    BOOST_TEST(contains(texts("<d f='" + uri + "'/>"), "beside the rules"));
  }
  BOOST_TEST(texts("<d f='rules/lists/c.xml'/>") == "/: [A] rules/lists/c.xml:1: a\n");
}

BOOST_FIXTURE_TEST_CASE(a_document_that_the_rules_are_not_for_is_an_error, Ruled) {
  use_rules(pattern(rule("/d", "") + rule("a", "") + rule("*[@any]", "")));
  BOOST_TEST(faults("<d/>") == "");
  BOOST_TEST(faults("<e><a/></e>") == "");
  BOOST_TEST(contains(texts("<e/>"), "[unchecked] no rule is for this document, whose root is <e>"));
  BOOST_TEST(contains(texts("<e><d><a/></d></e>"), "for <d> as the root, but it stands inside <e>"));
  BOOST_TEST(faults("<d xmlns='urn:u' any=''/>") == "unchecked /");
  options.rule_files.emplace_back(write("other.sch", schematron(pattern(rule("e | u:d", "")))));
  BOOST_TEST(faults("<e/>") + faults("<d xmlns='urn:u'/>") + faults("<d/>") == "");
}

BOOST_FIXTURE_TEST_CASE(what_is_wrong_or_not_supported_is_refused_at_its_line, Ruled) {
  write("rules/loop.sch", "<include" + rule_namespaces + "href='loop.sch'/>");
  write("rules/bare.sch", "<pattern/>");
  const auto in_rule = [](const std::string& content) { return pattern(rule("absent", '\n' + content)); };
  const std::vector<std::pair<std::string, std::string>> cases = {
      {in_rule(assertion("A", "nothing()")), "nothing"},
      {in_rule(assertion("A", "$v")), "v"},
      {in_rule(assertion("A", "p:a")), "prefix"},
      {in_rule("<assert tset='a'/>"), "has no test"},
      {in_rule("<asert test='a'/>"), "<asert> is not supported inside <rule>"},
      {in_rule("<assert xmlns='' test='a'/>"), "not in the namespace"},
      {in_rule(assertion("A", "a", "diagnostics='x'")), "none of the diagnostics"},
      {in_rule("<let name='v' value='1'/><let name='v' value='1'/>"), "already"},
      {in_rule("<extends rule='x'/>"), "no abstract rule"},
      {pattern("\n<rule id='x' abstract='true'><extends rule='x'/></rule>" + rule("d", "<extends rule='x'/>")),
       "without end"},
      {pattern("\n<rule context='d' visit-each='*'/>"), "visit-each"},
      {"\n<pattern is-a='x'/>", "no abstract pattern"},
      {"\n<include href='absent.sch'/>", "no file"},
      {"\n<include href='bare.sch'/>", "not in the namespace"},
      {"\n<xsl:template match='d'/>", "xsl:template"},
      {"<xsl:function name='u:f'>\n<xsl:for-each select='1'/></xsl:function>", "xsl:for-each"}};
  for (const auto& [content, part] : cases) {
    const std::string message = refusal(content);
    BOOST_TEST((contains(message, "r.sch:2: ") && contains(message, part)), message);
  }
  BOOST_TEST(contains(refusal("<include href='loop.sch'/>"), "without end"));
  BOOST_TEST(contains(refusal("", "queryBinding='stx'"), "queryBinding"));
  BOOST_TEST(contains(refusal("<pattern>"), "r.sch:1"));
}

BOOST_FIXTURE_TEST_CASE(the_elements_of_a_file_nest_256_deep_at_most, Ruled) {
  std::string text = "x";
  for (int depth = 4; depth < 256; ++depth) text.insert(0, "<emph>").append("</emph>");
  use_rules(pattern(rule("d", "<report test='1'>" + text + "</report>")));
  BOOST_TEST(findings("<d/>").at(0).message == "x");
  use_rules(pattern(rule("d", "<report test='1'><emph>" + text + "</emph></report>")));
  BOOST_TEST((error_of([&] { findings("<d/>"); }).code() == ErrorCode::limit));
}

BOOST_FIXTURE_TEST_CASE(the_report_has_the_rules_that_fired_and_locations_that_need_no_prefixes, Ruled) {
  use_rules("<title>T</title><ns prefix='u' uri='urn:u'/>" +
                pattern(rule("u:a", assertion("A", ". &lt; 2", "flag='fatal' diagnostics='x'")), "id='p'") +
                "<diagnostics><diagnostic id='x'>a &amp; b</diagnostic></diagnostics>",
            "");
  write("in.xml", "<d xmlns:v='urn:u'><v:a>1</v:a><v:a>2</v:a></d>");
  const Outcome outcome = run("xmlmap validate in.xml --rules rules/r.sch --format svrl");
  BOOST_TEST(outcome.status == 1);
  BOOST_TEST(outcome.out == R"(<?xml version="1.0" encoding="UTF-8"?>
<svrl:schematron-output xmlns:svrl="http://purl.oclc.org/dsdl/svrl" title="T">
  <svrl:ns-prefix-in-attribute-values prefix="u" uri="urn:u"/>
  <svrl:active-pattern id="p" documents="in.xml"/>
  <svrl:fired-rule context="u:a"/>
  <svrl:fired-rule context="u:a"/>
  <svrl:failed-assert test=". &lt; 2" id="A" flag="fatal" location="/d[1]/*[local-name()='a' and namespace-uri()='urn:u'][2]">
    <svrl:diagnostic-reference diagnostic="x"><svrl:text>a &amp; b</svrl:text></svrl:diagnostic-reference>
    <svrl:text>a</svrl:text>
  </svrl:failed-assert>
</svrl:schematron-output>
)");
  write("cut.xml", "<d>");
  BOOST_TEST(run("xmlmap validate cut.xml in.xml --rules rules/r.sch --format svrl |"
                 " xmllint --xpath 'count(//*[@location])' -")
                 .out == "2\n");
}

BOOST_AUTO_TEST_SUITE_END()
