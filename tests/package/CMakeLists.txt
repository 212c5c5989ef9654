# The rest of this folder belongs to scripts/check-packages.sh.
if(CLPRIM_PYTHON AND CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
    add_test(NAME exports COMMAND ${CLPRIM_PYTHON} -m pytest -q -p no:cacheprovider
        ${CMAKE_CURRENT_SOURCE_DIR}/test_exports.py)
    set_tests_properties(exports PROPERTIES ENVIRONMENT "CLPRIM_LIBRARY=$<TARGET_FILE:clprim_shared>")
endif()
