#pragma once

#include <archive.h>
#include <archive_entry.h>

#include <clocale>
#include <exception>
#include <memory>

#include "model/support/shared_library.hpp"

namespace xmlmap {

struct Libarchive : SharedLibrary {
  Libarchive() : SharedLibrary("libarchive.so.13", "libarchive13") {}
  XMLMAP_IMPORT(archive_free);
  XMLMAP_IMPORT(archive_error_string);
  XMLMAP_IMPORT(archive_filter_bytes);

  XMLMAP_IMPORT(archive_entry_new);
  XMLMAP_IMPORT(archive_entry_free);
  XMLMAP_IMPORT(archive_entry_filetype);
  XMLMAP_IMPORT(archive_entry_hardlink);
  XMLMAP_IMPORT(archive_entry_is_encrypted);
  XMLMAP_IMPORT(archive_entry_pathname);
  XMLMAP_IMPORT(archive_entry_set_mode);
  XMLMAP_IMPORT(archive_entry_set_pathname);

  XMLMAP_IMPORT(archive_read_new);
  XMLMAP_IMPORT(archive_read_support_filter_bzip2);
  XMLMAP_IMPORT(archive_read_support_filter_xz);
  XMLMAP_IMPORT(archive_read_support_filter_zstd);
  XMLMAP_IMPORT(archive_read_support_format_empty);
  XMLMAP_IMPORT(archive_read_support_format_raw);
  XMLMAP_IMPORT(archive_read_support_format_tar);
  XMLMAP_IMPORT(archive_read_support_format_zip_seekable);
  XMLMAP_IMPORT(archive_read_set_seek_callback);
  XMLMAP_IMPORT(archive_read_open);
  XMLMAP_IMPORT(archive_read_next_header);
  XMLMAP_IMPORT(archive_read_header_position);
  XMLMAP_IMPORT(archive_read_data);

  XMLMAP_IMPORT(archive_write_new);
  XMLMAP_IMPORT(archive_write_add_filter_by_name);
  XMLMAP_IMPORT(archive_write_set_format_raw);
  XMLMAP_IMPORT(archive_write_set_format_zip);
  XMLMAP_IMPORT(archive_write_set_bytes_in_last_block);
  XMLMAP_IMPORT(archive_write_open);
  XMLMAP_IMPORT(archive_write_header);
  XMLMAP_IMPORT(archive_write_data);
  XMLMAP_IMPORT(archive_write_close);
};

struct FreeArchive {
  void operator()(archive* handle) const { loaded<Libarchive>().archive_free(handle); }
};
using ArchiveHandle = std::unique_ptr<archive, FreeArchive>;

/// libarchive takes names to be in the thread's locale. While this lasts, that is UTF-8.
class Utf8Locale {
 public:
  Utf8Locale() {
    static const locale_t utf8 = ::newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    before_ = ::uselocale(utf8);
  }
  ~Utf8Locale() { ::uselocale(before_); }
  Utf8Locale(const Utf8Locale&) = delete;
  Utf8Locale& operator=(const Utf8Locale&) = delete;

 private:
  locale_t before_;
};

}  // namespace xmlmap
