# The module is built for pip, or else for the tests' Python if that has nanobind. Either way it lands in build/python.
if(NOT SKBUILD)
  if(NOT FPMKIT_PYTHON OR NOT EXISTS "${FPMKIT_TEST_PYTHON}")
    return()
  endif()
  set(Python_EXECUTABLE ${FPMKIT_TEST_PYTHON})
endif()
find_package(Python 3.10 QUIET COMPONENTS Interpreter Development.Module)
if(Python_FOUND)
  execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
    OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  find_package(nanobind CONFIG QUIET)
endif()
if(NOT nanobind_FOUND)
  if(SKBUILD)
    message(FATAL_ERROR "The Python module needs nanobind and Python's headers, which are in python3-dev")
  endif()
  message(WARNING "Not building the Python module, which needs nanobind and Python's headers")
  return()
endif()

# A domain of its own keeps the translation of exceptions away from other modules.
nanobind_add_module(fpmkit_python NB_DOMAIN fpmkit NB_SUPPRESS_WARNINGS NOMINSIZE PROTECT_STACK
  array_frames.cpp
  array_result.cpp
  bind_input_jobs.cpp
  bind_results.cpp
  bind_simulation.cpp
  job.cpp
  keywords.cpp
  module.cpp
)
target_compile_options(nanobind-static-ps PRIVATE -w)
target_link_libraries(fpmkit_python PRIVATE fpmkit::pipeline)
# Other modules in the process may bring their own CUDA runtime.
target_link_options(fpmkit_python PRIVATE LINKER:--exclude-libs,ALL)
if(SKBUILD)
  # A wheel may not ask for so new a C++ library, and Python's process may have loaded an older one already.
  target_link_options(fpmkit_python PRIVATE -static-libstdc++)
endif()
set_source_files_properties(bind_input_jobs.cpp bind_results.cpp keywords.cpp module.cpp PROPERTIES COMPILE_OPTIONS -O1)

set(package ${PROJECT_BINARY_DIR}/python/fpmkit)
set_target_properties(fpmkit_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package}
  INSTALL_RPATH_USE_LINK_PATH ON)

set(stub_writer ${PROJECT_SOURCE_DIR}/packaging/write_stub.py)
file(GLOB sources CONFIGURE_DEPENDS fpmkit/*.py fpmkit/*.pyi fpmkit/py.typed)
add_custom_command(OUTPUT ${package}/_jobs.pyi
  COMMAND ${CMAKE_COMMAND} -E copy ${sources} ${package}
  COMMAND ${Python_EXECUTABLE} -B ${stub_writer} ${package}
  DEPENDS fpmkit_python ${stub_writer} ${sources}
  COMMENT "Writing the Python package and its type stub" VERBATIM)
add_custom_target(fpmkit-python ALL DEPENDS ${package}/_jobs.pyi)

install(TARGETS fpmkit_python LIBRARY DESTINATION fpmkit COMPONENT python EXCLUDE_FROM_ALL)
install(FILES ${sources} ${package}/_jobs.pyi DESTINATION fpmkit COMPONENT python EXCLUDE_FROM_ALL)
