#pragma once

#include <string>

#include "io/files/descriptor.hpp"
#include "mapper/build/plan.hpp"

namespace xmlmap::building {

/// The right to rewrite one document, which appenders take in turn. It is a lock on a hidden file beside the document,
/// since the document itself may not exist yet and is replaced. The system ends the turn of a killed process, and the
/// next turn removes its file.
class Turn {
 public:
  /// Waits for it, unless the run is cancelled.
  Turn(const std::string& document, const Plan& plan);
  ~Turn();
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;

 private:
  [[nodiscard]] bool try_to_take(const std::string& document, const Plan& plan);

  std::string path_;
  Descriptor lock_;
};

}  // namespace xmlmap::building
