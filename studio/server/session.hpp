#pragma once

#include <memory>
#include <mutex>
#include <span>
#include <string>

#include "mapper/run.hpp"
#include "studio/server/json.hpp"
#include "studio/server/mapping_file.hpp"
#include "studio/server/open_files.hpp"
#include "studio/server/sample_head.hpp"
#include "studio/server/sample_scan.hpp"

namespace xmlmap::studio {

/// Answers the page's calls, on any thread. The mapping being drawn is the page's, and comes with each call.
class Session {
 public:
  explicit Session(std::span<const std::string> files);

  /// Throws `Error` for what the user should be told.
  [[nodiscard]] Json call(const std::string& name, const Json& arguments);
  /// Cancels the preview that is running, and any that follow.
  void end_previews();

 private:
  /// Something made from files, and made again when they change.
  template <class Value>
  struct Cached {
    std::string stamp;
    std::shared_ptr<const Value> value;

    template <class Make>
    std::shared_ptr<const Value> get(const std::string& now, const Make& make) {
      if (!value || stamp != now) value = make();
      stamp = now;
      return value;
    }
  };

  [[nodiscard]] Json state() const;
  [[nodiscard]] Json save(const Json& arguments);
  [[nodiscard]] Json outline(const Json& arguments);
  [[nodiscard]] Json preview(const Json& arguments);
  [[nodiscard]] std::shared_ptr<const Schema> schema_for(const Mapping& mapping);
  [[nodiscard]] std::shared_ptr<const SampleHead> head_for(const Mapping& mapping);

  std::mutex mutex_;
  MappingFile mapping_file_;
  OpenFiles files_;
  Cached<Schema> schema_;
  Cached<SampleScan> scan_;
  Cached<SampleHead> head_;
  std::shared_ptr<RunControl> running_ = std::make_shared<RunControl>();
  bool is_ending_ = false;
};

}  // namespace xmlmap::studio
