# xmlmap_add_sources(TARGET) adds every .cpp file under the current folder.
# With XMLMAP_UNITY a folder's files compile as one unit, which makes a clean build and the linter several times faster.
# A *_simd.cpp file stays alone, because Highway includes it once for each instruction set.
# A *_module.cpp file is left out: it is a library of its own.
function(xmlmap_add_sources target)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/*.cpp")
  list(FILTER sources EXCLUDE REGEX "_module\\.cpp$")
  foreach(source IN LISTS sources)
    if(NOT source MATCHES "_simd\\.cpp$")
      cmake_path(GET source PARENT_PATH folder)
      cmake_path(RELATIVE_PATH folder BASE_DIRECTORY "${PROJECT_SOURCE_DIR}")
      string(MAKE_C_IDENTIFIER "${folder}" group)
      set_source_files_properties("${source}" PROPERTIES UNITY_GROUP "${group}")
    else()
      set_source_files_properties("${source}" PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
    endif()
  endforeach()
  target_sources(${target} PRIVATE ${sources})
  if(XMLMAP_PRECOMPILE)
    target_precompile_headers(${target} PRIVATE <algorithm> <deque> <filesystem> <functional> <map> <memory> <optional>
                              <set> <span> <string> <unordered_map> <vector> <fmt/format.h>)
  endif()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${XMLMAP_UNITY} UNITY_BUILD_MODE GROUP)
endfunction()
