find_package(GTest REQUIRED)
include(GoogleTest)

set(FPMKIT_DATA_DIR "${PROJECT_SOURCE_DIR}/../shared/data" CACHE PATH "Real stacks; their tests skip without them")

# Tests spend their time in the libraries; optimising the assertions only slows the build.
set(fpmkit_test_options -O1)

# One test program for each folder: fpmkit-test-<name>.
function(fpmkit_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test "" "" "SOURCES;LIBRARIES")
  add_executable(fpmkit-test-${name} ${test_SOURCES})
  target_link_libraries(fpmkit-test-${name} PRIVATE ${test_LIBRARIES} GTest::gmock GTest::gtest_main)
  set_target_properties(fpmkit-test-${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
  target_compile_options(fpmkit-test-${name} PRIVATE ${fpmkit_test_options})
  gtest_discover_tests(fpmkit-test-${name} DISCOVERY_MODE PRE_TEST
    PROPERTIES ENVIRONMENT "FPMKIT_DATA_DIR=${FPMKIT_DATA_DIR}")
endfunction()

# One test, pytest.<folder>, for a folder of pytest files. Further arguments are NAME=VALUE for its environment.
function(fpmkit_pytest folder)
  add_test(NAME pytest.${folder} COMMAND sh -c "test -x \"$0\" || exit 77; exec \"$0\" \"$@\""
    ${FPMKIT_TEST_PYTHON} -m pytest --quiet -p no:cacheprovider ${PROJECT_SOURCE_DIR}/tests/${folder})
  set(environment FPMKIT_PROGRAM=$<TARGET_FILE:fpmkit> FPMKIT_DATA_DIR=${FPMKIT_DATA_DIR} ${ARGN})
  set_tests_properties(pytest.${folder} PROPERTIES SKIP_RETURN_CODE 77 ENVIRONMENT "${environment}")
endfunction()

add_subdirectory(support)
add_subdirectory(reconstruction)
add_subdirectory(gpu)
add_subdirectory(operators)
add_subdirectory(front_end)
add_subdirectory(io)
add_subdirectory(inputs)
add_subdirectory(packaging)
add_subdirectory(calibration)
add_subdirectory(app)
add_subdirectory(outputs)
add_subdirectory(batch)
add_subdirectory(datasets)
if(FPMKIT_PYTHON)
  fpmkit_pytest(python PYTHONPATH=${PROJECT_BINARY_DIR}/python)
endif()
add_subdirectory(viewer)
