#include "tests/io/s3/mock_store.hpp"

#include <fmt/core.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <set>
#include <sstream>

#include "io/s3/address.hpp"
#include "model/support/nearest.hpp"
#include "model/support/strings.hpp"

namespace xmlmap::test {
namespace {

using Response = MockStore::Response;

Response error_response(int status, const std::string& code) { return MockStore::refusal(status, code).response; }

bool send_all(int connection, std::string_view bytes) {
  for (ssize_t sent = 0; !bytes.empty(); bytes.remove_prefix(sent)) {
    if ((sent = ::send(connection, bytes.data(), bytes.size(), MSG_NOSIGNAL)) <= 0) return false;
  }
  return true;
}

std::optional<MockStore::Request> receive_request(int connection) {
  std::string head;
  for (char byte = 0; !head.ends_with("\r\n\r\n"); head += byte) {
    if (::recv(connection, &byte, 1, 0) != 1) return std::nullopt;
  }
  MockStore::Request request;
  std::istringstream lines(head);
  std::string target;
  lines >> request.method >> target;
  for (std::string line; std::getline(lines, line);) {
    const std::size_t colon = line.find(':');
    if (colon != std::string::npos)
      request.headers[lower_case(line.substr(0, colon))] = without_outer_space(line.substr(colon + 1));
  }
  const std::string path = target.substr(0, target.find('?'));
  request.key = s3::url_decoded(path.substr(std::min(path.size(), std::string_view("/feeds/").size())));
  std::istringstream pairs(target.substr(std::min(target.size(), path.size() + 1)));
  for (std::string pair; std::getline(pairs, pair, '&');) {
    request.query[pair.substr(0, pair.find('='))] = s3::url_decoded(pair.substr(pair.find('=') + 1));
  }
  if (request.headers.contains("expect")) send_all(connection, "HTTP/1.1 100 Continue\r\n\r\n");
  request.body.resize(whole_number(request.headers["content-length"]).value_or(0));
  const bool is_whole = request.body.empty() || ::recv(connection, request.body.data(), request.body.size(),
                                                       MSG_WAITALL) == std::ssize(request.body);
  return is_whole ? std::optional(std::move(request)) : std::nullopt;
}

/// False once the connection is to end.
bool deliver(int connection, const Response& response, MockStore::Delivery delivery, bool has_body) {
  using enum MockStore::Delivery;
  if (delivery == cut_before || delivery == cut_after) return false;
  std::string head = fmt::format("HTTP/1.1 {} -\r\nContent-Length: {}\r\n", response.status, response.body.size());
  for (const auto& [name, value] : response.headers) head += fmt::format("{}: {}\r\n", name, value);
  std::string_view body = has_body ? std::string_view(response.body) : "";
  if (delivery == cut_midway) body.remove_suffix((body.size() + 1) / 2);
  if (!send_all(connection, head + "\r\n")) return false;
  for (constexpr std::size_t piece = 1 << 20; delivery == slow && body.size() > piece; body.remove_prefix(piece)) {
    if (!send_all(connection, body.substr(0, piece))) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return send_all(connection, body) && delivery != cut_midway;
}

std::map<std::string, std::string> metadata_in(std::map<std::string, std::string> headers) {
  std::erase_if(headers, [](const auto& header) { return !header.first.starts_with("x-amz-meta-"); });
  return headers;
}

}  // namespace

StoreSettings::StoreSettings(const std::string& endpoint, const std::string& secret) {
  std::vector<std::string> inherited;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    if (text.starts_with("AWS_")) inherited.emplace_back(text.substr(0, text.find('=')));
  }
  for (const std::string& name : inherited) set(name, "");
  set("no_proxy", "*");
  set("AWS_ENDPOINT_URL", endpoint);
  set("AWS_ACCESS_KEY_ID", "xmlmap-tests");
  set("AWS_SECRET_ACCESS_KEY", secret);
  set("AWS_CONFIG_FILE", path("config"));
  set("AWS_SHARED_CREDENTIALS_FILE", path("credentials"));
}

StoreSettings::~StoreSettings() {
  for (const auto& [name, value] : earlier_) set(name, value);
}

void StoreSettings::set(const std::string& name, const std::string& value) {
  const char* const earlier = std::getenv(name.c_str());
  earlier_.try_emplace(name, earlier == nullptr ? "" : earlier);
  value.empty() ? ::unsetenv(name.c_str()) : ::setenv(name.c_str(), value.c_str(), 1);
}

MockStore::Treatment MockStore::refusal(int status, const std::string& code, const std::string& message) {
  return {Delivery::replacement,
          {status, fmt::format("<Error><Code>{}</Code><Message>{}</Message></Error>", code, message)}};
}

MockStore::MockStore() : listener_(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  auto* const general = reinterpret_cast<sockaddr*>(&address);
  if (::bind(listener_.get(), general, size) != 0 || ::listen(listener_.get(), 64) != 0 ||
      ::getsockname(listener_.get(), general, &size) != 0) {
    throw system_error("the mock store", "cannot listen");
  }
  port_ = ntohs(address.sin_port);
  acceptor_ = std::thread([this] {
    while (Descriptor connection{::accept4(listener_.get(), nullptr, nullptr, SOCK_CLOEXEC)}) {
      const int yes = 1;
      ::setsockopt(connection.get(), IPPROTO_TCP, TCP_NODELAY, &yes, sizeof yes);
      const std::lock_guard lock(mutex_);
      servers_.emplace_back(&MockStore::serve, this, connection.get());
      connections_.push_back(std::move(connection));
    }
  });
}

MockStore::~MockStore() {
  ::shutdown(listener_.get(), SHUT_RDWR);
  acceptor_.join();
  {
    const std::lock_guard lock(mutex_);
    for (const Descriptor& connection : connections_) ::shutdown(connection.get(), SHUT_RDWR);
  }
  for (std::thread& server : servers_) server.join();
}

void MockStore::serve(int connection) {
  while (std::optional<Request> request = receive_request(connection)) {
    std::unique_lock lock(mutex_);
    Treatment treatment = decide_ ? decide_(*request) : Treatment();
    requests_.push_back({request->method, request->key, request->query, request->headers});
    if (treatment.delivery != Delivery::cut_before && treatment.delivery != Delivery::replacement) {
      treatment.response = answer(*request);
    }
    lock.unlock();
    if (!deliver(connection, treatment.response, treatment.delivery, request->method != "HEAD")) break;
  }
  ::shutdown(connection, SHUT_RDWR);
  const std::lock_guard lock(mutex_);
  std::erase_if(connections_, [&](const Descriptor& open) { return open.get() == connection; });
}

Response MockStore::answer(Request& request) {
  if (request.query.contains("list-type")) return list(request);
  if (request.query.contains("uploadId")) return continue_upload(request);
  if (request.query.contains("uploads")) {
    const std::string id = fmt::format("upload+{}/=", ++serial_);
    uploads_[id].metadata = metadata_in(request.headers);
    return {200, "<InitiateMultipartUploadResult><UploadId>" + id + "</UploadId></InitiateMultipartUploadResult>"};
  }
  if (request.method == "PUT")
    return store(request, {.content = request.body, .metadata = metadata_in(request.headers)});
  if (request.method != "DELETE") return get(request);
  objects_.erase(request.key);
  return {204};
}

Response MockStore::get(Request& request) const {
  const auto found = objects_.find(request.key);
  if (found == objects_.end()) return error_response(404, "NoSuchKey");
  const auto& [content, entity_tag, metadata] = found->second;
  if (request.headers.contains("if-match") && request.headers["if-match"] != entity_tag) {
    return error_response(412, "PreconditionFailed");
  }
  Response response{.headers = metadata};
  response.headers["ETag"] = entity_tag;
  std::size_t first = 0;
  std::size_t last = content.size() - 1;
  if (const std::string range = request.headers["range"]; !range.empty()) {
    first = std::stoul(range.substr(range.find('=') + 1));
    last = std::min(last, whole_number<std::size_t>(range.substr(range.find('-') + 1)).value_or(last));
    response.status = 206;
    response.headers["Content-Range"] = fmt::format("bytes {}-{}/{}", first, last, content.size());
  }
  response.body = content.substr(first, last + 1 - first);
  return response;
}

Response MockStore::list(Request& request) const {
  const std::string prefix = request.query["prefix"];
  std::set<std::string> names;
  for (const auto& [key, object] : objects_) {
    const std::size_t slash = request.query.contains("delimiter") ? key.find('/', prefix.size()) : std::string::npos;
    if (key.starts_with(prefix)) names.insert(slash == std::string::npos ? key : key.substr(0, slash + 1));
  }
  std::string xml = "<ListBucketResult><EncodingType>url</EncodingType>";
  auto name = names.lower_bound(s3::url_decoded(request.query["continuation-token"]));
  for (std::size_t count = 0; name != names.end() && count < page_size_; ++name, ++count) {
    std::string written = s3::url_encoded(*name, "/ ");
    std::ranges::replace(written, ' ', '+');
    const auto object = objects_.find(*name);
    xml += object == objects_.end() ? fmt::format("<CommonPrefixes><Prefix>{}</Prefix></CommonPrefixes>", written)
                                    : fmt::format("<Contents><Key>{}</Key><Size>{}</Size><ETag>{}</ETag></Contents>",
                                                  written, object->second.content.size(), object->second.entity_tag);
  }
  if (name != names.end()) {
    xml +=
        "<IsTruncated>true</IsTruncated><NextContinuationToken>" + s3::url_encoded(*name) + "</NextContinuationToken>";
  }
  return {200, xml + "</ListBucketResult>"};
}

Response MockStore::continue_upload(Request& request) {
  const auto upload = uploads_.find(request.query["uploadId"]);
  if (upload == uploads_.end()) return error_response(404, "NoSuchUpload");
  std::map<int, std::string>& parts = upload->second.parts;
  if (request.method == "PUT") {
    parts[std::stoi(request.query["partNumber"])] = request.body;
    return {.headers = {{"ETag", "\"part " + request.query["partNumber"] + '"'}}};
  }
  Response response{204};
  if (request.method == "POST") {
    Object object{.metadata = upload->second.metadata};
    for (const auto& [number, part] : parts) {
      if (!contains(request.body, fmt::format(R"({0}</PartNumber><ETag>"part {0}"<)", number))) {
        return error_response(400, "InvalidPart");
      }
      if (number != parts.rbegin()->first && part.size() < 5 << 20) return error_response(400, "EntityTooSmall");
      object.content += part;
    }
    if ((response = store(request, std::move(object))).status != 200) return response;
    response.body = "  <?xml version='1.0'?><CompleteMultipartUploadResult/>";
  }
  uploads_.erase(upload);
  return response;
}

Response MockStore::store(Request& request, Object object) {
  const auto old = objects_.find(request.key);
  const bool exists = old != objects_.end();
  if ((request.headers.contains("if-none-match") && exists) ||
      (request.headers.contains("if-match") && (!exists || old->second.entity_tag != request.headers["if-match"]))) {
    return error_response(412, "PreconditionFailed");
  }
  object.entity_tag = fmt::format("\"{}\"", ++serial_);
  objects_[request.key] = std::move(object);
  return {};
}

void MockStore::treat(std::function<Treatment(Request&)> decide) {
  const std::lock_guard lock(mutex_);
  decide_ = std::move(decide);
  requests_.clear();
}

void MockStore::put(const std::string& key, const std::string& content) {
  const std::lock_guard lock(mutex_);
  objects_[key] = {.content = content, .entity_tag = fmt::format("\"{}\"", ++serial_)};
}

void MockStore::reset(const std::map<std::string, std::string>& objects) {
  const std::lock_guard lock(mutex_);
  objects_.clear();
  uploads_.clear();
  for (const auto& [key, content] : objects) put(key, content);
}

void MockStore::set_page_size(std::size_t entries) {
  const std::lock_guard lock(mutex_);
  page_size_ = entries;
}

std::map<std::string, std::string> MockStore::objects() const {
  const std::lock_guard lock(mutex_);
  std::map<std::string, std::string> contents;
  for (const auto& [key, object] : objects_) contents[key] = object.content;
  return contents;
}

std::size_t MockStore::open_uploads() const {
  const std::lock_guard lock(mutex_);
  return uploads_.size();
}

std::vector<MockStore::Request> MockStore::requests() const {
  const std::lock_guard lock(mutex_);
  return requests_;
}

WithMockStore::WithMockStore() {
  write("m.yaml", "tree: {d/o: {$loop: orders, $key: id, '@id': id integer, r: {$loop: lines, $column: item}}}");
  store.put("in/a.xml", "<d><o id='1'><r>salt</r><r>rye</r></o><o id='two'/><o id='3'><r>tea</r></o></d>");
}

std::string numbered_bytes(std::size_t size) {
  std::string bytes;
  while (bytes.size() < size) bytes.append(std::to_string(bytes.size())).append(4000, '.');
  bytes.resize(size);
  return bytes;
}

}  // namespace xmlmap::test
