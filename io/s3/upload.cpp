#include "io/s3/upload.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <openssl/evp.h>

#include <algorithm>
#include <array>
#include <random>
#include <utility>

#include "io/s3/exchange.hpp"
#include "model/support/shared_library.hpp"

namespace xmlmap::s3 {
namespace {

constexpr const char* run_id_header = "x-amz-meta-xmlmap-run";
constexpr std::uint64_t most_parts = 10'000;

struct Md5Library : SharedLibrary {
  Md5Library() : SharedLibrary("libcrypto.so.3", "libssl3") {}
  XMLMAP_IMPORT(EVP_MD_CTX_new);
  XMLMAP_IMPORT(EVP_MD_CTX_free);
  XMLMAP_IMPORT(EVP_md5);
  XMLMAP_IMPORT(EVP_DigestInit_ex);
  XMLMAP_IMPORT(EVP_DigestUpdate);
  XMLMAP_IMPORT(EVP_DigestFinal_ex);
  XMLMAP_IMPORT(EVP_EncodeBlock);
};

/// Adds the checksum by which the store refuses a damaged payload. It is the one that all compatible stores know.
void attach(Request& request, Payload payload) {
  const Md5Library& library = loaded<Md5Library>();
  const std::unique_ptr<EVP_MD_CTX, void (*)(EVP_MD_CTX*)> sum(library.EVP_MD_CTX_new(), library.EVP_MD_CTX_free);
  if (!sum || library.EVP_DigestInit_ex(sum.get(), library.EVP_md5(), nullptr) != 1) {
    throw Error(ErrorCode::io, {request.address.text()}, "cannot write: this system's OpenSSL does not offer MD5");
  }
  std::vector<char> buffer(std::min<std::uint64_t>(payload.size, 128 << 10));
  for (std::uint64_t done = 0; done < payload.size; done += buffer.size()) {
    buffer.resize(std::min<std::uint64_t>(buffer.size(), payload.size - done));
    payload.read(done, buffer);
    library.EVP_DigestUpdate(sum.get(), buffer.data(), buffer.size());
  }
  std::array<unsigned char, 16> digest{};
  std::array<unsigned char, 25> base64{};
  library.EVP_DigestFinal_ex(sum.get(), digest.data(), nullptr);
  library.EVP_EncodeBlock(base64.data(), digest.data(), digest.size());
  request.headers.push_back("content-md5: " + std::string(base64.begin(), base64.end() - 1));
  request.payload = std::move(payload);
}

std::string new_run_id() {
  std::random_device random;
  return fmt::format("{:08x}{:08x}{:08x}", random(), random(), random());
}

}  // namespace

UploadContext::UploadContext(Settings store, const std::filesystem::path& temp_dir,
                             const std::atomic<bool>* cancel_flag)
    : settings(std::move(store)), cancel(cancel_flag), run_id(new_run_id()), spool(temp_dir) {}

std::uint64_t size_of_part(std::uint64_t number, std::uint64_t wanted) {
  constexpr std::uint64_t smallest = 5 << 20;
  constexpr std::uint64_t largest = std::uint64_t{5} << 30;
  const std::uint64_t doublings = number <= most_parts / 2 ? 0 : (number - most_parts / 2 - 1) / 400 + 1;
  return std::min(std::clamp(wanted, smallest, largest) << doublings, largest);
}

void Upload::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const std::uint64_t room = size_of_part(sent_parts_.size() + 1, context_.settings.part_bytes) - open_part_.size;
    if (room == 0) {
      send_last_part();
      continue;
    }
    const std::lock_guard lock(context_.spool_mutex);
    const SpillFile::Extent extent = context_.spool.append(bytes.substr(0, room));
    std::vector<SpillFile::Extent>& extents = open_part_.extents;
    if (!extents.empty() && extents.back().offset + extents.back().size == extent.offset) {
      extents.back().size += extent.size;
    } else {
      extents.push_back(extent);
    }
    open_part_.size += extent.size;
    bytes.remove_prefix(extent.size);
  }
}

void Upload::finish() {
  if (sent_parts_.empty()) return;
  if (open_part_.size > 0) send_last_part();
  context_.pool->wait(context_.cancel);
}

void Upload::begin_parts() {
  HttpSession session(context_.cancel);
  Exchange exchange(session, context_.settings,
                    {.method = "POST",
                     .address = address_,
                     .query = {{"uploads", ""}},
                     .headers = {fmt::format("{}: {}", run_id_header, context_.run_id)}});
  if (exchange.succeeds()) upload_id_ = exchange.reply()["UploadId"];
  if (upload_id_.empty()) throw exchange.error("cannot write");
}

void Upload::send_last_part() {
  if (upload_id_.empty()) begin_parts();
  if (sent_parts_.size() == most_parts) {
    throw Error(ErrorCode::limit, {address_.text()}, "is larger than an object can be",
                "compress it, or write several");
  }
  Part& part = *sent_parts_.emplace_back(std::make_unique<Part>(std::exchange(open_part_, {})));
  context_.pool->submit([this, &part, number = sent_parts_.size(),
                         stopping = context_.pool->stopping()] { send_part(part, number, stopping); },
                        context_.cancel);
}

void Upload::send_part(Part& part, std::size_t number, const std::atomic<bool>* stopping) const {
  Request request{.method = "PUT",
                  .address = address_,
                  .query = {{"partNumber", std::to_string(number)}, {"uploadId", upload_id_}}};
  attach(request, payload_of(part));
  HttpSession session(stopping);
  Exchange exchange(session, context_.settings, std::move(request));
  if (exchange.succeeds()) part.entity_tag = exchange.transfer().header("etag");
  if (part.entity_tag.empty()) throw exchange.error("cannot write");
  // Where the file system cannot give the room back, the bytes stay until the end of the run.
  for (const auto& [offset, size] : std::exchange(part.extents, {})) {
    ::fallocate(context_.spool.descriptor(), FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, static_cast<off_t>(offset),
                static_cast<off_t>(size));
  }
}

Payload Upload::payload_of(const Part& part) const {
  return {.size = part.size, .read = [&spool = context_.spool, &part](std::uint64_t offset, std::span<char> room) {
            for (auto extent = part.extents.begin(); !room.empty(); ++extent) {
              const std::uint64_t skipped = std::min<std::uint64_t>(offset, extent->size);
              const std::size_t count = std::min<std::uint64_t>(extent->size - skipped, room.size());
              spool.read(extent->offset + skipped, room.first(count));
              offset -= skipped;
              room = room.subspan(count);
            }
          }};
}

Request Upload::commit_request() const {
  Request request{.address = address_};
  if (expected_version_) {
    request.headers.push_back(expected_version_->empty() ? "if-none-match: *" : "if-match: " + *expected_version_);
    request.needs_new_connection = true;
  }
  if (upload_id_.empty()) {
    request.method = "PUT";
    request.headers.push_back(fmt::format("{}: {}", run_id_header, context_.run_id));
    attach(request, payload_of(open_part_));
    return request;
  }
  std::string xml = R"(<CompleteMultipartUpload xmlns="http://s3.amazonaws.com/doc/2006-03-01/">)";
  for (std::size_t index = 0; index < sent_parts_.size(); ++index) {
    xml += fmt::format("<Part><PartNumber>{}</PartNumber><ETag>{}</ETag></Part>", index + 1,
                       sent_parts_[index]->entity_tag);
  }
  xml += "</CompleteMultipartUpload>";
  request.method = "POST";
  request.query = {{"uploadId", upload_id_}};
  request.payload = {.size = xml.size(), .read = [xml](std::uint64_t offset, std::span<char> room) {
                       xml.copy(room.data(), room.size(), offset);
                     }};
  return request;
}

void Upload::commit() {
  HttpSession session(nullptr);
  Exchange exchange(session, context_.settings, commit_request());
  state_ = State::in_doubt;
  if (exchange.succeeds() && (upload_id_.empty() || exchange.reply().name == "CompleteMultipartUploadResult")) {
    state_ = State::committed;
    return;
  }
  const long status = exchange.transfer().status();
  const bool is_overtaken = expected_version_ && (status == 412 || status == 409 || status == 404);
  // An earlier attempt may have been carried out, and be the very reason why the last was refused.
  if (exchange.attempts_in_doubt() > 0 || status / 100 == 2 || exchange.reply()["Code"] == "NoSuchUpload") {
    Exchange head(session, context_.settings, {.method = "HEAD", .address = address_});
    if (!head.succeeds() && head.transfer().status() != 404) throw exchange.error("cannot write");
    if (head.transfer().header(run_id_header) == context_.run_id) {
      state_ = State::committed;
      return;
    }
    // The object that is there now may have been made from ours.
    if (is_overtaken) throw exchange.error("cannot write");
  }
  state_ = State::pending;
  if (!is_overtaken || exchange.reply()["Code"] == "NoSuchBucket") throw exchange.error("cannot write");
  throw Error(ErrorCode::io, {address_.text()}, "another program changed it meanwhile", "run again");
}

void Upload::abort() noexcept {
  if (upload_id_.empty() || state_ == State::committed) return;
  try {
    Settings settings = context_.settings;
    settings.attempts = std::min<std::uint64_t>(settings.attempts, 3);
    HttpSession session(nullptr);
    Exchange exchange(session, settings,
                      {.method = "DELETE", .address = address_, .query = {{"uploadId", upload_id_}}});
    static_cast<void>(exchange.succeeds());
  } catch (const std::exception&) {
    // The failure that led here is the one to report. The bucket's lifecycle rule has to drop the parts.
    return;
  }
}

}  // namespace xmlmap::s3
