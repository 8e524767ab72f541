#pragma once

#include <cstdlib>
#include <string>

namespace xmlmap::test {

/// How many random inputs a property test tries. XMLMAP_TEST_SEEDS asks for another number. A sanitized build is
/// several times slower, and tries fewer.
inline unsigned rounds(unsigned usual) {
  if (const char* const asked = std::getenv("XMLMAP_TEST_SEEDS")) return static_cast<unsigned>(std::stoul(asked));
#ifdef XMLMAP_SANITIZED
  return (usual + 7) / 8;
#else
  return usual;
#endif
}

}  // namespace xmlmap::test
