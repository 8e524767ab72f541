#pragma once

#include <string>

#include "io/s3/profile.hpp"

namespace xmlmap::s3 {

/// All empty if requests are not to be signed.
struct Credentials {
  std::string key_id;
  std::string secret;
  std::string token;  ///< of temporary ones

  bool operator==(const Credentials&) const = default;

  /// `text` with *** for each of them.
  [[nodiscard]] std::string hidden_in(std::string text) const;
};

/// From the environment, the profile, or its `credential_process`; no server is asked. That program is run once, and
/// again only if its last answer is the `refused` one. Throws, at `place`, if there are none.
[[nodiscard]] Credentials find_credentials(const Profile& profile, const std::string& place,
                                           const Credentials& refused = {});

}  // namespace xmlmap::s3
