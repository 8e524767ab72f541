cmake_minimum_required(VERSION 3.22)
project(xmlmap VERSION 0.1.0 LANGUAGES CXX DESCRIPTION "XML to tables and back, from one mapping file")

option(XMLMAP_TESTS "Build the unit tests" OFF)
option(XMLMAP_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # GCC 12 reports these inside std::string and std::optional, for code that is right.
  add_compile_options(-Wno-restrict -Wno-maybe-uninitialized)
endif()
if(XMLMAP_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -g1)
  add_link_options(-fsanitize=address,undefined)
endif()

include(cmake/folders.cmake)
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(LibXml2 REQUIRED)

# Each layer links only to those before it; scripts/lint checks that includes point the same way.
add_subdirectory(model)
add_subdirectory(io)
add_subdirectory(mapper)
add_subdirectory(cli)
if(XMLMAP_TESTS)
  add_subdirectory(tests)
endif()
