add_library(xmlmap_studio STATIC)
xmlmap_add_sources(xmlmap_studio)
# The heavy work is the mapper's, and JSON is slow to optimise.
target_compile_options(xmlmap_studio PRIVATE -Og)
target_link_libraries(xmlmap_studio PUBLIC xmlmap_mapper PRIVATE nlohmann_json::nlohmann_json)

# Debian has cpp-httplib as a library, and conda-forge as one header.
find_path(XMLMAP_HTTPLIB httplib.h REQUIRED)
pkg_check_modules(httplib QUIET IMPORTED_TARGET cpp-httplib)
target_include_directories(xmlmap_studio SYSTEM PRIVATE "${XMLMAP_HTTPLIB}")
target_link_libraries(xmlmap_studio PRIVATE $<TARGET_NAME_IF_EXISTS:PkgConfig::httplib>)
set_source_files_properties(listener.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
