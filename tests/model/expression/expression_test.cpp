#include <boost/test/unit_test.hpp>

#include <map>
#include <string>

#include "model/expression/evaluator.hpp"
#include "model/load/load.hpp"
#include "tests/support/scratch.hpp"

using namespace xmlmap;

BOOST_AUTO_TEST_SUITE(expressions)

Mapping computing(const std::string& expression, const std::string& column = "result") {
  return parse_mapping(R"(
params: {minimum: 5, unset: }
tree:
  d/r: {$loop: r, sku: sku, digits: digits, qty: qty integer, zero: zero integer, price: price decimal(2),
        weight: weight double, paid: paid boolean, day: day date, at: at datetime, none: none, end: end}
tables:
  r:
    flatten:
      compute:
        )" + column + ": |-\n          " +
                       expression);
}

/// The value for the one row below: its plain form, "null", or "fault: " and the reason.
std::string value_of(const std::string& expression, const std::string& column = "result") {
  static const std::map<std::string, std::string> row = {
      {"sku", "Größe-7"}, {"digits", " 012 "},   {"qty", "3"},
      {"zero", "0"},      {"price", "4.35"},     {"weight", "1.5e2"},
      {"paid", "true"},   {"day", "2024-01-31"}, {"at", "2024-03-10T23:30:15.250+02:00"},
      {"end", "x"}};
  const Mapping mapping = computing(expression, column);
  const Program& program = *mapping.tables[0].flatten.program;
  Evaluator evaluator(program, program.computed);
  Arena arena;
  for (const OperationId source : evaluator.sources()) {
    const auto cell = row.find(mapping.fields[program.operations[source].index].name);
    *evaluator.values(source) = cell == row.end() ? Value() : Value(arena.copy(cell->second));
  }
  evaluator.run(1, arena);
  const Value& value = *evaluator.values(program.computed[0]);
  return value.is_fault()  ? "fault: " + program.explain(value).reason
         : value.is_null() ? "null"
                           : std::string(value.cell.text());
}

void expect(std::initializer_list<std::pair<std::string, std::string>> cases) {
  for (const auto& [expression, answer] : cases) BOOST_TEST_CONTEXT(expression) {
      BOOST_CHECK_EQUAL(value_of(expression), answer);
    }
}

void expect_refusals(std::initializer_list<std::pair<std::string, std::string>> cases) {
  for (const auto& refusal : cases) {
    const std::string message = test::error_of([&] { computing(refusal.first); }).what();
    BOOST_TEST(test::contains(message, refusal.second), refusal.first << " gave " << message);
  }
}

BOOST_AUTO_TEST_CASE(operators_bind_as_in_sql) {
  expect({{"1 + 2 * 3", "7"},
          {"(1 + 2) * 3", "9"},
          {"10 - 4 - 3", "3"},
          {"-qty * -2", "6"},
          {"'n' || 1 + 2", "n3"},
          {"true or false and false", "true"},
          {"not qty = 4", "true"},
          {"NOT (qty > 1 AND paid)", "false"},
          {"qty between 1 and 3 and paid", "true"},
          {"qty not between 1 and 3", "false"},
          {"\"end\" || ''''", "x'"}});
}

BOOST_AUTO_TEST_CASE(decimal_arithmetic_is_exact) {
  expect({{"0.1 + 0.2", "0.3"},
          {"qty * price", "13.05"},
          {"7 / 2", "3.5"},
          {"10.00 / 4", "2.50"},
          {"-7 % 2", "-1"},
          {"2 / qty", "0.66666666666666666666666666666666666667"},
          {"round(1 / qty * 300, 2)", "100.00"},
          {"90071992547409.93 + 0.01", "90071992547409.94"},
          {"price % 2", "0.35"}});
}

BOOST_AUTO_TEST_CASE(overflow_and_division_by_zero_are_faults) {
  expect({{"qty / zero", "fault: division by zero"},
          {"weight / zero", "fault: division by zero"},
          {"9223372036854775807 + qty", "fault: the result is too large for an integer"},
          {"99999999999999999999999999999999999999 + qty", "fault: the result has more than 38 digits"},
          {"weight * 1e308", "fault: the result is too large for a double"},
          {"sqrt(-qty)", "fault: the result is no real number"},
          {"repeat(sku, 2000000000)", "fault: the text would be longer than a value may be"}});
}

BOOST_AUTO_TEST_CASE(a_fault_counts_only_where_its_value_is_needed) {
  expect({{"case when zero = 0 then 0 else qty / zero end", "0"},
          {"zero <> 0 and qty / zero > 1", "false"},
          {"qty / zero > 1 or paid", "true"},
          {"coalesce(qty, qty / zero)", "3"},
          {"try(cast(sku as integer))", "null"},
          {"coalesce(qty / zero, 1)", "fault: division by zero"},
          {"qty / zero is null", "fault: division by zero"},
          {"if(qty > 0, qty, error('none left'))", "3"},
          {"if(qty > 5, qty, error('only ' || qty))", "fault: the mapping refuses the row: \"only 3\""}});
}

BOOST_AUTO_TEST_CASE(nulls_follow_sql) {
  expect({{"none || 'a'", "null"},
          {"concat(none, 'a', qty)", "a3"},
          {"concat_ws('-', 'a', none, 'b')", "a-b"},
          {"none = none", "null"},
          {"none is null", "true"},
          {"sku is not null", "true"},
          {"null + 1", "null"},
          {"none = 'a' and false", "false"},
          {"none = 'a' and true", "null"},
          {"none = 'a' or true", "true"},
          {"qty in (1, 3)", "true"},
          {"qty in (1, null)", "null"},
          {"qty not in (1, 2)", "true"},
          {"none is distinct from 'a'", "true"},
          {"none is not distinct from null", "true"},
          {"nullif(qty, 3)", "null"},
          {"nullif(qty, 4)", "3"},
          {"ifnull(none, 'b')", "b"},
          {"greatest(1, null, qty, 2.5)", "3"},
          {"least('b', 'a')", "a"},
          {"case when false then 1 end", "null"},
          {"case qty when 1 then 'one' when 3 then 'three' else 'many' end", "three"}});
}

BOOST_AUTO_TEST_CASE(text_is_read_as_the_type_that_it_meets) {
  expect({{"digits + 1", "13"},
          {"day - minimum", "2024-01-26"},
          {"day - '2024-01-01'", "30"},
          {"digits = 12", "true"},
          {"'10' < '9'", "true"},
          {"qty < minimum", "true"},
          {"day < '2024-02-01'", "true"},
          {"at > day", "true"},
          {"at = '2024-03-10T21:30:15.25Z'", "true"},
          {"sku + 1", "fault: expected a decimal number, found \"Größe-7\""}});
}

BOOST_AUTO_TEST_CASE(casts_round_half_up) {
  expect({{"cast(2.5 as integer)", "3"},
          {"cast(-2.5 as integer)", "-3"},
          {"cast('1.005' as decimal(2))", "1.01"},
          {"cast(weight as decimal(1))", "150.0"},
          {"cast(0.1e0 as decimal)", "0.1"},
          {"cast(price as double) * 2", "8.7"},
          {"cast(paid as integer)", "1"},
          {"cast(at as date)", "2024-03-10"},
          {"time(at)", "23:30:15.250+02:00"},
          {"cast(day as datetime)", "2024-01-31T00:00:00"},
          {"cast(qty as text) || '!'", "3!"}});
  BOOST_TEST(value_of("qty * price * 0.5", "total decimal(2)") == "6.53");
}

BOOST_AUTO_TEST_CASE(number_functions) {
  expect({{"round(price)", "4"},
          {"round(price, 1)", "4.4"},
          {"round(1250, -2)", "1300"},
          {"trunc(-price, 1)", "-4.3"},
          {"floor(-price)", "-5"},
          {"ceil(price)", "5"},
          {"abs(-price)", "4.35"},
          {"sign(-price)", "-1"},
          {"mod(7, qty)", "1"},
          {"power(2, 10)", "1024"},
          {"round(weight / 7, 2)", "21.43"},
          {"ln(exp(0))", "0"},
          {"round(-0.001, 2)", "0.00"}});
}

BOOST_AUTO_TEST_CASE(text_functions_count_characters) {
  expect({{"upper(sku)", "GRÖSSE-7"},
          {"lower('ÀB')", "àb"},
          {"length(sku)", "7"},
          {"substr(sku, 3, 2)", "öß"},
          {"substr(sku, -3)", "e-7"},
          {"substr(sku, 0, 2)", "G"},
          {"substr(sku, 9)", ""},
          {"left(sku, 3)", "Grö"},
          {"left(sku, -2)", "Größe"},
          {"right(sku, 4)", "ße-7"},
          {"right(sku, 40)", "Größe-7"},
          {"strpos(sku, 'e')", "5"},
          {"trim(digits)", "012"},
          {"ltrim('00120', '0')", "120"},
          {"rtrim('aéé', 'é')", "a"},
          {"lpad(qty, 4, '0')", "0003"},
          {"rpad('é', 4, 'ab')", "éaba"},
          {"lpad(sku, 3)", "Grö"},
          {"replace('a-b-c', '-', '+-')", "a+-b+-c"},
          {"replace('ab', '', 'x')", "ab"},
          {"split_part('a,b,c', ',', 2)", "b"},
          {"split('a,b,c', ',', -1)", "c"},
          {"split_part('a', ',', 2)", ""},
          {"translate(sku, 'öß-', 'os')", "Grose7"},
          {"ascii('Große Bjørn Łąka é, Жук – 1½')", "Grosse Bjorn Laka e, Zuk - 1 1/2"},
          {"try(ascii('5 €'))", "null"},
          {"unaccent('Crème brûlée')", "Creme brulee"},
          {"normalize_space('  a   b ')", "a b"},
          {"repeat('ab', 2)", "abab"},
          {"is_iban('DE02120300000000202051') and is_iban('NO9386011117947') and is_iban('GB82WEST12345698765432')",
           "true"},
          {"is_iban('DE02120300000000202015') or is_iban('de02120300000000202051') or is_iban('')", "false"},
          {"starts_with(sku, 'Gr') and ends_with(sku, '7') and not contains(sku, 'x')", "true"},
          {"substr(sku, 1.5)", "fault: expected a whole number: \"1.5\""}});
}

BOOST_AUTO_TEST_CASE(patterns_match_characters) {
  expect({{"sku like 'Gr__e%'", "true"},
          {"sku like '%e'", "false"},
          {"'aab' like '%ab'", "true"},
          {"'' like '%'", "true"},
          {"sku not like 'gr%'", "true"},
          {"sku ilike 'grÖ%'", "true"},
          {"'5%' like '_!%' escape '!'", "true"},
          {"'55' like '_!%' escape '!'", "false"},
          {R"(regexp_like(sku, '\d$'))", "true"},
          {R"(regexp_extract(sku, '-(\d+)'))", "7"},
          {"regexp_extract(sku, 'r.', 0)", "rö"},
          {"regexp_extract(sku, 'x')", "null"},
          {R"(regexp_replace('a1b2', '(\d)', '<\1>'))", "a<1>b<2>"}});
}

BOOST_AUTO_TEST_CASE(dates_follow_the_calendar) {
  expect({{"year(day) * 100 + month(day)", "202401"},
          {"extract(day from at)", "10"},
          {"hour(at)", "23"},
          {"weekday(day)", "3"},
          {"week(date '2021-01-03')", "53"},
          {"quarter(at)", "1"},
          {"day_of_year(at)", "70"},
          {"day + 30", "2024-03-01"},
          {"day - date '2023-01-31'", "365"},
          {"day + interval 1 month", "2024-02-29"},
          {"day - interval '2' years", "2022-01-31"},
          {"day + interval (qty) hour", "2024-01-31T03:00:00"},
          {"date_add(at, 45, 'minute')", "2024-03-11T00:15:15.250+02:00"},
          {"date_diff(date '2000-02-01', day, 'year')", "23"},
          {"date_diff(day, at, 'day')", "39"},
          {"date_diff(at, day, 'month')", "-1"},
          {"date_trunc(at, 'quarter')", "2024-01-01T00:00:00+02:00"},
          {"date_trunc(day, 'week')", "2024-01-29"},
          {"last_day(day + 1)", "2024-02-29"},
          {"make_date(2024, 2, qty)", "2024-02-03"},
          {"to_utc(at)", "2024-03-10T21:30:15.250Z"},
          {"from_epoch(epoch(day))", "2024-01-31T00:00:00Z"},
          {"format_date(at, 'EEE d MMM yy, h:mm a')", "Sun 10 Mar 24, 11:30 PM"},
          {"format_date(day, 'yyyy-MM')", "2024-01"},
          {"parse_date('31/01/2024', 'dd/MM/yyyy') = day", "true"},
          {"make_date(2023, 2, 26 + qty)", "fault: there is no such date"},
          {"day + 3000000", "fault: the date falls outside the years 1 to 9999"}});
}

BOOST_AUTO_TEST_CASE(numbers_are_formatted_by_a_pattern) {
  expect({{"format_number(-1234567.895, '#,##0.00')", "-1,234,567.90"},
          {"format_number(qty, '000')", "003"},
          {"format_number(weight, '0.0#####')", "150.0"},
          {"format_number(price, '0.0#####')", "4.35"},
          {"format_number(0.5, '#.00')", ".50"},
          {"format_number(-0.001, '#.##')", "0"},
          {"format_number(price, '0 kg')", "4 kg"}});
  expect_refusals({{"format_number(qty, '0%')", "a pattern such as"}});
}

BOOST_AUTO_TEST_CASE(lenient_dates_roll_over) {
  expect({{"parse_lenient('2005-2-30 and more', 'yyyy-MM-dd')", "2005-03-02T00:00:00"},
          {"parse_lenient('20051301 25:61', 'yyyyMMdd HH:mm')", "2006-01-02T02:01:00"},
          {"parse_lenient('1/2/1950', 'dd/MM/yy')", "1950-02-01T00:00:00"},
          {"parse_lenient('1/2/05 12:30', 'dd/MM/yy hh:mm')", "2005-02-01T00:30:00"},
          {"parse_lenient('', 'yyyy')", "null"},
          {"parse_lenient(sku, 'yyyy')", "fault: the text does not follow the pattern: \"Größe-7\""}});
}

BOOST_AUTO_TEST_CASE(a_computed_column_gets_the_type_of_its_expression) {
  for (const auto& [expression, type] : std::map<std::string, std::string>{{"qty + 1", "integer"},
                                                                           {"qty / 1", "decimal"},
                                                                           {"price", "decimal(2)"},
                                                                           {"round(weight, 3)", "decimal(3)"},
                                                                           {"weight * price", "double"},
                                                                           {"qty > 1", "boolean"},
                                                                           {"day + 1", "date"},
                                                                           {"now", "datetime"},
                                                                           {"coalesce(null, day, at)", "datetime"},
                                                                           {"null", "text"},
                                                                           {"unset * 2", "decimal"}}) {
    BOOST_TEST(computing(expression).fields.back().type.name() == type, expression << " is " << type);
  }
}

BOOST_AUTO_TEST_CASE(mistakes_are_found_when_the_mapping_loads) {
  expect_refusals({{"qty * prise", "did you mean price?"},
                   {"uper(sku)", "did you mean upper?"},
                   {"day * 2", "* cannot take (date, integer)"},
                   {"substr(sku)", "it takes (text, integer[, integer])"},
                   {"qty = day", "this is date, but it meets integer"},
                   {"qty +", "expected a value"},
                   {"(qty", "expected a closing parenthesis"},
                   {"'abc", "expected a closing quote"},
                   {"qty == 1", "a single ="},
                   {"qty 1", "expected an operator"},
                   {"case when qty then 1 end", "a condition must be"},
                   {"cast(qty as string)", "did you mean text?"},
                   {"cast(day as integer)", "cannot become integer"},
                   {"day > '2024-02-30'", "expected a date"},
                   {"regexp_like(sku, '(')", "no regular expression"},
                   {"regexp_like(sku, sku)", "the same for all rows"},
                   {"format_date(day, 'yyyy-mm-dd')", "the month is MM"},
                   {"date_add(day, 1, 'moth')", "did you mean month?"},
                   {"sum(r.qty)", "no loop inside r"},
                   {"cast(1)", "expected as"},
                   {std::string(500, '(') + "1", "more than 200 operations deep"}});
}

BOOST_AUTO_TEST_CASE(an_error_points_into_the_expression) {
  const Error error = test::error_of([] {
    static_cast<void>(parse_mapping(
        "tree: {d/r: {$loop: r, a: a}}\ntables:\n  r:\n    flatten:\n      where: \"a = 'é' or bb = 1\"\n"));
  });
  BOOST_TEST(error.place().text() == "mapping.yaml:5:27");
  BOOST_TEST(error.cause() == "unknown name \"bb\"\n    a = 'é' or bb = 1\n               ^");
}

BOOST_AUTO_TEST_CASE(numbers_that_were_given_no_type_are_not_ordered_as_texts_unseen) {
  for (const char* expression :
       {"digits > minimum", "greatest(minimum, digits)", "minimum between digits and digits"}) {
    BOOST_TEST(test::contains(value_of(expression), "fault: put decimal(…) or text(…) around one value"));
  }
  expect({{"decimal(digits) > minimum", "true"},
          {"text(digits) > minimum", "false"},
          {"digits > '5'", "false"},
          {"sku > minimum", "true"},
          {"none > minimum", "null"},
          {"minimum >= minimum", "true"}});
}

BOOST_AUTO_TEST_SUITE_END()
