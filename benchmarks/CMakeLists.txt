find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(TIFF REQUIRED)
# FFTW is under the GPL, and is linked into nothing but this program.
find_library(FPMKIT_FFTW_LIBRARY fftw3f REQUIRED)

add_executable(fpmkit-bench
  batch.cpp
  bench.cpp
  calibration.cpp
  cpu_update.cpp
  drift.cpp
  fftw_sweep.cpp
  inputs.cpp
  lighting.cpp
  main.cpp
  outputs.cpp
  run_program.cpp
  solve.cpp
  table.cpp
  watch.cpp
  whole_process.cpp
)
target_link_libraries(fpmkit-bench PRIVATE
  fpmkit::pipeline fpmkit::gpu fpmkit_input_files CLI11::CLI11 nlohmann_json::nlohmann_json TIFF::TIFF ${FPMKIT_FFTW_LIBRARY})
add_dependencies(fpmkit-bench fpmkit)
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O0)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set_source_files_properties(fftw_sweep.cpp PROPERTIES COMPILE_OPTIONS "-mavx2;-mfma;-ffp-contract=fast")
endif()
add_subdirectory(filters)
add_subdirectory(kernels)
add_subdirectory(model)
add_subdirectory(verbs)
add_subdirectory(viewer)
