#pragma once

#include <atomic>
#include <filesystem>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "io/files/spill_file.hpp"
#include "io/s3/http.hpp"
#include "io/s3/request_pool.hpp"

namespace xmlmap::s3 {

/// What the uploads of a run share. Their bytes wait in one temporary file, so that memory grows neither with their
/// number nor with the size of their parts.
struct UploadContext {
  UploadContext(Settings store, const std::filesystem::path& temp_dir, const std::atomic<bool>* cancel_flag);

  const Settings settings;
  const std::atomic<bool>* cancel;
  /// Stored with each object. It tells whether a request whose answer was lost has been carried out.
  const std::string run_id;
  std::mutex spool_mutex;
  SpillFile spool;
  std::optional<RequestPool> pool{std::in_place};
};

/// The size of a part, counted from 1. The later ones grow, so that 10,000 of 5 MB to 5 GB hold 5 TB, as the API
/// demands.
[[nodiscard]] std::uint64_t size_of_part(std::uint64_t number, std::uint64_t wanted);

/// An object that is being written. Full parts are sent meanwhile, but nothing shows in the bucket before `commit`.
class Upload {
 public:
  Upload(UploadContext& context, Address address) : context_(context), address_(std::move(address)) {}

  void write(std::string_view bytes);
  /// Waits until the store has all parts.
  void finish();

  /// Lets `commit` succeed only if the object has this ETag or, for "", does not exist.
  void expect_version(std::string version) { expected_version_ = std::move(version); }
  /// Makes the object appear, with one request. If it throws, `state` tells whether that may have happened anyway.
  void commit();
  /// Has the store drop the parts, unless they were committed. No task of the pool may be running.
  void abort() noexcept;

  enum class State { pending, in_doubt, committed };
  [[nodiscard]] State state() const { return state_; }

 private:
  struct Part {
    std::vector<SpillFile::Extent> extents;
    std::uint64_t size = 0;
    std::string entity_tag;
  };

  void begin_parts();
  void send_last_part();
  void send_part(Part& part, std::size_t number, const std::atomic<bool>* stopping) const;
  [[nodiscard]] Payload payload_of(const Part& part) const;
  [[nodiscard]] Request commit_request() const;

  UploadContext& context_;
  Address address_;
  Part open_part_;
  std::vector<std::unique_ptr<Part>> sent_parts_;
  std::string upload_id_;
  std::optional<std::string> expected_version_;
  State state_ = State::pending;
};

}  // namespace xmlmap::s3
