cmake_minimum_required(VERSION 3.22)
project(fpmkit VERSION 0.1.0 DESCRIPTION "Fourier ptychographic microscopy reconstruction" LANGUAGES C CXX)

option(FPMKIT_CUDA "Build the CUDA back end where a CUDA toolkit is found" ON)
option(FPMKIT_TESTS "Build the tests" ON)
option(FPMKIT_BENCHMARKS "Build fpmkit-bench" ON)
option(FPMKIT_WERROR "Treat compiler warnings as errors" OFF)

include(cmake/Toolchain.cmake)
include(cmake/Cuda.cmake)
include(cmake/Precompiled.cmake)

add_subdirectory(reconstruction)
add_subdirectory(gpu)
add_subdirectory(calibration)
add_subdirectory(io)
add_subdirectory(datasets)
add_subdirectory(app)

include(cmake/Install.cmake)
include(cmake/Deb.cmake)

if(FPMKIT_BENCHMARKS)
  add_subdirectory(benchmarks)
endif()

if(FPMKIT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
