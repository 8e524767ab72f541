#include "model/value/convert.hpp"

#include <boost/test/unit_test.hpp>

#include <random>

#include "model/value/date_pattern.hpp"
#include "tests/support/scratch.hpp"

using namespace xmlmap;

BOOST_AUTO_TEST_SUITE(converter)

Type type_of(std::string_view name) { return Type::from_name(name).value_or(Type{}); }

std::string plain(std::string_view type, std::string_view text, const Spelling& spelling = {}) {
  Arena arena;
  Cell cell = arena.copy(text);
  // What follows a cell is no part of it.
  arena.copy("0123456789012345");
  if (!ValueReader(type_of(type), spelling).read(cell, arena)) return "refused";
  return cell.is_null() ? "null" : std::string(cell.text());
}

std::string spelt(std::string_view type, std::string_view text, const Spelling& spelling) {
  Arena arena;
  return std::string(ValueWriter(type_of(type), spelling).write(arena.copy(text), arena).text());
}

void expect(std::string_view type, const Spelling& spelling,
            std::initializer_list<std::pair<const char*, const char*>> cases) {
  for (const auto& [text, answer] : cases) BOOST_TEST_CONTEXT(type << " " << text) {
      BOOST_CHECK_EQUAL(plain(type, text, spelling), answer);
    }
}

std::string key_of(std::string_view type, std::string_view text) {
  Arena arena;
  std::string key;
  append_key(key, type_of(type), arena.copy(text));
  return key;
}

const Spelling typed{.as_typed_by_people = true};

BOOST_AUTO_TEST_CASE(numbers_fit_wholly_or_not_at_all) {
  expect("integer", {},
         {{" +07\n", "7"},
          {"-0", "0"},
          {" ", "null"},
          {"12kg", "refused"},
          {"1.0", "refused"},
          {"-", "refused"},
          {"-9223372036854775808", "-9223372036854775808"},
          {"9223372036854775808", "refused"}});
  expect("decimal", {},
         {{"12345678901234567890.10", "12345678901234567890.10"},
          {".5", "0.5"},
          {"5.", "5"},
          {"-0.00", "0.00"},
          {"-0.50", "-0.50"},
          {"8,25", "refused"},
          {"1e3", "refused"},
          {".", "refused"},
          {"1.2.3", "refused"}});
  expect("decimal(2)", {}, {{"5", "5.00"}, {"5.1", "5.10"}, {"5.1200", "5.12"}, {"5.121", "refused"}});
  expect("double", {},
         {{"1.50E+3", "1.50E+3"},
          {"+.5", "0.5"},
          {"-INF", "-INF"},
          {"NaN", "NaN"},
          {"1e999", "refused"},
          {"1e-999", "refused"},
          {"0e-999", "0e-999"},
          {"1e", "refused"}});
}

BOOST_AUTO_TEST_CASE(a_plain_value_is_not_copied) {
  for (const auto& [type, text] : {std::pair{"integer", "-12"},
                                   {"decimal(2)", "10.50"},
                                   {"boolean", "true"},
                                   {"date", "2024-02-29"},
                                   {"datetime", "2026-01-02T03:04:05.120+05:30"}}) {
    Arena input;
    Arena output;
    Cell cell = input.copy(text);
    BOOST_TEST(ValueReader(type_of(type)).read(cell, output));
    BOOST_TEST(output.capacity() == 0U);
  }
}

BOOST_AUTO_TEST_CASE(stated_marks_are_followed_strictly) {
  const Spelling german{",", "."};
  expect("decimal", german,
         {{"1.234.567,50", "1234567.50"},
          {"1234,5", "1234.5"},
          {"1.200", "1200"},
          {"1.50", "refused"},
          {"0.125", "refused"}});
  expect("decimal", {",", " "}, {{"1\u00A0234,5", "1234.5"}});
  BOOST_TEST(spelt("decimal", "-1234567.50", german) == "-1.234.567,50");
  BOOST_TEST(spelt("integer", "-123", german) == "-123");
}

BOOST_AUTO_TEST_CASE(what_can_mean_only_one_thing_is_read_from_text_files) {
  expect("decimal", {.as_typed_by_people = true, .either_decimal_mark = true},
         {{"1,50", "1.50"}, {"1.50", "1.50"}, {"0.125", "0.125"}, {"1234.500", "1234.500"}, {"1.200", "refused"}});
  expect("integer", typed, {{"5.0", "5"}, {"5.000", "refused"}, {"5.5", "refused"}});
  expect("boolean", typed, {{"TRUE", "true"}, {"No", "false"}, {"maybe", "refused"}});
  expect("boolean", {}, {{"1", "true"}, {"TRUE", "refused"}});
  expect("date", typed,
         {{"2027/1/4", "2027-01-04"},
          {"4.1.2027", "2027-01-04"},
          {"4-Jan-2027", "2027-01-04"},
          {"2027-01-04 00:00:00", "2027-01-04"},
          {"2027-01-04 09:00", "refused"},
          {"04/01/2027", "refused"},
          {"4.1.27", "refused"}});
  expect("datetime", typed,
         {{"2027-01-04 9:30", "2027-01-04T09:30:00"},
          {"4.1.2027 12:05 AM", "2027-01-04T00:05:00"},
          {"2027-01-04 09:30:00.5+01", "2027-01-04T09:30:00.5+01:00"}});
}

BOOST_AUTO_TEST_CASE(dates_and_times_must_be_real) {
  expect("date", {},
         {{"2026-02-30", "refused"},
          {"1900-02-29", "refused"},
          {"0000-01-01", "refused"},
          {"2026-1-02", "refused"},
          {"2026-01-02+01:00", "2026-01-02+01:00"},
          {"2026-01-02T00:00:00", "refused"},
          {"2026-01-0", "refused"}});
  expect("time", {},
         {{"24:00:00", "24:00:00"},
          {"24:00:01", "refused"},
          {"12:60:00", "refused"},
          {"12:00:00.", "refused"},
          {"12:00:00+15:00", "refused"},
          {"12:00:00Z", "12:00:00Z"}});
  expect("datetime", {},
         {{"2026-01-02", "2026-01-02T00:00:00"},
          {"2026-01-02Z", "2026-01-02T00:00:00Z"},
          {"2026-01-02 03:04:05", "refused"}});
}

BOOST_AUTO_TEST_CASE(patterns_read_real_spellings) {
  expect(
      "date", {.pattern = "dd/MM/yyyy"},
      {{"15/12/2005", "2005-12-15"}, {"4/1/2027", "2027-01-04"}, {"31/02/2027", "refused"}, {"2027-01-04", "refused"}});
  expect("date", {.pattern = "yyyyMMdd"}, {{"20270104", "2027-01-04"}, {"2027111", "refused"}});
  expect("date", {.pattern = "yyMMdd"}, {{"681231", "2068-12-31"}, {"690101", "1969-01-01"}});
  expect("date", {.pattern = "yyyyDDD"}, {{"2024366", "2024-12-31"}, {"2023366", "refused"}});
  expect("datetime", {.pattern = "EEE, dd MMM yyyy HH:mm:ss Z"},
         {{"Mon, 04 Jan 2027 09:30:00 -0500", "2027-01-04T09:30:00-05:00"},
          {"Mon, 04 Jan 2027 09:30:00 GMT", "2027-01-04T09:30:00Z"},
          {"Tue, 04 Jan 2027 09:30:00 -0500", "refused"}});
}

BOOST_AUTO_TEST_CASE(a_pattern_reads_back_what_it_writes) {
  std::mt19937 random(2);
  for (const char* pattern :
       {"dd/MM/yyyy HH:mm:ss.SSS XXX", "yyyyMMddHHmmssSSSX", "EEEE d MMMM yyyy 'at' h:m:s.SSS a Z"}) {
    for (int i = 0; i < 100; ++i) {
      Moment moment{.fraction = "250", .offset = static_cast<int>(random() % 20 + 1) * (i % 2 == 0 ? 30 : -30)};
      BOOST_REQUIRE(moment.set_seconds(std::int64_t(random()) * 20 - 40'000'000'000));
      Arena arena;
      const std::string text(moment.write(TypeKind::datetime, arena).text());
      BOOST_TEST(plain("datetime", spelt("datetime", text, {.pattern = pattern}), {.pattern = pattern}) == text);
    }
  }
}

BOOST_AUTO_TEST_CASE(the_usual_slips_in_a_pattern_are_named) {
  for (const auto& [pattern, cause] : {std::pair{"dd/mm/yyyy", "the month is MM"},
                                       {"DD/MM/yyyy", "dd, in lower case"},
                                       {"dd/MM/YYYY", "yyyy, in lower case"},
                                       {"yyyy-MM-dd hh:mm", "HH counts from 0"},
                                       {"yyyy-MM-dd HH:MM", "the minute is mm"},
                                       {"%Q", "Q has no meaning"}}) {
    BOOST_TEST(test::contains(pattern_fault(pattern, {TypeKind::datetime}).value_or(""), cause), pattern);
  }
}

BOOST_AUTO_TEST_CASE(a_misfit_names_the_setting_that_would_read_it) {
  const auto hint = [](const char* type, const char* text, const Spelling& spelling) {
    return ValueReader(type_of(type), spelling).misfit(text).hint;
  };
  BOOST_TEST(test::contains(hint("decimal", "1.234,50", typed), R"(text: {decimal: ",", thousands: "."})"));
  BOOST_TEST(test::contains(hint("date", "04/01/2027", typed), R"(format: "dd/MM/yyyy" or format: "MM/dd/yyyy")"));
  BOOST_TEST(hint("date", "20270104", {}) == R"(say how it is written: $format: "yyyyMMdd")");
  BOOST_TEST(hint("integer", "1.5", {}) == "give the column the type decimal");
  BOOST_TEST(ValueReader(type_of("integer")).misfit("3 boxes").reason == "expected an integer, found \"3 boxes\"");
}

BOOST_AUTO_TEST_CASE(keys_are_equal_exactly_for_equal_values) {
  BOOST_TEST(key_of("decimal", "1.50") == key_of("decimal", "1.5"));
  BOOST_TEST(key_of("decimal", "10.0") == key_of("integer", "10"));
  BOOST_TEST(key_of("decimal", "10") != key_of("decimal", "1"));
  BOOST_TEST(key_of("double", "1e2") == key_of("double", "100.0"));
  BOOST_TEST(key_of("datetime", "2027-01-04T10:00:00.50+01:00") == key_of("datetime", "2027-01-04T09:00:00.5Z"));
  BOOST_TEST(key_of("datetime", "2027-01-04T09:00:00") != key_of("datetime", "2027-01-04T09:00:00Z"));
  BOOST_TEST(key_of("text", "a") + key_of("text", "bc") != key_of("text", "ab") + key_of("text", "c"));
  std::string null_key;
  append_key(null_key, {}, {});
  BOOST_TEST(null_key != key_of("text", ""));
}

BOOST_AUTO_TEST_SUITE_END()
