#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

/// libFuzzer's own mutation of bytes. Returns the new size.
extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t room);

namespace xmlmap::fuzz {

/// Changes a value, or drops or copies an element or attribute, so that well-formed XML mostly stays so.
/// Empty if there are no tags.
[[nodiscard]] std::string mutated_xml(std::string xml, unsigned seed);

}  // namespace xmlmap::fuzz
