#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "io/xml/input.hpp"
#include "io/xml/repair/repairs.hpp"

namespace xmlmap {

/// `&#233;` or `&#xE9;`
struct NumericReference {
  static constexpr std::uint32_t past_unicode = 0x110000;

  std::size_t size = 0;               ///< 0 if there is none
  std::uint32_t code = past_unicode;  ///< which it stays if the number overflows
};
[[nodiscard]] NumericReference leading_numeric_reference(std::string_view text);

/// `text` starts with `&`. Empty unless a name and `;` follow.
[[nodiscard]] std::string_view leading_entity_name(std::string_view text);

/// What an `&` that XML refuses can be read as.
struct MendedReference {
  RepairKind kind{};
  Repair level = level_of(kind);  ///< the least that allows it
  std::size_t size = 0;           ///< as it is written
  char32_t characters[2] = {};    ///< 0: none
};

/// `text` starts with `&`. Nothing if that is a sound reference, or one that no level mends. `dtd` may be null.
[[nodiscard]] std::optional<MendedReference> mend_reference(std::string_view text, const Dtd* dtd);

/// Rewrites faulty references as sound ones, for libxml2. The scanner needs none of this: it mends them as it decodes.
class ReferenceRewriter {
 public:
  /// `prolog` must outlive it.
  explicit ReferenceRewriter(const Prolog& prolog) : prolog_(prolog) {}

  /// Takes each prepared piece in turn, and adds to its repairs. The result lasts until the next call.
  [[nodiscard]] std::string_view rewritten(Piece& piece);

 private:
  const Prolog& prolog_;
  std::string_view closing_;  ///< of the open comment, CDATA section or instruction
  std::string text_;
};

}  // namespace xmlmap
