find_package(Boost REQUIRED)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

add_executable(xmlmap)
xmlmap_add_sources(xmlmap)
# CLI11 is slow to optimise. Not -O0: the linker would pick these copies of the standard templates for all the code.
target_compile_options(xmlmap PRIVATE $<$<CONFIG:Release>:-O1>)
target_compile_definitions(xmlmap PRIVATE XMLMAP_VERSION="${PROJECT_VERSION}")
target_link_libraries(xmlmap PRIVATE xmlmap_mapper xmlmap_importer Boost::headers CLI11::CLI11 nlohmann_json::nlohmann_json)
