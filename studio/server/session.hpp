#pragma once

#include <map>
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
#include "studio/server/files/record_scan.hpp"
#include "studio/server/files/sample_head.hpp"
#include "studio/server/files/sample_scan.hpp"
#include "studio/server/json.hpp"

namespace xmlmap::studio {

/// Answers the calls of any number of pages, on any thread. They share the open files. Each has its own mapping, whose
/// name and text come with each call.
class Session {
 public:
  explicit Session(std::span<const std::string> files);

  /// Throws `Error` for what the user should be told.
  [[nodiscard]] Json call(const std::string& name, const Json& arguments);
  /// Cancels the previews that are running, and any that follow.
  void end_previews();

 private:
  [[nodiscard]] Json state(const MappingFile& file);
  [[nodiscard]] Json open(const Json& arguments);
  [[nodiscard]] Json save(const Json& arguments);
  [[nodiscard]] Json outline(const Json& arguments);
  [[nodiscard]] Json preview(const Json& arguments);
  [[nodiscard]] Json links(const Json& arguments);
  [[nodiscard]] Json lines(const Json& arguments);
  [[nodiscard]] Json infer(const Json& arguments);
  [[nodiscard]] Json sign_off(const Json& arguments);
  void prepare();

  // These need the lock. A schema is the mapping's, or else that of the open files, or null.
  [[nodiscard]] const MappingFile& file_of(const Json& arguments) const;
  [[nodiscard]] Mapping drawn_in(const Json& arguments) const;
  [[nodiscard]] const MappingFile& add_mapping(const MappingFile& file);
  [[nodiscard]] std::shared_ptr<RunControl> take_turn(const Json& arguments);
  [[nodiscard]] std::shared_ptr<const LoadedSchema> schema_for(const Mapping& mapping);
  [[nodiscard]] std::shared_ptr<const SampleScan> scan_with(const LoadedSchema* schema, const Mapping& mapping);
  [[nodiscard]] std::shared_ptr<const SampleHead> head_with(const LoadedSchema* schema, const Mapping& mapping);

  std::mutex mutex_;
  std::map<std::string, MappingFile> mappings_;  ///< by path; under "", the one that a page starts with
  OpenFiles files_;
  std::shared_ptr<const LoadedSchema> schema_;
  Cached<SampleScan> scan_;
  Cached<SampleHead> head_;
  Cached<bool> reads_embedded_;  ///< pages ask for the state every few seconds
  RecordScans record_scans_;
  std::map<std::string, std::shared_ptr<RunControl>> running_;  ///< by page
  Repair repair_ = Repair::safe;  ///< of the mapping that the samples were last scanned for
  bool is_ending_ = false;
  std::jthread preparing_;
};

}  // namespace xmlmap::studio
