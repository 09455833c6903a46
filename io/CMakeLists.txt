find_package(HDF5 1.10.7 REQUIRED COMPONENTS C)
find_package(PNG REQUIRED)
find_package(tomlplusplus 3 REQUIRED)
find_package(ZLIB REQUIRED)
find_package(pugixml REQUIRED)
find_package(TIFF 4.5 REQUIRED)
find_library(FPMKIT_BLOSC_LIBRARY blosc REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)
# libdeflate ships a CMake package only from 1.15 on.
find_library(FPMKIT_DEFLATE_LIBRARY deflate REQUIRED)

fpmkit_library(io
  arrays/array_file.cpp
  arrays/mat_file.cpp
  arrays/mat_index.cpp
  arrays/mat_stream.cpp
  arrays/matlab_layouts.cpp
  channels/channels.cpp
  channels/colours.cpp
  channels/geometry.cpp
  channels/lit_frames.cpp
  channels/missing.cpp
  hdf5/array_file.cpp
  hdf5/camera_record.cpp
  hdf5/chunk_cache.cpp
  hdf5/chunk_filters.cpp
  hdf5/chunk_store.cpp
  hdf5/chunked_frames.cpp
  hdf5/exchange_leds.cpp
  hdf5/exchange_stack.cpp
  hdf5/frame_dataset.cpp
  hdf5/frame_reader.cpp
  hdf5/library.cpp
  hdf5/local_dataset.cpp
  hdf5/reader.cpp
  hdf5/writer.cpp
  images/bmp_page.cpp
  images/folder.cpp
  images/image_series.cpp
  images/numbered_names.cpp
  images/png_page.cpp
  images/tiff_file.cpp
  images/tiff_pages.cpp
  limits.cpp
  ome/ome_tiff.cpp
  ome/ome_xml.cpp
  ome/ome_zarr.cpp
  ome/planes.cpp
  ome/pyramid.cpp
  output_file.cpp
  output_folder.cpp
  picture/colour_map.cpp
  picture/contrast.cpp
  pixels/derived_frames.cpp
  pixels/kept_frames.cpp
  pixels/orientation.cpp
  pixels/pixel_format.cpp
  pixels/raw_file.cpp
  plausibility.cpp
  png_writer.cpp
  profile_file.cpp
  recording.cpp
  result/report_reader.cpp
  result/report_writer.cpp
  result/stored_group.cpp
  result_reader.cpp
  result_scratch.cpp
  result_writer.cpp
  setup/board.cpp
  setup/illuminate_json.cpp
  setup/led_list.cpp
  setup/led_table.cpp
  setup/lighting.cpp
  setup/order_search.cpp
  setup/quantity.cpp
  setup/setup.cpp
  setup/statements.cpp
  stack_reader.cpp
  stack_writer.cpp
)
target_link_libraries(fpmkit_io PUBLIC fpmkit::reconstruction PRIVATE HDF5::HDF5 PNG::PNG tomlplusplus::tomlplusplus ${FPMKIT_DEFLATE_LIBRARY})
target_link_libraries(fpmkit_io PRIVATE pugixml::pugixml TIFF::TIFF ZLIB::ZLIB ${FPMKIT_BLOSC_LIBRARY})
# Not linked, so that users of the installed library do not need it.
target_include_directories(fpmkit_io SYSTEM PRIVATE $<TARGET_PROPERTY:nlohmann_json::nlohmann_json,INTERFACE_INCLUDE_DIRECTORIES>)
# Optimising the parser would take long and gain nothing.
set_source_files_properties(setup/illuminate_json.cpp PROPERTIES COMPILE_OPTIONS -O0)
