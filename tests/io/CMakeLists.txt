# The tests make and inspect files with the format libraries themselves.
find_package(HDF5 REQUIRED COMPONENTS C)
find_package(PNG REQUIRED)

fpmkit_test(io
  SOURCES
    camera_record_test.cpp
    chunk_cache_test.cpp
    colour_map_test.cpp
    output_file_test.cpp
    plausibility_test.cpp
    png_writer_test.cpp
    profile_file_test.cpp
    result_reader_test.cpp
    result_writer_test.cpp
    stack_damage_test.cpp
    stack_fields_test.cpp
    stack_file.cpp
    stack_pixels_test.cpp
    stack_writer_test.cpp
  LIBRARIES fpmkit::io HDF5::HDF5 PNG::PNG
)
