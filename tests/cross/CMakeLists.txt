find_program(CLPRIM_CROSS_CLANG clang-15)
find_path(CLPRIM_LIBCLC cayman-r600--.bc PATHS /usr/lib/clc /usr/lib64/clc /usr/share/clc)
find_program(CLPRIM_PTXAS ptxas PATHS /usr/local/cuda/bin)
if(NOT CLPRIM_CROSS_CLANG OR NOT CLPRIM_LIBCLC)
    message(STATUS "No clang-15 with libclc: kernels are not cross-compiled")
    return()
endif()

clprim_add_suite(cross LIBRARIES clprim_test_devices)
target_compile_definitions(test_cross PRIVATE
    CROSS_CLANG="${CLPRIM_CROSS_CLANG}"
    CROSS_LIBCLC="${CLPRIM_LIBCLC}"
    CROSS_PTXAS="$<$<BOOL:${CLPRIM_PTXAS}>:${CLPRIM_PTXAS}>"
    CROSS_CACHE="${CMAKE_CURRENT_BINARY_DIR}/compiled")
