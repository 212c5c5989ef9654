if(NOT CLPRIM_PYTHON)
    message(STATUS "CLPRIM_PYTHON is not set: the command's tests are left out")
    return()
endif()

add_test(NAME cli
    COMMAND ${CLPRIM_PYTHON} -B -m pytest -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR})
# pocl keeps a cache of its own, and filling ours too would compile every kernel twice.
set_tests_properties(cli PROPERTIES
    ENVIRONMENT "CLPRIM_COMMAND=$<TARGET_FILE:clprim_command>;CLPRIM_CACHE_DIR=off")
