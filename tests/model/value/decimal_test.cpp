#include "model/value/decimal.hpp"

#include <boost/multiprecision/cpp_int.hpp>
#include <boost/test/unit_test.hpp>

#include <random>

using namespace xmlmap;

BOOST_AUTO_TEST_SUITE(decimals)

using Fraction = boost::multiprecision::cpp_rational;
using Whole = boost::multiprecision::cpp_int;

Decimal number(std::string_view plain) { return Decimal::parse(plain).value_or(Decimal(-999)); }
std::string text_of(const std::optional<Decimal>& result) { return result ? result->text() : "nothing"; }

Whole ten_to(int exponent) { return pow(Whole(10), exponent); }

Fraction exactly(const Decimal& value) {
  Whole units = 0;
  for (const char c : value.text()) {
    if (c >= '0') units = units * 10 + (c - '0');
  }
  return {value.is_negative() ? Whole(-units) : units, ten_to(value.places())};
}

Decimal random_number(std::mt19937& random) {
  const std::size_t digits = 1 + random() % (random() % 2 == 0 ? 6 : 38);
  std::string plain;
  while (plain.size() < digits) plain += random() % 3 == 0 ? '9' : static_cast<char>('0' + random() % 10);
  if (const std::size_t places = random() % (digits + 1); places > 0) plain.insert(digits - places, ".");
  return random() % 2 == 0 ? number(plain) : number(plain).negated();
}

/// The truth itself if 38 digits hold it, else the nearest such number, else nothing.
bool is_best_result(const std::optional<Decimal>& result, const Fraction& truth) {
  if (!result) return abs(truth) * 2 + 1 >= 2 * ten_to(38);
  const Fraction error = abs(exactly(*result) - truth) * ten_to(result->places());
  const bool is_full = result->places() == 38 || abs(exactly(*result)) * ten_to(result->places()) >= ten_to(37);
  return error == 0 || (is_full && (error * 2 < 1 || (error * 2 == 1 && abs(exactly(*result)) > abs(truth))));
}

BOOST_AUTO_TEST_CASE(digits_are_kept_as_written) {
  for (const std::string plain :
       {"0", "-0.050", "1.50", "12345678901234567890.10", "99999999999999999999999999999999999999"}) {
    BOOST_TEST(number(plain).text() == plain);
  }
  BOOST_TEST(text_of(number("1.50").plus(number("2.125"))) == "3.625");
  BOOST_TEST(text_of(number("1.50").times(number("2.0"))) == "3.000");
  BOOST_TEST(text_of(number("1").divided_by(number("1024"))) == "0.0009765625");
  BOOST_TEST(text_of(number("1").divided_by(number("0.001"))) == "1000");
}

BOOST_AUTO_TEST_CASE(only_zeros_may_stand_past_38_digits) {
  BOOST_TEST(text_of(Decimal::parse(std::string(39, '9'))) == "nothing");
  BOOST_TEST(text_of(Decimal::parse("1." + std::string(37, '0') + "1")) == "nothing");
  BOOST_TEST((number("1." + std::string(60, '0')) == Decimal(1)));
}

BOOST_AUTO_TEST_CASE(rounding_goes_the_way_that_is_asked) {
  using enum Decimal::Rounding;
  BOOST_TEST(text_of(number("-2.345").rounded(2)) == "-2.35");
  BOOST_TEST(text_of(number("-2.345").rounded(2, toward_zero)) == "-2.34");
  BOOST_TEST(text_of(number("-2.341").rounded(2, floor)) == "-2.35");
  BOOST_TEST(text_of(number("2.341").rounded(2, ceiling)) == "2.35");
  BOOST_TEST(text_of(number("149.9").rounded(-2)) == "100");
  BOOST_TEST(text_of(number("5").rounded(3)) == "5.000");
  BOOST_TEST(text_of(number("10").rounded(37)) == "nothing");
}

BOOST_AUTO_TEST_CASE(arithmetic_agrees_with_fractions) {
  std::mt19937 random(1);
  for (int i = 0; i < 400; ++i) {
    const Decimal a = random_number(random);
    const Decimal b = random_number(random);
    const Fraction x = exactly(a);
    const Fraction y = exactly(b);
    BOOST_TEST_CONTEXT(a.text() << " and " << b.text()) {
      BOOST_TEST(is_best_result(a.plus(b), x + y));
      BOOST_TEST(is_best_result(a.times(b), x * y));
      BOOST_TEST((b.is_zero() ? !a.divided_by(b) : is_best_result(a.divided_by(b), x / y)));
      BOOST_TEST(std::is_lt(a <=> b) == (x < y));
    }
  }
}

BOOST_AUTO_TEST_SUITE_END()
