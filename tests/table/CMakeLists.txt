clprim_add_suite(table LIBRARIES clprim_test_devices LABELS device)
