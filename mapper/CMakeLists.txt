find_package(Boost REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET libutf8proc)

add_library(xmlmap_mapper STATIC)
xmlmap_add_sources(xmlmap_mapper)
target_link_libraries(xmlmap_mapper PUBLIC xmlmap_io
  PRIVATE $<BUILD_INTERFACE:Boost::headers> $<BUILD_INTERFACE:nlohmann_json::nlohmann_json> PkgConfig::utf8proc)
