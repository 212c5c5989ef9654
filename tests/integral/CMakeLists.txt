# A program of its own, and not among those that other devices run: OpenCV loads the system's TBB,
# beside which Intel's runtime drops out.
find_path(opencv_headers opencv2/imgproc.hpp PATH_SUFFIXES opencv4 NO_CACHE)
find_library(opencv_imgproc opencv_imgproc NO_CACHE)
find_library(opencv_core opencv_core NO_CACHE)
if(opencv_headers AND opencv_imgproc AND opencv_core)
    clprim_add_suite(integral LIBRARIES clprim_test_devices ${opencv_imgproc} ${opencv_core})
    target_include_directories(test_integral SYSTEM PRIVATE ${opencv_headers})
endif()
