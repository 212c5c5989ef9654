find_package(PNG REQUIRED)
find_package(JPEG REQUIRED)

clprim_sources(sources .)
add_library(clprim_io STATIC ${sources})
clprim_configure(clprim_io)
target_link_libraries(clprim_io PUBLIC clprim_core PRIVATE PNG::PNG JPEG::JPEG)
