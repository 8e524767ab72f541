#include "io/s3/http.hpp"

#include <curl/curl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <mutex>
#include <utility>

#include "io/cancel.hpp"
#include "model/support/nearest.hpp"
#include "model/support/shared_library.hpp"
#include "model/support/strings.hpp"

namespace xmlmap::s3 {
namespace {

struct Libcurl : SharedLibrary {
  Libcurl() : SharedLibrary("libcurl.so.4", "libcurl4") {
    // Older ones sign neither a session token nor a stated hash of the payload.
    constexpr unsigned oldest = 0x075700;
    if (const curl_version_info_data& found = *curl_version_info(CURLVERSION_NOW); found.version_num < oldest) {
      throw Error(ErrorCode::io, {}, fmt::format("s3:// needs libcurl 7.87 or later, and this is {}", found.version),
                  "install a newer one, or build xmlmap in the conda environment");
    }
    curl_global_init(CURL_GLOBAL_DEFAULT);
  }
  XMLMAP_IMPORT(curl_version_info);
  XMLMAP_IMPORT(curl_global_init);
  XMLMAP_IMPORT(curl_easy_init);
  XMLMAP_IMPORT(curl_easy_setopt);
  XMLMAP_IMPORT(curl_easy_getinfo);
  XMLMAP_IMPORT(curl_easy_strerror);
  XMLMAP_IMPORT(curl_easy_cleanup);
  XMLMAP_IMPORT(curl_slist_append);
  XMLMAP_IMPORT(curl_slist_free_all);
  XMLMAP_IMPORT(curl_multi_init);
  XMLMAP_IMPORT(curl_multi_setopt);
  XMLMAP_IMPORT(curl_multi_add_handle);
  XMLMAP_IMPORT(curl_multi_remove_handle);
  XMLMAP_IMPORT(curl_multi_perform);
  XMLMAP_IMPORT(curl_multi_poll);
  XMLMAP_IMPORT(curl_multi_info_read);
  XMLMAP_IMPORT(curl_multi_strerror);
  XMLMAP_IMPORT(curl_multi_cleanup);
};

const Libcurl& curl() { return loaded<Libcurl>(); }

template <class Handle>
Handle* allocated(Handle* handle) {
  if (handle == nullptr) throw std::bad_alloc();
  return handle;
}

void check(CURLMcode result) {
  if (result != CURLM_OK) throw Error(ErrorCode::io, {"libcurl"}, curl().curl_multi_strerror(result));
}

/// The handles of ended sessions, with their open connections.
class IdleSessions {
 public:
  /// It is never destroyed, since libcurl's TLS library may have been shut down by then.
  static IdleSessions& of_process() {
    static auto* const all = new IdleSessions;
    return *all;
  }

  CURLM* take() {
    const std::lock_guard lock(mutex_);
    // After a fork, the connections are still the parent's.
    std::vector<CURLM*>& handles = by_process_[::getpid()];
    if (handles.empty()) {
      handles.push_back(allocated(curl().curl_multi_init()));
      (curl().curl_multi_setopt)(handles.back(), CURLMOPT_MAXCONNECTS, 16L);
    }
    CURLM* const handle = handles.back();
    handles.pop_back();
    return handle;
  }

  void give_back(CURLM* handle) {
    constexpr std::size_t most_kept = 32;
    const std::lock_guard lock(mutex_);
    std::vector<CURLM*>& handles = by_process_[::getpid()];
    handles.size() < most_kept ? handles.push_back(handle) : static_cast<void>(curl().curl_multi_cleanup(handle));
  }

 private:
  std::mutex mutex_;
  std::map<pid_t, std::vector<CURLM*>> by_process_;
};

/// libcurl 7.88 signs the path and query as they are written. So they are written in the signature's own form: fully
/// encoded, sorted by name, and with an = even where there is no value.
std::string url_for(const Settings& settings, const Request& request) {
  std::string url = settings.url_of(request.address);
  char separator = '?';
  for (const auto& [name, value] : request.query) {
    url += fmt::format("{}{}={}", std::exchange(separator, '&'), name, url_encoded(value));
  }
  return url;
}

}  // namespace

HttpSession::HttpSession(const std::atomic<bool>* cancel)
    : multi_(IdleSessions::of_process().take()), cancel_(cancel) {}

HttpSession::~HttpSession() { IdleSessions::of_process().give_back(multi_); }

void HttpSession::work_until(const std::function<bool()>& is_enough) {
  constexpr int milliseconds_between_looks = 20;
  for (bool is_first = true; !is_enough(); is_first = false) {
    stop_if_cancelled(cancel_);
    if (!is_first) {
      const auto start = std::chrono::steady_clock::now();
      check(curl().curl_multi_poll(multi_, nullptr, 0, milliseconds_between_looks, nullptr));
      idle_time_ += std::chrono::steady_clock::now() - start;
    }
    int count = 0;
    check(curl().curl_multi_perform(multi_, &count));
    while (const CURLMsg* const message = curl().curl_multi_info_read(multi_, &count)) {
      void* transfer = nullptr;
      (curl().curl_easy_getinfo)(message->easy_handle, CURLINFO_PRIVATE, &transfer);
      static_cast<Transfer*>(transfer)->end(message->data.result);
    }
  }
}

void HttpSession::work_for(std::chrono::milliseconds time) {
  const auto end = std::chrono::steady_clock::now() + time;
  work_until([&] { return std::chrono::steady_clock::now() >= end; });
}

struct Transfer::Handle {
  CURLM* multi;
  CURL* easy = allocated(curl().curl_easy_init());
  curl_slist* headers = nullptr;
  std::array<char, CURL_ERROR_SIZE> error{};

  ~Handle() {
    curl().curl_multi_remove_handle(multi, easy);
    curl().curl_easy_cleanup(easy);
    curl().curl_slist_free_all(headers);
  }

  template <class Value>
  void set(CURLoption option, Value value) const {
    const CURLcode result = (curl().curl_easy_setopt)(easy, option, value);
    if (result != CURLE_OK) throw Error(ErrorCode::io, {"libcurl"}, curl().curl_easy_strerror(result));
  }

  void add_header(const std::string& line) { headers = allocated(curl().curl_slist_append(headers, line.c_str())); }

  void sign(const Settings& settings) {
    const Credentials& credentials = settings.credentials;
    if (credentials.key_id.empty()) return;
    set(CURLOPT_AWS_SIGV4, fmt::format("aws:amz:{}:s3", settings.region).c_str());
    set(CURLOPT_USERNAME, credentials.key_id.c_str());
    set(CURLOPT_PASSWORD, credentials.secret.c_str());
    // The store demands this header, which libcurl 7.88 does not add. The signed Content-MD5 vouches for a payload.
    add_header("x-amz-content-sha256: UNSIGNED-PAYLOAD");
    if (!credentials.token.empty()) add_header("x-amz-security-token: " + credentials.token);
  }

  template <void (Transfer::*take)(std::string_view)>
  static std::size_t on_bytes(char* bytes, std::size_t /*one*/, std::size_t size, void* context) noexcept {
    auto& transfer = *static_cast<Transfer*>(context);
    try {
      (transfer.*take)({bytes, size});
      return size;
    } catch (...) {
      transfer.thrown_ = std::current_exception();
      return 0;
    }
  }

  static std::size_t on_room(char* room, std::size_t /*one*/, std::size_t size, void* context) noexcept {
    auto& transfer = *static_cast<Transfer*>(context);
    size = std::min<std::uint64_t>(size, transfer.payload_.size - transfer.sent_);
    try {
      if (size > 0) transfer.payload_.read(transfer.sent_, {room, size});
      transfer.sent_ += size;
      return size;
    } catch (...) {
      transfer.thrown_ = std::current_exception();
      return CURL_READFUNC_ABORT;
    }
  }

  static int on_seek(void* context, curl_off_t offset, int /*from_start*/) noexcept {
    static_cast<Transfer*>(context)->sent_ = offset;
    return CURL_SEEKFUNC_OK;
  }
};

Transfer::Transfer(HttpSession& session, const Settings& settings, const Request& request)
    : session_(session), payload_(request.payload), handle_(new Handle{.multi = session.multi_}) {
  Handle& handle = *handle_;
  handle.set(CURLOPT_PRIVATE, this);
  handle.set(CURLOPT_ERRORBUFFER, handle.error.data());
  handle.set(CURLOPT_URL, url_for(settings, request).c_str());
  handle.set(CURLOPT_USERAGENT, "xmlmap");
  // Ranges gain speed only on connections of their own.
  handle.set(CURLOPT_HTTP_VERSION, long{CURL_HTTP_VERSION_1_1});
  handle.set(CURLOPT_SUPPRESS_CONNECT_HEADERS, 1L);
  handle.set(CURLOPT_NOSIGNAL, 1L);
  handle.set(CURLOPT_CONNECTTIMEOUT, 15L);
  handle.set(CURLOPT_LOW_SPEED_LIMIT, 1L);
  handle.set(CURLOPT_LOW_SPEED_TIME, 60L);
  handle.set(CURLOPT_BUFFERSIZE, 128L << 10);
  handle.set(CURLOPT_FRESH_CONNECT, request.needs_new_connection ? 1L : 0L);
  if (!settings.ca_bundle.empty()) handle.set(CURLOPT_CAINFO, settings.ca_bundle.c_str());
  handle.set(CURLOPT_HEADERFUNCTION, Handle::on_bytes<&Transfer::take_header>);
  handle.set(CURLOPT_HEADERDATA, this);
  handle.set(CURLOPT_WRITEFUNCTION, Handle::on_bytes<&Transfer::take_body>);
  handle.set(CURLOPT_WRITEDATA, this);
  if (request.method == "HEAD") handle.set(CURLOPT_NOBODY, 1L);
  if (request.method == "PUT" || request.method == "POST") {
    handle.set(CURLOPT_UPLOAD, 1L);
    handle.set(CURLOPT_INFILESIZE_LARGE, static_cast<curl_off_t>(payload_.size));
    handle.set(CURLOPT_READFUNCTION, Handle::on_room);
    handle.set(CURLOPT_READDATA, this);
    handle.set(CURLOPT_SEEKFUNCTION, Handle::on_seek);
    handle.set(CURLOPT_SEEKDATA, this);
  }
  handle.set(CURLOPT_CUSTOMREQUEST, request.method.c_str());
  handle.sign(settings);
  for (const std::string& line : request.headers) handle.add_header(line);
  handle.set(CURLOPT_HTTPHEADER, handle.headers);
  check(curl().curl_multi_add_handle(handle.multi, handle.easy));
}

Transfer::~Transfer() = default;

std::string Transfer::header(const std::string& name) const {
  const auto found = headers_.find(name);
  return found == headers_.end() ? "" : found->second;
}

std::size_t Transfer::read(std::span<char> room) {
  const std::size_t waiting = body().copy(room.data(), room.size());
  taken_ += waiting;
  if (waiting > 0) return waiting;
  body_.clear();
  taken_ = 0;
  room_ = room;
  try {
    session_.work_until([&] { return room_.size() < room.size() || has_ended_; });
  } catch (...) {
    room_ = {};
    throw;
  }
  return room.size() - std::exchange(room_, {}).size();
}

void Transfer::take_header(std::string_view line) {
  if (line.starts_with("HTTP/")) headers_.clear();
  if (const std::size_t colon = line.find(':'); colon != std::string_view::npos) {
    headers_[lower_case(line.substr(0, colon))] = without_outer_space(line.substr(colon + 1));
  } else if (without_outer_space(line).empty()) {
    (curl().curl_easy_getinfo)(handle_->easy, CURLINFO_RESPONSE_CODE, &status_);
    // "100 Continue" comes before the real response.
    if (status_ < 200) status_ = 0;
  }
}

void Transfer::take_body(std::string_view bytes) {
  constexpr std::size_t most_unread = 64 << 20;
  const std::size_t direct = bytes.copy(room_.data(), room_.size());
  room_ = room_.subspan(direct);
  body_ += bytes.substr(direct);
  if (body_.size() > most_unread) {
    throw Error(ErrorCode::io, {}, "the store's answer is far longer than any of S3's", "check the endpoint");
  }
}

void Transfer::end(int result) {
  has_ended_ = true;
  if (thrown_) std::rethrow_exception(thrown_);
  if (result == CURLE_OK) return;
  constexpr std::array hopeless = {CURLE_UNSUPPORTED_PROTOCOL, CURLE_URL_MALFORMAT, CURLE_PEER_FAILED_VERIFICATION,
                                   CURLE_SSL_CACERT_BADFILE, CURLE_BAD_FUNCTION_ARGUMENT};
  constexpr std::array unconnected = {CURLE_COULDNT_RESOLVE_PROXY, CURLE_COULDNT_RESOLVE_HOST, CURLE_COULDNT_CONNECT,
                                      CURLE_SSL_CONNECT_ERROR};
  is_hopeless_ = std::ranges::count(hopeless, result) > 0;
  was_sent_ = !is_hopeless_ && std::ranges::count(unconnected, result) == 0;
  // Its words about a proxy may quote that address, with a password.
  const bool has_words = handle_->error.front() != '\0' && result != CURLE_COULDNT_RESOLVE_PROXY;
  failure_ = has_words ? handle_->error.data() : curl().curl_easy_strerror(static_cast<CURLcode>(result));
}

}  // namespace xmlmap::s3
