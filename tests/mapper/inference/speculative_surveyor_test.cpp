#include <boost/test/unit_test.hpp>
#include <fmt/core.h>

#include <random>

#include "mapper/inference/passes.hpp"
#include "tests/mapper/inference/infer_support.hpp"
#include "tests/support/random_xml.hpp"
#include "tests/support/rounds.hpp"

namespace xmlmap::test {

BOOST_AUTO_TEST_SUITE(speculative_surveyors)

std::string facts_of(const inference::Values& values) {
  return fmt::format("{} '{}' {}", values.kind ? static_cast<int>(*values.kind) : -1, values.example, values.has_large);
}

std::string facts_of(const inference::Shape& shape) {
  std::string text = fmt::format("{} {} x{} nils={} text={} bare={} markup={} repeats={} {} after", shape.name.uri(),
                                 shape.name.qualified(), shape.count, shape.nils, shape.has_text, shape.has_bare,
                                 static_cast<int>(shape.markup), shape.site.repeats, facts_of(shape.values));
  text += fmt::format(" again x{}", shape.site.repetitions);
  for (std::size_t index = 0; index < shape.site.follows.size(); ++index) {
    if (shape.site.follows[index]) text += fmt::format(" {}", index);
  }
  for (const inference::AttributeShape& attribute : shape.attributes) {
    text += fmt::format(" @{} x{} {}", attribute.name.qualified(), attribute.count, facts_of(attribute.values));
  }
  for (const inference::Shape& child : shape.children) text += "\n(" + facts_of(child) + ')';
  return text;
}

std::string surveyed(const std::vector<std::string>& paths, std::size_t threads, std::size_t piece_bytes) {
  InferOptions options;
  options.rejects = "-";
  options.threads = threads;
  options.piece_bytes = piece_bytes;
  return facts_of(inference::survey_samples(*open_documents(paths), nullptr, options).top);
}

/// Many records that are much alike, so that speculative readers soon have nothing new to meet, and a rare one that is
/// not.
std::string alike_records(std::mt19937& random) {
  const auto now_and_then = [&](const char* rare, const char* usual = "") {
    return random() % 150 == 0 ? rare : usual;
  };
  const std::string indent = random() % 2 == 0 ? "\n " : "";
  std::string text = "<d xmlns:xsi='http://www.w3.org/2001/XMLSchema-instance'><g>";
  for (int record = 0; record < 300; ++record) {
    text +=
        indent + fmt::format("<r k='{}'>{}<a>{}</a>{}{}</r>{}{}{}", now_and_then("1.5", "1"), now_and_then("<b>2</b>"),
                             now_and_then("", "2027-01-04"), now_and_then("<b xsi:nil='true'/>", "<b>1</b>"),
                             now_and_then("<r><a>x</a></r>"), now_and_then("<s/>"), now_and_then("</g><g>"),
                             record == 200 && random() % 4 == 0 ? "words" : "");
  }
  return text + "</g></d>";
}

BOOST_AUTO_TEST_CASE(a_survey_is_the_same_on_any_number_of_threads) {
  std::mt19937 random(5);
  const Scratch scratch;
  for (unsigned round = 0; round < rounds(200); ++round) {
    const auto sample = [&] { return round % 4 == 0 ? random_document(random, 60) : alike_records(random); };
    const std::vector<std::string> paths = write_samples(scratch, {sample(), sample()});
    BOOST_TEST_INFO_SCOPE("round " << round);
    BOOST_REQUIRE_EQUAL(surveyed(paths, 3, 20 + random() % 600), surveyed(paths, 1, 1 << 20));
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace xmlmap::test
