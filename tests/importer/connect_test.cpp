#include <boost/test/unit_test.hpp>

#include "tests/support/schemas.hpp"
#include "tests/support/scratch.hpp"

namespace xmlmap::test {

BOOST_FIXTURE_TEST_SUITE(import_connect, Scratch)

Scratch::Outcome extract(const Scratch& folder, const std::string& fields) {
  folder.write("s.dtd",
               "<!ELEMENT Shop (Note?, Item*, Till?)> <!ATTLIST Shop Town CDATA 'Oslo'> <!ELEMENT Note (#PCDATA)>"
               "<!ELEMENT Item (#PCDATA|Tag)*> <!ATTLIST Item Code CDATA #IMPLIED> <!ELEMENT Tag (#PCDATA)>"
               "<!ELEMENT Till (Sum, Sum, (Day, Take?)*)> <!ELEMENT Sum (#PCDATA)> <!ELEMENT Day (#PCDATA)> <!ELEMENT "
               "Take (#PCDATA)>");
  folder.write("s.xml",
               "<Shop><Item Code='1'>salt<Tag>a</Tag><Tag>b</Tag></Item><Item>rye<Tag>c</Tag></Item>"
               "<Till><Sum>5</Sum><Sum>6</Sum><Day>Mo</Day><Day>Tu</Day><Take>9</Take></Till></Shop>");
  folder.write("task", "/INFILE s.xml XML\n/XMLEXTRACT I\"Shop\" {" + fields + "}\n/END\n");
  return folder.run("rm -rf job; xmlmap import task -o job --schema s.dtd && sh job/run.sh input=s.xml");
}

BOOST_AUTO_TEST_CASE(normalize_gives_a_record_for_each_repetition_with_the_outer_fields) {
  const Outcome outcome = extract(
      *this, R"(I"Town", I"Item" {I"Code" NOTNULLABLE, I"Item$" ALIAS label, I"Tag" NORMALIZE} NORMALIZE, I"Note")");
  BOOST_TEST(outcome.out == "Town,Code,label,Tag,Note\nOslo,1,salt,a,\nOslo,1,salt,b,\nOslo,\"\",rye,c,\n");
  BOOST_TEST(contains(outcome.err, "/INFILE is passed over"));
}

BOOST_AUTO_TEST_CASE(occurrences_and_unnamed_groups_are_fields) {
  const std::string rows = "Sum_2,Day,Take\n6,Mo,\n6,Tu,9\n";
  BOOST_TEST(extract(*this, R"x(I"Till" {I"Sum(2)", I"SEQUENCE$" NORMALIZE})x").out == rows);
  BOOST_TEST(extract(*this, R"x(I"Till" {I"Sum(2)", {I"Day", I"Take"} NORMALIZE})x").out == rows);
  BOOST_TEST(extract(*this, R"(I"Item" {I"CHOICE$" {I"Tag"} NORMALIZE} NORMALIZE)").out == "Tag\na\nb\nc\n");
}

BOOST_AUTO_TEST_CASE(a_composite_with_no_braces_has_all_its_fields) {
  write("s.xsd",
        xsd(element("r", sequence(element("b", sequence(text_element("v")) + "<xs:attribute name='n'/>", repeated))),
            targeting("urn:r")));
  write("s.xml", "<r xmlns='urn:r'><b n='1'><v>x</v></b><b><v>y</v></b></r>");
  write("task", R"(/XMLEXTRACT layout {I"b" NORMALIZE})");
  BOOST_TEST(run("xmlmap import task -o job --schema s.xsd && sh job/run.sh <s.xml").out == "n,v\n1,x\n,y\n");
}

BOOST_AUTO_TEST_CASE(mistakes_are_named) {
  const Outcome unknown = extract(*this, R"(I"Itme")");
  BOOST_TEST(unknown.status == 1);
  BOOST_TEST(contains(unknown.err, "Shop has no field Itme; did you mean Item?"));
  BOOST_TEST(contains(extract(*this, R"(I"Note" I"Town")").err, "task:2: expected a comma or }"));
  BOOST_TEST(run("xmlmap import s.dtd -o other").status == 1);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace xmlmap::test
