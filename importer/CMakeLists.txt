find_package(Boost REQUIRED)

add_library(xmlmap_importer STATIC)
xmlmap_add_sources(xmlmap_importer)
target_link_libraries(xmlmap_importer PUBLIC xmlmap_io PRIVATE Boost::headers)
