// After an append, flatten gives back the rows that were given, and nothing that the mapping does not know is lost.

#include <boost/test/unit_test.hpp>
#include <fmt/core.h>

#include <algorithm>
#include <random>
#include <set>
#include <sstream>

#include "tests/support/building.hpp"
#include "tests/support/flattened.hpp"

using namespace xmlmap;
using namespace xmlmap::test;

BOOST_AUTO_TEST_SUITE(append_foreign_documents)

const std::string tree = R"(
tree:
  d/o:
    $loop: o
    $key: id
    "@id": id
    "@a": a
    v: v
    w/x: x decimal
    q[1]: q1
    q[2]: q2
    "tel[@t='h']": home
    "s[k/c='X']/y": y
    f: {$present: f}
    l: {$loop: l, $column: amount, "@a": {$ref: a}}
    $choice c: {m: m, "n[t='N']/u": u}
xml: {indent: 2})";

struct Dialect {
  std::string namespaces;    ///< in the mapping
  std::string declarations;  ///< on the root
  std::string prefix;        ///< of the mapped elements
  bool tells_namespaces_apart = true;
};
const std::vector<Dialect> dialects = {
    {"", "", ""},
    {"", " xmlns='urn:d'", ""},
    {"", " xmlns:p='urn:d'", "p:"},
    {"namespaces: {default: 'urn:d'}", " xmlns:p='urn:d'", "p:"},
    {"namespaces: as-written", " xmlns='urn:d'", ""},
    {"namespaces: ignore", " xmlns:p='urn:d'", "p:", false},
};

/// Writes documents as another program might: in any order, with data of its own, each piece of which has a new mark.
class ForeignWriter {
 public:
  ForeignWriter(std::mt19937& random, const Dialect& dialect) : random_(random), dialect_(dialect) {}

  std::string document(int orders) {
    std::string content;
    for (int id = 0; id < orders; ++id) content += order(id);
    return element("d", dialect_.declarations + " xmlns:z='urn:z'", content);
  }
  int marks = 0;

 private:
  bool one_in(unsigned count) { return random_() % count == 0; }
  std::string mark() { return fmt::format("MARK{};", marks++); }
  std::string other_attribute() { return one_in(12) ? " other='" + mark() + "'" : ""; }
  std::string other_content() {
    if (!one_in(10)) return "";
    return one_in(2) ? "<!--" + mark() + "-->" : "<z:other note='" + mark() + "'/>";
  }
  std::string element(const std::string& name, const std::string& attributes, const std::string& content) {
    const std::string tag = dialect_.prefix + name;
    return content.empty() && one_in(2) ? fmt::format("<{}{}/>", tag, attributes)
                                        : fmt::format("<{0}{1}>{2}</{0}>", tag, attributes, content);
  }
  std::string leaf(const std::string& name, const std::string& attributes = "") {
    return element(name, attributes + other_attribute(), std::to_string(1 + random_() % 3) + other_content());
  }
  std::string section(const std::string& code) {
    std::string content = element("k", "", element("c", "", code));
    content.insert(one_in(2) ? 0 : content.size(), code != "X" ? element("y", "", mark()) : one_in(4) ? "" : leaf("y"));
    return element("s", "", content + other_content());
  }
  std::string order(int id) {
    const std::string a = one_in(2) ? " a='old'" : "";
    std::vector<std::string> children = {
        leaf("v"),
        element("w", other_attribute(), other_content() + (one_in(4) ? "" : leaf("x"))),
        leaf("q"),
        leaf("q"),
        leaf("q"),
        leaf("tel", " t='h'"),
        element("tel", " t='w'", mark()),
        section("X"),
        section("Y"),
        element("f", other_attribute(), ""),
        leaf("l", a),
        leaf("l", a),
        leaf("m"),
        element("n", "", leaf("u") + element("t", "", "N")),
        element("n", "", element("u", "", mark())),
        dialect_.tells_namespaces_apart ? "<z:v>" + mark() + "</z:v>" : "",
    };
    std::ranges::shuffle(children, random_);
    std::string content;
    const std::string margin = one_in(2) ? "\n    " : "";
    for (const std::string& child : children) {
      if (one_in(2) || contains(child, "MARK")) content += margin + child;
    }
    return "\n  " + element("o", fmt::format(" id='{}'{}", id, a), content);
  }

  std::mt19937& random_;
  const Dialect& dialect_;
};

std::vector<std::string> lines_of(const std::string& text) {
  std::vector<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

std::multiset<std::string> rows_of(const std::string& yaml, const std::string& document, const std::string& table) {
  FlattenOptions options;
  options.tables = {table};
  const std::vector<std::string> lines = lines_of(flatten_documents(yaml, {document}, options).tables);
  return {lines.begin() + 1, lines.end()};
}

/// A row of `o` as flatten would write it.
std::string random_order(std::mt19937& random, int id) {
  const auto value = [&] { return random() % 3 == 0 ? std::string() : std::to_string(1 + random() % 3); };
  const std::string q1 = value();
  return fmt::format("{},{},{},{},{},{},{},{},{}", id, value(), value(), value(), q1, q1.empty() ? "" : value(),
                     value(), value(), random() % 2 == 0);
}

BOOST_AUTO_TEST_CASE(rows_read_back_and_unmapped_data_stays) {
  constexpr int in_document = 40;
  std::mt19937 random(7);
  std::size_t updated = 0;
  for (const Dialect& dialect : dialects) {
    for (const bool in_small_pieces : {false, true}) {
      const std::string yaml = dialect.namespaces + tree;
      ForeignWriter writer(random, dialect);
      const std::string before = writer.document(in_document);
      std::vector<std::string> orders;
      TableFiles files = {{"o.csv", "id,a,v,x,q1,q2,home,y,f\n"}, {"l.csv", "id,amount\n"}, {"c.csv", "id,m,u\n"}};
      for (int id = 5; id < in_document + 5; ++id) {
        files["o.csv"] += orders.emplace_back(random_order(random, id)) + '\n';
        files["l.csv"] += fmt::format("{},new\n", id);
        files["c.csv"] += fmt::format("{0},,new\n{0},new,\n", id);
      }
      Building building(yaml);
      building.options.on_conflict = OnConflict::update;
      building.options.threads = in_small_pieces ? 3 : 1;
      if (in_small_pieces) building.options.piece_bytes = building.options.memory = 1;
      const std::string after = building.with_rejects().appended(before, files);
      BOOST_TEST_INFO_SCOPE(yaml << '\n' << before << '\n' << after << '\n' << files["o.csv"]);

      std::map<std::string, std::multiset<std::string>> expected;
      for (const std::string table : {"o", "l", "c"}) expected[table] = rows_of(yaml, before, table);
      for (std::size_t index = 0; index < orders.size(); ++index) {
        if (contains(';' + building.rejects(), fmt::format(";{},o,", index + 2))) continue;
        const std::string key = std::to_string(index + 5) + ',';
        updated += std::erase_if(expected["o"], [&](const std::string& row) { return row.starts_with(key); });
        expected["o"].insert(orders[index]);
        expected["l"].insert(key + "new");
        expected["c"].insert({key + ",new", key + "new,"});
      }
      for (const auto& [table, rows] : expected)
        BOOST_TEST(rows_of(yaml, after, table) == rows, boost::test_tools::per_element());
      for (int mark = 0; mark < writer.marks; ++mark) BOOST_TEST(contains(after, fmt::format("MARK{};", mark)));
      const std::string copies = dialect.namespaces + "\ntree: {d/o: {$group: true, '@a': a, l: {$loop: l, '@a': b}}}";
      for (const std::string& pair : rows_of(copies, after, "l"))
        BOOST_TEST(pair.substr(0, pair.find(',')) == pair.substr(pair.find(',') + 1));
    }
  }
  BOOST_TEST(updated > 150);
}

BOOST_AUTO_TEST_SUITE_END()
