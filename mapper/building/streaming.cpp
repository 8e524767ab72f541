#include "mapper/building/streaming.hpp"

#include <algorithm>
#include <atomic>
#include <map>

#include "io/files/names.hpp"
#include "io/tables/open.hpp"
#include "mapper/building/link/merger.hpp"
#include "mapper/building/link/row_packer.hpp"
#include "mapper/building/validate/chunk_checks.hpp"
#include "mapper/building/write/documents.hpp"

namespace xmlmap::building {
namespace {

/// True for "-", a pipe or a device, and for a folder that holds one.
bool is_stream(const std::string& location, bool looks_inside) {
  if (looks_inside && is_folder(location)) {
    return std::ranges::any_of(list_folder(location),
                               [&](const std::string& name) { return is_pipe_or_device(location + '/' + name); });
  }
  return is_standard_stream(location) || location.starts_with("/dev/fd/") || location.starts_with("/dev/std") ||
         is_pipe_or_device(location);
}

class StreamingRun {
 public:
  StreamingRun(Job& job, DocumentSink& sink)
      : job_(job),
        sink_(sink),
        wanted_(sink.wanted_values()),
        style_(job.plan),
        chunks_(job.plan),
        merger_(job.plan, job.routes, job.inputs, chunks_),
        inputs_(job.inputs.size()),
        works_(job.pipeline.slots()),
        threads_(job.pipeline.threads()) {
    if (job.check) checks_.emplace(job);
  }

  void run() {
    using Order = Pipeline::Order;
    job_.pipeline.run(
        [this](std::size_t slot) { return read(works_[slot]); },
        {{Order::any, [this](std::size_t slot, std::size_t thread) { pack(works_[slot], threads_[thread]); }},
         {Order::as_taken, [this](std::size_t slot, std::size_t) { merge(works_[slot]); }},
         {Order::any, [this](std::size_t slot, std::size_t thread) { render(slot, thread); }},
         {Order::as_taken, [this](std::size_t slot, std::size_t) { write(slot); }}});
    // The document that no rows give is the general way's to make.
    if (chunks_.added().front() == 0) throw NotInOrder();
    job_.added = chunks_.added();
    job_.bad_rows.filtered = merger_.filtered();
  }

 private:
  struct InputState {
    std::size_t batches_read = 0;
    std::atomic<std::size_t> batches_done = 0;
    bool has_ended = false;
  };
  struct Work {
    std::size_t input = 0;
    bool ends_input = false;
    std::vector<RowBatch> batches;  ///< for each input
    ByteBuffer packed;
    bool has_chunk = false;
    Chunk chunk;
    XmlChunk written;
  };
  struct ThreadState {
    std::map<std::size_t, RowPacker> packers;  ///< by input
    Job::Renderer render;
  };

  /// Reads the input with the least under way, which is the one that the merger will run out of first.
  bool read(Work& work) {
    const auto next = std::ranges::min_element(inputs_, {}, [](const InputState& input) {
      return input.has_ended ? SIZE_MAX : input.batches_read - input.batches_done;
    });
    if (next->has_ended) return false;
    work.input = next - inputs_.begin();
    work.batches.resize(inputs_.size());
    RowBatch& batch = work.batches[work.input];
    job_.inputs[work.input].prepare(batch);
    next->has_ended = work.ends_input = !job_.inputs[work.input].source->read(batch);
    ++next->batches_read;
    return true;
  }

  void pack(Work& work, ThreadState& thread) {
    if (work.ends_input) return;
    // Origins serve only messages, and a run with something to say starts again.
    RowPacker& packer =
        thread.packers.try_emplace(work.input, job_.plan, job_.routes.feeds(work.input), 0).first->second;
    job_.inputs[work.input].decode(work.batches[work.input]);
    packer.pack(work.batches[work.input], work.packed);
  }

  void merge(Work& work) {
    work.ends_input ? merger_.end(work.input) : merger_.add(work.input, work.packed);
    work.has_chunk = chunks_.cut(work.chunk, merger_.merge());
    for (std::size_t input = 0; input < inputs_.size(); ++input)
      inputs_[input].batches_done = merger_.batches_done(input);
  }

  void render(std::size_t slot, std::size_t thread) {
    Work& work = works_[slot];
    if (!work.has_chunk) return;
    Job::Renderer& renderer = threads_[thread].render;
    if (!renderer) renderer = style_.renderer({wanted_});
    renderer(work.chunk, work.written);
    if (checks_) checks_->check_ahead(work.written, slot, thread);
  }

  void write(std::size_t slot) {
    if (!works_[slot].has_chunk) return;
    // Only a run that keeps its records can trace a fault to its row.
    if (checks_ && !checks_->check_in_order(slot).empty()) throw NotInOrder();
    sink_.write_chunk(works_[slot].written);
  }

  Job& job_;
  DocumentSink& sink_;
  const std::vector<Slot> wanted_;
  const DocumentStyle style_;
  ChunkChain chunks_;
  Merger merger_;
  std::vector<InputState> inputs_;
  std::vector<Work> works_;
  std::vector<ThreadState> threads_;
  std::optional<ChunkChecks> checks_;
};

}  // namespace

bool can_be_discarded(const BuildOutput& output) { return !is_stream(output.location, false); }

bool can_start_again(const Plan& plan, std::span<const std::string> inputs, const BuildOutput& output) {
  const auto is_read_once = [](const std::string& input) {
    return is_stream(input, true) || is_stream(input.substr(input.find('=') + 1), true);
  };
  const auto lookup_file = [](const Lookup& lookup) { return lookup.file.empty() ? "." : lookup.file.string(); };
  return can_be_discarded(output) && std::ranges::none_of(inputs, is_read_once) &&
         std::ranges::none_of(plan.mapping.lookups,
                              [&](const Lookup& lookup) { return is_stream(lookup_file(lookup), false); });
}

std::optional<Summary> stream_documents(Job& job, const BuildOutput& output) {
  const std::unique_ptr<DocumentSink> sink = open_document_sink(job, output);
  try {
    StreamingRun(job, *sink).run();
    sink->finish();
  } catch (const NotInOrder&) {
    return std::nullopt;
  } catch (const Error& error) {
    if (error.code() == ErrorCode::data) return std::nullopt;
    throw;
  }
  return job.publish([&] { sink->publish(); });
}

}  // namespace xmlmap::building
