#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <stdexcept>
#include <string_view>
#include <vector>

#include "model/support/xml_names.hpp"

// The regular expressions of XML Schema, as a tree.

namespace xmlmap {

/// A pattern or a facet that is wrong in itself. The reader of the schema adds the place.
class WrongFacet : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// What one character may be.
struct CharacterClass {
  struct Part {
    std::vector<CharacterRange> ranges;
    std::uint32_t categories = 0;  ///< a bit for each of utf8proc's general categories
    bool negated = false;
  };
  std::vector<Part> parts;
  bool negated = false;
  std::vector<CharacterClass> subtracted;  ///< none or one

  [[nodiscard]] bool holds(char32_t c) const;
  /// All that it holds, in ascending order.
  [[nodiscard]] std::vector<CharacterRange> ranges() const;
};

struct PatternNode {
  enum class Kind { character, sequence, choice };
  static constexpr std::size_t unbounded = std::numeric_limits<std::size_t>::max();

  Kind kind = Kind::sequence;
  std::size_t min = 1;
  std::size_t max = 1;
  std::vector<PatternNode> parts;
  CharacterClass characters;
  std::array<bool, 256> takes_byte{};  ///< the ASCII characters among `characters`
};

/// Returns a choice of sequences. Throws `WrongFacet`.
[[nodiscard]] PatternNode parse_pattern(std::string_view text);

/// The characters of a Unicode block, by its name without spaces: "BasicLatin". Empty if there is no such block.
[[nodiscard]] std::vector<CharacterRange> unicode_block(std::string_view name);

}  // namespace xmlmap
