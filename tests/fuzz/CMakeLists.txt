# A project of its own, which scripts/fuzz builds with clang. Only the parsers are compiled again, with instrumentation;
# they take the place of their copies in the installed libraries.
cmake_minimum_required(VERSION 4.4)
project(fpmkit-fuzz LANGUAGES C CXX)

find_package(fpmkit REQUIRED)
get_filename_component(root ../.. ABSOLUTE)
file(GLOB parsers CONFIGURE_DEPENDS ${root}/io/arrays/*.cpp ${root}/io/channels/*.cpp ${root}/io/images/*.cpp
  ${root}/io/pixels/*.cpp ${root}/io/setup/*.cpp ${root}/io/hdf5/exchange_*.cpp)

add_executable(fpmkit-fuzz targets.cpp ${parsers} ${root}/io/profile_file.cpp ${root}/io/hdf5/camera_record.cpp
  ${root}/app/pipeline/batch/stack_list.cpp)
set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=undefined)
target_compile_options(fpmkit-fuzz PRIVATE -O1 -w -gline-tables-only -D_GLIBCXX_ASSERTIONS ${sanitizers})
target_include_directories(fpmkit-fuzz PRIVATE ${root})
# The libraries hold a folder as one object, which brings those copies along. The first definition wins.
target_link_options(fpmkit-fuzz PRIVATE ${sanitizers} LINKER:--allow-multiple-definition)
target_precompile_headers(fpmkit-fuzz PRIVATE <fmt/format.h> <fmt/ranges.h> <algorithm> <filesystem> <functional> <map>
  <stop_token>)
target_link_libraries(fpmkit-fuzz PRIVATE fpmkit::pipeline HDF5::HDF5 tomlplusplus::tomlplusplus)
