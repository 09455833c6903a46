find_package(HDF5 REQUIRED COMPONENTS C)

fpmkit_test(inputs
  SOURCES
    array_files_test.cpp
    board_test.cpp
    colour_test.cpp
    images_test.cpp
    import_test.cpp
    led_list_test.cpp
    order_search_test.cpp
    setup_test.cpp
    ../io/stack_file.cpp
  LIBRARIES fpmkit::pipeline fpmkit_input_files HDF5::HDF5
)
