#include <boost/test/unit_test.hpp>
#include <fmt/core.h>

#include "io/encoding.hpp"
#include "io/simd.hpp"
#include "io/xml/reader.hpp"
#include "tests/support/event_log.hpp"
#include "tests/support/scratch.hpp"

BOOST_AUTO_TEST_SUITE(xml_repairs)
using namespace xmlmap;
using namespace std::string_literals;
using test::contains;

/// Gives a few bytes at a time, as a pipe may.
class TricklingSource final : public ByteSource {
 public:
  TricklingSource(std::string_view bytes, std::size_t most) : bytes_(bytes), most_(most) {}
  std::size_t read(std::span<char> room) override { return bytes_.read(room.first(std::min(room.size(), most_))); }

 private:
  MemorySource bytes_;
  std::size_t most_;
};

/// The events, and " KIND:COUNT@LINE" for each kind of repair; or else the error.
std::string outcome_of(const std::string& file, const XmlOptions& options, std::size_t read_bytes = SIZE_MAX) {
  test::EventLog log;
  Repairs repairs;
  try {
    read_xml(std::make_unique<TricklingSource>(file, read_bytes), "in.xml", log, options, &repairs);
  } catch (const Error& error) {
    return error.what();
  }
  for (const RepairCount& made : repairs.counts()) {
    log.events += fmt::format(" {}:{}@{}", made.name(), made.count, made.first.line);
  }
  return log.events;
}

/// It must not depend on the pieces, the reads or the parser.
std::string read_at(Repair level, const std::string& file, const std::string& encoding = {}) {
  XmlOptions options{.repair = {.level = level, .is_choice = true}, .encoding = encoding};
  std::string outcome = outcome_of(file, options);
  BOOST_TEST_INFO_SCOPE(file);
  for (const std::size_t size : {1, 7}) {
    options.piece_bytes = size;
    BOOST_TEST(outcome_of(file, options, size) == outcome);
  }
  options.use_libxml2 = true;
  const std::string by_libxml2 = outcome_of(file, options);
  BOOST_TEST((outcome.starts_with("in.xml") ? by_libxml2.starts_with("in.xml") : by_libxml2 == outcome), by_libxml2);
  return outcome;
}

std::string encoded(const char* encoding, const std::string& text) {
  ByteBuffer bytes;
  static_cast<void>(Encoder(encoding).encode(text, bytes));
  return std::string(bytes.view());
}

using Cases = std::initializer_list<std::pair<std::string, std::string>>;

void expect_mended_only_at(Repair level, Cases cases) {
  const Repair lower = level == Repair::all ? Repair::safe : Repair::none;
  for (const auto& [file, expected] : cases) BOOST_TEST_CONTEXT(file) {
      BOOST_TEST(read_at(level, file) == expected);
      const std::string refusal = read_at(lower, file);
      BOOST_TEST(contains(refusal, level == Repair::all ? "--repair all" : "--repair safe"), refusal);
    }
}

BOOST_AUTO_TEST_CASE(what_has_one_meaning_is_safe_to_mend) {
  expect_mended_only_at(
      Repair::safe,
      {{"\r\n \n<?xml version='1.0' encoding='latin1'?>\n<d>\xE9&euro;</d>",
        "(d|é€) leading_blanks:1@1 html_entity:1@4"},
       {"<?xml version='1.0' encoding='utf-16'?><d>é</d>", "(d|é) encoding:1@1"},
       {"\uFEFF<?xml version='1.0' encoding='windows-1252'?><d>é</d>", "(d|é) encoding:1@1"},
       {encoded("UTF-16BE", "\uFEFF<?xml version='1.0' encoding='UTF-8'?><d>é</d>"), "(d|é) encoding:1@1"},
       {encoded("UTF-16LE", "<d>я</d>"), "(d|я) encoding:1@1"},
       {"<d>\n<a k='&#55357;&#56397;'>&#xD83D;&#xdc4d;</a></d>", "(d|\n(a k=👍|👍)) surrogate_pair:2@2"},
       {"<d k='&nbsp;'>&ccaron;&NotEqualTilde;&LT;<![CDATA[&nbsp;]]></d>",
        "(d k=\u00A0|č\u2242\u0338<&nbsp;) html_entity:4@1"},
       {"<!DOCTYPE d [<!ENTITY copy 'mine'>]><d>&copy;&reg;</d>", "(d|mine®) html_entity:1@1"}});
}

BOOST_AUTO_TEST_CASE(what_takes_a_choice_is_mended_only_on_request) {
  expect_mended_only_at(
      Repair::all,
      {{"<d>\n&#4;a\x07\uFFFF<![CDATA[b\0]]>&#55357;&#x0;</d>"s, "(d|\nab) forbidden_character:6@2"},
       {"<d k='?a=1&copy=2'>A & B&&#top &nosuch; &amp;</d>",
        "(d k=?a=1&copy=2|A & B&&#top &nosuch; &) bare_ampersand:5@1"},
       {"<d><p:a><p:b/></p:a><c q:k='1'/><c/></d>",
        "(d|(a{urn:undeclared:p}|(b{urn:undeclared:p}|))(c k{urn:undeclared:q}=1|)(c|)) undeclared_prefix:2@1"},
       {"<d xsi:nil='1'/>", "(d nil{http://www.w3.org/2001/XMLSchema-instance}=1|) undeclared_prefix:1@1"},
       {"<?xml version='1.0'?>\n<!DOCTYPE d [\n<!ATTLIST a b CDATA 'x\n<!-- <d> -->\n<d>&deg;</d>",
        "(d|°) html_entity:1@5 broken_doctype:1@2"},
       {"<!doctype d><d/>", "(d|) broken_doctype:1@1"},
       {"<!DOCTYPE d SYSTEM 'd.dtd'><d>&uuml;</d>", "(d|ü) html_entity:1@1"},
       {"HTTP/1.1 200 OK\r\n\r\n<?xml version='1.0' encoding='latin1'?><d>\xE9&para;</d>",
        "(d|é¶) html_entity:1@3 outer_text:1@1"},
       {"<!-- licence -->\n<?xml version='1.0'?><d/>", "(d|) outer_text:1@1"},
       {"<?xml version='1.0'?>\n1 < 2 <d/>", "(d|) outer_text:1@2"},
       {"<d/>\n<br />\n<b>Warning</b>: x in <b>a.php</b><br />\n", "(d|) outer_text:1@2"},
       {"<d/>\n<!-- end -->\ndone in 2 s", "(d|) outer_text:1@3"}});
  BOOST_TEST(read_at(Repair::all, "<d/>\xFF\0\x1A"s) == "(d|) outer_text:1@1");
  expect_mended_only_at(Repair::all,
                        {{"<br />\n<b>Warning</b>: x<br />\n<?xml version='1.0'?><d/>", "(d|) outer_text:1@1"}});
}

BOOST_AUTO_TEST_CASE(no_level_closes_a_tag_or_guesses_what_a_dtd_says) {
  const std::string whole = "<?xml version='1.0'?><!DOCTYPE d [<!ENTITY e 'x'>]><d k='&e;'><!-- c --><r>&amp;</r></d>";
  for (std::size_t size = 1; size < whole.size(); ++size) {
    BOOST_TEST(read_at(Repair::all, whole.substr(0, size)).starts_with("in.xml:1: "));
    BOOST_TEST(read_at(Repair::all, whole + '\n' + whole.substr(0, size)).starts_with("in.xml:2: "));
  }
  for (const auto& [file, words] :
       Cases{{"<d/></d>", "never started"},
             {"<d>1 < 2</d>", "&lt;"},
             {"<d>\x01\xE9</d>", "--xml-encoding"},
             {"<d>&#x110000;</d>", "does not allow"},
             {"<!DOCTYPE d SYSTEM 'd.dtd'><d>&own;</d>", "--schema"},
             {"<!DOCTYPE d [<!ENTITY copy 'mine'><!ELEMENT]><d>&copy;</d>", "DOCTYPE that is not well-formed"}}) {
    const std::string refusal = read_at(Repair::all, file);
    BOOST_TEST((contains(refusal, words) && !contains(refusal, "--repair")), refusal);
  }
}

BOOST_AUTO_TEST_CASE(a_command_without_the_options_does_not_name_them) {
  for (const char* file : {"<d>&</d>", "<d>\xE9</d>", "<d/><d/>"}) BOOST_TEST(!contains(outcome_of(file, {}), " --"));
}

BOOST_AUTO_TEST_CASE(a_stated_encoding_holds_against_all_but_the_bytes_of_utf16) {
  const std::string declared = "<?xml version='1.0' encoding='UTF-8'?>";
  BOOST_TEST(read_at(Repair::none, "\uFEFF" + declared + "<d>\x80</d>", "windows-1252") == "(d|€)");
  BOOST_TEST(read_at(Repair::none, "<?xml version='1.0' encoding='ANSI'?><d>é</d>", "utf-8") == "(d|é)");
  BOOST_TEST(read_at(Repair::none, encoded("UTF-16", "<d>é</d>"), "windows-1252") == "(d|é)");
  BOOST_TEST(contains(read_at(Repair::all, "<?xml version='1.0' encoding='ANSI'?><d/>"), "--xml-encoding"));
  BOOST_TEST(read_at(Repair::all, "\n\n<?xml version='1.0' encoding='ascii'?>\n<d>é</d>").starts_with("in.xml:4: "));
}

BOOST_AUTO_TEST_CASE(each_document_of_a_file_has_its_own_prolog) {
  const std::string latin = "<?xml version='1.0' encoding='latin1'?><d>\xE9</d>\n";
  expect_mended_only_at(
      Repair::safe,
      {{"<a/><b>1</b>\n<!-- c --><a k='/>'></a >", "(a|)(b|1)(a k=/>|) following_document:2@1"},
       {latin + "<?xml version='1.0'?><d>é</d><d>\xE9</d>\uFEFF<d>é</d>" + latin,
        "(d|é)(d|é)(d|é)(d|é)(d|é) following_document:4@2"},
       {"<!DOCTYPE d [<!ENTITY e '<d>1</d>'>]><d>&e;</d>\n<!DOCTYPE d [<!ENTITY e '2'>]><d>&e;</d>",
        "(d|(d|1))(d|2) following_document:1@2"},
       {encoded("UTF-16", "<e>é</e>\r\n") + encoded("UTF-16", "<e>я</e>"), "(e|é)(e|я) following_document:1@2"}});
  BOOST_TEST(read_at(Repair::safe, "<d/>\n<d>\n<r>\n<?xml version='1.0'?><d/>").starts_with("in.xml:4: an XML decl"));
}

BOOST_AUTO_TEST_CASE(a_root_that_is_nested_or_quoted_ends_no_document_with_any_instructions) {
  const std::size_t best = simd_level;
  for (std::size_t level = 0; level <= best; ++level) {
    simd_level = level;
    for (std::size_t shift = 0; shift < 64; shift += 9) {
      const std::string text(60 + shift, 'x');
      const std::string document = fmt::format(
          "<node>{0}<node a='>'><node/><nodes/></node>{0}/node><!-- </node><node> <![CDATA[ -->\n<![CDATA[1]]>"
          "<![CDATA[</node><?xml <!-- <![CDATA[{0}]]><?pi </node>?></node>",
          text);
      const std::string events = read_at(Repair::none, document);
      BOOST_TEST(events.starts_with("(node|"));
      BOOST_TEST(read_at(Repair::safe, document + document) == events + events + " following_document:1@2");
    }
  }
}

BOOST_AUTO_TEST_SUITE_END()
