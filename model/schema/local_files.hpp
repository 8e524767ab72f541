#pragma once

#include <libxml/xmlIO.h>

#include <filesystem>
#include <optional>
#include <string>

#include "model/error.hpp"
#include "model/support/libxml.hpp"

namespace xmlmap {

/// While it lasts, libxml2 on this thread opens nothing but regular local files, and prints nothing.
/// Schemas and catalogs may name URLs, and libxml2 has no option that keeps it from fetching those.
class LocalFiles {
 public:
  /// With a `folder`, a web address is served from the copy that `locate_schema` finds there.
  explicit LocalFiles(std::filesystem::path folder = {});
  ~LocalFiles();
  LocalFiles(const LocalFiles&) = delete;
  LocalFiles& operator=(const LocalFiles&) = delete;

  /// Throws the first error that libxml2 reported, if any; at `file` if libxml2 did not say where.
  void throw_any_error(const std::string& file) const;

 private:
  static void on_error(void* context, XmlErrorPointer error) noexcept;
  static xmlParserInputBuffer* open(const char* url, xmlCharEncoding encoding) noexcept;

  std::filesystem::path folder_;
  std::optional<Error> first_error_;
  LocalFiles* outer_;
  xmlParserInputBufferCreateFilenameFunc outer_open_;
};

/// Throws a mapping error if it cannot be read.
[[nodiscard]] std::string read_schema_file(const std::filesystem::path& file);

/// For the rest of the process, `read_schema_file` refuses all outside `folder`. Call it before threads start.
void confine_schemas_to(const std::filesystem::path& folder);

/// A path as libxml2 wants it for resolving others against it.
[[nodiscard]] std::string url_of(const std::filesystem::path& file);

/// The local file that stands for `location`, a URL or a path, in a schema in `folder`: the file itself, or what
/// catalog.xml in `catalog_folder` or the system's catalogs say, or a file of the same name in `folder`.
[[nodiscard]] std::optional<std::filesystem::path> locate_schema(const std::string& location,
                                                                 const std::filesystem::path& folder,
                                                                 const std::filesystem::path& catalog_folder);

}  // namespace xmlmap
