find_package(hwy REQUIRED)
find_package(simdjson REQUIRED)

add_library(xmlmap_io STATIC)
xmlmap_add_sources(xmlmap_io)
target_link_libraries(xmlmap_io PUBLIC xmlmap_model LibXml2::LibXml2 Threads::Threads PRIVATE hwy::hwy simdjson::simdjson)
