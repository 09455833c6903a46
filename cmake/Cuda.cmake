# Enables CUDA and sets FPMKIT_HAS_CUDA where a toolkit that takes C++20 is found.

set(FPMKIT_HAS_CUDA OFF)
if(FPMKIT_CUDA)
  find_package(CUDAToolkit 12 QUIET)
endif()
if(NOT FPMKIT_CUDA OR NOT CUDAToolkit_FOUND)
  message(STATUS "Building for the CPU only; the GPU back end needs the CUDA toolkit, 12 or later")
  return()
endif()

if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  # RTX 20; A100, RTX 30 and 40, and Orin; H100, with PTX that the driver compiles for later cards.
  set(CMAKE_CUDA_ARCHITECTURES "75-real;80-real;90" CACHE STRING "CUDA architectures")
endif()
if(NOT CMAKE_CUDA_COMPILER)
  set(CMAKE_CUDA_COMPILER ${CUDAToolkit_NVCC_EXECUTABLE})
endif()
# The newest standard that nvcc takes. It also binds the headers that CUDA sources include.
set(CMAKE_CUDA_STANDARD 20)
set(CMAKE_CUDA_STANDARD_REQUIRED ON)
enable_language(CUDA)
set(FPMKIT_HAS_CUDA ON)

set(fpmkit_nvcc_flags --extended-lambda --expt-relaxed-constexpr --default-stream=per-thread
  --ftz=true --prec-div=false --prec-sqrt=false)
add_compile_options("$<$<COMPILE_LANGUAGE:CUDA>:${fpmkit_nvcc_flags}>")
