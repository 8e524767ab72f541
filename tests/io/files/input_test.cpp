#include "io/files/input.hpp"

#include <boost/test/unit_test.hpp>
#include <fmt/core.h>

#include "io/files/names.hpp"
#include "io/files/packed/gzip.hpp"
#include "tests/io/tables/table_support.hpp"

namespace xmlmap::test {

BOOST_AUTO_TEST_SUITE(input_files)

std::string all_of(ByteSource& source, std::size_t piece_bytes = 4096) {
  ByteBuffer bytes;
  while (source.read_more(bytes, piece_bytes)) {
  }
  return std::string(bytes.view());
}

struct Inputs : Scratch {
  Inputs() {
    write("in/a.xml", "<a/>");
    write("in/b.xml", "<b/>");
  }

  /// "name=content" for each document, and then the notes.
  [[nodiscard]] std::string documents(const std::string& name, const InputOptions& options = {}) const {
    const std::vector<std::string> paths = {path(name)};
    const std::unique_ptr<DocumentSource> source = open_documents(paths, options);
    std::string shown;
    while (const std::optional<Document> document = source->next()) {
      shown += document->name + '=' + all_of(*document->open()) + ' ';
    }
    for (const std::string& note : source->notes()) shown += note;
    for (std::size_t at = 0; (at = shown.find(path())) != std::string::npos;) shown.erase(at, path().size());
    return shown;
  }

  [[nodiscard]] Error refusal_of(const std::string& name, const InputOptions& options = {}) const {
    return error_of([&] { return documents(name, options); });
  }
};

BOOST_FIXTURE_TEST_CASE(a_folder_gives_its_xml_files_in_name_order_and_counts_the_rest, Inputs) {
  output_of(*this, "gzip in/a.xml; echo -n '<c/>' > in/C.XML; touch in/notes.txt in/.hidden.xml; mkdir in/sub.xml");
  BOOST_TEST(documents("in") ==
             "in/C.XML=<c/> in/a.xml.gz=<a/> in/b.xml=<b/> in: passed over 2 other files: notes.txt, sub.xml; "
             "--recursive reads subfolders");
  BOOST_TEST(refusal_of("in/sub.xml").cause() == "has no *.xml file");
}

BOOST_FIXTURE_TEST_CASE(a_missing_file_is_an_error_with_the_nearest_name, Inputs) {
  write("orders.xml", "");
  BOOST_TEST(refusal_of("ordres.xml").hint() == "did you mean " + path("orders.xml") + "?");
}

BOOST_FIXTURE_TEST_CASE(compression_is_told_by_content_and_streams_may_follow_each_other, Inputs) {
  for (const std::string tool : {"gzip", "zstd", "bzip2", "xz"}) {
    output_of(*this, fmt::format("({0} < in/a.xml; {0} < in/b.xml) > x.xml; {0} < /dev/null > none", tool));
    BOOST_TEST(documents("x.xml") == "x.xml=<a/><b/> ");
    BOOST_TEST(all_of(*open_input(path("x.xml")), 1) == "<a/><b/>");
    BOOST_TEST(read_whole(path("none")) == "");
  }
}

BOOST_FIXTURE_TEST_CASE(members_of_an_archive_have_their_own_names, Inputs) {
  output_of(*this, R"(mv in/b.xml in/é.xml; gzip in/é.xml; echo -n '<g/>' | tee in/c.gpx in/s.xsd in/._a.xml
                      echo hello > in/read.me; list='in/a.xml in/._a.xml in/read.me in/é.xml.gz in/s.xsd in/c.gpx'
                      LC_ALL=C.UTF-8 zip -q x.zip $list; tar cf x.tar $list; tar czf x.tgz $list; gzip < x.zip > x.gz)");
  for (const std::string name : {"x.zip", "x.tar", "x.tgz", "x.gz"}) {
    BOOST_TEST(documents(name) == "in/a.xml=<a/> in/é.xml.gz=<b/> in/c.gpx=<g/> " + name +
                                      ": passed over 2 other files: in/read.me, in/s.xsd");
  }
}

BOOST_FIXTURE_TEST_CASE(a_zip_may_come_through_a_pipe, Inputs) {
  write("m.yaml", "tree: {'a|b': {$loop: r, $file: file}}");
  BOOST_TEST(output_of(*this, "zip -q - in/a.xml in/b.xml | xmlmap flatten - -m m.yaml") ==
             "file\nin/a.xml\nin/b.xml\n");
}

BOOST_FIXTURE_TEST_CASE(a_table_may_be_the_only_member_of_an_archive, Inputs) {
  output_of(*this, "zip -q one.zip in/a.xml; zip -qr two.zip in");
  BOOST_TEST(read_whole(path("one.zip")) == "<a/>");
  BOOST_TEST(contains(error_of([&] { return read_whole(path("two.zip")); }).cause(), "several files"));
}

BOOST_FIXTURE_TEST_CASE(a_file_that_is_cut_off_anywhere_is_an_error, Inputs) {
  output_of(*this, "for tool in gzip zstd bzip2 xz; do $tool < in/a.xml > $tool; done; zip -qr zip in; tar czf tgz in");
  for (const char* name : {"gzip", "zstd", "bzip2", "xz", "zip.zip", "tgz"}) {
    const std::string whole = read(name);
    for (std::size_t size = 15; size < whole.size(); size += 1 + whole.size() / 60) {
      write("cut", whole.substr(0, size));
      BOOST_TEST_CONTEXT(name << " at " << size) { BOOST_TEST(refusal_of("cut").cause().starts_with("cannot unpack")); }
    }
  }
}

BOOST_FIXTURE_TEST_CASE(a_tar_that_ends_between_two_members_is_cut_off, Inputs) {
  output_of(*this, "tar cf x.tar in/a.xml in/b.xml; head -c 1024 x.tar > cut.tar");
  BOOST_TEST(refusal_of("cut.tar").cause() == "cannot unpack: it is cut off");
}

BOOST_FIXTURE_TEST_CASE(a_changed_byte_fails_the_checksum, Inputs) {
  output_of(*this, "gzip -k in/a.xml; zip -q0 x.zip in/a.xml; sed -i 's|<a/>|<x/>|' x.zip");
  BOOST_TEST(refusal_of("x.zip").cause().starts_with("cannot unpack"));
  std::string packed = read("in/a.xml.gz");
  packed[packed.size() - 5] ^= 1;
  write("x.gz", packed);
  BOOST_TEST(refusal_of("x.gz").cause() == "cannot unpack: its checksum is wrong");
}

BOOST_FIXTURE_TEST_CASE(an_encrypted_zip_says_so, Inputs) {
  output_of(*this, "zip -q -P word x.zip in/a.xml");
  BOOST_TEST(refusal_of("x.zip").cause() == "is encrypted");
}

BOOST_FIXTURE_TEST_CASE(ten_megabytes_may_always_be_unpacked_and_more_only_in_proportion, Inputs) {
  output_of(*this, "head -c 10000000 /dev/zero | zstd > at; head -c 10000001 /dev/zero | zstd > past");
  BOOST_TEST(read_whole(path("at")).size() == 10'000'000);
  BOOST_TEST((refusal_of("past").code() == ErrorCode::limit));
  BOOST_TEST(all_of(*open_input(path("past"), {.limits = {.archive_expansion = 1'000'000}})).size() == 10'000'001);
}

BOOST_AUTO_TEST_CASE(gzip_gives_the_same_bytes_however_it_is_fed) {
  std::string content;
  for (int i = 0; i < 60'000; ++i) content += std::to_string(i * 7);
  const auto packed_in = [&](std::size_t piece_bytes) {
    std::string packed;
    const auto sink = gzip_sink(std::make_unique<StringSink>(packed));
    for (std::size_t at = 0; at < content.size(); at += piece_bytes) sink->write(content.substr(at, piece_bytes));
    sink->finish();
    return packed;
  };
  const std::string packed = packed_in(1'000);
  BOOST_TEST((packed == packed_in(content.size())));
  BOOST_TEST((all_of(*gzip_source(std::make_unique<MemorySource>(packed), "x"), 777) == content));
}

BOOST_FIXTURE_TEST_CASE(a_file_that_shrinks_while_it_is_read_is_an_error, Inputs) {
  const std::unique_ptr<ByteSource> source = open_input(path("in/a.xml"));
  std::filesystem::resize_file(path("in/a.xml"), 2);
  BOOST_TEST(contains(error_of([&] { return all_of(*source); }).cause(), "ended after 2 of 4 bytes"));
}

BOOST_FIXTURE_TEST_CASE(progress_ends_at_the_stored_size, Inputs) {
  output_of(*this, "gzip in/a.xml; zip -q in/c.xml.zip in/b.xml");
  ReadProgress progress;
  BOOST_TEST(contains(documents("in", {.progress = &progress}), "in/b.xml=<b/> in/b.xml=<b/>"));
  BOOST_TEST(progress.total == 4 + read("in/a.xml.gz").size() + read("in/c.xml.zip").size());
  BOOST_TEST(progress.done == progress.total);
}

BOOST_AUTO_TEST_CASE(a_name_that_is_no_utf8_is_spelt_out) { BOOST_TEST(input_name("caf\xE9 é.xml") == "caf%E9 é.xml"); }

BOOST_AUTO_TEST_CASE(an_address_is_shown_without_its_password) {
  BOOST_TEST(without_password("mysql://ann:secret@host:3306/shop") == "mysql://ann:***@host:3306/shop");
  BOOST_TEST(without_password("mysql://ann:se@c/ret@host/shop") == "mysql://ann:***@host/shop");
  BOOST_TEST(without_password("mysql://ann:se?cret@host/shop") == "mysql://ann:***");
  BOOST_TEST(without_password("postgresql://host:5432/shop?password=secret") == "postgresql://host:5432/shop");
  BOOST_TEST(without_password("host=h password=secret") == "host=h ");
  BOOST_TEST(without_password("a:b@c.db") == "a:b@c.db");
}

BOOST_FIXTURE_TEST_CASE(a_later_stream_that_is_cut_or_damaged_is_refused_in_every_packing, Inputs) {
  for (const std::string packer : {"gzip", "bzip2", "xz", "zstd"}) BOOST_TEST_CONTEXT(packer) {
      const std::string first = output_of(*this, "printf '<a>' | " + packer);
      const std::string second = output_of(*this, "printf '</a>' | " + packer);
      write("p", first + second);
      BOOST_TEST(documents("p") == "p=<a></a> ");
      for (std::size_t size = 1; size < second.size(); ++size) {
        write("p", first + second.substr(0, size));
        BOOST_CHECK_THROW(std::ignore = documents("p"), Error);
      }
      write("p", first + 'X' + second.substr(1));
      BOOST_TEST(refusal_of("p").cause().starts_with("cannot unpack"));
    }
}

BOOST_FIXTURE_TEST_CASE(zeros_may_follow_an_archive_but_no_further_members, Inputs) {
  output_of(*this, "tar -cf a.tar in/a.xml; tar -cf b.tar in/b.xml; cat a.tar b.tar > ab.tar");
  BOOST_TEST(refusal_of("ab.tar").cause() == "cannot unpack: other bytes follow the end of the archive");
  write("p", output_of(*this, "bzip2 < in/a.xml") + std::string(100, '\0'));
  BOOST_TEST(documents("p") == "p=<a/> ");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace xmlmap::test
