#include "mapper/building/write/documents.hpp"

#include "mapper/building/validation.hpp"
#include "mapper/building/write/writer.hpp"

namespace xmlmap::building {

Job::Renderer DocumentStyle::renderer(Writer::Wishes wishes) const {
  return [this, writer = std::make_shared<Writer>(plan_, wishes)](const Chunk& chunk, XmlChunk& written) {
    writer->write_documents(chunk, tags_, margin_, written);
  };
}

Summary write_documents(Job& job, DocumentSink& sink, const std::string& name) {
  const Plan& plan = job.plan;
  const DocumentStyle style(plan);
  const auto traced_documents = [&]() -> XmlChunkSource {
    if (!sink.takes_any_number()) job.ensure_a_document();
    return [cutter = std::make_shared<ChunkCutter>(plan, *job.records), chunk = std::make_shared<Chunk>(),
            render = style.renderer({.traces = true})](XmlChunk& written) {
      if (!cutter->fill(*chunk)) return false;
      render(*chunk, written);
      return true;
    };
  };
  validate(job, {traced_documents, name, plan.prolog.size(), sink.takes_any_number() && !plan.options.split});
  if (!sink.takes_any_number()) job.ensure_a_document();

  const std::vector<Slot> wanted = sink.wanted_values();
  job.render([&] { return style.renderer({wanted}); }, [&](const XmlChunk& written) { sink.write_chunk(written); });
  sink.finish();
  return job.publish([&] { sink.publish(); });
}

}  // namespace xmlmap::building
