find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
find_program(XMLMAP_NPM npm)
if(NOT XMLMAP_NPM)
  message(FATAL_ERROR "xmlmap studio is built with Node.js and npm: install them, or set -DXMLMAP_STUDIO=OFF")
endif()

# The page. Its libraries are installed in the build folder, and again only when the lock file changes.
set(here "${CMAKE_CURRENT_BINARY_DIR}")
configure_file(package.json package.json COPYONLY)
configure_file(package-lock.json package-lock.json COPYONLY)
add_custom_command(
  OUTPUT node_modules/.package-lock.json
  COMMAND "${XMLMAP_NPM}" ci --omit=dev --ignore-scripts --no-audit --no-fund --prefer-offline --loglevel=error
  DEPENDS "${here}/package-lock.json"
  COMMENT "Installing the libraries of the studio's page"
  VERBATIM)
file(GLOB_RECURSE page_sources CONFIGURE_DEPENDS page/*)
add_custom_command(
  OUTPUT main.js main.css
  COMMAND "${CMAKE_COMMAND}" -E env "NODE_PATH=${here}/node_modules" node_modules/.bin/esbuild
          "${CMAKE_CURRENT_SOURCE_DIR}/page/main.tsx" --bundle --minify --target=es2022 --outdir=. --log-level=warning
  DEPENDS ${page_sources} tsconfig.json "${here}/node_modules/.package-lock.json"
  COMMENT "Bundling the studio's page"
  VERBATIM)

# See http/listener.hpp.
add_library(xmlmap_listener MODULE http/listener.cpp)
target_include_directories(xmlmap_listener PRIVATE "${PROJECT_SOURCE_DIR}")
# Debian has cpp-httplib as a library, and conda-forge as one header.
find_path(XMLMAP_HTTPLIB httplib.h REQUIRED)
pkg_check_modules(httplib QUIET IMPORTED_TARGET cpp-httplib)
target_include_directories(xmlmap_listener SYSTEM PRIVATE "${XMLMAP_HTTPLIB}")
target_link_libraries(xmlmap_listener PRIVATE Threads::Threads $<TARGET_NAME_IF_EXISTS:PkgConfig::httplib>)
set_target_properties(xmlmap_listener PROPERTIES PREFIX "" OUTPUT_NAME listener LIBRARY_OUTPUT_DIRECTORY "${here}")

add_library(xmlmap_studio_files OBJECT embedded.cpp)
target_include_directories(xmlmap_studio_files PRIVATE "${PROJECT_SOURCE_DIR}")
target_compile_definitions(xmlmap_studio_files
  PRIVATE XMLMAP_BUILT="${here}" XMLMAP_PAGE="${CMAKE_CURRENT_SOURCE_DIR}/page")
add_dependencies(xmlmap_studio_files xmlmap_listener)
set_source_files_properties(embedded.cpp PROPERTIES OBJECT_DEPENDS
  "${here}/main.js;${here}/main.css;${here}/listener.so;${CMAKE_CURRENT_SOURCE_DIR}/page/index.html")

add_subdirectory(server)
target_link_libraries(xmlmap PRIVATE xmlmap_studio xmlmap_studio_files)
target_compile_definitions(xmlmap PRIVATE XMLMAP_STUDIO)
