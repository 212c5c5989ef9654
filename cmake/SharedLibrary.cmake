# clprim::clprim, the library as other programs get it: the public C++ API and the C API.

include(GNUInstallDirs)

clprim_sources(sources c)
add_library(clprim_shared SHARED $<TARGET_OBJECTS:clprim_objects> ${sources})
add_library(clprim::clprim ALIAS clprim_shared)
clprim_configure(clprim_shared)
target_compile_definitions(clprim_shared PRIVATE
    CLPRIM_BUILDING CLPRIM_VERSION="${PROJECT_VERSION}")
target_include_directories(clprim_shared PUBLIC
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_features(clprim_shared INTERFACE cxx_std_20)
target_link_libraries(clprim_shared PRIVATE OpenCL::OpenCL Threads::Threads ${CMAKE_DL_LIBS})
set_target_properties(clprim_shared PROPERTIES
    OUTPUT_NAME clprim EXPORT_NAME clprim VERSION ${PROJECT_VERSION}
    SOVERSION ${PROJECT_VERSION_MAJOR})

# Hidden visibility alone would still export the standard library's templates.
if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
    set(exports ${CMAKE_CURRENT_BINARY_DIR}/exports.map)
    configure_file(${CMAKE_CURRENT_LIST_DIR}/exports.map.in ${exports} @ONLY)
    target_link_options(clprim_shared PRIVATE "LINKER:--version-script=${exports}")
    set_target_properties(clprim_shared PROPERTIES LINK_DEPENDS ${exports})
endif()
