#pragma once

#include <cstdint>
#include <string>

#include "io/s3/address.hpp"
#include "io/s3/credentials.hpp"

namespace xmlmap::s3 {

/// How to reach the store, from AWS's environment variables and profile files. See docs/object-storage.md.
struct Settings {
  /// Reads them as they are now. Throws a usage error, at `place`, for one that is wrong or missing.
  explicit Settings(const std::string& place);

  Credentials credentials;
  std::string region;
  std::string endpoint;          ///< with its scheme, and no slash at the end; empty for AWS
  std::string addressing_style;  ///< "path" or "virtual"; anything else leaves the choice to `url_of`
  std::string ca_bundle;
  std::uint64_t attempts = 8;  ///< at each request
  std::uint64_t part_bytes = 8 << 20;

  [[nodiscard]] std::string url_of(const Address& address) const;
};

/// `Settings::endpoint`, for a client that finds its own credentials.
[[nodiscard]] std::string configured_endpoint();

}  // namespace xmlmap::s3
