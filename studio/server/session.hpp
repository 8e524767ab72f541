#pragma once

#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <thread>

#include "mapper/run.hpp"
#include "model/mapping.hpp"
#include "studio/server/files/cached.hpp"
#include "studio/server/files/loaded_schema.hpp"
#include "studio/server/files/mapping_file.hpp"
#include "studio/server/files/open_files.hpp"
#include "studio/server/files/sample_head.hpp"
#include "studio/server/files/sample_scan.hpp"
#include "studio/server/json.hpp"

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
  [[nodiscard]] Mapping saved_mapping() const;
  [[nodiscard]] Json state() const;
  [[nodiscard]] Json save(const Json& arguments);
  [[nodiscard]] Json outline(const Json& arguments);
  [[nodiscard]] Json preview(const Json& arguments);
  [[nodiscard]] Json infer();
  void prepare();

  // These need the lock. A schema is the mapping's, or else that of the open files, or null.
  [[nodiscard]] std::shared_ptr<RunControl> take_turn();
  [[nodiscard]] std::shared_ptr<const LoadedSchema> schema_for(const Mapping& mapping);
  [[nodiscard]] std::shared_ptr<const SampleScan> scan_with(const LoadedSchema* schema, const Mapping& mapping);
  [[nodiscard]] std::shared_ptr<const SampleHead> head_with(const LoadedSchema* schema, const Mapping& mapping);

  std::mutex mutex_;
  MappingFile mapping_file_;
  OpenFiles files_;
  std::shared_ptr<const LoadedSchema> schema_;
  Cached<SampleScan> scan_;
  Cached<SampleHead> head_;
  std::shared_ptr<RunControl> running_ = std::make_shared<RunControl>();
  Repair repair_ = Repair::safe;  ///< of the mapping that the samples were last scanned for
  bool is_ending_ = false;
  std::jthread preparing_;
};

}  // namespace xmlmap::studio
