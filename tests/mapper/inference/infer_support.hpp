#pragma once

#include <string>
#include <vector>

#include "mapper/infer.hpp"
#include "tests/support/scratch.hpp"

namespace xmlmap::test {

/// The documents as files 0.xml, 1.xml and so on.
[[nodiscard]] inline std::vector<std::string> write_samples(const Scratch& scratch,
                                                            const std::vector<std::string>& documents) {
  std::vector<std::string> paths;
  paths.reserve(documents.size());
  for (const std::string& document : documents)
    paths.push_back(scratch.write(std::to_string(paths.size()) + ".xml", document));
  return paths;
}

/// The mapping that infer writes, with its comments.
[[nodiscard]] inline std::string inferred(const Scratch& scratch, const std::vector<std::string>& documents,
                                          const InferOptions& options = {}) {
  return infer_mapping(*open_documents(write_samples(scratch, documents)), options);
}

/// The keys of a mapping's tree on one line and without comments: "d/r{$loop: r, a: a}".
[[nodiscard]] std::string tree_of(const std::string& yaml);

}  // namespace xmlmap::test
