# Built with clprim's tests, or on their own against an installed clprim:
#   cmake -S examples -B build-examples && cmake --build build-examples
cmake_minimum_required(VERSION 3.22)
project(clprim_examples LANGUAGES CXX)

if(NOT TARGET clprim::clprim)
    find_package(clprim REQUIRED)
endif()

function(add_example name)
    add_executable(${name} ${name}.cpp)
    target_link_libraries(${name} PRIVATE clprim::clprim ${ARGN})
    if(COMMAND clprim_configure)
        clprim_configure(${name})
    endif()
endfunction()

find_package(OpenCL REQUIRED)
add_example(feed_forward OpenCL::OpenCL)

find_package(PNG REQUIRED)
add_example(blur_and_sharpen PNG::PNG)
add_example(threshold PNG::PNG)

# Debian ships OpenCV's CMake package only with all of its modules.
find_path(OPENCV_HEADERS opencv2/core/ocl.hpp PATH_SUFFIXES opencv4)
find_library(OPENCV_CORE opencv_core)
if(OPENCV_HEADERS AND OPENCV_CORE)
    add_example(opencv_region ${OPENCV_CORE} PNG::PNG)
    target_include_directories(opencv_region SYSTEM PRIVATE ${OPENCV_HEADERS})
else()
    message(STATUS "Skipping the example opencv_region: it needs OpenCV")
endif()

set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI QUIET COMPONENTS CXX)
if(MPI_FOUND)
    add_example(ranks MPI::MPI_CXX)
else()
    message(STATUS "Skipping the example ranks: it needs MPI")
endif()
