#pragma once

#include <string>
#include <string_view>

// Signed files as in CMS (RFC 5652), also called PKCS #7 or CAdES, and named *.p7m. OpenSSL is loaded for the first.

namespace xmlmap {

/// True if `head`, the first 256 bytes, starts such a file: in BER, or in base64, bare, as PEM or as S/MIME.
[[nodiscard]] bool starts_as_signed_file(std::string_view head);

/// What `file` holds, if that matches each of its signatures. Who made them, and whether their certificates hold, is
/// not judged. Throws a `malformed` error at `name`. Any thread.
[[nodiscard]] std::string signed_content(std::string_view file, const std::string& name);

}  // namespace xmlmap
