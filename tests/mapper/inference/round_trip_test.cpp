#include <boost/test/unit_test.hpp>
#include <fmt/core.h>

#include <map>
#include <random>

#include "io/xml/characters.hpp"
#include "io/xml/reader.hpp"
#include "mapper/build.hpp"
#include "mapper/flatten.hpp"
#include "mapper/inference/extend/gaps.hpp"
#include "mapper/inference/passes.hpp"
#include "model/load/load.hpp"
#include "tests/mapper/inference/infer_support.hpp"
#include "tests/support/flattened.hpp"
#include "tests/support/rounds.hpp"

namespace xmlmap::test {

BOOST_AUTO_TEST_SUITE(inferred_round_trip)

/// A document as text in which only what a round trip must keep can differ.
class Essence final : public XmlHandler {
 public:
  static std::string of(std::string_view document) {
    Essence essence;
    read_xml(std::make_unique<MemorySource>(document), "document", essence);
    return essence.open_.front().with_text;
  }

  void start(const Tag& tag, std::span<const Attribute> attributes, const XmlPosition& /*position*/) override {
    std::map<std::string, std::string> sorted;
    for (const Attribute& attribute : attributes)
      sorted[attribute.name->uri + ' ' + attribute.name->local] = attribute.value;
    Element& element = open_.emplace_back(Element{'<' + tag.uri + ' ' + tag.local});
    for (const auto& [name, value] : sorted) element.start += fmt::format(" [{}={}]", name, value);
  }

  void text(std::string_view piece) override {
    open_.back().with_text += piece;
    open_.back().has_words |= !is_blank(piece);
  }

  void end(const Tag& /*tag*/, const XmlPosition& /*position*/) override {
    const Element& element = open_.back();
    const bool keeps_text = element.has_words || element.children.empty();
    const std::string whole = element.start + '>' + (keeps_text ? element.with_text : element.children) + "</>";
    open_.pop_back();
    open_.back().children += whole;
    open_.back().with_text += whole;
  }

 private:
  struct Element {
    std::string start;
    std::string children;
    std::string with_text;
    bool has_words = false;
  };
  std::vector<Element> open_ = std::vector<Element>(1);
};

/// Few names, so that paths meet again: in repetition, disorder and recursion. Each seed has its own habits.
class RandomDocuments {
 public:
  explicit RandomDocuments(unsigned seed)
      : random_(seed),
        names_(2 + below(7)),
        values_(1 + below(16)),
        mixes_(below(3) == 0),
        has_namespaces_(below(3) == 0) {}

  std::string next() {
    budget_ = 3 + below(60);
    const std::string declarations = has_namespaces_ ? " xmlns='urn:d' xmlns:p='urn:p'" : "";
    return element("a", 0, declarations + " xmlns:xsi='http://www.w3.org/2001/XMLSchema-instance'");
  }

 private:
  std::size_t below(std::size_t count) { return random_() % count; }

  std::string value() {
    static const std::vector<std::string> values = {
        "1",   "-20", "1.50", "true", "2027-01-04",       "x",         "",    " ", "007",
        "a,b", "\"",  "é",    " y ",  "l&#10;f&#13;&#9;", "&lt;&amp;", "NULL"};
    return values[below(values_)];
  }

  std::string element(const std::string& name, std::size_t depth, std::string attributes = "") {
    static const std::vector<std::string> names = {"a", "b", "c", "B", "order", "id", "a_row", "row"};
    for (const std::string attribute : {"id", "b", "xml:lang", "p:b"}) {
      if (below(5) == 0 && (has_namespaces_ || attribute != "p:b"))
        attributes += ' ' + attribute + "='" + value() + '\'';
    }
    std::string inside;
    for (std::size_t children = below(depth == 0 ? 8 : 9) % 6; children > 0 && budget_ > 0 && below(depth + 1) < 2;
         --children) {
      --budget_;
      const std::size_t space = has_namespaces_ ? below(12) : 2;
      inside += mixes_ && below(20) == 0 ? "words" : below(3) == 0 ? "\n " : "";
      inside += element((space == 0 ? "p:" : "") + names[below(names_)], depth + 1, space == 1 ? " xmlns=''" : "");
    }
    if (inside.empty() && below(15) == 0) {
      attributes += " xsi:nil='true'";
    } else if (inside.empty() && below(4) != 0) {
      inside = value();
    }
    return '<' + name + attributes + '>' + inside + "</" + name + '>';
  }

  std::mt19937 random_;
  std::size_t names_;
  std::size_t values_;
  bool mixes_;
  bool has_namespaces_;
  std::size_t budget_ = 0;
};

/// Siblings that are much alike, as lists and as alternatives, in two versions of a format.
class AlikeDocuments {
 public:
  explicit AlikeDocuments(unsigned seed) : random_(seed), names_(2 + below(24)), most_siblings_(1 + below(3) * 12) {}

  std::string next() {
    budget_ = 120;
    const std::size_t version = below(3);
    return fmt::format("<d xmlns='urn:d{}' xmlns:p='urn:p{}'><head/>{}{}{}</d>", version, version / 2, group(0),
                       group(0), group(0));
  }

 private:
  std::size_t below(std::size_t count) { return random_() % count; }

  std::string group(std::size_t depth) {
    std::string inside;
    for (std::size_t left = 1 + below(most_siblings_); left > 0 && budget_ > 0; --left, --budget_) {
      const std::size_t kind = below(names_);
      const std::string name = (kind % 3 == 0 ? "p:grp" : "grp") + std::to_string(kind);
      std::string content = most_siblings_ > 13 ? std::to_string(below(9)) : "<id>1</id><code/>";
      if (most_siblings_ <= 13 && depth < 3 && below(3) == 0) content += group(depth + 1);
      if (below(40) == 0) inside += below(2) == 0 ? "<other/>" : "<text><p>a</p> <p>b<b>c</b></p></text>";
      inside += fmt::format("<{0} at='1' of='x'{1}>{2}</{0}>", name, below(4) == 0 ? " p:by='y'" : "", content);
    }
    return "<grp>" + inside + "</grp>";
  }

  std::mt19937 random_;
  std::size_t names_;
  std::size_t most_siblings_;
  std::size_t budget_ = 0;
};

/// Returns the mapping.
std::string check_round_trip(const std::vector<std::string>& documents) {
  const Scratch scratch;
  std::string yaml = inferred(scratch, documents);
  BOOST_TEST_CONTEXT(documents.front() << '\n' << yaml) {
    const Mapping mapping = parse_mapping(yaml);
    const std::vector<std::string> tables = {scratch.path("tables/")};
    flatten(mapping, write_samples(scratch, documents), Destination{tables.front()}, {{.threads = 1}});
    // Otherwise the tables could not take the same input again once inference has changed.
    const inference::Survey survey = inference::survey_samples(*open_documents(write_samples(scratch, documents)),
                                                               nullptr, {{.threads = 1}}, &mapping.namespaces);
    BOOST_TEST(inference::find_gaps(mapping, survey.top).first().value_or("") == "");
    const bool is_one = documents.size() == 1;
    build(mapping, tables, {scratch.path(is_one ? "back/0.xml" : "back/")}, {{.threads = 1}});
    for (std::size_t i = 0; i < documents.size(); ++i) {
      BOOST_TEST(Essence::of(scratch.read("back/" + std::to_string(i) + ".xml")) == Essence::of(documents[i]));
    }
  }
  return yaml;
}

BOOST_AUTO_TEST_CASE(random_documents_go_to_tables_and_come_back) {
  for (unsigned seed = 0; seed < rounds(150); ++seed) {
    RandomDocuments random(seed);
    std::vector<std::string> documents = {random.next()};
    if (seed % 5 == 0) documents.push_back(random.next());
    BOOST_TEST_CONTEXT("seed " << seed) {
      try {
        check_round_trip(documents);
      } catch (const Error& error) {
        BOOST_ERROR(error.what() << '\n' << documents.front());
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(merged_siblings_and_versions_come_back) {
  std::map<std::string, int> uses = {{"$name:", 0}, {"$namespace:", 0}, {"$like:", 0}, {"p:*", 0}, {"paragraphs", 0}};
  // With fewer, some features would not occur.
  for (unsigned seed = 0; seed < std::max(rounds(40), 40U); ++seed) {
    AlikeDocuments random(seed);
    const std::vector<std::string> documents = {random.next(), random.next(), random.next()};
    BOOST_TEST_CONTEXT("seed " << seed) {
      const std::string yaml = check_round_trip(documents);
      for (auto& [feature, count] : uses) count += contains(yaml, feature) ? 1 : 0;
    }
  }
  for (const auto& [feature, count] : uses) BOOST_TEST(count > 0, feature);
}

BOOST_AUTO_TEST_CASE(any_element_can_be_the_rows_of_a_wide_table) {
  for (unsigned seed = 0; seed < rounds(100); ++seed) {
    RandomDocuments random(seed);
    const std::vector<std::string> documents = {random.next(), random.next()};
    const std::string name = std::string(1, static_cast<char>('a' + seed % 2));
    const std::string both = documents[0] + documents[1];
    std::uint64_t count = 0;
    for (const std::string& tag : {'<' + name, "<p:" + name}) {
      for (std::size_t at = 0; (at = both.find(tag, at)) != std::string::npos;)
        count += contains(" >", both.substr(at += tag.size(), 1)) ? 1 : 0;
    }
    if (count == 0 || contains(both, "words")) continue;
    const std::string yaml = inferred(Scratch(), documents, {.rows = name});
    BOOST_TEST_CONTEXT("seed " << seed << '\n' << both << '\n' << yaml) {
      // What it leaves out, it leaves out on purpose.
      const Flattened result = flatten_documents(yaml, documents, {{.rejects = "-"}, /*strict=*/true});
      BOOST_TEST(result.rejects == "");
      const Summary& summary = result.summary;
      BOOST_REQUIRE_EQUAL(summary.tables.size(), 1U);
      BOOST_TEST(summary.tables.front().rows == count);
    }
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace xmlmap::test
