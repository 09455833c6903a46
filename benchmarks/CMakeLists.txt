find_package(CLI11 REQUIRED)
# FFTW is under the GPL, and is linked into nothing but this program.
find_library(FPMKIT_FFTW_LIBRARY fftw3f REQUIRED)

find_package(TIFF REQUIRED)

add_executable(fpmkit-bench batch.cpp calibration.cpp cpu_update.cpp fftw_sweep.cpp lighting.cpp main.cpp run_fpmkit.cpp solve.cpp table.cpp
  watch.cpp whole_process.cpp)
target_link_libraries(fpmkit-bench PRIVATE fpmkit::pipeline fpmkit::gpu CLI11::CLI11 TIFF::TIFF ${FPMKIT_FFTW_LIBRARY})
add_dependencies(fpmkit-bench fpmkit)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set_source_files_properties(fftw_sweep.cpp PROPERTIES COMPILE_OPTIONS "-mavx2;-mfma;-ffp-contract=fast")
endif()
target_sources(fpmkit-bench PRIVATE inputs.cpp)
target_link_libraries(fpmkit-bench PRIVATE fpmkit_input_files)
add_subdirectory(filters)
add_subdirectory(kernels)
add_subdirectory(model)
target_sources(fpmkit-bench PRIVATE outputs.cpp)
target_link_libraries(fpmkit-bench PRIVATE fpmkit::pipeline)
add_subdirectory(viewer)
