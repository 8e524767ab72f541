find_package(Boost REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(hwy REQUIRED)
find_package(Iconv REQUIRED)
find_package(simdjson REQUIRED)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET libutf8proc)

add_library(xmlmap_io STATIC)
xmlmap_add_sources(xmlmap_io)
target_link_libraries(xmlmap_io
  PUBLIC xmlmap_model LibXml2::LibXml2 Threads::Threads
  PRIVATE $<BUILD_INTERFACE:Boost::headers> Iconv::Iconv simdjson::simdjson PkgConfig::utf8proc ${CMAKE_DL_LIBS})

if(hwy_VERSION VERSION_EQUAL 1.0.3 AND CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  # Its headers are enough, and its library is slow to load: see simd.hpp.
  target_include_directories(xmlmap_io SYSTEM PRIVATE $<TARGET_PROPERTY:hwy::hwy,INTERFACE_INCLUDE_DIRECTORIES>)
else()
  target_link_libraries(xmlmap_io PRIVATE hwy::hwy)
endif()

# These are loaded when a run needs them (model/support/shared_library.hpp), so the build takes only their headers.
pkg_check_modules(loaded REQUIRED libarchive libcrypto libcurl libisal libmariadb libpq libqpdf sqlite3)
target_include_directories(xmlmap_io SYSTEM PRIVATE ${loaded_INCLUDE_DIRS})

# conda-forge lacks this one. Without it, workbooks are read but not written.
pkg_check_modules(xlsxwriter xlsxwriter)
if(xlsxwriter_FOUND)
  target_compile_definitions(xmlmap_io PRIVATE XMLMAP_WRITES_WORKBOOKS)
  target_include_directories(xmlmap_io SYSTEM PRIVATE ${xlsxwriter_INCLUDE_DIRS})
else()
  set_source_files_properties(workbook/sheet_writer.cpp workbook/sink.cpp PROPERTIES HEADER_FILE_ONLY ON)
endif()
