#include "mapper/build/documents.hpp"

#include "mapper/build/validation.hpp"
#include "mapper/build/writer.hpp"

namespace xmlmap::building {

Job::Renderer DocumentStyle::renderer(Writer::Wishes wishes) const {
  return [this, writer = std::make_shared<Writer>(plan_, wishes)](const Chunk& chunk, Passage& passage) {
    writer->write_documents(chunk, tags_, margin_, passage);
  };
}

Summary write_documents(Job& job, DocumentSink& sink, const std::string& name) {
  const Plan& plan = job.plan;
  const DocumentStyle style(plan);
  const auto traced_documents = [&]() -> PassageSource {
    if (!sink.takes_any_number()) job.ensure_a_document();
    return [cutter = std::make_shared<ChunkCutter>(plan, *job.records), chunk = std::make_shared<Chunk>(),
            render = style.renderer({.traces = true})](Passage& passage) {
      if (!cutter->fill(*chunk)) return false;
      render(*chunk, passage);
      return true;
    };
  };
  validate(job, {traced_documents, name, plan.prolog.size(), sink.takes_any_number() && !plan.options.split});
  if (!sink.takes_any_number()) job.ensure_a_document();

  const std::vector<Slot> wanted = sink.wanted_values();
  job.render([&] { return style.renderer({wanted}); }, [&](const Passage& passage) { sink.write_passage(passage); });
  sink.finish();
  return job.publish([&] { sink.publish(); });
}

}  // namespace xmlmap::building
