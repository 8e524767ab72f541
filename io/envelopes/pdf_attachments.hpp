#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "io/files/packed/archive_reader.hpp"

// The files that are attached to a PDF. qpdf is loaded for the first.

namespace xmlmap {

[[nodiscard]] bool starts_as_pdf(std::string_view head);

/// If one has the name that Factur-X, ZUGFeRD, XRechnung or Order-X gives its document, each other one `is_aside`.
/// qpdf unpacks an attachment in one go, so one that could grow past `most_bytes` is a `limit` error beforehand. Other
/// errors are `malformed`, at `name`. Memory: the file, and one attachment.
[[nodiscard]] std::unique_ptr<ArchiveReader> pdf_attachments(std::string file, std::string name,
                                                             std::uint64_t most_bytes);

}  // namespace xmlmap
