#include <boost/test/unit_test.hpp>
#include <fmt/core.h>

#include "model/load/load.hpp"

BOOST_AUTO_TEST_SUITE(mapping_limits)
using namespace xmlmap;

/// The hint of the limit error that `yaml` gives, or "".
std::string limit_passed_by(const std::string& yaml, const Limits& limits) {
  try {
    static_cast<void>(parse_mapping(yaml, "m.yaml", {.limits = limits}));
    return "";
  } catch (const Error& error) {
    BOOST_TEST((error.code() == ErrorCode::limit), error.what());
    return error.hint();
  }
}

BOOST_AUTO_TEST_CASE(aliases_count_by_their_values_and_by_their_length) {
  const auto thrice = [](const std::string& text) {
    return "tree: {d: {$loop: d, a: a}}\nparams: {a: &a " + text + ", b: *a, c: *a}";
  };
  BOOST_TEST(limit_passed_by(thrice("x"), {.aliases = 3}) == "");
  BOOST_TEST(limit_passed_by(thrice("x"), {.aliases = 2}) == "raise it with --max-aliases");
  BOOST_TEST(limit_passed_by(thrice(std::string(1000, 'x')), {.aliases = 5}) == "raise it with --max-aliases");

  std::string multiplying = "a0: &a0 [x, x, x, x, x, x, x, x]\n";
  for (int i = 1; i < 9; ++i) {
    multiplying += fmt::format("a{0}: &a{0} [*a{1}, *a{1}, *a{1}, *a{1}, *a{1}, *a{1}]\n", i, i - 1);
  }
  BOOST_TEST(limit_passed_by(multiplying, {}) == "raise it with --max-aliases");
}

BOOST_AUTO_TEST_CASE(a_mapping_nests_by_its_yaml_its_aliases_and_its_paths) {
  const std::string raise = "raise it with --max-mapping-depth";
  for (const char* four_deep : {"tree: {d: {r: {$loop: r, a: a}}}", "tree: {d/g/r/a: {$loop: r, $column: a}}"}) {
    BOOST_TEST(limit_passed_by(four_deep, {.mapping_depth = 3}) == raise);
  }
  BOOST_TEST(limit_passed_by("tree: {d/g: {r: {$loop: r, a: a}}}", {.mapping_depth = 4}) == "");
  BOOST_TEST(limit_passed_by("tree: &a [[]]\nparams: [*a]", {.mapping_depth = 3}) == raise);
  BOOST_TEST(limit_passed_by("tree: " + std::string(3000, '['), {}) == raise);
}

BOOST_AUTO_TEST_SUITE_END()
