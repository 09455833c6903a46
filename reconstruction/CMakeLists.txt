find_package(Eigen3 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
find_package(TBB REQUIRED)

fpmkit_library(reconstruction
  colour/colour_result.cpp
  colour/placement.cpp
  core/least_squares.cpp
  core/memory_stack.cpp
  core/options.cpp
  core/profile.cpp
  core/result.cpp
  cpu/cpu_backend.cpp
  cpu/cpu_device.cpp
  cpu/host_memory.cpp
  fft/line_plan.cpp
  front_end/brackets.cpp
  front_end/clean_stack.cpp
  front_end/defects.cpp
  front_end/denoiser.cpp
  front_end/drift.cpp
  front_end/frame_sample.cpp
  front_end/optical_flow.cpp
  front_end/recipe.cpp
  front_end/stray_light.cpp
  operators/filter.cpp
  operators/image_operators.cpp
  physics/zernike.cpp
  plan/led_order.cpp
  plan/partition.cpp
  plan/plan.cpp
  plan/rounds.cpp
  plan/sampling.cpp
  plan/steps.cpp
  plan/tile_grid.cpp
  reconstruct.cpp
  refine/refine.cpp
  refine/windows.cpp
  solve/blank_frames.cpp
  solve/darkness.cpp
  solve/glimpses.cpp
  solve/report.cpp
  solve/running_batch.cpp
  solve/schedule.cpp
  solve/shared_frames.cpp
  solve/solve_batch.cpp
  solve/solve_pool.cpp
  solve/steering.cpp
  solve/tile_setup.cpp
  stages/tables.cpp
  stitch/background.cpp
  stitch/drift.cpp
  stitch/seams.cpp
  stitch/tile_shelf.cpp
)
set_source_files_properties(core/result.cpp PROPERTIES COMPILE_DEFINITIONS FPMKIT_VERSION="${PROJECT_VERSION}")
target_link_libraries(fpmkit_reconstruction PUBLIC fmt::fmt TBB::tbb PRIVATE Eigen3::Eigen)

# The inner loops are compiled once for each instruction set. They are optimised in every build type, since only
# inlining keeps one set's instructions out of functions that the linker shares.
function(fpmkit_cpu_kernels name)
  add_library(fpmkit_${name} OBJECT cpu/kernels.cpp)
  target_include_directories(fpmkit_${name} PRIVATE ${PROJECT_SOURCE_DIR})
  target_compile_options(fpmkit_${name} PRIVATE -O2 -ffp-contract=fast ${ARGN})
  target_sources(fpmkit_reconstruction PRIVATE $<TARGET_OBJECTS:fpmkit_${name}>)
endfunction()

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  fpmkit_cpu_kernels(portable -mno-avx)
  # With only 16 registers, scheduling before they are allocated gains about 7%.
  fpmkit_cpu_kernels(avx2 -mavx2 -mfma -mno-avx512f "$<$<CXX_COMPILER_ID:GNU>:-fschedule-insns;-fsched-pressure>")
  fpmkit_cpu_kernels(avx512 -mavx512f -mavx512dq -mfma)
else()
  fpmkit_cpu_kernels(portable)
endif()
