clprim_add_suite(scan LIBRARIES clprim_test_devices LABELS device)
