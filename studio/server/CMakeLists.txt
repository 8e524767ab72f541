add_library(xmlmap_studio STATIC)
xmlmap_add_sources(xmlmap_studio)
# The heavy work is the mapper's, and JSON is slow to optimise.
target_compile_options(xmlmap_studio PRIVATE -Og)
target_link_libraries(xmlmap_studio PUBLIC xmlmap_mapper PRIVATE nlohmann_json::nlohmann_json)
