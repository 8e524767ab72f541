find_package(PkgConfig REQUIRED)
find_package(hwy REQUIRED)
find_package(simdjson REQUIRED)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET libutf8proc)

add_library(xmlmap_io STATIC)
xmlmap_add_sources(xmlmap_io)
target_link_libraries(xmlmap_io
  PUBLIC xmlmap_model LibXml2::LibXml2 Threads::Threads
  PRIVATE hwy::hwy simdjson::simdjson PkgConfig::utf8proc ${CMAKE_DL_LIBS})

# These are loaded when a run needs them (files/shared_library.hpp), so the build takes only their headers.
pkg_check_modules(loaded REQUIRED libarchive libisal libmariadb libpq sqlite3 xlsxwriter)
target_include_directories(xmlmap_io SYSTEM PRIVATE ${loaded_INCLUDE_DIRS})
