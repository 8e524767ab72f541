#pragma once

#include <atomic>

#include "model/error.hpp"

namespace xmlmap {

/// `cancel` may be null, and is set by another thread or a signal.
inline void stop_if_cancelled(const std::atomic<bool>* cancel) {
  if (cancel != nullptr && *cancel) throw Error(ErrorCode::cancelled, {}, "cancelled");
}

}  // namespace xmlmap
