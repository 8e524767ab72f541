#pragma once

#include <string>

#include "mapper/building/job.hpp"
#include "mapper/building/write/outputs.hpp"
#include "mapper/building/write/writer.hpp"

namespace xmlmap::building {

/// How whole documents are written. Immutable; threads share it.
class DocumentStyle {
 public:
  explicit DocumentStyle(const Plan& plan)
      : plan_(plan),
        tags_(plan),
        margin_(plan, plan.mapping.xml.indent == 0 ? "" : plan.mapping.xml.newline,
                std::string(plan.mapping.xml.indent, ' ')) {}

  [[nodiscard]] Job::Renderer renderer(Writer::Wishes wishes) const;

 private:
  const Plan& plan_;
  Tags tags_;
  Margin margin_;
};

/// Validates the job's records as whole documents, writes them to `sink`, and publishes them. `name` is for messages.
[[nodiscard]] Summary write_documents(Job& job, DocumentSink& sink, const std::string& name);

}  // namespace xmlmap::building
