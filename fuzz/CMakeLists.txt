# One program holds all targets. It links only with clang and fuzzer-no-link, but is always there for the linter.
find_package(Boost REQUIRED)
add_executable(xmlmap_fuzz EXCLUDE_FROM_ALL)
xmlmap_add_sources(xmlmap_fuzz)
target_sources(xmlmap_fuzz PRIVATE ../tests/support/random_xml.cpp ../tests/io/text/text_support.cpp)
target_link_libraries(xmlmap_fuzz PRIVATE xmlmap_mapper xmlmap_importer Boost::headers)
target_link_options(xmlmap_fuzz PRIVATE -fsanitize=fuzzer)
