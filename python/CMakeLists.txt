find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND "${Python_EXECUTABLE}" -m nanobind --cmake_dir
                OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(_native NB_SUPPRESS_WARNINGS native.cpp stores.cpp)
target_link_libraries(_native PRIVATE xmlmap_mapper)
# From lib/python3.N/site-packages/xmlmap to lib/, where the Parquet module is.
set_target_properties(_native PROPERTIES INSTALL_RPATH "$ORIGIN/../../..")
install(TARGETS _native LIBRARY DESTINATION xmlmap COMPONENT program)
