if(NOT FPMKIT_HAS_CUDA)
  fpmkit_library(gpu fused/task_list.cpp without_cuda.cpp)
  target_link_libraries(fpmkit_gpu PUBLIC fpmkit::reconstruction)
  return()
endif()

fpmkit_library(gpu
  convolution/convolve.cu
  cuda_backend.cu
  fft/cufft_transform.cpp
  fft/line_transform.cu
  fft/square_transform.cu
  fused/fused_sweeper.cu
  fused/task_list.cpp
  lines/line_sweeper.cu
  runtime/check.cpp
  runtime/device_memory.cpp
  runtime/gpu_limits.cu
  runtime/gpu_list.cpp
  runtime/uploader.cpp
)
target_compile_definitions(fpmkit_gpu PRIVATE CUDA_API_PER_THREAD_DEFAULT_STREAM)
# With the runtime linked statically and cuFFT opened on first use, the program starts on a machine that has neither.
target_link_libraries(fpmkit_gpu PUBLIC fpmkit::reconstruction PRIVATE CUDA::cudart_static ${CMAKE_DL_LIBS})
target_link_options(fpmkit_gpu INTERFACE "LINKER:-rpath,${CUDAToolkit_LIBRARY_DIR}")
