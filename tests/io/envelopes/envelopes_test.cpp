#include <boost/test/unit_test.hpp>
#include <fmt/core.h>

#include "io/files/input.hpp"
#include "io/files/names.hpp"
#include "tests/io/envelopes/sample_pdf.hpp"
#include "tests/io/tables/table_support.hpp"

namespace xmlmap::test {

BOOST_AUTO_TEST_SUITE(envelopes)

const std::string signer_note = " signed files are checked against their signatures, but who signed them is not judged";

struct Arrivals : Scratch {
  Arrivals() {
    write("a.xml", "<a>1</a>");
    write("m.yaml", "tree: {a: {$loop: a, $column: v}}");
  }

  /// Runs commands in which `sign FILE OPTION…` writes a signed file.
  void make(const std::string& commands) const {
    output_of(*this, R"(set -e
        key() { test -f $1.key || openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=$1 \
                                    -keyout $1.key -out $1.pem; }
        sign() { key one; openssl cms -sign -binary -nodetach -signer one.pem -inkey one.key -outform DER -in "$@"; }
        )" + commands);
  }

  /// "name=content" or "name: cause" for each document, and then the notes.
  [[nodiscard]] std::string documents(const std::string& name, const InputOptions& options = {}) const {
    const std::vector<std::string> paths = {path(name)};
    const std::unique_ptr<DocumentSource> source = open_documents(paths, options);
    std::string shown;
    while (const std::optional<Document> document = source->next()) {
      try {
        ByteBuffer bytes;
        document->open()->read_more(bytes, 1 << 10);
        shown += fmt::format(" {}={}", document->name, bytes.view());
      } catch (const Error& error) {
        BOOST_TEST((error.code() == ErrorCode::malformed || error.code() == ErrorCode::limit));
        shown += fmt::format(" {}: {}", document->name, error.cause());
      }
    }
    for (const std::string& note : source->notes()) shown += ' ' + note;
    for (std::size_t at = 0; (at = shown.find(path())) != std::string::npos;) shown.erase(at, path().size());
    return shown.substr(1);
  }

  [[nodiscard]] std::string deflated(const std::string& text) const {
    write("plain", text);
    return output_of(*this,
                     "python3 -c 'import sys, zlib; sys.stdout.buffer.write(zlib.compress(open(\"plain\", "
                     "\"rb\").read()))'");
  }
};

BOOST_FIXTURE_TEST_CASE(a_signed_file_is_read_in_each_form_and_under_any_name, Arrivals) {
  make(R"(sign a.xml > der.xml.p7m; sign a.xml -stream > ber.p7m; sign a.xml -noattr > bare.xml
          sign a.xml -outform PEM | sed 's/$/\r/' > pem.P7M; sign a.xml -outform SMIME > smime.p7m
          base64 -w0 ber.p7m | tr -d = > line.txt; base64 der.xml.p7m > wrapped.xml; sign wrapped.xml > twice.xml.p7m.p7m
          key two; sign a.xml -signer two.pem -inkey two.key > both.p7m; (cat der.xml.p7m; printf '\r\n\0') > padded.p7m
          gzip < a.xml > a.gz; sign a.gz | gzip > packed.p7m.gz)");
  for (const std::string name : {"der.xml.p7m", "ber.p7m", "bare.xml", "pem.P7M", "smime.p7m", "line.txt",
                                 "wrapped.xml", "twice.xml.p7m.p7m", "both.p7m", "padded.p7m", "packed.p7m.gz"}) {
    BOOST_TEST(documents(name) == fmt::format("{}=<a>1</a>{}", name, signer_note));
  }
  BOOST_TEST(output_of(*this, "cat ber.p7m | xmlmap flatten - -m m.yaml") == "v\n1\n");
}

BOOST_FIXTURE_TEST_CASE(a_signed_file_that_was_changed_or_cut_is_refused, Arrivals) {
  make(R"(sign a.xml > x.p7m; sign a.xml -noattr > bare.p7m; cat x.p7m x.p7m > two.p7m
          openssl cms -sign -binary -signer one.pem -inkey one.key -outform DER -in a.xml > detached.p7m
          openssl cms -encrypt -binary -aes256 -outform DER -in a.xml one.pem > secret.p7m)");
  for (const char* name : {"x.p7m", "bare.p7m"}) {
    const std::string whole = read(name);
    for (const std::size_t at : {whole.find("<a>1") + 3, whole.size() - 1}) {
      std::string changed = whole;
      changed[at] ^= 2;
      write("changed.p7m", changed);
      BOOST_TEST(documents("changed.p7m") == "changed.p7m: the content does not match its signature");
    }
    for (std::size_t size = 0; size < whole.size(); size += 37) {
      write("cut/x.p7m", whole.substr(0, size));
      BOOST_TEST(documents("cut").starts_with("cut/x.p7m: cannot open the signed file: it is cut off"));
    }
  }
  BOOST_TEST(contains(documents("two.p7m"), "other bytes follow"));
  BOOST_TEST(contains(documents("detached.p7m"), "only the signature"));
  BOOST_TEST(contains(documents("secret.p7m"), "encrypted"));
}

BOOST_FIXTURE_TEST_CASE(signed_attributes_may_be_stored_in_another_order_than_they_were_signed_in, Arrivals) {
  make("sign a.xml > x.p7m");
  std::string file = read("x.p7m");
  // The content type and the signing time, which take 26 and 30 bytes.
  const auto first = file.begin() + static_cast<std::ptrdiff_t>(file.find("\x30\x18\x06\x09\x2A\x86\x48"));
  std::rotate(first, first + 26, first + 56);
  write("x.p7m", file);
  BOOST_TEST(documents("x.p7m") == "x.p7m=<a>1</a>" + signer_note);
}

BOOST_FIXTURE_TEST_CASE(a_pdf_gives_its_invoice_or_else_all_of_its_xml, Arrivals) {
  using Place = PdfAttachment::Place;
  write("x.pdf", pdf_with({{"hours.xml", "<h/>"}, {"ZUGFeRD-invoice.xml", deflated("<i/>"), "/FlateDecode"}}));
  BOOST_TEST(documents("x.pdf") == "x.pdf/ZUGFeRD-invoice.xml=<i/> x.pdf: passed over 1 other file: hours.xml");
  BOOST_TEST(documents("x.pdf", {.include = {"hours.xml"}}) == "x.pdf/hours.xml=<h/>");
  BOOST_TEST(documents("", {.include = {"*.pdf/z*"}, .strict = true}) == "x.pdf/ZUGFeRD-invoice.xml=<i/>");
  write("x.pdf", pdf_with({{"zugferd-invoice.xml", "<i/>"}, {"factur-x.xml", "<i/>"}}));
  BOOST_TEST(documents("x.pdf").starts_with("x.pdf/factur-x.xml=<i/> x.pdf: passed over"));
  write("x.pdf", pdf_with({{"1.xml", "<a/>"},
                           {"logo.png", "PNG"},
                           {"../2.xml", "3C622F3E>", "/ASCIIHexDecode", Place::associated_files},
                           {"3", "<c/>", "", Place::annotation}}));
  BOOST_TEST(documents("x.pdf") ==
             "x.pdf/1.xml=<a/> x.pdf/2.xml=<b/> x.pdf/3=<c/> x.pdf: passed over 1 other file: logo.png");
}

BOOST_FIXTURE_TEST_CASE(a_pdf_without_xml_is_passed_over_only_if_it_could_be_opened_and_was_not_named, Arrivals) {
  write("in/a.xml", "<a/>");
  write("in/x.pdf", pdf_with({}));
  BOOST_TEST(documents("in") == "in/a.xml=<a/> in: passed over 1 other file: x.pdf");
  BOOST_TEST(documents("in/x.pdf").starts_with("in/x.pdf: has no XML attached"));
  BOOST_TEST(documents_in_folder(path("in")) == std::vector{path("in/a.xml")});

  const std::string packed = deflated("<i>" + std::string(100, 'x') + "</i>");
  const std::string whole = pdf_with({{"factur-x.xml", packed, "/FlateDecode"}});
  for (const std::string& file : {std::string(), whole.substr(0, whole.size() - 9), std::string("%PDF-1.4\n%%EOF\n"),
                                  pdf_with({{"factur-x.xml", packed.substr(0, 12), "/FlateDecode"}}),
                                  pdf_with({{"factur-x.xml", packed, "/Unknown"}})}) {
    write("in/x.pdf", file);
    BOOST_TEST(contains(documents("in"), ": cannot open the PDF: "), file);
  }
  std::string shifted = whole;
  write("in/x.pdf", shifted.insert(9, "% The offsets are wrong now.\n"));
  BOOST_TEST(contains(documents("in"), "factur-x.xml=<i>xx"));
}

BOOST_FIXTURE_TEST_CASE(archives_and_envelopes_lie_in_each_other_to_a_limit, Arrivals) {
  write("i.pdf", pdf_with({{"factur-x.xml", "<i/>"}}));
  make(R"(sign i.pdf > i.pdf.p7m; echo text > t.txt; sign t.txt > t.txt.p7m; zip -q book.xlsx a.xml
          zip -q 1.zip a.xml i.pdf.p7m t.txt.p7m book.xlsx; tar czf 2.tgz 1.zip; sign 2.tgz > 3.p7m; zip -q 4.zip 3.p7m)");
  BOOST_TEST(documents("4.zip", {.limits = {.archive_depth = 6}}) ==
             "3.p7m/1.zip/a.xml=<a>1</a> 3.p7m/1.zip/i.pdf.p7m/factur-x.xml=<i/> 4.zip: passed over 2 other files: "
             "3.p7m/1.zip/t.txt.p7m, 3.p7m/1.zip/book.xlsx" +
                 signer_note);
  BOOST_TEST(contains(failure_of(*this, "xmlmap infer 4.zip --max-archive-depth 5"), "--max-archive-depth"));
  BOOST_TEST(contains(failure_of(*this, "xmlmap infer i.pdf --max-value 100"), "--max-value"));
}

BOOST_FIXTURE_TEST_CASE(all_layers_count_against_the_size_of_the_stored_file, Arrivals) {
  write("big.xml", fmt::format("<a>{:11000000}</a>", ""));
  write("twice.pdf", pdf_with({{"a.xml", deflated(deflated(read("big.xml"))), "/FlateDecode /FlateDecode"}}));
  write("once.pdf", pdf_with({{"a.xml", deflated(read("big.xml")), "/FlateDecode"}}));
  make("zip -q 1.zip big.xml; zip -qn : 2.zip 1.zip; zip -q pdf.zip once.pdf");
  for (const std::string input : {"2.zip", "twice.pdf", "pdf.zip", "once.pdf --max-archive-expansion 10"}) {
    BOOST_TEST(contains(failure_of(*this, "xmlmap flatten -m m.yaml " + input), "--max-archive-expansion"), input);
  }
  output_of(*this, "xmlmap flatten 2.zip twice.pdf -m m.yaml -o t.csv --max-archive-expansion 1000000");
}

BOOST_FIXTURE_TEST_CASE(an_envelope_that_cannot_be_opened_is_a_reject, Arrivals) {
  make(
      "mkdir in; sign a.xml > in/1.xml.p7m; head -c 99 in/1.xml.p7m | tee in/2.xml.p7m > 3.p7m; zip -q in/4.zip 3.p7m "
      "a.xml");
  for (const std::string mapping : {" -m m.yaml", ""}) {
    const Outcome outcome = run("xmlmap flatten in --rejects bad.csv" + mapping);
    BOOST_TEST((outcome.status == 3 && contains(outcome.err, "a: 2 rows")), outcome.err);
    BOOST_TEST((contains(read("bad.csv"), "\nin/2.xml.p7m,") && contains(read("bad.csv"), "\n3.p7m,")));
  }
  write("a.csv", "v\n2\n");
  BOOST_TEST(contains(failure_of(*this, "xmlmap build a.csv -m m.yaml -o in/1.xml.p7m --append", 2), "signed file"));
}

BOOST_FIXTURE_TEST_CASE(patterns_pick_files_in_folders_and_archives, Arrivals) {
  make(R"(mkdir -p in/01 in/02/deep; cp a.xml in/01/DAY.xml; cp a.xml in/02/deep/track.gpx; cp a.xml in/index.xml
          gzip < a.xml > in/02/day.xml.gz; ln -s 01 in/latest; ln -s .. in/02/up; cp a.xml day.xml; zip -q in/z.zip day.xml a.xml)");
  const auto names = [&](std::vector<std::string> include) {
    std::string shown = documents("in", {.recursive = true, .include = std::move(include)});
    for (std::size_t at = 0; (at = shown.find("=<a>1</a>")) != std::string::npos;) shown.erase(at, 9);
    return shown;
  };
  BOOST_TEST(
      names({}) ==
      "in/01/DAY.xml in/02/day.xml.gz in/index.xml day.xml a.xml in: passed over 1 other file: 02/deep/track.gpx");
  BOOST_TEST(names({"day*.xml"}) == "in/01/DAY.xml in/02/day.xml.gz day.xml");
  BOOST_TEST(names({"*.gpx", "*.zip"}) == "in/02/deep/track.gpx day.xml a.xml");
  BOOST_TEST(names({"02/**/*"}) == "in/02/day.xml.gz in/02/deep/track.gpx");
  BOOST_TEST(error_of([&] { return names({"none"}); }).cause() == "has no XML file that --include picks");
  BOOST_TEST(documents("in/index.xml", {.include = {"none"}}) == "in/index.xml=<a>1</a>");
  BOOST_TEST(contains(documents("in"), "--recursive"));
}

BOOST_FIXTURE_TEST_CASE(strict_refuses_to_pass_a_file_over_unless_a_pattern_leaves_it_out, Arrivals) {
  make("mkdir in; cp a.xml in; echo text > in/read.me; zip -qr in.zip in");
  for (const std::string command :
       {"flatten in -m m.yaml", "flatten in.zip", "convert in.zip --from m.yaml --to m.yaml"}) {
    BOOST_TEST(contains(failure_of(*this, "xmlmap " + command + " --strict"), "read.me: would be passed over"));
    output_of(*this, "xmlmap " + command + " --strict --include '*.xml'");
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace xmlmap::test
