#include <fmt/core.h>

#include "tests/faults/fault_loop.hpp"
#include "tests/io/tables/table_support.hpp"

namespace xmlmap::test {

BOOST_FIXTURE_TEST_SUITE(any_fault_leaves_all_or_nothing, FaultLoop, *needs_watching())

/// Old outputs, which only their owner may read.
void write_old(const Scratch& folder, std::initializer_list<std::string_view> names) {
  for (const std::string_view name : names) {
    std::filesystem::permissions(folder.write(name, fmt::format("old {}", name)), std::filesystem::perms(0600));
  }
}

void write_tables(const Scratch& folder) {
  folder.write("in/orders.csv", "id\n1\ntwo\n3\n");
  folder.write("in/lines.csv", "id,item\n1,salt\n1,rye\n3,tea\n");
}

/// Too many orders for --memory 1M, and in no order.
std::string many_orders(std::string_view format) {
  std::string text;
  for (int order = 0; order < 12'000; ++order)
    text += fmt::format(fmt::runtime(format), order * 7'919 % 12'000, std::string(40, 'x'));
  return text;
}

BOOST_AUTO_TEST_CASE(flatten_over_a_folder_its_rejects_and_its_report) {
  write_old(*this, {"out/orders.csv", "out/lines.csv", "bad.csv", "report.json"});
  const std::string arguments = "flatten in.xml -m m.yaml -o out/ --rejects bad.csv --report report.json";
  try_faults(arguments);
  try_faults(arguments, {Fault::dead_disk});
}

BOOST_AUTO_TEST_CASE(flatten_without_a_mapping_to_new_folders) {
  try_faults("flatten in.xml -o new/er/ --format jsonl");
}

BOOST_AUTO_TEST_CASE(flatten_a_folder_and_an_archive_to_a_compressed_file) {
  output_of(*this,
            "mkdir inbox; gzip < in.xml > inbox/a.xml.gz; cp in.xml inbox/b.xml; tar -c --zstd -f in.tar.zst in.xml");
  try_faults("flatten inbox in.tar.zst -m m.yaml --table lines -o lines.csv.gz --rejects bad.csv");
}

BOOST_AUTO_TEST_CASE(flatten_with_a_schema_and_a_lookup_to_one_text_file) {
  write("s.xsd", R"(<schema xmlns="http://www.w3.org/2001/XMLSchema"><element name="d"><complexType><sequence>
    <element name="r" type="string" maxOccurs="9"/></sequence></complexType></element></schema>)");
  write("m.yaml", R"(schema: s.xsd
tree: {d/r: {$loop: r, $column: code}}
lookups: {names: {file: in.csv}}
tables: {r: {flatten: {join: [{lookup: names, by: {code: code}}], compute: {name: names.name}}}})");
  write("in.csv", "code,name\na,salt\nb,rye\n");
  write("in.xml", "<d><r>b</r><r>a</r></d>");
  write_old(*this, {"r.csv.zst"});
  try_faults("flatten in.xml -m m.yaml --validate -o r.csv.zst");
}

BOOST_AUTO_TEST_CASE(flatten_over_a_workbook) {
  // A long text, so that a lost block of a temporary file may leave well-formed XML.
  write("in.xml", "<d><o id='1'><r>" + std::string(13'000, 'x') + "</r></o><o id='two'/></d>");
  output_of(*this, "xmlmap flatten in.xml -m m.yaml --limit 1 --table orders -o out.xlsx");
  stride = 2;
  try_faults("flatten in.xml -m m.yaml -o out.xlsx --rejects bad.csv");
}

BOOST_AUTO_TEST_CASE(flatten_with_rows_that_wait_on_disk) {
  write("in.xml", "<d>" + many_orders("<o id='{}'><r>{}</r></o>") + "</d>");
  stride = 3;
  try_faults("flatten in.xml -m m.yaml -o out/ --rejects bad.csv --memory 1M");
}

BOOST_AUTO_TEST_CASE(flatten_to_a_new_sqlite_file) {
  try_faults("flatten in.xml -m m.yaml -o out.db --rejects bad.csv");
}

BOOST_AUTO_TEST_CASE(flatten_over_the_tables_of_an_sqlite_file) {
  output_of(*this, "xmlmap flatten in.xml -m m.yaml --limit 1 -o out.db");
  try_faults("flatten in.xml -m m.yaml -o out.db --replace --rejects bad.csv");
}

BOOST_AUTO_TEST_CASE(flatten_into_the_tables_of_an_sqlite_file) {
  output_of(*this, "xmlmap flatten in.xml -m m.yaml --limit 1 -o out.db");
  write("in.xml", "<d><o id='1'><r>pepper</r></o><o id='3'><r>tea</r></o></d>");
  try_faults("flatten in.xml -m m.yaml -o out.db --append --on-conflict update");
}

BOOST_AUTO_TEST_CASE(build_over_a_document_and_its_rejects) {
  write_tables(*this);
  write_old(*this, {"out.xml", "bad.csv"});
  try_faults("build in/ -m m.yaml -o out.xml --rejects bad.csv");
}

BOOST_AUTO_TEST_CASE(build_to_a_pattern) {
  write("in.jsonl", "{\"id\":1}\n{\"id\":2}\n{\"id\":3}\n");
  write_old(*this, {"out/2/d.xml.gz"});
  try_faults("build orders=in.jsonl --table orders -m m.yaml --split 1 -o out/{n}/d.xml.gz");
}

BOOST_AUTO_TEST_CASE(build_with_rows_that_wait_on_disk) {
  write("in/orders.csv", "id\n" + many_orders("{}\n"));
  write("in/lines.csv", "id,item\n0,first\n11999,last\n" + many_orders("{},{}\n"));
  stride = 5;
  try_faults("build in/ -m m.yaml -o out.xml --memory 1M");
}

BOOST_AUTO_TEST_CASE(build_from_a_workbook_or_sqlite_with_the_mapping_that_is_kept_there) {
  output_of(*this, "xmlmap flatten in.xml -o in.xlsx && xmlmap flatten in.xml -o kept.db");
  try_faults("build in.xlsx -o out.xml");
  try_faults("build kept.db -o out.xml");
}

BOOST_AUTO_TEST_CASE(append_to_a_document) {
  write_tables(*this);
  write("in.xml", "<d>\n  <o id='1'><r>pepper</r></o>\n</d>\n");
  write_old(*this, {"bad.csv"});
  const std::string arguments = "build in/ -m m.yaml --append -o in.xml --rejects bad.csv";
  try_faults(arguments);
  try_faults(arguments, {Fault::dead_disk});
}

BOOST_AUTO_TEST_CASE(append_to_a_document_that_is_not_there_yet) {
  write("in.csv", "id\n1\n");
  try_faults("build orders=in.csv -m m.yaml --append -o new/er/out.xml");
}

BOOST_AUTO_TEST_CASE(extend_a_mapping) {
  write("m.yaml", "tree:\n  d/o:\n    $loop: orders\n    '@id': id\n");
  write("in.xml", "<d><o id='1' when='now'/></d>");
  try_faults("infer in.xml --extend m.yaml --report report.json");
}

BOOST_AUTO_TEST_CASE(files_are_put_back_even_where_there_are_no_links) {
  write_old(*this, {"out/orders.csv", "out/lines.csv", "bad.csv"});
  const State before = state_of(*this);
  const Outcome outcome =
      run_watched(*this, "flatten in.xml -m m.yaml -o out/ --rejects bad.csv", [](const Call& call, pid_t) {
        if (call.kind == Call::link) return EPERM;
        if (call.kind == Call::create && (call.path == "." || call.path == "out")) return EOPNOTSUPP;
        return call.kind == Call::rename && call.path == "out/lines.csv" ? EIO : 0;
      });
  BOOST_TEST(outcome.err == "out/lines.csv: cannot create: Input/output error\n");
  BOOST_TEST(differences(before, state_of(*this)) == "");
}

BOOST_AUTO_TEST_CASE(a_run_that_may_start_no_thread_does_all_on_one) {
  write("in.xml", "<d>" + many_orders("<o id='{}'><r>{:300}</r></o>") + "</d>");
  int refused = 0;
  const Outcome outcome = run_watched(
      *this, "flatten in.xml -m m.yaml -o out/ --threads 4",
      [&](const Call& call, pid_t) { return call.kind == Call::start_thread && ++refused > 0 ? EAGAIN : 0; });
  BOOST_TEST(refused > 0);
  BOOST_TEST(outcome.err == "orders: 12,000 rows\nlines:  12,000 rows\n");
}

BOOST_AUTO_TEST_CASE(an_input_that_is_written_anew_while_it_is_read_is_an_error) {
  const std::string rows = "id\n" + many_orders("{:060}\n");
  std::filesystem::last_write_time(write("in.csv", rows), {});
  int reads = 0;
  const Outcome outcome =
      run_watched(*this, "build orders=in.csv --table orders -m m.yaml -o out.xml", [&](const Call& call, pid_t) {
        if (call.kind == Call::read && call.path == "in.csv" && ++reads == 2) write("in.csv", rows);
        return 0;
      });
  BOOST_TEST(outcome.err.starts_with("in.csv: changed while it was read"), outcome.err);
  BOOST_TEST(!has("out.xml"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace xmlmap::test
