// The mapping that is inferred from a document is a sound one, and flattens it.

#include "fuzz/in_memory.hpp"
#include "fuzz/samples.hpp"
#include "mapper/infer.hpp"
#include "model/load/load.hpp"

namespace xmlmap::fuzz {
namespace {

void infer_with_rows(std::string_view document, const std::string& rows) {
  InferOptions options{.rows = rows};
  options.threads = 1;
  options.limits = small_limits;
  OneDocument sample(document);
  const std::string yaml = infer_mapping(sample, options);
  const auto refusal = refusal_of([&] { static_cast<void>(flattened(parse_mapping(yaml), document)); });
  if (refusal && refusal->code() != ErrorCode::limit) finding(std::string(refusal->what()) + " with\n" + yaml);
}

void infer_from_sample(std::string_view document) {
  infer_with_rows(document, "");
  infer_with_rows(document, document.size() % 2 == 0 ? "/*/*" : "*");
}

Texts sample_seeds() { return contents_in("mappings", ".xml") + literals_in("tests/mapper/inference", "</"); }

const Listed inference_target({"inference", infer_from_sample, sample_seeds, "mapper/inference", true});

}  // namespace
}  // namespace xmlmap::fuzz
