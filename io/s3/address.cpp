#include "io/s3/address.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "model/error.hpp"

namespace xmlmap::s3 {

Address::Address(std::string_view address) {
  const std::string_view rest = address.substr(std::string_view("s3://").size());
  bucket = rest.substr(0, rest.find('/'));
  key = rest.substr(std::min(bucket.size() + 1, rest.size()));
  if (bucket.find_first_of(":@") != std::string::npos) {
    throw Error(ErrorCode::usage, {"s3://***"}, "an address holds only a bucket and a key",
                "put credentials in AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, and a host in AWS_ENDPOINT_URL");
  }
  if (url_encoded(bucket) != bucket || bucket.find_first_not_of('.') == std::string::npos) {
    throw Error(ErrorCode::usage, {std::string(address)}, in_quotes(bucket) + " is no name of a bucket",
                "write s3://BUCKET/KEY");
  }
  // libcurl would resolve them as in a path, and so ask for another key, or another bucket.
  if (const std::string parts = '/' + key + '/'; parts.find("/./") != parts.npos || parts.find("/../") != parts.npos) {
    throw Error(ErrorCode::usage, {std::string(address)}, "a key cannot have . or .. as a part",
                "write it out in full");
  }
}

std::string url_encoded(std::string_view text, std::string_view kept) {
  std::string encoded;
  for (const char c : text) {
    const bool is_plain = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '-' ||
                          c == '.' || c == '_' || c == '~' || kept.find(c) != std::string_view::npos;
    encoded += is_plain ? std::string(1, c) : fmt::format("%{:02X}", static_cast<unsigned char>(c));
  }
  return encoded;
}

std::string url_decoded(std::string_view text) {
  std::string decoded;
  for (; !text.empty(); text.remove_prefix(1)) {
    unsigned char byte = text.front() == '+' ? ' ' : text.front();
    if (byte == '%' && text.size() > 2) {
      std::from_chars(text.data() + 1, text.data() + 3, byte, 16);
      text.remove_prefix(2);
    }
    decoded += static_cast<char>(byte);
  }
  return decoded;
}

bool is_host_label(std::string_view text) {
  return !text.empty() && text.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-") == std::string_view::npos;
}

}  // namespace xmlmap::s3
