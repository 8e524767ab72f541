find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

add_executable(xmlmap)
xmlmap_add_sources(xmlmap)
# Nothing here is on a hot path, and CLI11 is slow to optimise.
target_compile_options(xmlmap PRIVATE -O0)
target_compile_definitions(xmlmap PRIVATE XMLMAP_VERSION="${PROJECT_VERSION}")
target_link_libraries(xmlmap PRIVATE xmlmap_mapper CLI11::CLI11 nlohmann_json::nlohmann_json)
