# Each snippet is built against the public headers alone, and pytest holds the docs to them.
file(GLOB snippets CONFIGURE_DEPENDS snippets/*.cpp)
foreach(snippet IN LISTS snippets)
    cmake_path(GET snippet STEM name)
    add_executable(snippet_${name} ${snippet})
    clprim_configure(snippet_${name})
    target_link_libraries(snippet_${name} PRIVATE clprim_core)
    set_target_properties(snippet_${name} PROPERTIES OUTPUT_NAME ${name})
endforeach()

if(CLPRIM_PYTHON)
    add_test(NAME docs COMMAND ${CLPRIM_PYTHON} -m pytest -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR})
    set_tests_properties(docs PROPERTIES ENVIRONMENT "CLPRIM_BUILD=${PROJECT_BINARY_DIR};CLPRIM_CACHE_DIR=off")
endif()
