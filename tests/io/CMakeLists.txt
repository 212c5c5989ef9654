clprim_add_suite(io LIBRARIES clprim_io LABELS host)
