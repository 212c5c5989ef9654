find_package(Python 3.10 COMPONENTS Interpreter Development.Module REQUIRED)
find_package(nanobind CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
nanobind_add_module(_native NB_SUPPRESS_WARNINGS ${sources})
clprim_configure(_native)
target_compile_definitions(_native PRIVATE CLPRIM_VERSION="${PROJECT_VERSION}")
target_link_libraries(_native PRIVATE clprim_core)
set_target_properties(clprim_objects _native PROPERTIES UNITY_BUILD ON)
# The module's copy of the library must not meet a libclprim that another module has loaded.
if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
    target_link_options(_native PRIVATE LINKER:--exclude-libs,ALL)
endif()
install(TARGETS _native LIBRARY DESTINATION clprim)
