#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "mapper/flattening/read/feed.hpp"
#include "mapper/run/pipeline.hpp"
#include "mapper/validating/check.hpp"

namespace xmlmap::validating {

/// What a document, or the next piece of a large one, showed.
struct Verdict {
  std::uint64_t document = 0;  ///< its number in the input, from 1
  std::string source;
  std::vector<Fault> faults;
  std::optional<Error> failure;  ///< it is malformed or past a limit, and was read no further
  std::string svrl;              ///< as `Checker::svrl`, for a whole document
};

/// Checks all documents of a feed on all threads, and returns their number. `take` is given the verdicts that have
/// something to say, one at a time and in order; it returns false to end the run early.
std::uint64_t check_feed(flattening::Feed& feed, const XmlOptions& xml, const Check& check, const CheckOptions& options,
                         const Pipeline& pipeline, const std::function<bool(Verdict&)>& take);

}  // namespace xmlmap::validating
