if(NOT CLPRIM_PYTHON)
    return()
endif()

foreach(name blur_and_sharpen threshold opencv_region feed_forward ranks)
    if(TARGET ${name})
        add_test(NAME example_${name} COMMAND ${CLPRIM_PYTHON} -m pytest -q -p no:cacheprovider
            ${CMAKE_CURRENT_SOURCE_DIR}/test_examples.py::test_${name})
        set_tests_properties(example_${name} PROPERTIES ENVIRONMENT
            "CLPRIM_EXAMPLES=$<TARGET_FILE_DIR:${name}>;MPIEXEC=${MPIEXEC_EXECUTABLE}")
    endif()
endforeach()
