find_package(yaml-cpp REQUIRED)
find_package(FastFloat REQUIRED)
find_package(Boost REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(MODEL_TEXT REQUIRED IMPORTED_TARGET re2 libutf8proc)

add_library(xmlmap_model STATIC)
xmlmap_add_sources(xmlmap_model)
target_include_directories(xmlmap_model PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>")
target_link_libraries(xmlmap_model
  PUBLIC fmt::fmt
  PRIVATE $<IF:$<TARGET_EXISTS:yaml-cpp::yaml-cpp>,yaml-cpp::yaml-cpp,yaml-cpp> LibXml2::LibXml2 PkgConfig::MODEL_TEXT
          $<BUILD_INTERFACE:FastFloat::fast_float> $<BUILD_INTERFACE:Boost::headers> ${CMAKE_DL_LIBS})

# ICU is loaded when a run needs it (shared_library.hpp), so the build takes only its headers.
pkg_check_modules(icu REQUIRED icu-i18n)
target_include_directories(xmlmap_model SYSTEM PRIVATE ${icu_INCLUDE_DIRS})
