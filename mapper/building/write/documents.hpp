#pragma once

#include <deque>
#include <memory>

#include "mapper/building/job.hpp"
#include "mapper/building/write/outputs.hpp"
#include "mapper/building/write/writer.hpp"

namespace xmlmap::building {

/// How whole documents are written. Immutable; threads share it.
class DocumentStyle {
 public:
  explicit DocumentStyle(const Plan& plan)
      : plan_(plan),
        margin_(plan, plan.mapping.xml.indent == 0 ? "" : plan.mapping.xml.newline,
                std::string(plan.mapping.xml.indent, ' ')) {
    const std::size_t versions = plan.root_namespace ? plan.root_uris.size() : 1;
    while (tags_.size() < versions) tags_.emplace_back(plan, tags_.size());
  }

  [[nodiscard]] Job::Renderer renderer(Writer::Wishes wishes) const;

 private:
  const Plan& plan_;
  std::deque<Tags> tags_;  ///< by version
  Margin margin_;
};

/// Writes the job's records as whole documents to `sink`, which is open for `output`, and publishes them. If the job
/// has a check, the rows that it refuses are rejected, and nothing that fails it is ever seen.
[[nodiscard]] Summary write_documents(Job& job, std::unique_ptr<DocumentSink> sink, const BuildOutput& output);

}  // namespace xmlmap::building
