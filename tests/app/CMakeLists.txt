find_package(nlohmann_json REQUIRED)
find_package(HDF5 REQUIRED COMPONENTS C)

fpmkit_test(app
  SOURCES
    bad_input_test.cpp
    calibrate_test.cpp
    command_line_test.cpp
    denoise_test.cpp
    export_test.cpp
    import_test.cpp
    inspect_test.cpp
    preview_test.cpp
    program.cpp
    real_stacks_test.cpp
    reconstruct_test.cpp
    ../io/stack_file.cpp
  LIBRARIES fpmkit::pipeline nlohmann_json::nlohmann_json HDF5::HDF5
)
add_dependencies(fpmkit-test-app fpmkit)
set_source_files_properties(program.cpp PROPERTIES COMPILE_DEFINITIONS FPMKIT_PROGRAM="$<TARGET_FILE:fpmkit>")
