# `cpack` makes the packages xmlmap and libxmlmap-dev.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The xmlmap maintainers")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)

set(CPACK_DEBIAN_PROGRAM_PACKAGE_NAME xmlmap)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SECTION text)
set(CPACK_DEBIAN_PROGRAM_DESCRIPTION "The program, its manual and example mappings.")
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SHLIBDEPS ON)
string(REGEX MATCH "^[0-9]+" icu_major "${icu_VERSION}")
# These are loaded when a run needs them, so dpkg-shlibdeps does not see them.
set(CPACK_DEBIAN_PROGRAM_PACKAGE_DEPENDS "libarchive13 | libarchive13t64, libisal2, libsqlite3-0, libicu${icu_major}")
set(CPACK_DEBIAN_PROGRAM_PACKAGE_RECOMMENDS "libpq5, libmariadb3, libcurl4 | libcurl4t64, libxlsxwriter-dev, \
libssl3 | libssl3t64, libqpdf29 | libqpdf29t64 | libqpdf30")

set(CPACK_DEBIAN_LIBRARY_PACKAGE_NAME libxmlmap-dev)
set(CPACK_DEBIAN_LIBRARY_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_LIBRARY_DESCRIPTION "The C++ library, for find_package(xmlmap).")
set(CPACK_DEBIAN_LIBRARY_PACKAGE_DEPENDS "xmlmap (= ${PROJECT_VERSION}), pkg-config, libfmt-dev, libhwy-dev, \
libre2-dev, libsimdjson-dev, libutf8proc-dev, libxml2-dev, libyaml-cpp-dev")

include(CPack)
