#include "mapper/building/write/documents.hpp"

#include <exception>

#include "mapper/building/streaming.hpp"
#include "mapper/building/validate/chunk_checks.hpp"
#include "mapper/building/validate/fault_tracer.hpp"
#include "mapper/building/write/writer.hpp"

namespace xmlmap::building {
namespace {

/// Checks the documents, and writes them to `sink`, if there is one, for as long as they pass.
void check_documents(Job& job, const DocumentStyle& style, DocumentSink* sink, FaultLog& faults) {
  const std::vector<Slot> wanted = sink != nullptr ? sink->wanted_values() : std::vector<Slot>();
  ChunkChecks checks(job);
  // What the sink refuses, such as a second document of one name, may be rejected before the end.
  std::exception_ptr refusal;
  const auto take = [&](const XmlChunk& written, std::vector<validating::Fault>& found) {
    faults.take(found);
    try {
      if (sink != nullptr && faults.empty() && !refusal) sink->write_chunk(written);
    } catch (const Error& error) {
      if (error.code() != ErrorCode::data) throw;
      refusal = std::current_exception();
    }
    return !faults.ends_run();
  };
  job.render([&] { return style.renderer({.document_values = wanted}); }, &checks, take);
  if (refusal && faults.empty()) std::rethrow_exception(refusal);
}

void trace_faults(Job& job, const DocumentStyle& style, FaultLog& faults, FaultTracer::Output output) {
  FaultTracer tracer(job, faults, std::move(output));
  job.render([&] { return style.renderer({.traces = true}); }, nullptr,
             [&](const XmlChunk& written, std::vector<validating::Fault>&) {
               tracer.follow(written, ChunkChecks::offset_of(written));
               return !tracer.is_done();
             });
  tracer.finish();
}

/// May replace `sink` with a new one for the same output.
void write_valid_documents(Job& job, const DocumentStyle& style, std::unique_ptr<DocumentSink>& sink,
                           const BuildOutput& output) {
  const bool takes_any_number = sink->takes_any_number();
  const bool writes_while_checking = job.check && can_be_discarded(output);
  while (true) {
    if (!takes_any_number) job.ensure_a_document();
    if (!job.check) break;
    FaultLog faults(job);
    check_documents(job, style, writes_while_checking ? sink.get() : nullptr, faults);
    if (faults.has_only_warnings()) trace_faults(job, style, faults, {.name = output.location});
    if (faults.empty()) break;
    if (writes_while_checking) sink.reset();
    trace_faults(job, style, faults,
                 {.name = output.location, .may_reject_documents = takes_any_number && !job.plan.options.split});
    if (writes_while_checking) sink = open_document_sink(job, output);
  }
  if (!writes_while_checking) {
    const std::vector<Slot> wanted = sink->wanted_values();
    job.render([&] { return style.renderer({.document_values = wanted, .traces = sink->wants_traces()}); },
               [&](const XmlChunk& written) { sink->write_chunk(written); });
  }
}

}  // namespace

Job::Renderer DocumentStyle::renderer(Writer::Wishes wishes) const {
  return [this, writer = std::make_shared<Writer>(plan_, wishes)](const Chunk& chunk, XmlChunk& written) {
    writer->write_documents(chunk, tags_, margin_, written);
  };
}

Summary write_documents(Job& job, std::unique_ptr<DocumentSink> sink, const BuildOutput& output) {
  const DocumentStyle style(job.plan);
  do {
    write_valid_documents(job, style, sink, output);
  } while (!sink->accept());
  sink->finish();
  return job.publish([&] { sink->publish(); });
}

}  // namespace xmlmap::building
