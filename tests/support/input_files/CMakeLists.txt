# The tests and the benchmarks share these writers.
find_package(PNG REQUIRED)
find_package(TIFF REQUIRED)
find_library(FPMKIT_MATIO_LIBRARY matio REQUIRED)

add_library(fpmkit_input_files STATIC input_files.cpp)
target_link_libraries(fpmkit_input_files PUBLIC fpmkit::reconstruction PRIVATE PNG::PNG TIFF::TIFF ${FPMKIT_MATIO_LIBRARY})
