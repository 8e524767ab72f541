#pragma once

namespace xmlmap {

/// How much of an input that is not well-formed XML is mended as it is read. Each level includes the one before.
enum class Repair {
  none,
  safe,  ///< what has one meaning, and loses nothing
  all,   ///< also what takes a choice
};

}  // namespace xmlmap
