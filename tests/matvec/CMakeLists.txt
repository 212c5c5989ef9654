clprim_add_suite(matvec LIBRARIES clprim_test_devices clprim_io LABELS device)

find_path(CLBLAST_INCLUDE_DIR clblast_c.h)
find_library(CLBLAST_LIBRARY clblast)
if(CLBLAST_INCLUDE_DIR AND CLBLAST_LIBRARY)
    target_include_directories(test_matvec SYSTEM PRIVATE ${CLBLAST_INCLUDE_DIR})
    target_link_libraries(test_matvec PRIVATE ${CLBLAST_LIBRARY})
    target_compile_definitions(test_matvec PRIVATE CLPRIM_HAS_CLBLAST)
endif()
