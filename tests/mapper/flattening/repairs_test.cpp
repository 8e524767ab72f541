#include <boost/test/unit_test.hpp>
#include <fmt/core.h>

#include "io/encoding.hpp"
#include "mapper/split.hpp"
#include "model/load/load.hpp"
#include "tests/io/tables/table_support.hpp"
#include "tests/mapper/inference/infer_support.hpp"
#include "tests/support/flattened.hpp"
#include "tests/support/random_xml.hpp"

BOOST_AUTO_TEST_SUITE(flatten_repairs)
using namespace xmlmap;
using test::contains;

/// Replaces each `from` after the DOCTYPE, and returns how many there were.
std::size_t replace_in_root(std::string& document, std::string_view from, std::string_view to) {
  std::size_t count = 0;
  for (std::size_t at = document.find("<d x"); (at = document.find(from, at)) != document.npos; at += to.size()) {
    document.replace(at, from.size(), to);
    ++count;
  }
  return count;
}

/// Sound documents, and one file that has them all with faults that mean the same.
struct DamagedTwin {
  explicit DamagedTwin(std::mt19937& random) {
    for (const int records : {25, 0, 2, 1, 12}) {
      std::string document = test::random_document(random, records);
      // Its root may declare one prefix twice.
      while (test::flatten_documents("tree: {'*': {$loop: d, $name: n}}", {document}, test::with_rejects())
                 .summary.rejects > 0) {
        document = test::random_document(random, records);
      }
      // What is quoted is neither mended nor counted, and ends no document.
      replace_in_root(document, "[CDATA[<r>", "[CDATA[</d><d><r>&hellip; & <r>");
      sound.push_back(document);
      counts["html_entity"] += replace_in_root(document, "é", "&eacute;");
      counts["surrogate_pair"] += replace_in_root(document, "😀", "&#55357;&#xDE00;");
      counts["bare_ampersand"] += replace_in_root(document, "&amp;", "&");
      counts["forbidden_character"] += 2 * replace_in_root(document, "1,2", "1\x0B,&#4;2");
      damaged += document + (random() % 2 == 0 ? "\n" : "");
    }
    counts["following_document"] = sound.size() - 1;
    std::erase_if(counts, [](const auto& entry) { return entry.second == 0; });
  }

  std::vector<std::string> sound;
  std::string damaged;
  std::map<std::string, std::uint64_t> counts;
};

std::string notes_on(const std::vector<RepairCount>& repairs) {
  std::string notes;
  for (const RepairCount& made : repairs) notes += made.note() + '\n';
  return notes;
}

FlattenOptions mending_all() {
  FlattenOptions options = test::with_rejects();
  options.repair = Repair::all;
  options.threads = 1;
  return options;
}

/// Runs on one thread in one piece, and expects all else to give the same.
test::Flattened flattened_in_every_way(const std::string& mapping, const std::string& file, std::mt19937& random) {
  FlattenOptions options = mending_all();
  test::Flattened expected = test::flatten_documents(mapping, {file}, options);
  for (const std::size_t threads : {1, 2, 3}) {
    options.threads = threads;
    options.piece_bytes = threads == 1 ? 1 : 30 + random() % 900;
    const test::Flattened found = test::flatten_documents(mapping, {file}, options);
    BOOST_REQUIRE_EQUAL(found.tables, expected.tables);
    BOOST_REQUIRE_EQUAL(found.rejects, expected.rejects);
    BOOST_REQUIRE_EQUAL(found.summary.documents, expected.summary.documents);
    BOOST_REQUIRE_EQUAL(notes_on(found.summary.repairs), notes_on(expected.summary.repairs));
  }
  return expected;
}

BOOST_AUTO_TEST_CASE(a_damaged_file_gives_the_rows_of_its_sound_twins_with_any_pieces_and_threads) {
  std::mt19937 random(4);
  for (const std::string& mapping : test::mappings_for_random_documents()) {
    const DamagedTwin twin(random);
    BOOST_TEST_INFO_SCOPE(mapping << '\n' << twin.damaged);
    const test::Flattened found = flattened_in_every_way(mapping, twin.damaged, random);
    BOOST_REQUIRE_EQUAL(found.tables, test::flatten_documents(mapping, twin.sound, test::with_rejects()).tables);
    BOOST_REQUIRE_EQUAL(found.tables, test::flatten_documents(mapping, {twin.damaged}, mending_all(), true).tables);
    std::map<std::string, std::uint64_t> counts;
    for (const RepairCount& made : found.summary.repairs) counts[std::string(made.name())] = made.count;
    BOOST_TEST((counts == twin.counts), notes_on(found.summary.repairs));
  }
}

BOOST_AUTO_TEST_CASE(undeclared_prefixes_and_worse_faults_do_not_depend_on_pieces_or_threads) {
  std::mt19937 random(5);
  int with_rejects = 0;
  for (const std::string& mapping : test::mappings_for_random_documents()) {
    std::string file;
    for (const int records : {20, 1, 3, 10}) {
      std::string document = test::random_document(random, records);
      if (random() % 2 == 0) document = test::mutated(document, random);
      replace_in_root(document, "<d xmlns:p='urn:p'", "<d");
      file += document;
    }
    BOOST_TEST_INFO_SCOPE(mapping << '\n' << file);
    with_rejects += flattened_in_every_way(mapping, file, random).rejects.empty() ? 0 : 1;
  }
  BOOST_TEST(with_rejects > 4);
}

BOOST_AUTO_TEST_CASE(inference_sees_the_same_in_a_damaged_file_as_in_its_sound_twins) {
  std::mt19937 random(6);
  const test::Scratch scratch;
  for (int round = 0; round < 6; ++round) {
    const DamagedTwin twin(random);
    Repairs repairs;
    InferOptions options;
    options.repair = Repair::all;
    options.quotes_samples = false;
    const std::string expected = test::inferred(scratch, twin.sound, options);
    options.repairs_made = &repairs;
    options.threads = 1 + round % 3;
    options.piece_bytes = 30 + random() % 900;
    BOOST_REQUIRE_EQUAL(test::inferred(scratch, {twin.damaged}, options), expected);
    for (const RepairCount& made : repairs.counts()) BOOST_TEST(made.count == twin.counts.at(std::string(made.name())));
    BOOST_TEST(repairs.counts().size() == twin.counts.size());
  }
}

BOOST_AUTO_TEST_CASE(a_bad_document_among_others_is_one_reject_at_its_line_in_the_file) {
  std::mt19937 random(7);
  const std::string declaration = "<?xml version='1.0'?>";
  const test::Flattened found = flattened_in_every_way(
      "tree: {d/r: {$loop: r, $column: v integer}}",
      "\n" + declaration + "<d><r>1</r></d>\n<d><r>2</x></d>\n<d><r>x</r><r>3</r></d>\n<d><r>4\n" + declaration +
          "<d><r>5</r></d>",
      random);
  BOOST_TEST(found.tables == "v\n1\n3\n5\n");
  BOOST_TEST(found.summary.rejects == 3);
  for (const char* place : {"1.xml,3,,", "1.xml,4,r,", "1.xml,6,,"}) BOOST_TEST(contains(found.rejects, place));
}

BOOST_AUTO_TEST_CASE(an_undeclared_prefix_has_the_namespace_that_the_mapping_gives_it) {
  BOOST_TEST(test::tables_of("repair: all\nnamespaces: {g: 'urn:g'}\ntree: {d/r: {$loop: r, 'g:id': id}}",
                             "<d><r><g:id>1</g:id></r><r><x:id xmlns:x='urn:g'>2</x:id></r></d>") == "id\n1\n2\n");
}

BOOST_AUTO_TEST_CASE(a_file_is_split_into_parts_only_if_repairs_leave_its_offsets) {
  const test::Scratch scratch;
  const Mapping mapping = parse_mapping("repair: all\ntree: {d/r: {$loop: r, $column: v}}");
  FlattenOptions options;
  options.piece_bytes = 100;
  std::string body;
  for (int row = 0; row < 50; ++row) body += fmt::format("<r>{}&eacute;&</r>", row);
  const std::string document = "<d>" + body + "</d>";
  for (const std::string& file : {document, document + document, " <?xml version='1.0'?>" + document,
                                  "<d>\x01" + body + "</d>", document + "x"}) {
    const std::string path = scratch.write("in.xml", file);
    test::CsvTables whole;
    test::CsvTables joined;
    flatten(mapping, std::span(&path, 1), whole.target(), options);
    const std::vector<FilePart> parts = split_file(mapping, path, 200, options);
    for (const FilePart& part : parts) flatten(mapping, part, joined.target(), options);
    BOOST_TEST(joined.text() == whole.text());
    BOOST_TEST((parts.size() > 1) == (file == document));
  }
}

struct BrokenFiles : test::Scratch {
  BrokenFiles() {
    write("m.yaml", "tree: {d/r: {$loop: r, $column: v}}");
    write("safe.xml", "<d>\n<r>&eacute;&eacute;</r></d>");
    write("all.xml", "<d><r>a & b</r></d>");
    write("d.dtd", "<!ELEMENT d (r*)><!ELEMENT r (#PCDATA)>");
    write("r.csv", "v\nnew\n");
  }
};

BOOST_FIXTURE_TEST_CASE(each_command_that_mends_says_so, BrokenFiles) {
  for (const std::string command : {"flatten safe.xml -m m.yaml", "flatten safe.xml", "preview safe.xml --limit 1",
                                    "infer safe.xml", "convert safe.xml --from m.yaml --to m.yaml"}) {
    const Outcome outcome = run("xmlmap " + command);
    BOOST_TEST(contains(outcome.err, "repair: read 2 named characters as in HTML, first at safe.xml:2"), command);
    BOOST_TEST(run("xmlmap " + command + " --repair none").status == 1, command);
    if (command.starts_with("preview")) continue;
    BOOST_TEST(test::output_of(*this, "xmlmap " + command + " --report r.json > out && python3 -c \"import json; " +
                                          "print(*json.load(open('r.json'))['repairs'][0].values())\"") ==
               "html_entity 2 safe.xml 2\n");
  }
}

BOOST_FIXTURE_TEST_CASE(validation_and_append_mend_nothing, BrokenFiles) {
  write("all.yaml", "repair: all\n" + read("m.yaml"));
  for (const char* command :
       {"validate safe.xml --schema d.dtd -m all.yaml", "build r.csv -m all.yaml -o safe.xml --append",
        "flatten safe.xml -m all.yaml --schema d.dtd --validate"}) {
    const Outcome outcome = run(std::string("xmlmap ") + command);
    BOOST_TEST((outcome.status == 1 && contains(outcome.out + outcome.err, "&eacute; is not declared")), command);
  }
  BOOST_TEST(test::output_of(*this, "xmlmap flatten safe.xml -m m.yaml --schema d.dtd --validate --repair safe") ==
             "v\néé\n");
}

BOOST_FIXTURE_TEST_CASE(a_mapping_that_was_inferred_with_all_repairs_keeps_them, BrokenFiles) {
  BOOST_TEST(contains(test::output_of(*this,
                                      "xmlmap infer all.xml --repair all -o i.yaml && xmlmap flatten all.xml -m "
                                      "i.yaml && xmlmap infer all.xml --extend i.yaml"),
                      "a & b"));
}

BOOST_FIXTURE_TEST_CASE(documents_in_a_column_are_mended_and_may_follow_each_other, BrokenFiles) {
  write("e.yaml", "embedded: {column: x, keep: [id]}\n" + read("m.yaml"));
  write("e.csv", "id,x\n1,<d><r>a</r></d>\n2,<d><r>&deg;</r></d><d><r>c</r></d>\n");
  const Outcome outcome = run("xmlmap flatten e.csv -m e.yaml");
  BOOST_TEST(outcome.out == "id,v\n1,a\n2,°\n2,c\n");
  BOOST_TEST(contains(outcome.err, "as in HTML, at e.csv:3"));
}

BOOST_FIXTURE_TEST_CASE(a_stated_encoding_is_checked_and_is_that_of_the_input_alone, BrokenFiles) {
  write("latin.xml", "<d><r>\xE9</r></d>");
  BOOST_TEST(run("xmlmap flatten latin.xml -m m.yaml --xml-encoding nonesuch --rejects bad.csv").status == 2);
  write("records.yaml", read("m.yaml") + "\ntables: {r: {record: R}}");
  BOOST_TEST(test::output_of(*this, "xmlmap convert latin.xml --from m.yaml --to records.yaml --xml-encoding latin1") ==
             "R,é\n");
}

BOOST_AUTO_TEST_SUITE_END()
