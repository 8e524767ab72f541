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

add_subdirectory(server)

add_executable(xmlmap-studio main.cpp embedded.cpp)
target_link_libraries(xmlmap-studio PRIVATE xmlmap_studio)
target_compile_definitions(xmlmap-studio PRIVATE XMLMAP_BUILT="${here}" XMLMAP_PAGE="${CMAKE_CURRENT_SOURCE_DIR}/page")
set_source_files_properties(embedded.cpp PROPERTIES OBJECT_DEPENDS
  "${here}/main.js;${here}/main.css;${CMAKE_CURRENT_SOURCE_DIR}/page/index.html")

add_dependencies(xmlmap xmlmap-studio)
target_compile_definitions(xmlmap PRIVATE XMLMAP_STUDIO)
