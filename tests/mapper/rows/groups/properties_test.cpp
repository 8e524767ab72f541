// Totals, numbers, summaries and assertions on seeded random orders, against plain loops over the same orders.
#include <boost/test/unit_test.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <random>
#include <set>

#include "tests/support/building.hpp"
#include "tests/support/flattened.hpp"
#include "tests/support/rounds.hpp"

using namespace xmlmap;
using namespace xmlmap::test;

BOOST_AUTO_TEST_SUITE(group_properties)

struct Line {
  char tag = 'a';
  std::optional<int> value;
  bool is_bad = false;

  [[nodiscard]] std::string text() const { return is_bad ? "x" : value ? std::to_string(*value) : ""; }
};
struct Order {
  int id = 0;
  std::vector<Line> lines;
};
using Orders = std::vector<Order>;

Orders random_orders(std::mt19937& random, bool has_bad_lines) {
  Orders orders(1 + random() % 7);
  for (int id = 0; Order & order : orders) {
    order.id = ++id;
    order.lines.resize(random() % 6);
    for (Line& line : order.lines) {
      line.tag = static_cast<char>('a' + random() % 3);
      if (random() % 6 != 0) line.value = static_cast<int>(random() % 24) - 4;
      line.is_bad = has_bad_lines && random() % 12 == 0;
    }
  }
  return orders;
}

int sum_of(const std::vector<Line>& lines) {
  int sum = 0;
  for (const Line& line : lines) sum += line.value.value_or(0);
  return sum;
}

/// What the mappings below keep: no bad line, no 7, no order that sums to a multiple of 5 above 0.
Orders kept(Orders orders, bool is_whole) {
  std::erase_if(orders,
                [&](const Order& order) { return is_whole && std::ranges::any_of(order.lines, &Line::is_bad); });
  for (Order& order : orders)
    std::erase_if(order.lines, [](const Line& line) { return line.is_bad || line.value == 7; });
  std::erase_if(orders, [](const Order& order) { return sum_of(order.lines) > 0 && sum_of(order.lines) % 5 == 0; });
  return orders;
}

std::vector<Line> lines_of(const Orders& orders) {
  std::vector<Line> lines;
  for (const Order& order : orders) lines.insert(lines.end(), order.lines.begin(), order.lines.end());
  return lines;
}

std::string tags_of(const std::vector<Line>& lines) {
  std::string tags;
  for (const Line& line : lines) {
    if (tags.find(line.tag) == std::string::npos) tags += line.tag;
  }
  return tags;
}

std::vector<Line> with_tag(std::vector<Line> lines, char tag) {
  std::erase_if(lines, [&](const Line& line) { return line.tag != tag; });
  return lines;
}

const std::string all_totals =
    R"(count(l) || '/' || count(distinct l.v) || '/' || sum(l.v * 2) filter (where l.tag = 'a')
  || '/' || concat(min(l.v), '/', max(l.v), '/', string_agg(distinct l.tag, ''), '/', round(avg(l.v) * count(l.v))))";

std::string expected_totals(const std::vector<Line>& lines) {
  std::set<int> values;
  for (const Line& line : lines) {
    if (line.value) values.insert(*line.value);
  }
  const auto if_any = [&](auto value) { return values.empty() ? "" : std::to_string(value()); };
  return fmt::format("{}/{}/{}/{}/{}/{}/{}", lines.size(), values.size(), 2 * sum_of(with_tag(lines, 'a')),
                     if_any([&] { return *values.begin(); }), if_any([&] { return *values.rbegin(); }), tags_of(lines),
                     if_any([&] { return sum_of(lines); }));
}

std::string totals_expression() {
  std::string text = all_totals;
  std::erase(text, '\n');
  return '"' + text + '"';
}

struct Shape {
  bool is_whole = false;
  bool has_document_totals = false;
  bool has_summary = false;
};

std::string build_mapping(const Shape& shape) {
  return fmt::format(R"(
tree:
  d:
    {1}
    o:
      $loop: o
      $key: id
      $whole: {3}
      $assert: {{not round: sum(l.v) <= 0 or sum(l.v) % 5 <> 0}}
      "@id": id integer
      "@no": {{$compute: row_number()}}
      "@all": {{$compute: {0}}}
      {2}
      l: {{$loop: l, "@tag": tag, "@v": v integer, "@no": {{$compute: row_number() || '.' || row_number(document)}}}}
tables:
  l: {{build: {{where: v is distinct from 7}}}}
  {4})",
                     totals_expression(),
                     shape.has_document_totals ? "'@all': {$compute: " + totals_expression() + "}" : "",
                     shape.has_summary ? "t: {$loop: t, '@tag': tag, '@sum': total integer}" : "", shape.is_whole,
                     shape.has_summary ? "t: {build: {summarize: {of: l, by: tag}, compute: {total: sum(l.v)}}}" : "");
}

std::string element(const std::string& name, const std::string& attributes, const std::string& content) {
  return content.empty() ? fmt::format("<{}{}/>", name, attributes)
                         : fmt::format("<{0}{1}>{2}</{0}>", name, attributes, content);
}

std::string expected_document(const Orders& orders, const Shape& shape) {
  std::string all;
  int order_number = 0;
  int record = 0;
  for (const Order& order : orders) {
    std::string inside;
    for (const char tag : shape.has_summary ? tags_of(order.lines) : "") {
      inside += fmt::format(R"(<t tag="{}" sum="{}"/>)", tag, sum_of(with_tag(order.lines, tag)));
    }
    for (int number = 0; const Line& line : order.lines) {
      inside += fmt::format(R"(<l tag="{}"{} no="{}.{}"/>)", line.tag, line.value ? " v=\"" + line.text() + '"' : "",
                            ++number, ++record);
    }
    all += element("o",
                   fmt::format(R"( id="{}" no="{}" all="{}")", order.id, ++order_number, expected_totals(order.lines)),
                   inside);
  }
  return element("d", shape.has_document_totals ? " all=\"" + expected_totals(lines_of(orders)) + '"' : "", all);
}

TableFiles input_tables(const Orders& orders, bool lines_are_reversed = false) {
  TableFiles files = {{"o.csv", "id\n"}, {"l.csv", ""}};
  for (const Order& order : orders) {
    std::string lines;
    for (const Line& line : order.lines) lines += fmt::format("{},{},{}\n", order.id, line.tag, line.text());
    files["o.csv"] += fmt::format("{}\n", order.id);
    files["l.csv"].insert(lines_are_reversed ? 0 : files["l.csv"].size(), lines);
  }
  files["l.csv"].insert(0, "id,tag,v\n");
  return files;
}

void vary(RunOptions& options, std::size_t& piece_bytes, std::mt19937& random) {
  options.threads = 1 + random() % 3;
  if (random() % 2 == 0) options.memory = 1;
  if (random() % 4 != 0) piece_bytes = 1 + random() % 120;
}

BOOST_AUTO_TEST_CASE(build_agrees_with_a_plain_loop) {
  for (unsigned seed = 0; seed < test::rounds(80); ++seed) BOOST_TEST_CONTEXT("seed " << seed) {
      std::mt19937 random(seed);
      const Shape shape{
          .is_whole = random() % 2 == 0, .has_document_totals = random() % 2 == 0, .has_summary = random() % 2 == 0};
      Orders orders = random_orders(random, true);
      // Only flawless input in order is streamed.
      if (seed % 3 == 0) orders = kept(orders, false);
      Building building(build_mapping(shape));
      vary(building.options, building.options.piece_bytes, random);
      BOOST_TEST(building.with_rejects().xml(input_tables(orders, seed % 3 == 1)) ==
                 expected_document(kept(orders, shape.is_whole), shape));
    }
}

BOOST_AUTO_TEST_CASE(append_agrees_with_a_plain_loop) {
  for (unsigned seed = 0; seed < test::rounds(60); ++seed) BOOST_TEST_CONTEXT("seed " << seed) {
      std::mt19937 random(seed);
      const Shape shape{.is_whole = random() % 2 == 0, .has_document_totals = random() % 2 == 0};
      const Orders old = kept(random_orders(random, false), false);
      const Orders added = random_orders(random, true);
      std::vector<Order> expected = old;
      for (const Order& order : added) {
        // An order that the new lines make bad stays as the document has it.
        const auto known = std::ranges::find(expected, order.id, &Order::id);
        Order merged = known == expected.end() ? Order{.id = order.id} : *known;
        merged.lines.insert(merged.lines.end(), order.lines.begin(), order.lines.end());
        for (const Order& result : kept({merged}, shape.is_whole)) {
          (known == expected.end() ? expected.emplace_back() : *known) = result;
        }
      }
      Building building(build_mapping(shape));
      vary(building.options, building.options.piece_bytes, random);
      BOOST_TEST(building.with_rejects().appended(expected_document(old, shape), input_tables(added)) ==
                 expected_document(expected, shape));
    }
}

std::string flatten_mapping(bool is_whole, bool checks) {
  return fmt::format(R"(
tree:
  d:
    "@n": {{$count: l}}
    o:
      $loop: o
      $key: id
      $whole: {1}
      $assert: {{not round: {2} sum(l.v) <= 0 or sum(l.v) % 5 <> 0}}
      l: {{$loop: l, "@tag": tag, "@v": v integer}}
      id: id integer
      sum: {{$sum: l.v}}
    name: {{$loop: names, "@tag": tag, $column: name}}
tables:
  names: {{output: false}}
  o: {{flatten: {{compute: {{no: row_number(), all: {0}}}, where: {3}}}}}
  l:
    flatten:
      join: [{{table: names, by: {{tag: tag}}}}]
      compute: {{no: row_number() || '.' || row_number(document), name: names.name}}
      where: v is distinct from 7
  tags: {{flatten: {{summarize: {{of: l, by: tag, within: document}}, compute: {{doc: document_number(), all: {0}}}}}}}
)",
                     totals_expression(), is_whole, checks ? "" : "true or",
                     checks ? "true" : "sum(l.v) <= 0 or sum(l.v) % 5 <> 0");
}

std::string input_document(const Orders& orders, std::size_t number) {
  std::string xml = fmt::format("<d n='{}'>", lines_of(orders).size());
  for (const Order& order : orders) {
    xml += "\n<o>";
    for (const Line& line : order.lines) xml += fmt::format("<l tag='{}' v='{}'/>", line.tag, line.text());
    xml += fmt::format("<id>{}</id><sum>{}</sum></o>", order.id, sum_of(order.lines));
  }
  return xml + fmt::format("<name tag='a'>a{0}</name><name tag='b'>b{0}</name><name tag='c'>c{0}</name></d>", number);
}

std::string expected_tables(const std::vector<Orders>& documents) {
  std::string orders = "id,no,all\n";
  std::string lines = "id,tag,v,no,name\n";
  std::string tags = "tag,doc,all\n";
  for (int document = 0; const Orders& some : documents) {
    ++document;
    int record = 0;
    for (int order_number = 0; const Order& order : some) {
      orders += fmt::format("{},{},{}\n", order.id, ++order_number, expected_totals(order.lines));
      for (int number = 0; const Line& line : order.lines) {
        lines +=
            fmt::format("{0},{1},{2},{3}.{4},{1}{5}\n", order.id, line.tag, line.text(), ++number, ++record, document);
      }
    }
    for (const char tag : tags_of(lines_of(some))) {
      tags += fmt::format("{},{},{}\n", tag, document, expected_totals(with_tag(lines_of(some), tag)));
    }
  }
  return orders + '\n' + lines + '\n' + tags;
}

BOOST_AUTO_TEST_CASE(flatten_agrees_with_a_plain_loop) {
  for (unsigned seed = 0; seed < test::rounds(120); ++seed) BOOST_TEST_CONTEXT("seed " << seed) {
      std::mt19937 random(seed);
      const bool rejects = seed % 2 == 0;
      const bool is_whole = random() % 2 == 0;
      std::vector<std::string> documents;
      std::vector<Orders> expected;
      for (std::size_t count = 1 + random() % 3; documents.size() < count;) {
        const Orders orders = random_orders(random, rejects);
        documents.push_back(input_document(orders, documents.size() + 1));
        expected.push_back(kept(orders, is_whole));
      }
      FlattenOptions options = rejects ? with_rejects() : FlattenOptions();
      vary(options, options.piece_bytes, random);
      BOOST_TEST(flatten_documents(flatten_mapping(is_whole, rejects), documents, options).tables ==
                 expected_tables(expected));
    }
}

BOOST_AUTO_TEST_SUITE_END()
