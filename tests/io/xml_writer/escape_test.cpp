#include "io/xml_writer/escape.hpp"

#include <boost/test/unit_test.hpp>

#include "io/xml_writer/encoded_sink.hpp"
#include "model/error.hpp"

using namespace xmlmap;

BOOST_AUTO_TEST_SUITE(xml_writer)

std::string escaped(const std::string& text, TextPlace place) {
  Arena arena;
  ByteBuffer out;
  append_escaped(out, arena.copy(text), place);
  return std::string(out.view());
}

std::string in_latin1(const std::string& xml) {
  std::string bytes;
  encode_xml(std::make_unique<StringSink>(bytes), "ISO-8859-1", "out.xml")->write(xml);
  return bytes;
}

BOOST_AUTO_TEST_CASE(special_characters_are_escaped_wherever_they_fall_in_a_vector) {
  for (const std::size_t offset : {0, 1, 15, 16, 31, 32, 33, 4090, 4096}) {
    const std::string lead(offset, 'x');
    BOOST_TEST(escaped(lead + "<&>\"é\t\n\r", TextPlace::content) == lead + "&lt;&amp;&gt;\"é\t\n&#13;");
    BOOST_TEST(escaped(lead + "<\"'\t\n", TextPlace::attribute) == lead + "&lt;&quot;'&#9;&#10;");
  }
}

BOOST_AUTO_TEST_CASE(cdata_is_interrupted_for_what_it_cannot_hold) {
  ByteBuffer out;
  append_cdata(out, "a]]>b\r");
  BOOST_TEST(out.view() == "<![CDATA[a]]]]><![CDATA[>b]]>&#13;<![CDATA[]]>");
}

BOOST_AUTO_TEST_CASE(packed_cells_come_back_and_know_whether_they_are_plain) {
  for (const std::size_t size : {0, 1, 31, 32, 125, 126, 127, 70000}) {
    Arena arena;
    const Cell cells[] = {arena.copy(std::string(size, 'x')), arena.copy("&"), Cell(),
                          arena.copy(std::string(size, 'x') + '<')};
    const std::size_t picked[] = {0, 2, 3};
    ByteBuffer packed;
    BOOST_TEST(!pack_cells(packed, cells, picked));
    const char* at = packed.data();
    for (const std::size_t index : picked) {
      const ScannedCell back = unpack_cell(at);
      BOOST_TEST((back.cell == cells[index]));
      BOOST_TEST(back.plain == (index == 0));
    }
  }
}

BOOST_AUTO_TEST_CASE(a_character_that_the_encoding_lacks_becomes_a_reference_where_one_may_stand) {
  BOOST_TEST(in_latin1("<a b='>€'>é€<!-- ' --><![CDATA[<€]]></a>") ==
             "<a b='>&#8364;'>\xE9&#8364;<!-- ' --><![CDATA[<]]>&#8364;<![CDATA[]]></a>");
  for (const std::string xml : {"<ж/>", "<a b='' ж=''/>", "<a><!--ж--></a>", "<a><?p ж?></a>"})
    BOOST_CHECK_THROW(in_latin1(xml), Error);
}

BOOST_AUTO_TEST_SUITE_END()
