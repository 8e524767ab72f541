#include "io/encoding.hpp"

#include <boost/test/unit_test.hpp>

#include <random>

#include "tests/support/scratch.hpp"

namespace xmlmap::test {

BOOST_AUTO_TEST_SUITE(encodings)

std::string decoded(std::string_view bytes, const std::string& encoding) {
  // One byte arrives by itself, so that a character may be cut in two.
  auto source = prepend(std::string(bytes.substr(0, 1)), std::make_unique<MemorySource>(bytes.substr(1)));
  ByteBuffer text;
  decode(std::move(source), encoding, "in")->read_more(text, 4 * bytes.size());
  return std::string(text.view());
}

BOOST_AUTO_TEST_CASE(text_arrives_as_utf8_however_it_is_cut) {
  BOOST_TEST(decoded("\xE9t\xE9", "ISO-8859-1") == "été");
  BOOST_TEST(decoded("\xD8\x3C\xDF\x32", "UTF-16BE") == "🌲");
  BOOST_TEST(decoded(std::string(100'000, '\x80'), "windows-1252").size() == 300'000);
}

BOOST_AUTO_TEST_CASE(bytes_outside_the_encoding_are_located) {
  const Error error = error_of([] { return decoded("\r\na\n\x81", "windows-1252"); });
  BOOST_TEST(error.place().text() == "in:3");
  BOOST_TEST(error.cause() == "byte 0x81 is not valid windows-1252");
  BOOST_TEST(contains(error_of([] { return decoded("abc", "UTF-16LE"); }).cause(), "ends inside a character"));
}

BOOST_AUTO_TEST_CASE(an_unknown_encoding_and_one_that_would_drop_text_are_refused) {
  BOOST_TEST((error_of([] { return decoded("a", "Latin-99"); }).code() == ErrorCode::malformed));
  BOOST_TEST((error_of([] { const Encoder encoder("ASCII//IGNORE"); }).code() == ErrorCode::usage));
}

BOOST_AUTO_TEST_CASE(an_encoder_stops_at_a_character_that_it_lacks) {
  ByteBuffer out;
  BOOST_TEST(Encoder("ISO-8859-1").encode("é€x", out) == 2);
  BOOST_TEST(out.view() == "\xE9");
}

BOOST_AUTO_TEST_CASE(invalid_utf8_is_found_at_its_first_byte) {
  BOOST_TEST(!find_invalid_utf8("été 🌲"));
  BOOST_TEST(find_invalid_utf8("é\xC3").value() == 2);
  BOOST_TEST(find_invalid_utf8("a\xED\xA0\x80").value() == 1);
}

BOOST_AUTO_TEST_CASE(the_last_letter_arrives_though_an_accent_might_have_followed) {
  BOOST_TEST(decoded("Hanoi", "windows-1258") == "Hanoi");
  BOOST_TEST(decoded("\xE0\xE1", "windows-1255") == "אב");
}

BOOST_AUTO_TEST_CASE(an_encoding_lacks_a_character_that_would_read_back_as_another) {
  BOOST_TEST(Encoder("EUC-JP").size_held("円¥") == 3);
  BOOST_TEST(Encoder("ISO-8859-1").size_held("a\U000E0041") == 1);
  BOOST_TEST(Encoder("windows-1258").size_held("a\u0301") == 1);
  BOOST_TEST(Encoder("UTF-16").size_held("a\u0301\uFEFF🌲") == 10);
}

BOOST_AUTO_TEST_CASE(what_is_written_in_any_encoding_reads_back_or_is_refused) {
  const std::vector<std::string> pieces = {"a", "\\",     "~",      "é",  "¥",      "‾", "¢",
                                           "Ê", "\u0301", "\u0304", "か", "\u309A", "ב", "\u05BC"};
  std::mt19937 random(1);
  for (const char* encoding : {"EUC-JP", "SHIFT_JIS", "CP932", "ISO-2022-JP", "windows-1258", "windows-1255",
                               "BIG5-HKSCS", "EUC-JISX0213", "UTF-16", "UTF-7"}) {
    Encoder encoder(encoding);
    ByteBuffer bytes;
    std::string taken = "start";
    BOOST_REQUIRE(encoder.encode(taken, bytes) == taken.size());
    for (int count = 0; count < 300; ++count) {
      const std::string& piece = pieces[random() % pieces.size()];
      taken += piece.substr(0, encoder.encode(piece, bytes));
    }
    encoder.finish(bytes);
    BOOST_TEST(taken.size() > 20);
    BOOST_TEST(decoded(bytes.view(), encoding) == taken, encoding);
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace xmlmap::test
