clprim_add_suite(runtime LIBRARIES clprim_test_devices LABELS host)

# pocl reads the variable once, so this takes a process of its own.
add_test(NAME runtime_two_devices COMMAND test_runtime --no-skip "--test-case=one OpenCL context with two devices*")
set_tests_properties(runtime_two_devices PROPERTIES ENVIRONMENT "POCL_DEVICES=basic pthread")
