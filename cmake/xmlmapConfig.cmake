# find_package(xmlmap) gives the target xmlmap::xmlmap. The libraries are static, so they bring what they link to.
include(CMakeFindDependencyMacro)
foreach(dependency IN ITEMS Threads fmt LibXml2 yaml-cpp hwy Iconv simdjson PkgConfig)
  find_dependency(${dependency})
endforeach()
pkg_check_modules(MODEL_TEXT REQUIRED QUIET IMPORTED_TARGET re2 libutf8proc)
pkg_check_modules(utf8proc REQUIRED QUIET IMPORTED_TARGET libutf8proc)

include("${CMAKE_CURRENT_LIST_DIR}/xmlmapTargets.cmake")

cmake_path(SET xmlmap_library_folder NORMALIZE "${CMAKE_CURRENT_LIST_DIR}/../..")
if(EXISTS "${xmlmap_library_folder}/libxmlmap_parquet.so")
  set_property(TARGET xmlmap::xmlmap APPEND PROPERTY INTERFACE_LINK_OPTIONS "LINKER:-rpath,${xmlmap_library_folder}")
endif()
