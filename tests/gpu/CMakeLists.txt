fpmkit_test(gpu
  SOURCES block_sweep_test.cpp cuda_backend_test.cpp line_block_test.cpp square_transform_test.cpp
  LIBRARIES fpmkit::gpu fpmkit_test_support
)

if(TARGET fpmkit::model)
  target_sources(fpmkit-test-gpu PRIVATE model_test.cpp)
  target_link_libraries(fpmkit-test-gpu PRIVATE fpmkit::model)
endif()

if(FPMKIT_HAS_CUDA)
  target_sources(fpmkit-test-gpu PRIVATE kernels_test.cpp)
  target_link_libraries(fpmkit-test-gpu PRIVATE CUDA::cudart_static)
endif()
