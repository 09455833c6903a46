if(NOT TARGET fpmkit_viewer)
  return()
endif()
find_package(Qt6 REQUIRED COMPONENTS Test)

fpmkit_test(viewer-model SOURCES imaging_test.cpp session_test.cpp LIBRARIES fpmkit::viewer_model)

# These drive the real window. They share one process, since each would otherwise start an X server.
add_executable(fpmkit-test-viewer driver.cpp keeping_test.cpp looking_test.cpp queue_test.cpp solving_test.cpp
  typed_text_test.cpp)
target_link_libraries(fpmkit-test-viewer PRIVATE fpmkit_viewer fpmkit_input_files Qt6::Test GTest::gmock)
set_target_properties(fpmkit-test-viewer PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
fpmkit_use_qt(fpmkit-test-viewer)
add_dependencies(fpmkit-test-viewer fpmkit)
set_source_files_properties(driver.cpp PROPERTIES COMPILE_DEFINITIONS FPMKIT_PROGRAM_FOLDER="$<TARGET_FILE_DIR:fpmkit>")

add_test(NAME viewer.window COMMAND sh -c "command -v xvfb-run || exit 77; exec xvfb-run -a -s '-screen 0 1366x768x24' \"$0\""
  $<TARGET_FILE:fpmkit-test-viewer>)
# Xlib destroys its display's lock while it holds it, and GCC 16's thread sanitizer deadlocks in reporting that.
set(environment QT_QPA_PLATFORM=xcb
  "TSAN_OPTIONS=report_destroy_locked=0:suppressions='${CMAKE_CURRENT_SOURCE_DIR}/thread_suppressions.txt'")
set_tests_properties(viewer.window PROPERTIES SKIP_RETURN_CODE 77 ENVIRONMENT "${environment}")
