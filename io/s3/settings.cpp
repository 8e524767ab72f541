#include "io/s3/settings.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "model/error.hpp"
#include "model/support/nearest.hpp"
#include "model/support/strings.hpp"

namespace xmlmap::s3 {
namespace {

std::string first_of(std::initializer_list<std::string> values) {
  const auto* const found = std::ranges::find_if_not(values, &std::string::empty);
  return found == values.end() ? "" : *found;
}

std::string endpoint_in(const Profile& profile, const std::string& place) {
  const std::string is_ignored =
      first_of({variable({"AWS_IGNORE_CONFIGURED_ENDPOINT_URLS"}), profile["ignore_configured_endpoint_urls"]});
  if (lower_case(is_ignored) == "true") return {};
  std::string endpoint =
      first_of({variable({"AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL"}), profile["services.s3.endpoint_url"],
                profile["s3.endpoint_url"], profile["endpoint_url"]});
  if (endpoint.empty()) return {};
  while (endpoint.ends_with('/')) endpoint.pop_back();
  // It is not quoted, since an @ may follow a password.
  if ((!endpoint.starts_with("https://") && !endpoint.starts_with("http://")) ||
      endpoint.find_first_of("@?# ") != std::string::npos) {
    throw Error(ErrorCode::usage, {place}, "the endpoint is not of the form https://HOST or http://HOST:PORT",
                "correct AWS_ENDPOINT_URL, or endpoint_url in the profile");
  }
  return endpoint;
}

/// Such as 16MB, where a megabyte is 2^20 bytes.
std::optional<std::uint64_t> size_in(std::string_view text) {
  const std::size_t digits = std::min(text.find_first_not_of("0123456789"), text.size());
  const std::string unit = lower_case(without_outer_space(text.substr(digits)));
  const std::optional<std::uint32_t> number = whole_number<std::uint32_t>(text.substr(0, digits));
  if (!number || unit.empty()) return number;
  const std::size_t power = std::string_view("kmg").find(unit.front());
  if (power == std::string_view::npos || (unit.substr(1) != "b" && unit.substr(1) != "ib")) return std::nullopt;
  return std::uint64_t{*number} << (10 * (power + 1));
}

}  // namespace

Settings::Settings(const std::string& place) {
  const Profile profile;
  region = first_of({variable({"AWS_REGION", "AWS_DEFAULT_REGION"}), profile["region"], "us-east-1"});
  if (!is_host_label(lower_case(region))) {
    throw Error(ErrorCode::usage, {place}, in_quotes(region) + " is no region", "set AWS_REGION, such as eu-central-1");
  }
  endpoint = endpoint_in(profile, place);
  addressing_style = profile["s3.addressing_style"];
  ca_bundle = first_of({variable({"AWS_CA_BUNDLE"}), profile["ca_bundle"]});
  if (const std::string stated = first_of({variable({"AWS_MAX_ATTEMPTS"}), profile["max_attempts"]}); !stated.empty()) {
    attempts = whole_number<std::uint64_t>(stated).value_or(0);
    if (attempts == 0) {
      throw Error(ErrorCode::usage, {place}, in_quotes(stated) + " is no number of attempts",
                  "set AWS_MAX_ATTEMPTS, or max_attempts in the profile, to 1 or more");
    }
  }
  if (const std::string stated = profile["s3.multipart_chunksize"]; !stated.empty()) {
    part_bytes = size_in(stated).value_or(0);
    if (part_bytes == 0) {
      throw Error(ErrorCode::usage, {place}, in_quotes(stated) + " is no size", "write multipart_chunksize = 16MB");
    }
  }
  credentials = find_credentials(profile, place);
}

std::string Settings::url_of(const Address& address) const {
  const std::string base =
      !endpoint.empty() ? endpoint
                        : fmt::format("https://s3.{}.amazonaws.com{}", region, region.starts_with("cn-") ? ".cn" : "");
  const std::string key = url_encoded(address.key, "/");
  // A name with a dot would not match the host's certificate.
  const bool is_in_host = is_host_label(address.bucket) &&
                          (addressing_style == "virtual" || (addressing_style != "path" && endpoint.empty()));
  if (!is_in_host) return fmt::format("{}/{}{}{}", base, address.bucket, key.empty() ? "" : "/", key);
  const std::size_t host = base.find("://") + 3;
  return fmt::format("{}{}.{}/{}", base.substr(0, host), address.bucket, base.substr(host), key);
}

std::string configured_endpoint() { return endpoint_in(Profile(), {}); }

}  // namespace xmlmap::s3
