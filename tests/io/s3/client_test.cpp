#include <boost/test/unit_test.hpp>

#include <algorithm>
#include <random>

#include "io/files/input.hpp"
#include "io/files/names.hpp"
#include "io/files/output.hpp"
#include "io/files/store.hpp"
#include "io/files/stored_file.hpp"
#include "tests/io/s3/mock_store.hpp"

namespace xmlmap::test {
namespace {

using Request = MockStore::Request;
using Treatment = MockStore::Treatment;
using enum MockStore::Delivery;

struct WithClient : WithMockStore {
  [[nodiscard]] static std::string error_reading(const std::string& address) {
    return error_of([&] { static_cast<void>(read_whole(address)); }).what();
  }

  [[nodiscard]] std::size_t count_requests(const std::function<bool(const Request&)>& holds) const {
    return std::ranges::count_if(store.requests(), holds);
  }

  static void add(OutputFiles& files, const std::string& address, std::string_view content) {
    const std::unique_ptr<ByteSink> sink = files.create(address);
    sink->write(content);
    sink->finish();
  }
};

bool completes_upload(const Request& request) { return request.method == "POST" && request.query.contains("uploadId"); }

}  // namespace

BOOST_FIXTURE_TEST_SUITE(store_client, WithClient)

BOOST_AUTO_TEST_CASE(a_listing_has_all_pages_in_name_order_whatever_their_size) {
  store.reset({});
  for (const char* key :
       {"in/", "in/.hidden", "in/a b+c%&<\1.xml", "in/a.xml", "in/a/deep.xml", "in/z.xml", "inner.xml"}) {
    store.put(key, "x");
  }
  const std::vector<std::string> expected = {"a", "a b+c%&<\1.xml", "a.xml", "z.xml"};
  for (const std::size_t entries : {1, 2, 1000}) {
    store.set_page_size(entries);
    BOOST_TEST(list_folder("s3://feeds/in") == expected);
  }
  BOOST_TEST(read_whole(folder_entries("s3://feeds/in/")[1].path) == "x");
  BOOST_TEST((is_folder("s3://feeds/in") && !is_folder("s3://feeds/inn") && !status_of("s3://feeds/inn")));
}

BOOST_AUTO_TEST_CASE(a_listing_goes_on_past_an_empty_page_and_is_never_taken_in_part) {
  const auto first_page_is = [&](const std::string& xml) {
    store.treat([xml](Request& request) {
      return request.query.contains("continuation-token") ? Treatment() : Treatment{replacement, {200, xml}};
    });
  };
  const std::string truncated = "<ListBucketResult><IsTruncated>true</IsTruncated>";
  first_page_is(truncated + "<NextContinuationToken>a</NextContinuationToken></ListBucketResult>");
  BOOST_TEST(list_folder("s3://feeds/in/").size() == 1);
  for (const std::string& xml : {truncated + "</ListBucketResult>", truncated, std::string("<html>Sign in</html>")}) {
    first_page_is(xml);
    BOOST_TEST(contains(error_of([] { static_cast<void>(list_folder("s3://feeds/in/")); }).what(), "cannot list"));
  }
}

BOOST_AUTO_TEST_CASE(a_busy_store_is_asked_again_after_longer_and_longer_pauses) {
  settings.set("AWS_MAX_ATTEMPTS", "4");
  std::vector<std::chrono::steady_clock::time_point> times;
  store.treat([&](Request&) {
    times.push_back(std::chrono::steady_clock::now());
    return MockStore::refusal(503, "SlowDown", "Please reduce your request rate.");
  });
  BOOST_TEST(error_reading("s3://feeds/in/a.xml") ==
             "s3://feeds/in/a.xml: cannot open: Please reduce your request rate. (SlowDown), after 4 attempts\n"
             "  hint: run again later, or raise AWS_MAX_ATTEMPTS");
  BOOST_TEST_REQUIRE(store.requests().size() == 4);
  for (int gap = 0; gap < 3; ++gap) BOOST_TEST((times[gap + 1] - times[gap] >= std::chrono::milliseconds(50 << gap)));
}

BOOST_AUTO_TEST_CASE(a_refusal_is_not_repeated_and_shows_no_secret) {
  settings.set("AWS_SESSION_TOKEN", "token-of-the-day");
  store.treat([](Request& request) {
    return MockStore::refusal(403, "AccessDenied",
                              "Not " + request.headers["x-amz-security-token"] + " or made-up/secret+key.");
  });
  BOOST_TEST(contains(error_reading("s3://feeds/in/a.xml"), "cannot open: Not *** or ***. (AccessDenied)"));
  BOOST_TEST_REQUIRE(store.requests().size() == 1);
  BOOST_TEST(contains(store.requests()[0].headers["authorization"], ";x-amz-security-token"));
}

BOOST_AUTO_TEST_CASE(a_bucket_in_another_region_is_signed_for_that) {
  store.treat([](Request& request) {
    if (contains(request.headers["authorization"], "/eu-north-1/s3/")) return Treatment();
    return Treatment{replacement,
                     {400, "<Error><Code>AuthorizationHeaderMalformed</Code><Region>eu-north-1</Region></Error>"}};
  });
  BOOST_TEST(regular_file_at("s3://north/in/a.xml").has_value());
  const std::size_t to_learn_it = store.requests().size();
  BOOST_TEST(read_whole("s3://north/in/a.xml").starts_with("<d>"));
  BOOST_TEST(store.requests().size() == to_learn_it + 1);
}

BOOST_AUTO_TEST_CASE(credentials_that_expire_during_a_download_are_read_again) {
  settings.set("AWS_ACCESS_KEY_ID", "");
  settings.set("AWS_SECRET_ACCESS_KEY", "");
  const std::string keys = "[default]\naws_access_key_id = id\naws_secret_access_key = secret\naws_session_token = ";
  settings.write("credentials", keys + "first");
  store.treat([&](Request& request) {
    settings.write("credentials", keys + "second");
    if (!request.headers.contains("range")) return Treatment{cut_midway};
    return request.headers["x-amz-security-token"] == "first" ? MockStore::refusal(400, "ExpiredToken") : Treatment();
  });
  BOOST_TEST(read_whole("s3://feeds/in/a.xml") == store.objects().at("in/a.xml"));
}

BOOST_AUTO_TEST_CASE(a_download_goes_on_where_it_broke_for_as_long_as_it_makes_progress) {
  settings.set("AWS_MAX_ATTEMPTS", "2");
  store.put("big", numbered_bytes(300'000));
  int cuts = 4;
  store.treat([&](Request&) { return Treatment{cuts-- > 0 ? cut_midway : whole}; });
  BOOST_TEST((read_whole("s3://feeds/big") == numbered_bytes(300'000)));
  BOOST_TEST(store.requests().at(1).headers["range"] == "bytes=150000-299999");
  store.put("byte", "x");
  store.treat([&](Request&) { return Treatment{cut_midway}; });
  BOOST_TEST(contains(error_reading("s3://feeds/byte"), "cannot read"));
}

BOOST_AUTO_TEST_CASE(two_versions_of_an_object_are_never_mixed) {
  enum Change { replaced, replaced_without_if_match, deleted, range_ignored };
  for (const Change change : {replaced, replaced_without_if_match, deleted, range_ignored}) {
    store.put("a", "the first version");
    store.treat([&](Request& request) {
      if (!request.headers.contains("range")) return Treatment{cut_midway};
      if (change == replaced || change == replaced_without_if_match) store.put("a", "the other version");
      if (change == deleted) store.reset({});
      request.headers.erase(change == replaced_without_if_match ? "if-match" : change == range_ignored ? "range" : "");
      return Treatment();
    });
    BOOST_TEST(contains(error_reading("s3://feeds/a"),
                        change == range_ignored ? "not the range" : "changed while it was read"));
  }
  store.treat();
  const FileStatus before = status_of("s3://feeds/a").value();
  ByteBuffer range;
  open_range("s3://feeds/a", before, 4, 9)->read_more(range, 100);
  BOOST_TEST(range.view() == "first");
  store.put("a", "the other version");
  BOOST_TEST(error_of([&] { static_cast<void>(open_range("s3://feeds/a", before, 4, 9)); }).cause() ==
             "changed while it was read");
}

BOOST_AUTO_TEST_CASE(a_slow_store_is_read_in_ranges_side_by_side_and_any_of_them_may_fail) {
  const std::string content = numbered_bytes(50'000'000);
  store.put("big", content);
  store.treat([ranges = 0](Request& request) mutable {
    ranges += request.headers.contains("range") ? 1 : 0;
    return ranges == 2 ? MockStore::refusal(500, "InternalError") : Treatment{ranges == 3 ? cut_midway : slow};
  });
  BOOST_TEST((read_whole("s3://feeds/big") == content));
  BOOST_TEST(store.requests().size() > 4);
}

BOOST_AUTO_TEST_CASE(small_objects_are_fetched_ahead_once_each_and_read_in_order) {
  store.reset({{"in/skipped.xml", "<d><o id='0'/></d>"}});
  std::string expected = "id\n";
  for (int id = 100; id < 160; ++id) {
    store.put("in/" + std::to_string(id / 10) + "/o" + std::to_string(id) + ".xml",
              "<d><o id='" + std::to_string(id) + "'/></d>");
    expected += std::to_string(id) + '\n';
  }
  store.set_page_size(7);
  const std::string flatten =
      "xmlmap flatten s3://feeds/in --recursive --include 'o*.xml' -m m.yaml --table orders --threads ";
  for (const char* threads : {"1", "3"}) {
    store.treat();
    BOOST_TEST(run(flatten + threads).out == expected);
    BOOST_TEST(count_requests([](const Request& request) { return request.key.ends_with(".xml"); }) == 60);
  }
  // The first is refused until the second has been asked for.
  store.treat([is_ahead = false](Request& request) mutable {
    is_ahead |= request.key == "in/10/o101.xml";
    return request.key == "in/10/o100.xml" && !is_ahead ? MockStore::refusal(503, "SlowDown") : Treatment();
  });
  BOOST_TEST(run(flatten + "1").out == expected);
  store.treat([](Request& request) {
    return request.key == "in/13/o130.xml" ? MockStore::refusal(403, "AccessDenied") : Treatment();
  });
  BOOST_TEST(run(flatten + "3 --rejects bad.csv")
                 .err.starts_with("s3://feeds/in/13/o130.xml: cannot open: No. (AccessDenied)"));
}

BOOST_AUTO_TEST_CASE(objects_of_any_size_written_by_turns_appear_whole_and_only_when_published) {
  constexpr std::size_t part = 5 << 20;
  settings.write("config", "[default]\ns3 =\n  multipart_chunksize = 1KB");
  const std::string content = numbered_bytes(2 * part + 1);
  const std::vector<std::size_t> sizes = {0, 1, part, part + 1, 2 * part, 2 * part + 1};
  OutputFiles files(path());
  std::vector<std::pair<std::unique_ptr<ByteSink>, std::string_view>> rests;
  rests.reserve(sizes.size());
  for (const std::size_t size : sizes) {
    rests.emplace_back(files.create("s3://feeds/" + std::to_string(size)), std::string_view(content).substr(0, size));
  }
  for (std::mt19937 random(7); !rests.empty();) {
    const auto chosen = rests.begin() + std::ptrdiff_t(random() % rests.size());
    const std::string_view piece = chosen->second.substr(0, random() % 1'000'000);
    chosen->first->write(piece);
    chosen->second.remove_prefix(piece.size());
    if (!chosen->second.empty()) continue;
    chosen->first->finish();
    rests.erase(chosen);
  }
  BOOST_TEST(store.objects().size() == 1);
  BOOST_TEST(count_requests([](const Request& request) { return request.query.contains("partNumber"); }) == 7);
  files.publish();
  const auto objects = store.objects();
  for (const std::size_t size : sizes) BOOST_TEST((objects.at(std::to_string(size)) == content.substr(0, size)));
  BOOST_TEST(store.open_uploads() == 0);
}

BOOST_AUTO_TEST_CASE(an_upload_that_is_dropped_or_refused_is_aborted) {
  const std::string content = numbered_bytes(9 << 20);
  {
    OutputFiles files;
    add(files, "s3://feeds/big", content);
    BOOST_TEST(store.open_uploads() == 1);
  }
  BOOST_TEST(store.open_uploads() == 0);
  store.treat([](Request& request) {
    return completes_upload(request) ? MockStore::refusal(200, "InvalidPart") : Treatment();
  });
  const Error error = error_of([&] {
    OutputFiles files;
    add(files, "s3://feeds/big", content);
    files.publish();
  });
  BOOST_TEST(error.cause() == "cannot write: No. (InvalidPart)");
  BOOST_TEST((store.open_uploads() == 0 && !store.objects().contains("big")));
}

BOOST_AUTO_TEST_CASE(completing_an_upload_outlasts_an_error_in_a_success_and_a_lost_answer) {
  store.treat([attempts = 0](Request& request) mutable {
    if (!completes_upload(request)) return Treatment();
    return ++attempts == 1 ? MockStore::refusal(200, "InternalError") : Treatment{attempts == 2 ? cut_after : whole};
  });
  OutputFiles files;
  add(files, "s3://feeds/big", numbered_bytes(9 << 20));
  files.publish();
  BOOST_TEST(count_requests(completes_upload) == 3);
  BOOST_TEST(store.objects().at("big").size() == 9 << 20);
}

BOOST_AUTO_TEST_CASE(an_append_that_is_overtaken_fails_and_keeps_the_other_programs_work) {
  write("orders.csv", "id\n9\n");
  for (const char* key : {"old.xml", "new.xml"}) {
    store.reset({{"old.xml", "<d><o id='1'/></d>"}});
    store.treat([&](Request& request) {
      if (request.method == "PUT") store.put(key, "<d><o id='5'/></d>");
      return Treatment();
    });
    const Outcome outcome = run(std::string("xmlmap build orders.csv -m m.yaml --append -o s3://feeds/") + key);
    BOOST_TEST(contains(outcome.err, "another program changed it meanwhile"), outcome.err);
    BOOST_TEST(store.objects().at(key) == "<d><o id='5'/></d>");
  }
}

BOOST_AUTO_TEST_CASE(a_document_for_each_row_takes_one_request_each_and_no_right_to_read) {
  write("d.yaml", "tree: {d: {'@name': name, o: {$loop: orders, '@id': id}}}");
  write("orders.csv", "name,id\na b,1\nc/d,2\n");
  store.treat(
      [](Request& request) { return request.method == "PUT" ? Treatment() : MockStore::refusal(403, "AccessDenied"); });
  const Outcome outcome = run("xmlmap build orders.csv -m d.yaml -o 's3://feeds/out/{name}.xml'");
  BOOST_TEST(outcome.status == 0, outcome.err);
  BOOST_TEST(store.requests().size() == 2);
  BOOST_TEST((store.objects().contains("out/a b.xml") && store.objects().contains("out/c%2Fd.xml")));
}

BOOST_AUTO_TEST_CASE(a_prefix_is_loaded_once) {
  const std::string load =
      "xmlmap flatten s3://feeds/in/ -m m.yaml -o t.db --append --once -q && sqlite3 t.db 'SELECT group_concat(id) "
      "FROM orders'";
  store.reset({{"in/1.xml", "<d><o id='1'/></d>"}});
  BOOST_TEST(run(load).out == "1\n");
  store.put("in/1 again.xml", "<d><o id='1'/></d>");
  store.put("in/2.xml", "<d><o id='2'/></d>");
  BOOST_TEST(run(load).out == "1,2\n");
  store.reset({});
  BOOST_TEST(run(load).out == "1,2\n");
}

BOOST_AUTO_TEST_CASE(a_mounted_store_takes_the_place_of_s3_while_it_lasts) {
  {
    const MountedStore mount("s3://", refusing_store("not now", ""));
    BOOST_TEST(error_reading("s3://feeds/in/a.xml") == "s3://feeds/in/a.xml: not now");
    BOOST_TEST(store.requests().empty());
  }
  BOOST_TEST(read_whole("s3://feeds/in/a.xml").starts_with("<d>"));
}

BOOST_AUTO_TEST_CASE(what_cannot_work_in_a_store_is_refused_and_writes_nothing) {
  store.put("t.csv", "id\n1\n");
  const auto before = store.objects();
  for (const auto& [arguments, cause] : std::initializer_list<std::pair<std::string, std::string>>{
           {"flatten s3://feeds/in/ -o s3://feeds/t.db", "a SQLite database cannot be used in an object store"},
           {"build s3://feeds/t.db -m m.yaml", "a SQLite database cannot be used in an object store"},
           {"validate s3://feeds/in/ --schema s3://feeds/a.xsd", "a schema is read from local files only"},
           {"validate s3://feeds/in/ --rules s3://feeds/a.sch", "from local files only"},
           {"flatten s3://feeds/in/b.xml", "no such object\n  hint: did you mean s3://feeds/in/a.xml?"},
           {"flatten 's3://feeds/in/2027*.xml'", "are not expanded"},
           {"flatten s3://feeds/../other/a.xml", "cannot have . or .."},
           {"flatten s3://feeds/none/", "has no *.xml file"},
           {"flatten s3://feeds/in/ -o s3:/feeds/out/", "needs two slashes"},
           {"flatten s3://feeds/in/ -o out/ --rejects gs://feeds/bad.csv", "no file can be written there"},
           {"flatten s3://feeds/in/ -o out/ --report s3://feeds/in/a.xml", "the run reads this file"},
           {"build orders=s3://feeds/t.csv -m m.yaml --table orders -o s3://feeds/t.csv", "the run reads this file"}}) {
    const Outcome outcome = run("xmlmap " + arguments);
    BOOST_TEST((outcome.status != 0 && contains(outcome.err, cause)), arguments << ": " << outcome.err);
  }
  BOOST_TEST((store.objects() == before));
  BOOST_TEST(run("ls").out == "m.yaml\n");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace xmlmap::test
