#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <exception>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "io/s3/settings.hpp"

// HTTP by libcurl, which is loaded for the first session.

namespace xmlmap::s3 {

/// The body of a request, which may be read more than once.
struct Payload {
  std::uint64_t size = 0;
  /// Fills all of `room`.
  std::function<void(std::uint64_t offset, std::span<char> room)> read;
};

struct Request {
  std::string method = "GET";
  Address address;
  std::map<std::string, std::string> query;
  std::vector<std::string> headers;  ///< each as "name: value"
  Payload payload;
  /// libcurl repeats a request without a word if a connection that it used before breaks. This rules that out.
  bool needs_new_connection = false;
};

/// Transfers that go on side by side while `work_until` runs. Its connections are kept for a later session.
/// One thread at a time.
class HttpSession {
 public:
  /// Once `*cancel` is set, any wait ends with `ErrorCode::cancelled`.
  explicit HttpSession(const std::atomic<bool>* cancel);
  ~HttpSession();
  HttpSession(const HttpSession&) = delete;
  HttpSession& operator=(const HttpSession&) = delete;

  void work_until(const std::function<bool()>& is_enough);
  void work_for(std::chrono::milliseconds time);
  /// How long it has waited for the network so far.
  [[nodiscard]] std::chrono::nanoseconds idle_time() const { return idle_time_; }

 private:
  friend class Transfer;

  void* multi_;
  const std::atomic<bool>* cancel_;
  std::chrono::nanoseconds idle_time_{};
};

/// One signed request, and its response as far as that has come. It follows no redirect.
class Transfer {
 public:
  Transfer(HttpSession& session, const Settings& settings, const Request& request);
  ~Transfer();
  Transfer(const Transfer&) = delete;
  Transfer& operator=(const Transfer&) = delete;

  /// 0 until all headers have come.
  [[nodiscard]] long status() const { return status_; }
  /// By its name in lower case; "" if there is none.
  [[nodiscard]] std::string header(const std::string& name) const;
  /// What has come and was not read.
  [[nodiscard]] std::string_view body() const { return std::string_view(body_).substr(taken_); }
  /// Waits for more of the body; 0 once the transfer has ended, well or not.
  [[nodiscard]] std::size_t read(std::span<char> room);

  [[nodiscard]] bool has_ended() const { return has_ended_; }
  /// Why it broke off; "" if it did not.
  [[nodiscard]] const std::string& failure() const { return failure_; }
  /// True for a failure that a second attempt would meet too, such as a certificate that is not trusted.
  [[nodiscard]] bool is_hopeless() const { return is_hopeless_; }
  /// False if the request certainly never reached the store.
  [[nodiscard]] bool was_sent() const { return was_sent_; }

 private:
  friend class HttpSession;
  struct Handle;

  void end(int result);
  void take_header(std::string_view line);
  void take_body(std::string_view bytes);

  HttpSession& session_;
  Payload payload_;
  std::uint64_t sent_ = 0;
  long status_ = 0;
  std::map<std::string, std::string> headers_;
  std::span<char> room_;  ///< of the `read` that is waiting
  std::string body_;
  std::size_t taken_ = 0;
  bool has_ended_ = false;
  bool is_hopeless_ = false;
  bool was_sent_ = true;
  std::string failure_;
  std::exception_ptr thrown_;  ///< in a callback
  std::unique_ptr<Handle> handle_;
};

}  // namespace xmlmap::s3
