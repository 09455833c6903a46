find_package(HDF5 1.10.7 REQUIRED COMPONENTS C)
find_package(PNG REQUIRED)
find_package(tomlplusplus 3 REQUIRED)
# libdeflate ships a CMake package only from 1.15 on.
find_library(FPMKIT_DEFLATE_LIBRARY deflate REQUIRED)

fpmkit_library(io
  hdf5/camera_record.cpp
  hdf5/chunk_cache.cpp
  hdf5/chunk_filters.cpp
  hdf5/chunk_store.cpp
  hdf5/chunked_frames.cpp
  hdf5/exchange_stack.cpp
  hdf5/frame_dataset.cpp
  hdf5/frame_reader.cpp
  hdf5/library.cpp
  hdf5/local_dataset.cpp
  hdf5/reader.cpp
  hdf5/writer.cpp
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
  pixels/orientation.cpp
  pixels/pixel_format.cpp
  pixels/raw_file.cpp
  plausibility.cpp
  png_writer.cpp
  profile_file.cpp
  result/report_reader.cpp
  result/report_writer.cpp
  result/stored_group.cpp
  result_reader.cpp
  result_scratch.cpp
  result_writer.cpp
  setup/setup.cpp
  stack_reader.cpp
  stack_writer.cpp
)
target_link_libraries(fpmkit_io PUBLIC fpmkit::reconstruction PRIVATE HDF5::HDF5 PNG::PNG tomlplusplus::tomlplusplus ${FPMKIT_DEFLATE_LIBRARY})

# What the exporters need.
find_package(nlohmann_json 3.10 REQUIRED)
find_package(pugixml REQUIRED)
find_package(TIFF 4.5 REQUIRED)
find_package(ZLIB REQUIRED)
find_library(FPMKIT_BLOSC_LIBRARY blosc REQUIRED)
target_link_libraries(fpmkit_io PRIVATE nlohmann_json::nlohmann_json pugixml::pugixml TIFF::TIFF ZLIB::ZLIB ${FPMKIT_BLOSC_LIBRARY})
