#include "io/xml/reader.hpp"

#include <boost/test/unit_test.hpp>
#include <fmt/core.h>

#include "io/encoding.hpp"
#include "tests/support/event_log.hpp"
#include "tests/support/random_xml.hpp"
#include "tests/support/rounds.hpp"
#include "tests/support/scratch.hpp"

BOOST_AUTO_TEST_SUITE(xml_reader)
using namespace xmlmap;
using test::contains;

std::string events_of(const std::string& document, const XmlOptions& options = {}) {
  test::EventLog log;
  read_xml(std::make_unique<MemorySource>(document), "in.xml", log, options);
  return log.events;
}

std::string events_or_verdict(const std::string& document, const XmlOptions& options) {
  try {
    return events_of(document, options);
  } catch (const Error& error) {
    return error.code() == ErrorCode::malformed ? "malformed" : error.what();
  }
}

Error refusal_of(const std::string& document, const XmlOptions& options = {}) {
  return test::error_of([&] { events_of(document, options); });
}

std::string repeated(const std::string& text, std::size_t times) {
  std::string all;
  while (times-- > 0) all += text;
  return all;
}

BOOST_AUTO_TEST_CASE(references_and_line_ends_are_decoded_once) {
  BOOST_TEST(events_of("<d a='x\r\n\ty&#9;&amp;lt;'>&#xE9;&amp;amp;\r\n<![CDATA[&amp;\r]]></d>") ==
             "(d a=x  y\t&lt;|é&amp;\n&amp;\n)");
}

BOOST_AUTO_TEST_CASE(a_prefix_means_what_its_nearest_declaration_says) {
  BOOST_TEST(events_of("<d xmlns='u' xmlns:p='v'><p:a p:k='1' k='2'/><p:a p:k='1' xmlns:p='w'/><a xmlns=''/></d>") ==
             "(d{u}|(a{v} k{v}=1 k=2|)(a{w} k{w}=1|)(a|))");
}

BOOST_AUTO_TEST_CASE(a_tag_is_not_taken_for_the_one_before_if_it_lacks_a_declaration) {
  const std::string both = "<a k='1' xmlns='u' xmlns:p='v'><p:b/></a>";
  BOOST_TEST(
      events_of("<d xmlns:p='w'>" + both + both + "<a k='1' xmlns='u'><p:b/></a>" + both + "<a k='1'/><a/></d>") ==
      "(d|" + repeated("(a{u} k=1|(b{v}|))", 2) + "(a{u} k=1|(b{w}|))(a{u} k=1|(b{v}|))(a k=1|)(a|))");
  BOOST_TEST(events_or_verdict("<d>" + both + both + "<a k='1' xmlns='u' xmlns='u'/></d>", {}) == "malformed");
}

BOOST_AUTO_TEST_CASE(the_internal_subset_gives_entities_and_defaults) {
  BOOST_TEST(events_of("<!DOCTYPE d [<!ENTITY e 'a longer text'><!ATTLIST d t NMTOKENS #IMPLIED u CDATA 'm'>]><d t=' x "
                       " y '>&e;&e;</d>") == "(d t=x y u=m|a longer texta longer text)");
  BOOST_TEST(events_of("<!DOCTYPE d [<!ENTITY e '<b>&#38;lt;</b>'>]><d>&e;&e;</d>") == "(d|(b|<)(b|<))");
}

BOOST_AUTO_TEST_CASE(declared_and_marked_encodings_are_read) {
  BOOST_TEST(events_of("<?xml version='1.0' encoding='windows-1252'?><d>\x80</d>") == "(d|€)");
  BOOST_TEST(events_of("\xEF\xBB\xBF<d>é</d>") == "(d|é)");
  for (const char* encoding : {"UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"}) {
    ByteBuffer bytes;
    static_cast<void>(Encoder(encoding).encode("\uFEFF<d>é</d>", bytes));
    BOOST_TEST(events_of(std::string(bytes.view())) == "(d|é)");
  }
}

BOOST_AUTO_TEST_CASE(each_fault_is_named_with_its_line) {
  const std::pair<const char*, const char*> faults[] = {
      {"<d>\n<a></b></d>", "expected </a>, found </b>"},
      {"<d>\nsalt & rye</d>", "&amp;"},
      {"<d>\n1 < 2</d>", "&lt;"},
      {"<d>\nM\xFCller</d>", "encoding"},
      {"<d>\n\x07</d>", "U+0007"},
      {"<d>\n<a k='1' k='2'/></d>", "twice"},
      {"<d xmlns:p='u' xmlns:q='u'>\n<a p:k='1' q:k='2'/></d>", "twice"},
      {"<d>\n<p:a/></d>", "not declared"},
      {"<d>\n<a>", "cut off"},
      {"<d/>\n<d/>", "second root"},
      {"\n<?xml version='1.0'?><d/>", "very first"},
      {"<!DOCTYPE d SYSTEM 'd.dtd'>\n<d>&uuml;</d>", "--schema"},
      {"\n", "no root"}};
  for (const auto& [document, words] : faults) BOOST_TEST_CONTEXT(document) {
      const Error error = refusal_of(document);
      BOOST_TEST(error.place().text() == "in.xml:2");
      BOOST_TEST(contains(error.what(), words), error.what());
    }
}

BOOST_AUTO_TEST_CASE(a_message_does_not_depend_on_where_a_piece_ends) {
  for (const char* document : {"<d><![CD<a/></d>", "words<d></d>"}) {
    BOOST_TEST(refusal_of(document, {.piece_bytes = 1}).cause() == refusal_of(document).cause());
  }
}

BOOST_AUTO_TEST_CASE(no_other_file_is_read) {
  const test::Scratch scratch;
  const std::string note = scratch.write("note.txt", "private");
  const std::string dtd = scratch.write("d.dtd", "<!ENTITY e 'private'>");
  for (const std::string& doctype : {fmt::format("<!DOCTYPE d [<!ENTITY e SYSTEM '{}'>]>", note),
                                     fmt::format("<!DOCTYPE d [<!ENTITY % p SYSTEM '{}'>%p;]>", dtd),
                                     fmt::format("<!DOCTYPE d SYSTEM '{}'>", dtd)}) {
    for (const bool use_libxml2 : {false, true}) {
      BOOST_TEST(events_or_verdict(doctype + "<d>&e;</d>", {.use_libxml2 = use_libxml2}) == "malformed");
    }
  }
}

BOOST_AUTO_TEST_CASE(each_limit_holds_at_its_value_and_refuses_one_more) {
  for (const bool use_libxml2 : {false, true}) {
    const XmlOptions options{{.depth = 50, .attributes = 2, .value_bytes = 1000}, nullptr, 100, use_libxml2};
    const auto nested = [](std::size_t depth) { return repeated("<a>", depth) + repeated("</a>", depth); };
    BOOST_CHECK_NO_THROW(events_of(nested(50), options));
    BOOST_TEST(contains(refusal_of(nested(51), options).hint(), "--max-depth"));
    BOOST_CHECK_NO_THROW(events_of("<d a='' b=''/>", options));
    BOOST_TEST(contains(refusal_of("<d><e a=''/><e a='' b='' c=''/></d>", options).hint(), "--max-attributes"));
    BOOST_CHECK_NO_THROW(events_of("<d>" + std::string(990, 'x') + "</d>", options));
    BOOST_TEST(contains(refusal_of("<d>" + std::string(1200, 'x') + "</d>", options).hint(), "--max-value"));
  }
}

BOOST_AUTO_TEST_CASE(entities_cannot_grow_a_document_without_bound) {
  const std::string flat =
      "<!DOCTYPE d [<!ENTITY e '" + std::string(50'000, 'x') + "'>]><d>" + repeated("&e;", 300) + "</d>";
  std::string nested = "<!DOCTYPE d [<!ENTITY e0 '" + std::string(10'000, 'x') + "'>";
  for (int level = 1; level < 9; ++level)
    nested += fmt::format("<!ENTITY e{} '{}'>", level, repeated(fmt::format("&e{};", level - 1), 9));
  for (const std::string& document : {flat, nested + "]><d>&e8;</d>", nested + "]><d a='&e8;'/>"}) {
    BOOST_TEST(contains(refusal_of(document).hint(), "--max-entity-expansion"));
  }
}

BOOST_AUTO_TEST_CASE(ever_new_names_are_read_right_though_old_ones_are_dropped) {
  std::string document = "<d><e>";
  std::string expected = "(d|(e|";
  for (int name = 0; name < 15'000; ++name) {
    document += fmt::format("<n{0} a{0}='1'/>", name);
    expected += fmt::format("(n{0} a{0}=1|)", name);
  }
  BOOST_TEST((events_of(document + "</e></d>", {.piece_bytes = 4096}) == expected + "))"));
}

BOOST_AUTO_TEST_CASE(the_scanner_agrees_with_libxml2_wherever_a_piece_ends) {
  std::mt19937 random(1);
  int malformed = 0;
  const auto documents = static_cast<int>(test::rounds(3'000));
  for (int round = 0; round < documents; ++round) {
    std::string document = test::random_document(random, 4);
    if (round % 4 != 0) document = test::mutated(document, random);
    const std::string expected = events_or_verdict(document, {.use_libxml2 = true});
    malformed += expected == "malformed";
    // Pieces of one byte end before every "<".
    for (const std::size_t piece_bytes : {1, 37, 65'536}) {
      BOOST_TEST_INFO(document);
      BOOST_REQUIRE_EQUAL(events_or_verdict(document, {.piece_bytes = piece_bytes}), expected);
    }
  }
  BOOST_TEST((malformed > documents / 4 && malformed < documents * 3 / 4));
}

BOOST_AUTO_TEST_SUITE_END()
