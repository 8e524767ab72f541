#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "mapper/building/link/linker.hpp"
#include "mapper/building/store/chunks.hpp"
#include "mapper/building/write/xml_chunk.hpp"
#include "mapper/overwrites.hpp"
#include "mapper/run/pipeline.hpp"
#include "mapper/validating/check.hpp"

namespace xmlmap::building {

class ChunkChecks;

/// The state of one run, and the steps that a build and an append have in common.
///
///     inputs → RowPacker → Linker → RecordStore → settle → ChunkCutter → Writer → XML chunks
struct Job {
  Job(const Plan& the_plan, std::vector<Input> the_inputs);

  /// Hands the packed rows of one input to `take`, in order, until it returns false.
  void pack(std::size_t input, const std::function<bool(std::string_view packed_rows)>& take);
  /// Replaces the records with the result of `settle`.
  void settle();
  /// Adds amendments that reject records, and settles.
  void reject_records(RecordStore& rejections);
  /// Adds the records of a document with no rows, if there is no other.
  void ensure_a_document();

  /// Turns a chunk into XML; one is made for each thread.
  using Renderer = std::function<void(const Chunk&, XmlChunk&)>;
  /// Renders all records on all threads, and hands the XML to `take` in order.
  void render(const std::function<Renderer()>& make_renderer, const std::function<void(const XmlChunk&)>& take);
  /// The same, with each chunk checked if `checks` is set. It ends early once `take`, which may empty the chunk's
  /// faults, returns false.
  void render(const std::function<Renderer()>& make_renderer, ChunkChecks* checks,
              const std::function<bool(const XmlChunk&, std::vector<validating::Fault>&)>& take);

  /// The last step, as in `publish_run`.
  [[nodiscard]] Summary publish(const std::function<void()>& publish_documents);

  const Plan& plan;
  std::vector<Input> inputs;
  const std::unique_ptr<validating::Check> check;  ///< that all output must pass; null if there is none
  OverwriteGuard overwrites;
  const Routes routes;
  const Pipeline pipeline;
  Workspace workspace;
  Origins origins;
  std::unique_ptr<InputRows> input_rows;        ///< only if bad rows let the run go on
  std::unique_ptr<RejectedRows> rejected_rows;  ///< only with that option
  BadRows bad_rows;
  std::unique_ptr<RecordStore> records;
  std::vector<std::string> notes;     ///< for the summary
  std::vector<std::string> warnings;  ///< likewise: those of the rules, from the last check
  std::size_t failed_checks = 0;      ///< passes over the output after which rows were rejected
  std::vector<std::uint64_t> added;   ///< by level, as the last `render` counted
  MatchedRows matched;
};

}  // namespace xmlmap::building
