#include <boost/test/unit_test.hpp>

#include <deque>

#include "mapper/xmlmap.hpp"

// python/tests checks the types against Arrow's own library. This runs the same code under the sanitizers.
BOOST_AUTO_TEST_SUITE(arrow)
using namespace xmlmap;

struct Table {
  ArrowOwner<ArrowSchema> schema;
  std::deque<ArrowOwner<ArrowArray>> batches;

  ArrowOwner<ArrowArrayStream> stream() {
    ArrowArrayStream functions{.get_schema =
                                   [](ArrowArrayStream* stream, ArrowSchema* out) {
                                     *out = std::exchange(*static_cast<Table*>(stream->private_data)->schema.get(), {});
                                     return 0;
                                   },
                               .get_next =
                                   [](ArrowArrayStream* stream, ArrowArray* out) {
                                     auto& left = static_cast<Table*>(stream->private_data)->batches;
                                     *out = left.empty() ? ArrowArray{} : std::exchange(*left.front().get(), {});
                                     if (!left.empty()) left.pop_front();
                                     return 0;
                                   },
                               .release = [](ArrowArrayStream* stream) { stream->release = nullptr; },
                               .private_data = this};
    return ArrowOwner(functions);
  }
};

struct Keeper final : ArrowReceiver {
  explicit Keeper(Table& kept) : table(kept) {}
  void begin(std::size_t /*table*/, const std::string& /*name*/, ArrowOwner<ArrowSchema> schema) override {
    table.schema = std::move(schema);
  }
  void take(std::size_t /*table*/, ArrowOwner<ArrowArray> batch) override { table.batches.push_back(std::move(batch)); }
  Table& table;
};

BOOST_AUTO_TEST_CASE(every_type_comes_back_as_written_wherever_its_batches_wait) {
  const Mapping mapping = parse_mapping(R"(
tree: {r/v: {$loop: t, "@a": a, "@b": b integer, "@c": c decimal, "@d": d double, "@e": e boolean, "@f": f date,
             "@g": g time, "@h": h datetime}}
xml: {indent: 0, declaration: false})");
  std::string xml = "<r>";
  for (int count = 0; count < 50; ++count) {
    xml +=
        R"(<v a="" b="-7" c="-0.5" d="1.5" e="true" f="1960-02-29" g="09:30:00.25" h="2027-01-04T09:30:00+01:00"/><v/>)";
  }
  xml += R"(<v a="a text of more than thirty-two bytes" c="12.250" f="2027-01-04Z"/></r>)"
         "\n";

  for (const ArrowOptions& options : {ArrowOptions{}, ArrowOptions{.temp_dir = ""},
                                      ArrowOptions{.schema = ArrowOptions::Schema::fixed_with_spellings}}) {
    Table table;
    const std::vector<DocumentInput> inputs = {{"in.xml", std::make_shared<MemorySource>(xml)}};
    const auto open_sink = [&](std::vector<TableLayout> layouts) {
      return arrow_sink(std::move(layouts), std::make_unique<Keeper>(table), options);
    };
    flatten(mapping, *open_documents(inputs), {Medium::files, open_sink}, {.piece_bytes = 1000});
    BOOST_TEST(table.batches.size() > 1);

    const auto open_source = [&](std::span<const TableLayout> layouts) {
      std::vector<OpenTables> opened;
      opened.push_back({{0}, arrow_source(table.stream(), "t", layouts.front())});
      return opened;
    };
    std::string built;
    StringSink sink(built);
    build(mapping, BuildSource{Medium::files, open_source}, {.stream = &sink});
    BOOST_TEST(built == xml);
  }
}

BOOST_AUTO_TEST_SUITE_END()
