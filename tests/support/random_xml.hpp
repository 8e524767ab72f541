#pragma once

#include <random>
#include <string>
#include <vector>

namespace xmlmap::test {

/// A well-formed document with the root `d`, the elements r, g, a, b and p:a, and the attributes k, t and p:k. Most of
/// it repeats, as real documents do; the rest uses every spelling that XML allows.
[[nodiscard]] std::string random_document(std::mt19937& random, int records);

/// With a few bytes changed, inserted or removed, so that it is most likely malformed.
[[nodiscard]] std::string mutated(std::string document, std::mt19937& random);

/// Between them these use every way in which a row can depend on another part of the document.
[[nodiscard]] std::vector<std::string> mappings_for_random_documents();

}  // namespace xmlmap::test
