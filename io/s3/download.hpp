#pragma once

#include <memory>
#include <string>

#include "io/files/store.hpp"

namespace xmlmap::s3 {

/// Waits for the store's answer. Null if there is no such object.
///
/// The download goes on where a connection broke, and throws if the object has been replaced by then. Where the network
/// is slower than the reader, it fetches up to 8 ranges of 8 MB side by side.
[[nodiscard]] std::unique_ptr<Download> download(const std::string& address, const DownloadOptions& options = {});

}  // namespace xmlmap::s3
