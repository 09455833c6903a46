cmake_minimum_required(VERSION 4.4)
project(fpmkit VERSION 0.1.0 DESCRIPTION "Fourier ptychographic microscopy reconstruction" LANGUAGES C CXX)

option(FPMKIT_CUDA "Build the CUDA back end where a CUDA toolkit is found" ON)
option(FPMKIT_MPI "Build fpmkit-mpi where MPI is found" ON)
option(FPMKIT_TESTS "Build the tests" ON)
option(FPMKIT_BENCHMARKS "Build fpmkit-bench" ON)
option(FPMKIT_PYTHON "Build the Python module where FPMKIT_TEST_PYTHON has nanobind" ON)
set(FPMKIT_TEST_PYTHON "${PROJECT_SOURCE_DIR}/build/venv/bin/python" CACHE FILEPATH
  "A Python with tests/requirements.txt, as scripts/test makes it; the pytest folders skip without it")
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  set(FPMKIT_PYTHON OFF) # Python could not load it
endif()

include(cmake/Toolchain.cmake)
include(cmake/Cuda.cmake)
include(cmake/Unity.cmake)

add_subdirectory(reconstruction)
add_subdirectory(gpu)
add_subdirectory(calibration)
add_subdirectory(io)
add_subdirectory(datasets)
add_subdirectory(app)

include(cmake/Install.cmake)
include(cmake/Deb.cmake)

if(FPMKIT_BENCHMARKS OR FPMKIT_TESTS)
  add_subdirectory(tests/support/input_files)
endif()

if(FPMKIT_BENCHMARKS)
  add_subdirectory(benchmarks)
endif()

if(FPMKIT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
