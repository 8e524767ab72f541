find_package(CLI11 REQUIRED)

add_executable(xmlmap)
xmlmap_add_sources(xmlmap)
target_compile_definitions(xmlmap PRIVATE XMLMAP_VERSION="${PROJECT_VERSION}")
target_link_libraries(xmlmap PRIVATE xmlmap_mapper CLI11::CLI11)
