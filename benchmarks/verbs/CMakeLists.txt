target_sources(fpmkit-bench PRIVATE floor.cpp job.cpp verbs.cpp)
set_source_files_properties(floor.cpp TARGET_DIRECTORY fpmkit-bench PROPERTIES
  COMPILE_OPTIONS -ffp-contract=fast)
if(TARGET fpmkit-python)
  set(python ${FPMKIT_TEST_PYTHON})
  add_dependencies(fpmkit-bench fpmkit-python)
endif()
set_source_files_properties(job.cpp TARGET_DIRECTORY fpmkit-bench PROPERTIES COMPILE_DEFINITIONS
  "FPMKIT_BENCH_PYTHON=\"${python}\";FPMKIT_BENCH_PYTHON_JOB=\"${CMAKE_CURRENT_SOURCE_DIR}/python_job.py\"")

# A program of its own, so that fpmkit-bench needs no Qt.
if(TARGET fpmkit_viewer)
  add_executable(fpmkit-bench-viewer-job viewer_job.cpp)
  target_link_libraries(fpmkit-bench-viewer-job PRIVATE fpmkit_viewer)
  fpmkit_use_qt(fpmkit-bench-viewer-job)
  add_dependencies(fpmkit-bench fpmkit-bench-viewer-job)
endif()
