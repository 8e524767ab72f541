#include "mapper/building/validate/validation.hpp"

#include <algorithm>

#include "mapper/building/validate/chunk_checks.hpp"
#include "mapper/building/validate/fault_tracer.hpp"
#include "mapper/validating/feed_checks.hpp"
#include "model/schema/schema.hpp"

namespace xmlmap::building {
namespace {

class ChunkBytes final : public ByteSource {
 public:
  explicit ChunkBytes(XmlChunkSource source) : source_(std::move(source)) {}

  std::size_t read(std::span<char> room) override {
    while (chunk_.xml.empty()) {
      if (!source_(chunk_)) return 0;
    }
    const std::size_t count = chunk_.xml.copy(room.data(), room.size());
    chunk_.xml.remove_prefix(count);
    return count;
  }

 private:
  XmlChunkSource source_;
  XmlChunk chunk_;
};

class EditedResult final : public flattening::Feed {
 public:
  EditedResult(XmlChunkSource source, const std::string& name, const XmlOptions& options)
      : input_(options), piece_bytes_(options.piece_bytes) {
    Prolog prolog = input_.open(std::make_unique<ChunkBytes>(std::move(source)), name);
    // Only the scanner reports offsets, and append has refused the documents that need libxml2.
    prolog.needs_libxml2 = false;
    prolog_ = std::make_shared<Prolog>(std::move(prolog));
  }

  bool next(flattening::Load& load, std::string_view next_start) override {
    if (!prolog_) return false;
    load.prolog = prolog_;
    input_.next(load.piece, piece_bytes_, next_start);
    if (load.piece.is_last) prolog_.reset();
    return true;
  }
  [[nodiscard]] std::vector<std::string> notes() const override { return {}; }

 private:
  XmlInput input_;
  std::size_t piece_bytes_;
  std::shared_ptr<const Prolog> prolog_;
};

void check_result(Job& job, const Validation& validation, FaultLog& faults) {
  const XmlOptions options = reading_options(job.plan);
  EditedResult feed(validation.open(), validation.name, options);
  validating::check_feed(feed, options, *job.check, check_options(job.plan), job.pipeline,
                         [&](validating::Verdict& verdict) {
                           if (verdict.failure) throw Error(*verdict.failure);
                           faults.take(verdict.faults);
                           return !faults.ends_run();
                         });
}

}  // namespace

void validate(Job& job, const Validation& validation) {
  while (job.check) {
    FaultLog faults(job);
    check_result(job, validation, faults);
    if (faults.empty() && !faults.has_only_warnings()) return;
    FaultTracer tracer(job, faults, {.name = validation.name, .has_lines = true});
    const XmlChunkSource source = validation.open();
    XmlChunk chunk;
    for (std::uint64_t offset = 0; !tracer.is_done() && source(chunk); offset += chunk.xml.size()) {
      job.plan.stop_if_cancelled();
      tracer.follow(chunk, offset);
    }
    tracer.finish();
    if (faults.empty()) return;
  }
}

XmlOptions reading_options(const Plan& plan) {
  const std::shared_ptr<const Schema>& schema = plan.mapping.schema;
  return {.limits = plan.options.limits, .dtd = schema && schema->is_dtd() ? dtd_from(*schema->parsed_dtd) : nullptr};
}

}  // namespace xmlmap::building
