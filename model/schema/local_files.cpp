#include "model/schema/local_files.hpp"

#include <libxml/catalog.h>
#include <libxml/globals.h>
#include <libxml/uri.h>

#include <algorithm>
#include <fstream>
#include <utility>

namespace xmlmap {
namespace {

constexpr std::uintmax_t largest_schema_file = std::uintmax_t{256} << 20;

thread_local LocalFiles* current_local_files = nullptr;
std::string confining_folder;  // ends in a slash, unless it is empty

bool is_file(const std::filesystem::path& path) {
  std::error_code ignored;
  return std::filesystem::is_regular_file(path, ignored);
}

std::string unescaped(const std::string& url) {
  const XmlString text(reinterpret_cast<xmlChar*>(xmlURIUnescapeString(url.c_str(), 0, nullptr)));
  return std::string(as_view(text.get()));
}

/// The existing local file that a URL or path names.
std::optional<std::filesystem::path> local_file(std::string url, const std::filesystem::path& folder = {}) {
  for (const std::string_view scheme : {"file://localhost", "file://", "file:"}) {
    if (url.starts_with(scheme)) url.erase(0, scheme.size());
  }
  if (url.find("://") != std::string::npos) return std::nullopt;
  std::string with_slashes = url;
  std::ranges::replace(with_slashes, '\\', '/');
  for (const std::string& path : {unescaped(with_slashes), url}) {
    if (is_file(folder / path)) return folder / path;
  }
  return std::nullopt;
}

std::optional<std::filesystem::path> from_catalogs(const std::string& location, const std::filesystem::path& folder) {
  const LocalFiles gate;
  XmlString found;
  if (is_file(folder / "catalog.xml")) {
    const std::unique_ptr<void, FreeWith<xmlCatalogFreeLocal>> catalog(
        xmlCatalogAddLocal(nullptr, as_xml(url_of(folder / "catalog.xml"))));
    found.reset(xmlCatalogLocalResolveURI(catalog.get(), as_xml(location)));
    if (!found) found.reset(xmlCatalogLocalResolve(catalog.get(), nullptr, as_xml(location)));
  }
  if (!found) found.reset(xmlCatalogResolveURI(as_xml(location)));
  if (!found) found.reset(xmlCatalogResolveSystem(as_xml(location)));
  return found ? local_file(std::string(as_view(found.get()))) : std::nullopt;
}

}  // namespace

LocalFiles::LocalFiles(std::filesystem::path folder)
    : folder_(std::move(folder)), outer_(std::exchange(current_local_files, this)) {
  start_libxml();
  outer_open_ = xmlParserInputBufferCreateFilenameDefault(open);
  xmlSetStructuredErrorFunc(this, on_error);
}

LocalFiles::~LocalFiles() {
  xmlParserInputBufferCreateFilenameDefault(outer_open_);
  xmlSetStructuredErrorFunc(outer_, outer_ ? on_error : nullptr);
  current_local_files = outer_;
}

xmlParserInputBuffer* LocalFiles::open(const char* url, xmlCharEncoding encoding) noexcept {
  const auto serve = [&](const std::string& bytes) {
    return xmlParserInputBufferCreateMem(bytes.data(), static_cast<int>(bytes.size()), encoding);
  };
  try {
    const std::filesystem::path& folder = current_local_files->folder_;
    const bool wants_copy = !folder.empty() && std::string_view(url).starts_with("http");
    const auto file = wants_copy ? locate_schema(url, folder, folder) : local_file(url);
    return file ? serve(read_schema_file(*file)) : nullptr;
  } catch (const std::exception&) {
    return nullptr;  // libxml2 reports that it could not load it
  }
}

void LocalFiles::on_error(void* context, XmlErrorPointer error) noexcept {
  LocalFiles& files = *static_cast<LocalFiles*>(context);
  // A module that cannot be loaded is only a warning to libxml2, but leaves a hole in the schema.
  const bool is_missing_file = error->domain == XML_FROM_IO;
  // A DTD that declares something twice can still be used; the first declaration counts.
  const bool is_harmless = error->domain == XML_FROM_CATALOG || error->domain == XML_FROM_VALID;
  if (files.first_error_ || is_harmless || (error->level < XML_ERR_ERROR && !is_missing_file)) return;
  const std::string file = error->file ? unescaped(error->file) : "";
  const int line = std::max(error->line, 0);
  files.first_error_.emplace(ErrorCode::mapping, Place{file, static_cast<std::uint64_t>(line)}, message_of(*error),
                             is_missing_file ? "nothing is fetched from a network: keep a copy of that file beside "
                                               "the schema, or list it in an XML catalog"
                                             : "");
}

void LocalFiles::throw_any_error(const std::string& file) const {
  if (!first_error_) return;
  const Place& place = first_error_->place();
  throw Error(ErrorCode::mapping, place.source.empty() ? Place{file} : place,
              "the schema cannot be used: " + first_error_->cause(), first_error_->hint());
}

void confine_schemas_to(const std::filesystem::path& folder) {
  confining_folder = std::filesystem::canonical(folder) / "";
}

std::string read_schema_file(const std::filesystem::path& file) {
  if (file.native().find("://") != std::string::npos) {
    throw Error(ErrorCode::mapping, {file}, "a schema is read from local files only",
                "download it, with all that it imports, and name the copy with --schema");
  }
  std::error_code fault;
  if (!confining_folder.empty() && !std::filesystem::canonical(file, fault).string().starts_with(confining_folder)) {
    throw Error(ErrorCode::mapping, {file}, "the schema is not in " + confining_folder);
  }
  const std::uintmax_t size = std::filesystem::file_size(file, fault);
  if (fault) throw Error(ErrorCode::mapping, {file}, "cannot read the schema: " + fault.message());
  if (size > largest_schema_file) throw Error(ErrorCode::mapping, {file}, "a schema file can have 256 MB at most");
  std::string bytes(size, '\0');
  if (!std::ifstream(file, std::ios::binary).read(bytes.data(), static_cast<std::streamsize>(size))) {
    throw Error(ErrorCode::mapping, {file}, system_error({}, "cannot read the schema").cause());
  }
  return bytes;
}

std::string url_of(const std::filesystem::path& file) {
  const XmlString url(xmlURIEscapeStr(as_xml(std::filesystem::absolute(file).string()), as_xml("/")));
  return std::string(as_view(url.get()));
}

std::optional<std::filesystem::path> locate_schema(const std::string& location, const std::filesystem::path& folder,
                                                   const std::filesystem::path& catalog_folder) {
  if (auto file = local_file(location, folder)) return file;
  if (auto file = from_catalogs(location, catalog_folder)) return file;
  if (location.find("://") == std::string::npos) return std::nullopt;
  return local_file(location.substr(location.rfind('/') + 1), folder);
}

}  // namespace xmlmap
