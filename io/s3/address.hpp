#pragma once

#include <string>
#include <string_view>

namespace xmlmap::s3 {

[[nodiscard]] inline bool is_address(std::string_view location) { return location.starts_with("s3://"); }

/// s3://BUCKET/KEY. The key is taken as it is written, so % and ? are ordinary characters in it.
struct Address {
  /// Throws a usage error if no bucket can have that name, or if the key has . or .. between its slashes.
  explicit Address(std::string_view address);

  std::string bucket;
  std::string key;

  [[nodiscard]] std::string text() const { return "s3://" + bucket + '/' + key; }
  [[nodiscard]] bool is_prefix() const { return key.empty() || key.ends_with('/'); }
};

/// Percent-encodes all but the characters that Signature Version 4 leaves as they are, and those in `kept`.
[[nodiscard]] std::string url_encoded(std::string_view text, std::string_view kept = {});
/// For the keys in a listing, where + is a space.
[[nodiscard]] std::string url_decoded(std::string_view text);

/// True if `text` can stand in a host's name as it is.
[[nodiscard]] bool is_host_label(std::string_view text);

}  // namespace xmlmap::s3
