#pragma once

#include <memory>
#include <string>

#include "io/s3/http.hpp"
#include "io/s3/reply.hpp"
#include "model/error.hpp"

namespace xmlmap::s3 {

/// One request, which is sent again until the store gives an answer that stands: after a lost connection, a busy store,
/// a bucket in another region, or credentials that have been renewed.
class Exchange {
 public:
  /// Sends it with the session's next work.
  Exchange(HttpSession& session, Settings settings, Request request);

  enum class Until { headers, end };
  /// Waits for that answer; false if it is a refusal or the attempts have run out. `Until::headers` leaves the body of
  /// a success to be read from the `transfer`.
  [[nodiscard]] bool succeeds(Until until = Until::end);
  /// Sends `request` in place of one whose body broke off, after a pause. False if the attempts have run out; they
  /// start anew if the last one made progress.
  [[nodiscard]] bool resume(Request request, bool made_progress);

  [[nodiscard]] Transfer& transfer() const { return *transfer_; }
  [[nodiscard]] const Reply& reply() const { return reply_; }
  /// How many attempts may have been carried out without our hearing of it.
  [[nodiscard]] std::size_t attempts_in_doubt() const { return attempts_in_doubt_; }
  /// Why it did not succeed, after an `action` such as "cannot read". It holds no credentials.
  [[nodiscard]] Error error(std::string_view action) const;

 private:
  void send();
  [[nodiscard]] bool back_off();
  [[nodiscard]] bool is_transient() const;
  [[nodiscard]] bool learns_region();
  [[nodiscard]] bool renews_credentials();
  [[nodiscard]] std::string cure() const;

  HttpSession& session_;
  Settings settings_;
  Request request_;
  std::unique_ptr<Transfer> transfer_;
  Reply reply_;
  std::uint64_t attempts_ = 1;
  std::size_t attempts_in_doubt_ = 0;
  bool has_moved_ = false;
  bool has_renewed_ = false;
};

}  // namespace xmlmap::s3
