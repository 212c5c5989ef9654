clprim_add_suite(gguf LIBRARIES clprim_core LABELS host)
