// Signed files, PDFs and archives in archives give their documents or an error, and the same ones each time.

#include <fmt/core.h>

#include "fuzz/in_memory.hpp"
#include "fuzz/samples.hpp"
#include "tests/io/envelopes/sample_pdf.hpp"

namespace xmlmap::fuzz {
namespace {

std::string documents_in(const DocumentInput& input) {
  std::string shown;
  const auto refusal = refusal_of([&] {
    const auto documents = open_documents({&input, 1}, {.limits = small_limits, .temp_dir = settings().scratch});
    while (const std::optional<Document> document = documents->next()) {
      ByteBuffer bytes;
      document->open()->read_more(bytes, 1 << 20);
      shown += fmt::format("{}={}\n", document->name, bytes.view());
    }
    if (shown.empty()) finding("a file gave neither a document nor an error");
  });
  return refusal ? "refused" : shown;
}

void open_envelopes(std::string_view file) {
  const std::string path = write_scratch_file("in", file);
  expect_same(documents_in({path, std::make_shared<MemorySource>(file)}), documents_in({path}), "through a pipe");
}

Texts envelope_seeds() {
  using Place = test::PdfAttachment::Place;
  Texts seeds;
  for (const char* extension : {".p7m", ".tar", ".zip"}) seeds = seeds + contents_in("fuzz/envelope_seeds", extension);
  const std::string inner = test::pdf_with({{"factur-x.xml", "<d/>"}, {"hours.xml", "<h/>"}});
  return seeds + Texts{inner, test::pdf_with({{"a.xml", "3C622F3E>", "/ASCIIHexDecode", Place::associated_files},
                                              {"b.pdf", inner, "", Place::annotation},
                                              {"c.p7m", seeds.front()}})};
}

const Listed envelope_target({"envelope", open_envelopes, envelope_seeds, "io/envelopes"});

}  // namespace
}  // namespace xmlmap::fuzz
