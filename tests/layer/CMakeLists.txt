add_library(clprim_test_layer SHARED shim/layer.cpp)
clprim_configure(clprim_test_layer)
target_include_directories(clprim_test_layer PRIVATE ${PROJECT_SOURCE_DIR}/tests ${OpenCL_INCLUDE_DIRS})

clprim_add_suite(layer LIBRARIES clprim_test_devices clprim_test_layer LABELS host)
set_tests_properties(layer PROPERTIES ENVIRONMENT OPENCL_LAYERS=$<TARGET_FILE:clprim_test_layer>)
