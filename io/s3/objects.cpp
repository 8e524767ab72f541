#include "io/s3/objects.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "io/files/names.hpp"
#include "io/s3/download.hpp"
#include "io/s3/exchange.hpp"
#include "model/support/nearest.hpp"
#include "model/support/strings.hpp"

namespace xmlmap::s3 {
namespace {

Address as_prefix(Address address) {
  if (!address.is_prefix()) address.key += '/';
  return address;
}

/// The pages of ListObjectsV2.
class Listing {
 public:
  enum class Depth { one_level, all };

  Listing(const Address& start, Depth depth) : start_(start), settings_(start.text()), request_{.address = start} {
    request_.address.key.clear();
    // XML cannot hold every character that a key can.
    request_.query = {{"encoding-type", "url"}, {"list-type", "2"}, {"prefix", start.key}};
    if (depth == Depth::one_level) request_.query["delimiter"] = "/";
  }

  /// A page may be empty though more follow.
  [[nodiscard]] std::vector<FolderEntry> at_least(std::size_t count) {
    std::vector<FolderEntry> entries;
    while (add_page(entries) && entries.size() < count) continue;
    return entries;
  }

 private:
  /// False after the last.
  bool add_page(std::vector<FolderEntry>& entries) {
    Exchange exchange(session_, settings_, request_);
    if (!exchange.succeeds()) throw exchange.error("cannot list");
    const Reply& page = exchange.reply();
    if (page.name != "ListBucketResult") throw wrong_answer("is no listing");
    const bool is_encoded = page["EncodingType"] == "url";
    for (const Reply& item : page.children) {
      if (item.name != "Contents" && item.name != "CommonPrefixes") continue;
      const std::string written = item[item.name == "Contents" ? "Key" : "Prefix"];
      Address address = start_;
      address.key = is_encoded ? url_decoded(written) : written;
      if (!address.key.starts_with(start_.key)) throw wrong_answer("has a key from outside the prefix");
      const FileStatus status(address.text(), whole_number<std::uint64_t>(item["Size"]).value_or(0), item["ETag"]);
      entries.push_back({.name = address.key.substr(start_.key.size()), .path = address.text(), .listed_as = status});
    }
    if (page["IsTruncated"] != "true") return false;
    const std::string token = page["NextContinuationToken"];
    if (token.empty() || std::exchange(request_.query["continuation-token"], token) == token) {
      throw wrong_answer("is not complete, and does not say how to go on");
    }
    return true;
  }

  [[nodiscard]] Error wrong_answer(std::string_view fault) const {
    return {ErrorCode::io,
            {start_.text()},
            fmt::format("cannot list: the store's answer {}", fault),
            "check that the endpoint is that of an S3 API, and not of its console"};
  }

  Address start_;
  Settings settings_;
  Request request_;
  HttpSession session_{nullptr};
};

bool has_objects_below(const Address& address) {
  return !Listing(as_prefix(address), Listing::Depth::one_level).at_least(1).empty();
}

std::optional<FileStatus> status_of_object(const Address& address) {
  HttpSession session(nullptr);
  const Settings settings(address.text());
  Exchange head(session, settings, {.method = "HEAD", .address = address});
  if (head.succeeds()) {
    const Transfer& answer = head.transfer();
    return FileStatus(address.text(), whole_number<std::uint64_t>(answer.header("content-length")).value_or(0),
                      answer.header("etag"));
  }
  if (head.transfer().status() == 404) return std::nullopt;
  if (head.transfer().status() / 100 == 4) {
    // The answer to a HEAD has no body to give the reason in.
    Exchange get(session, settings, {.address = address});
    if (!get.succeeds(Exchange::Until::headers)) throw get.error("cannot look it up");
  }
  throw head.error("cannot look it up");
}

Error no_such_object(const std::string& address) {
  const std::string prefix = address.substr(0, address.rfind('/') + 1);
  std::string hint = "check the name";
  if (address.find_first_of("*?") != std::string::npos) hint = "name the prefix, since * and ? are not expanded";
  try {
    std::vector<std::string> names;
    for (FolderEntry& entry : Listing(Address(prefix), Listing::Depth::one_level).at_least(1)) {
      names.push_back(std::move(entry.name));
    }
    if (const auto nearest = nearest_word(address.substr(prefix.size()), names)) {
      hint = fmt::format("did you mean {}{}?", prefix, *nearest);
    }
  } catch (const Error&) {
    // It is missing all the same.
    hint = "check the names of the bucket and the key";
  }
  return {ErrorCode::io, {address}, "cannot open: there is no such object", hint};
}

class S3Store final : public Store {
 public:
  [[nodiscard]] std::optional<FileStatus> status_at(const std::string& address) const override {
    const Address parsed(address);
    if (parsed.is_prefix()) return FileStatus(parsed.text());
    if (std::optional<FileStatus> object = status_of_object(parsed)) return object;
    return has_objects_below(parsed) ? std::optional(FileStatus(address + '/')) : std::nullopt;
  }

  /// A name with an extension is taken for an object's without asking.
  [[nodiscard]] bool names_folder(const std::string& address) const override {
    const Address parsed(address);
    return parsed.is_prefix() ||
           (extension_of(parsed.key).empty() && has_objects_below(parsed) && !status_of_object(parsed));
  }

  [[nodiscard]] std::vector<FolderEntry> entries_below(const std::string& address) const override {
    std::vector<FolderEntry> entries =
        Listing(as_prefix(Address(address)), Listing::Depth::one_level).at_least(SIZE_MAX);
    // An object with the prefix's own name is how consoles mark a folder.
    std::erase_if(entries, [](const FolderEntry& entry) { return entry.name.empty(); });
    for (FolderEntry& entry : entries) {
      if (entry.name.size() > 1 && entry.name.ends_with('/')) entry.name.pop_back();
    }
    return entries;
  }

  [[nodiscard]] std::unique_ptr<Download> open(const std::string& address,
                                               const DownloadOptions& options) const override {
    if (std::unique_ptr<Download> object = download(address, options)) return object;
    throw no_such_object(address);
  }
};

}  // namespace

std::shared_ptr<const Store> store() { return std::make_shared<S3Store>(); }

std::vector<std::string> objects_starting_with(const std::string& address) {
  std::vector<std::string> addresses;
  for (FolderEntry& entry : Listing(Address(address), Listing::Depth::all).at_least(SIZE_MAX)) {
    addresses.push_back(std::move(entry.path));
  }
  return addresses;
}

}  // namespace xmlmap::s3
