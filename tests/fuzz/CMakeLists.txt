# scripts/fuzz.sh builds and runs the fuzzer; this keeps it compiling and linted.
add_library(clprim_fuzz OBJECT parsers.cpp)
clprim_configure(clprim_fuzz)
target_link_libraries(clprim_fuzz PRIVATE clprim_check clprim_io)
