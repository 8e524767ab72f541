# The programs that the benchmarks build when they need them.
add_executable(library_caller callers/library.cpp)
target_link_libraries(library_caller PRIVATE xmlmap::xmlmap)

add_executable(discs_writer baselines/discs_writer.cpp)
target_link_libraries(discs_writer PRIVATE LibXml2::LibXml2)
