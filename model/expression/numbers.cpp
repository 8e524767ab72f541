#include <algorithm>
#include <cmath>
#include <functional>

#include "model/expression/conversions.hpp"

namespace xmlmap {
namespace {

constexpr const char* division_by_zero = "division by zero";

template <auto operation>
Value exact_arithmetic(const Operands& in) {
  return in.checked((in.exact(0).*operation)(in.exact(1)));
}

template <auto operation>
Value exact_division(const Operands& in) {
  return in.exact(1).is_zero() ? in.fault(division_by_zero) : exact_arithmetic<operation>(in);
}

/// INF and NaN pass through, but do not arise.
Value checked_real(const Operands& in, double result) {
  const bool were_finite = std::isfinite(in[0].real) && std::isfinite(in[in.size() - 1].real);
  if (!were_finite || std::isfinite(result)) return Value(result);
  return in.fault(std::isnan(result) ? "the result is no real number" : "the result is too large for a double");
}

template <class Operator>
Value real_arithmetic(const Operands& in) {
  return checked_real(in, Operator()(in[0].real, in[1].real));
}

Value real_quotient(const Operands& in) {
  return in[1].real == 0 ? in.fault(division_by_zero) : real_arithmetic<std::divides<>>(in);
}
Value real_remainder(const Operands& in) {
  return in[1].real == 0 ? in.fault(division_by_zero) : Value(std::fmod(in[0].real, in[1].real));
}
Value real_power(const Operands& in) { return checked_real(in, std::pow(in[0].real, in[1].real)); }
Value real_root(const Operands& in) { return checked_real(in, std::sqrt(in[0].real)); }
Value real_exponential(const Operands& in) { return checked_real(in, std::exp(in[0].real)); }
Value real_logarithm(const Operands& in) { return checked_real(in, in[0].real > 0 ? std::log(in[0].real) : NAN); }

Value exact_negation(const Operands& in) { return in.checked(in.exact(0).negated()); }
Value real_negation(const Operands& in) { return Value(-in[0].real); }
Value exact_size(const Operands& in) { return in.exact(0).is_negative() ? exact_negation(in) : in[0]; }
Value real_size(const Operands& in) { return Value(std::abs(in[0].real)); }
Value exact_sign(const Operands& in) {
  return Value(Decimal(in.exact(0).is_negative() ? -1 : in.exact(0).is_zero() ? 0 : 1));
}

Value exact_rounding(const Operands& in) {
  const std::int64_t places = in.size() > 1 ? std::clamp<std::int64_t>(in.integer(1), -Decimal::max_digits, 100) : 0;
  return in.checked(in.exact(0).rounded(static_cast<int>(places), in.option<Decimal::Rounding>()));
}

Function rounding_function(std::string_view name, Decimal::Rounding rounding) {
  return {name, "n?i", 'r', strict<exact_rounding>, static_cast<int>(rounding)};
}

}  // namespace

std::vector<Function> number_functions() {
  return {
      {"+", "nn", 'e', strict<exact_arithmetic<&Decimal::plus>>},
      {"+", "ff", 'f', strict<real_arithmetic<std::plus<>>>},
      {"+", "n", '0', pass_values},
      {"+", "f", 'f', pass_values},
      {"-", "nn", 'e', strict<exact_arithmetic<&Decimal::minus>>},
      {"-", "ff", 'f', strict<real_arithmetic<std::minus<>>>},
      {"-", "n", '0', strict<exact_negation>},
      {"-", "f", 'f', strict<real_negation>},
      {"*", "nn", 'e', strict<exact_arithmetic<&Decimal::times>>},
      {"*", "ff", 'f', strict<real_arithmetic<std::multiplies<>>>},
      {"/", "nn", 'n', strict<exact_division<&Decimal::divided_by>>},
      {"/", "ff", 'f', strict<real_quotient>},
      {"%", "nn", 'e', strict<exact_division<&Decimal::remainder>>},
      {"%", "ff", 'f', strict<real_remainder>},
      {"abs", "n", '0', strict<exact_size>},
      {"abs", "f", 'f', strict<real_size>},
      {"sign", "n", 'i', strict<exact_sign>},
      rounding_function("round", Decimal::Rounding::half_up),
      rounding_function("trunc", Decimal::Rounding::toward_zero),
      rounding_function("floor", Decimal::Rounding::floor),
      rounding_function("ceil", Decimal::Rounding::ceiling),
      {"power", "ff", 'f', strict<real_power>},
      {"sqrt", "f", 'f', strict<real_root>},
      {"exp", "f", 'f', strict<real_exponential>},
      {"ln", "f", 'f', strict<real_logarithm>},
  };
}

}  // namespace xmlmap
