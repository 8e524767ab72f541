#include "io/s3/download.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <utility>

#include "io/s3/exchange.hpp"
#include "model/support/strings.hpp"

namespace xmlmap::s3 {
namespace {

class RangedDownload final : public Download {
 public:
  RangedDownload(const std::string& address, const DownloadOptions& options)
      : address_(address), settings_(address), session_(options.cancel), status_(address), end_(options.end) {
    if (address_.is_prefix()) throw Error(ErrorCode::io, {address}, "is a prefix", "name an object below it");
    add_range(options.begin, options.end);
  }

  /// Learns the size and version from the first answer; false if there is no such object.
  bool open() {
    Range& range = ranges_.front();
    if (!range.exchange.succeeds(Exchange::Until::headers)) {
      if (range.exchange.reply()["Code"] == "NoSuchKey") return false;
      throw range.exchange.error("cannot open");
    }
    const Transfer& answer = range.exchange.transfer();
    const std::string extent = answer.header(answer.status() == 206 ? "content-range" : "content-length");
    const auto size = whole_number<std::uint64_t>(extent.substr(extent.find('/') + 1));
    status_.version = answer.header("etag");
    if (!size || status_.version.empty()) throw wrong_answer("lacks the object's size or ETag");
    status_.size = *size;
    range.end = end_ = std::min(end_, *size);
    return true;
  }

  [[nodiscard]] const FileStatus& status() const override { return status_; }

  std::size_t read(std::span<char> room) override {
    while (!ranges_.empty()) {
      Range& range = ranges_.front();
      if (range.next >= range.end) {
        ranges_.pop_front();
        continue;
      }
      if (!range.is_answered) await_answer(range);
      const std::size_t got =
          range.exchange.transfer().read(room.first(std::min<std::uint64_t>(room.size(), range.end - range.next)));
      range.next += got;
      if (got == 0) {
        resume(range);
        continue;
      }
      fetch_ahead(got);
      return got;
    }
    return 0;
  }

 private:
  static constexpr std::uint64_t range_bytes = 8 << 20;

  struct Range {
    Range(HttpSession& session, const Settings& settings, Request request, std::uint64_t from, std::uint64_t to)
        : exchange(session, settings, std::move(request)), begin(from), next(from), end(to) {}

    Exchange exchange;
    std::uint64_t begin;  ///< of the latest request
    std::uint64_t next;
    std::uint64_t end;
    bool is_answered = false;
  };

  [[nodiscard]] Request request_for(std::uint64_t begin, std::uint64_t end) const {
    Request request{.address = address_};
    if (begin > 0 || end != UINT64_MAX) {
      request.headers.push_back(
          fmt::format("range: bytes={}-{}", begin, end == UINT64_MAX ? "" : std::to_string(end - 1)));
    }
    if (!status_.version.empty()) request.headers.push_back("if-match: " + status_.version);
    return request;
  }

  void add_range(std::uint64_t begin, std::uint64_t end) {
    ranges_.emplace_back(session_, settings_, request_for(begin, end), begin, end);
  }

  void await_answer(Range& range) const {
    const bool succeeds = range.exchange.succeeds(Exchange::Until::headers);
    const Transfer& answer = range.exchange.transfer();
    // Not every store heeds If-Match.
    if (succeeds ? answer.header("etag") != status_.version : answer.status() == 412 || answer.status() == 404) {
      throw changed_while_read(address_.text());
    }
    if (!succeeds) throw range.exchange.error("cannot read");
    const bool starts_right = answer.status() == 206
                                  ? answer.header("content-range").starts_with(fmt::format("bytes {}-", range.begin))
                                  : range.begin == 0;
    if (!starts_right) throw wrong_answer("is not the range that was asked for");
    range.is_answered = true;
  }

  void resume(Range& range) {
    const bool made_progress = std::exchange(range.begin, range.next) < range.next;
    if (!range.exchange.resume(request_for(range.next, range.end), made_progress)) {
      throw range.exchange.error("cannot read");
    }
    range.is_answered = false;
  }

  /// One request for all is the cheapest while the store keeps up. Each time that a megabyte makes the reader wait, the
  /// ranges in flight become one more; the first request is then dropped where its range ends.
  void fetch_ahead(std::size_t got) {
    using namespace std::chrono_literals;
    constexpr std::size_t most_ranges = 8;
    if ((bytes_since_look_ += got) >= 1 << 20) {
      const bool has_waited = session_.idle_time() - std::exchange(idle_at_look_, session_.idle_time()) > 3ms;
      slow_looks_ = has_waited ? slow_looks_ + 1 : 0;
      // A single wait may be the scheduler's doing.
      if (slow_looks_ >= 3) width_ = std::min(width_ + 1, most_ranges);
      bytes_since_look_ = 0;
    }
    Range& first = ranges_.front();
    if (width_ > 1 && first.end - first.next > 2 * range_bytes) first.end = first.next + range_bytes;
    while (ranges_.size() < width_ && ranges_.back().end < end_) {
      add_range(ranges_.back().end, std::min(ranges_.back().end + range_bytes, end_));
    }
  }

  [[nodiscard]] Error wrong_answer(std::string_view fault) const {
    return {ErrorCode::io,
            {address_.text()},
            fmt::format("cannot read: the store's answer {}", fault),
            "check that the endpoint is that of an S3 API, and not of its console"};
  }

  Address address_;
  Settings settings_;
  HttpSession session_;
  FileStatus status_;
  std::uint64_t end_;
  std::deque<Range> ranges_;
  std::size_t width_ = 1;
  std::size_t bytes_since_look_ = 0;
  std::size_t slow_looks_ = 0;
  std::chrono::nanoseconds idle_at_look_{};
};

}  // namespace

std::unique_ptr<Download> download(const std::string& address, const DownloadOptions& options) {
  auto object = std::make_unique<RangedDownload>(address, options);
  return object->open() ? std::move(object) : nullptr;
}

}  // namespace xmlmap::s3
