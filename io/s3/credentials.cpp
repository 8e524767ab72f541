#include "io/s3/credentials.hpp"

#include <fmt/core.h>
#include <simdjson.h>

#include <algorithm>
#include <cstdio>
#include <mutex>

#include "model/error.hpp"
#include "model/support/nearest.hpp"

namespace xmlmap::s3 {
namespace {

constexpr const char* export_from_aws_cli =
    "have the AWS CLI fetch the keys first: eval \"$(aws configure export-credentials --format env)\"";

/// Neither the command nor its output goes into a message.
Credentials run_credential_process(const Profile& profile, const std::string& place) {
  const auto failure = [&](std::string_view what) {
    return Error(ErrorCode::io, {place},
                 fmt::format("the credential_process of the profile {} {}", profile.name(), what),
                 "run it by hand; it must print JSON with AccessKeyId and SecretAccessKey");
  };
  // NOLINTNEXTLINE(cert-env33-c): the setting is a command line of the user's own.
  std::FILE* const output = ::popen(profile["credential_process"].c_str(), "re");
  if (output == nullptr) throw failure("cannot be started");
  std::string text(64 << 10, '\0');
  text.resize(std::fread(text.data(), 1, text.size(), output));
  if (::pclose(output) != 0) throw failure("failed");
  simdjson::dom::parser parser;
  const auto answer = parser.parse(text);
  const auto member = [&](const char* name) {
    std::string_view value;
    return std::string(answer[name].get(value) == simdjson::SUCCESS ? value : "");
  };
  Credentials given{
      .key_id = member("AccessKeyId"), .secret = member("SecretAccessKey"), .token = member("SessionToken")};
  if (given.key_id.empty() || given.secret.empty()) throw failure("gave no keys");
  return given;
}

Credentials from_process(const Profile& profile, const std::string& place, const Credentials& refused) {
  static std::mutex mutex;
  static std::map<std::string, Credentials> answers;
  const std::lock_guard lock(mutex);
  Credentials& answer = answers[profile.name() + '\n' + profile["credential_process"]];
  if (answer.key_id.empty() || answer == refused) answer = run_credential_process(profile, place);
  return answer;
}

Credentials first_that_are_set(const Profile& profile, const std::string& place, const Credentials& refused) {
  Credentials found{.key_id = variable({"AWS_ACCESS_KEY_ID"}),
                    .secret = variable({"AWS_SECRET_ACCESS_KEY"}),
                    .token = variable({"AWS_SESSION_TOKEN"})};
  if (!found.key_id.empty() || !found.secret.empty()) return found;
  // Keys that stand beside a role are another identity's, and must not be used in its place.
  for (const char* setting : {"role_arn", "sso_session", "sso_start_url"}) {
    if (profile[setting].empty()) continue;
    throw Error(ErrorCode::usage, {place},
                fmt::format("the profile {} has {}, and xmlmap does not sign in", profile.name(), setting),
                export_from_aws_cli);
  }
  found = {.key_id = profile["aws_access_key_id"],
           .secret = profile["aws_secret_access_key"],
           .token = profile["aws_session_token"]};
  if (!found.key_id.empty() || !found.secret.empty()) return found;
  if (!profile["credential_process"].empty()) return from_process(profile, place, refused);
  throw Error(ErrorCode::usage, {place}, "there are no credentials for the store",
              fmt::format("set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE; for a public bucket, "
                          "AWS_NO_SIGN_REQUEST=true; for a machine's role, {}",
                          export_from_aws_cli));
}

}  // namespace

std::string Credentials::hidden_in(std::string text) const {
  for (const std::string* part : {&token, &secret, &key_id}) {
    for (std::size_t at = 0; !part->empty() && (at = text.find(*part, at)) != std::string::npos; at += 3) {
      text.replace(at, part->size(), "***");
    }
  }
  return text;
}

Credentials find_credentials(const Profile& profile, const std::string& place, const Credentials& refused) {
  const std::string unsigned_requests = lower_case(variable({"AWS_NO_SIGN_REQUEST"}));
  if (unsigned_requests == "true" || unsigned_requests == "yes" || unsigned_requests == "1") return {};
  Credentials found = first_that_are_set(profile, place, refused);
  if (found.key_id.empty() || found.secret.empty()) {
    throw Error(ErrorCode::usage, {place},
                fmt::format("the credentials lack the {}", found.secret.empty() ? "secret key" : "access key ID"),
                "set both AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or both in the profile");
  }
  // These two go into headers as they are.
  if (std::ranges::any_of(found.key_id + found.token, [](unsigned char c) { return c <= ' ' || c > '~'; })) {
    throw Error(ErrorCode::usage, {place}, "the access key ID or the session token holds a space or a line break",
                "copy it again, on one line");
  }
  return found;
}

}  // namespace xmlmap::s3
