if(NOT TARGET clprim-verify)
    return()
endif()

clprim_add_suite(verify_terms LIBRARIES clprim_verifier)

if(CLPRIM_PYTHON)
    add_test(NAME verify
        COMMAND ${CLPRIM_PYTHON} -B -m pytest -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR})
    set_tests_properties(verify PROPERTIES ENVIRONMENT CLPRIM_COMMAND=$<TARGET_FILE:clprim_command>)
endif()
