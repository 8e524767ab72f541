cmake_minimum_required(VERSION 3.22)
project(round_trip LANGUAGES CXX)

if(XMLMAP_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(xmlmap GIT_REPOSITORY "${XMLMAP_GIT_URL}" GIT_TAG "${XMLMAP_GIT_TAG}")
  FetchContent_MakeAvailable(xmlmap)
else()
  find_package(xmlmap 0.2 REQUIRED)
endif()

add_executable(round_trip round_trip.cpp)
target_link_libraries(round_trip PRIVATE xmlmap::xmlmap)
