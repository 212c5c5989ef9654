find_package(OpenCL REQUIRED)
find_package(Threads REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(test_c ${sources})
clprim_configure(test_c)
target_compile_options(test_c PRIVATE $<$<NOT:$<C_COMPILER_ID:MSVC>>:-pedantic-errors>)
target_compile_definitions(test_c PRIVATE CLPRIM_TEST_DATA="${PROJECT_SOURCE_DIR}/tests/data")
target_link_libraries(test_c PRIVATE clprim::clprim OpenCL::OpenCL Threads::Threads m)
set_target_properties(test_c PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
add_test(NAME c COMMAND test_c)
set_tests_properties(c PROPERTIES LABELS host)
add_dependencies(clprim_sanitized test_c)
