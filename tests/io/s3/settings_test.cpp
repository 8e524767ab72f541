#include "io/s3/settings.hpp"

#include <boost/test/unit_test.hpp>

#include "io/s3/upload.hpp"
#include "tests/io/s3/mock_store.hpp"

namespace xmlmap::test {
namespace {

/// These tests compute addresses, and connect to none.
struct WithoutKeys : StoreSettings {
  WithoutKeys() : StoreSettings("") {
    set("AWS_ACCESS_KEY_ID", "");
    set("AWS_SECRET_ACCESS_KEY", "");
    write("credentials", "[default]\naws_access_key_id = plain\naws_secret_access_key = plain-secret\n");
  }
  static s3::Settings now() { return s3::Settings("s3://feeds/a.xml"); }
  static std::string url_of(std::string_view address) { return now().url_of(s3::Address(address)); }
  static std::string mistake() { return error_of(now).what(); }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(store_settings, WithoutKeys)

BOOST_AUTO_TEST_CASE(the_url_follows_from_the_region_the_endpoint_and_the_buckets_name) {
  BOOST_TEST(url_of("s3://feeds/day=1/a b+ä%.xml") ==
             "https://feeds.s3.us-east-1.amazonaws.com/day%3D1/a%20b%2B%C3%A4%25.xml");
  set("AWS_DEFAULT_REGION", "cn-north-1");
  BOOST_TEST(url_of("s3://feeds") == "https://feeds.s3.cn-north-1.amazonaws.com.cn/");
  set("AWS_REGION", "eu-north-1");
  BOOST_TEST(url_of("s3://my.feeds/a") == "https://s3.eu-north-1.amazonaws.com/my.feeds/a");
  write("config", "[default]\nendpoint_url = http://localhost:1/\n");
  BOOST_TEST(url_of("s3://feeds/a") == "http://localhost:1/feeds/a");
  write("config",
        "[default]\nservices = own\ns3 =\n  addressing_style = virtual\nendpoint_url = http://localhost:1\n"
        "[services own]\nsts =\n  endpoint_url = http://localhost:9\ns3 =\n  endpoint_url = http://localhost:2");
  BOOST_TEST(url_of("s3://feeds/a") == "http://feeds.localhost:2/a");
  set("AWS_ENDPOINT_URL", "http://localhost:3");
  BOOST_TEST(now().endpoint == "http://localhost:3");
  set("AWS_ENDPOINT_URL_S3", "http://localhost:4");
  BOOST_TEST(now().endpoint == "http://localhost:4");
}

BOOST_AUTO_TEST_CASE(profile_files_are_read_as_people_save_them) {
  write("credentials",
        "\uFEFF[ night ] ; a note\r\n# aws_access_key_id = old\r\n  AWS_ACCESS_KEY_ID='id'\r\n"
        "  aws_secret_access_key =  a/b+c=#;d  # rotated\r\n");
  write("config",
        "[default]\nregion = us-west-2\n[profile  \"night\"]\nregion = eu-west-1\naws_session_token = stale\n"
        "max_attempts = 2\ns3 =\n\tmultipart_chunksize = 16MB\n");
  set("AWS_PROFILE", "night");
  BOOST_TEST((now().credentials == s3::Credentials{"id", "a/b+c=#;d", ""}));
  BOOST_TEST(now().region == "eu-west-1");
  BOOST_TEST(now().attempts == 2);
  BOOST_TEST(now().part_bytes == 16 << 20);
  set("AWS_ACCESS_KEY_ID", "other");
  set("AWS_SECRET_ACCESS_KEY", "other-secret\r");
  BOOST_TEST((now().credentials == s3::Credentials{"other", "other-secret", ""}));
}

BOOST_AUTO_TEST_CASE(no_other_identity_stands_in_for_one_that_cannot_be_had) {
  set("AWS_PROFILE", "nihgt");
  BOOST_TEST(contains(mistake(), "there is no AWS profile \"nihgt\""));
  set("AWS_PROFILE", "");
  write("config", "[default]\nrole_arn = arn:aws:iam::1:role/loader\n");
  BOOST_TEST(contains(mistake(), "has role_arn"));
  write("config", "");
  set("AWS_ACCESS_KEY_ID", "half");
  BOOST_TEST(contains(mistake(), "lack the secret key"));
  set("AWS_ACCESS_KEY_ID", "");
  write("credentials", "");
  BOOST_TEST(contains(mistake(), "there are no credentials"));
  set("AWS_NO_SIGN_REQUEST", "YES");
  BOOST_TEST(now().credentials.key_id == "");
}

BOOST_AUTO_TEST_CASE(a_credential_process_is_run_once) {
  write("credentials", "");
  write("answer", R"({"Version": 1, "AccessKeyId": "id", "SecretAccessKey": "a\/b", "SessionToken": "t"})");
  write("config", "[default]\ncredential_process = cd " + path() + " && cat answer && rm answer\n");
  BOOST_TEST((now().credentials == s3::Credentials{"id", "a/b", "t"}));
  BOOST_TEST(now().credentials.key_id == "id");
  write("config", "[default]\ncredential_process = echo hush\n");
  BOOST_TEST(contains(mistake(), "gave no keys"));
  BOOST_TEST(!contains(mistake(), "hush"));
}

BOOST_AUTO_TEST_CASE(a_wrong_setting_is_refused_without_showing_a_secret) {
  for (const auto& [name, value, cause] :
       {std::tuple{"AWS_ENDPOINT_URL", "http://me:hush@localhost", "the endpoint is not"},
        {"AWS_ENDPOINT_URL", "localhost:9000", "the endpoint is not"},
        {"AWS_REGION", "eu.example/", "is no region"},
        {"AWS_MAX_ATTEMPTS", "0", "is no number of attempts"}}) {
    set(name, value);
    BOOST_TEST((contains(mistake(), cause) && !contains(mistake(), "hush")), mistake());
    set(name, "");
  }
  set("AWS_ACCESS_KEY_ID", "id");
  set("AWS_SECRET_ACCESS_KEY", "hush");
  set("AWS_SESSION_TOKEN", "hush\r\nhush");
  BOOST_TEST((contains(mistake(), "line break") && !contains(mistake(), "hush")));
  BOOST_TEST(!contains(error_of([] { s3::Address("s3://id:hu/sh@feeds/a"); }).what(), "hu"));
  BOOST_TEST(contains(error_of([] { s3::Address("s3://fe?eds/a"); }).what(), "is no name of a bucket"));
}

BOOST_AUTO_TEST_CASE(ten_thousand_parts_hold_five_terabytes_within_the_limits_on_a_part) {
  for (const std::uint64_t wanted : {1ULL, 8ULL << 20, 1ULL << 40}) {
    std::uint64_t total = 0;
    for (std::uint64_t number = 1; number <= 10'000; ++number) total += s3::size_of_part(number, wanted);
    BOOST_TEST(total >= 5ULL << 40);
    BOOST_TEST(s3::size_of_part(1, wanted) >= 5ULL << 20);
    BOOST_TEST(s3::size_of_part(10'000, wanted) == 5ULL << 30);
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace xmlmap::test
