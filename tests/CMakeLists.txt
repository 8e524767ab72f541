find_package(Boost REQUIRED COMPONENTS unit_test_framework)

add_executable(xmlmap_tests)
xmlmap_add_sources(xmlmap_tests)
# Test code spends its time in the library, so optimising it would only slow the build.
target_compile_options(xmlmap_tests PRIVATE -O0)
# In a joined unit, GCC takes each test file for a header, and warns of fixtures in its anonymous namespace.
target_compile_options(xmlmap_tests PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
target_compile_definitions(xmlmap_tests PRIVATE BOOST_TEST_DYN_LINK $<$<BOOL:${XMLMAP_SANITIZE}>:XMLMAP_SANITIZED>)
target_link_libraries(xmlmap_tests PRIVATE xmlmap_mapper xmlmap_importer Boost::unit_test_framework)

# Tests of the command line, the examples and the manual run the real binary.
add_dependencies(xmlmap_tests xmlmap)
set_source_files_properties(support/locations.cpp PROPERTIES COMPILE_DEFINITIONS
  "XMLMAP_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";XMLMAP_BINARY_DIR=\"${PROJECT_BINARY_DIR}\"" SKIP_UNITY_BUILD_INCLUSION ON)
