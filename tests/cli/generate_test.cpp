#include <boost/test/unit_test.hpp>

#include "tests/support/locations.hpp"
#include "tests/support/scratch.hpp"

BOOST_AUTO_TEST_SUITE(generate)
using namespace xmlmap;

BOOST_AUTO_TEST_CASE(the_page_of_keys_is_what_generate_writes) {
  BOOST_TEST(test::Scratch().run("xmlmap generate keys").out ==
             test::read_file(test::project_folder() / "docs/keys.md"));
}

BOOST_AUTO_TEST_CASE(bash_completes_commands_and_their_own_options) {
  const auto completed = [](const std::string& words) {
    return test::Scratch()
        .run("source <(xmlmap generate bash); COMP_WORDS=(xmlmap " + words +
             "); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _xmlmap; echo ${COMPREPLY[*]}")
        .out;
  };
  BOOST_TEST(completed("fl") == "flatten\n");
  BOOST_TEST(completed("build --spl") == "--split\n");
  BOOST_TEST(completed("flatten --spl") == "\n");
}

BOOST_AUTO_TEST_CASE(the_man_page_has_options_with_their_values) {
  BOOST_TEST(test::contains(test::Scratch().run("xmlmap generate man").out, R"(\-m, \-\-mapping\fR \fI\&FILE)"));
}

BOOST_AUTO_TEST_CASE(parquet_without_its_module_says_how_to_get_it) {
  const test::Scratch scratch;
  if (std::filesystem::exists(test::binary_folder() / "libxmlmap_parquet.so")) return;
  scratch.write("in.xml", "<a b='1'/>");
  const auto outcome = scratch.run("xmlmap flatten in.xml -o out/ --format parquet");
  BOOST_TEST(outcome.status == 2);
  BOOST_TEST(test::contains(outcome.err, "environment.yml"));
  BOOST_TEST(!scratch.has("out"));
}

BOOST_AUTO_TEST_SUITE_END()
