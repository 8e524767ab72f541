#include "io/s3/exchange.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <mutex>
#include <random>
#include <utility>

namespace xmlmap::s3 {
namespace {

/// What the stores have told this process about their buckets.
class KnownRegions {
 public:
  static void note(const Settings& settings, const Address& address) {
    const std::lock_guard lock(mutex);
    regions[{settings.endpoint, address.bucket}] = settings.region;
  }
  static void apply(Settings& settings, const Address& address) {
    const std::lock_guard lock(mutex);
    const auto found = regions.find({settings.endpoint, address.bucket});
    if (found != regions.end()) settings.region = found->second;
  }

 private:
  static inline std::mutex mutex;
  static inline std::map<std::pair<std::string, std::string>, std::string> regions;
};

/// Doubles with each attempt. It is partly random, so that runs which were slowed down together do not return together.
std::chrono::milliseconds pause_after(std::uint64_t attempts) {
  const int longest = std::min(100 << std::min<std::uint64_t>(attempts - 1, 8), 20'000);
  std::random_device random;
  return std::chrono::milliseconds(std::uniform_int_distribution(longest / 2, longest)(random));
}

}  // namespace

Exchange::Exchange(HttpSession& session, Settings settings, Request request)
    : session_(session), settings_(std::move(settings)), request_(std::move(request)) {
  KnownRegions::apply(settings_, request_.address);
  send();
}

void Exchange::send() {
  transfer_.reset();
  transfer_ = std::make_unique<Transfer>(session_, settings_, request_);
  reply_ = {};
}

bool Exchange::succeeds(Until until) {
  for (;; send()) {
    const Transfer& transfer = *transfer_;
    const auto is_streaming = [&] { return until == Until::headers && transfer.status() / 100 == 2; };
    session_.work_until([&] { return transfer.has_ended() || is_streaming(); });
    if (is_streaming()) return true;
    reply_ = Reply::parse(transfer.body());
    // The store may report a failure in the body of a response that began as a success.
    if (transfer.status() / 100 == 2 && transfer.failure().empty() && reply_.name != "Error") return true;
    if (is_transient()) {
      if (transfer.was_sent()) ++attempts_in_doubt_;
      if (!back_off()) return false;
    } else if (!learns_region() && !renews_credentials()) {
      return false;
    }
  }
}

bool Exchange::resume(Request request, bool made_progress) {
  if (made_progress) attempts_ = 1;
  if (!back_off()) return false;
  request_ = std::move(request);
  has_renewed_ = false;
  send();
  return true;
}

bool Exchange::back_off() {
  if (attempts_ >= settings_.attempts) return false;
  session_.work_for(pause_after(attempts_++));
  return true;
}

bool Exchange::is_transient() const {
  const long status = transfer_->status();
  if (!transfer_->failure().empty() && reply_.name != "Error") return !transfer_->is_hopeless();
  const std::string code = reply_["Code"];
  return (status >= 500 && status != 501) || status == 408 || status == 429 || code == "InternalError" ||
         code == "SlowDown" || code == "ServiceUnavailable" || code == "RequestTimeout" || code == "BadDigest";
}

bool Exchange::learns_region() {
  std::string region = transfer_->header("x-amz-bucket-region");
  if (region.empty()) region = reply_["Region"];
  const long status = transfer_->status();
  if (has_moved_ || (status / 100 != 3 && status != 400)) return false;
  // A refused HEAD has no body, and not every store names the region in a header. An empty listing tells it.
  if (region.empty() && request_.method == "HEAD") {
    Request listing{.address = request_.address, .query = {{"list-type", "2"}, {"max-keys", "0"}}};
    listing.address.key.clear();
    Exchange probe(session_, settings_, std::move(listing));
    static_cast<void>(probe.succeeds());
    region = probe.settings_.region;
  }
  if (region == settings_.region || !is_host_label(region)) return false;
  settings_.region = region;
  KnownRegions::note(settings_, request_.address);
  return has_moved_ = true;
}

/// Temporary credentials may run out during a long job, by when the profile may have new ones.
bool Exchange::renews_credentials() {
  const long status = transfer_->status();
  if ((status != 400 && status != 403) || settings_.credentials.token.empty() || std::exchange(has_renewed_, true)) {
    return false;
  }
  const Credentials refused = settings_.credentials;
  settings_.credentials = find_credentials(Profile(), request_.address.text(), refused);
  return settings_.credentials != refused;
}

Error Exchange::error(std::string_view action) const {
  constexpr std::size_t longest_message = 300;
  std::string cause = transfer_->failure();
  if (reply_.name == "Error") {
    cause = fmt::format("{} ({})", reply_["Message"], reply_["Code"]);
  } else if (cause.empty()) {
    cause = fmt::format("the store answered with HTTP status {}", transfer_->status());
  }
  cause = settings_.credentials.hidden_in(cause).substr(0, longest_message);
  std::ranges::replace_if(
      cause, [](unsigned char c) { return c < ' '; }, ' ');
  if (attempts_ > 1 && is_transient()) cause += fmt::format(", after {} attempts", attempts_);
  const auto prefix = request_.query.find("prefix");
  return {ErrorCode::io,
          {request_.address.text() + (prefix == request_.query.end() ? "" : prefix->second)},
          fmt::format("{}: {}", action, cause),
          cure()};
}

std::string Exchange::cure() const {
  const std::string code = reply_["Code"];
  const long status = transfer_->status();
  if (transfer_->is_hopeless()) return "check the endpoint; name the certificate of a private store in AWS_CA_BUNDLE";
  if (!transfer_->was_sent()) return "check the network, and the endpoint in AWS_ENDPOINT_URL or the profile";
  if (is_transient()) return "run again later, or raise AWS_MAX_ATTEMPTS";
  if (code == "NoSuchBucket") return "check the bucket's name, and the endpoint";
  if (code == "RequestTimeTooSkewed") return "set this machine's clock";
  if (code == "InvalidObjectState") return "restore the object from its archive tier first";
  if (code == "InvalidAccessKeyId" || code == "SignatureDoesNotMatch") {
    return "check the access key ID, the secret key and the endpoint";
  }
  if (code.find("Token") != std::string::npos ||
      (status == 400 && code.empty() && !settings_.credentials.token.empty()))
    return "get new temporary credentials, or unset AWS_SESSION_TOKEN";
  if (status == 403) return "check the credentials, and that they may list the bucket, and read or write this key";
  return code.empty() || status / 100 == 3 ? "check the endpoint, and AWS_REGION" : "";
}

}  // namespace xmlmap::s3
