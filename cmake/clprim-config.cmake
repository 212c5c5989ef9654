include("${CMAKE_CURRENT_LIST_DIR}/clprim-targets.cmake")
