#pragma once

#include <cstdint>
#include <optional>

#include "io/hdf5/chunk_filters.hpp"
#include "io/hdf5/reader.hpp"
#include "io/pixels/pixel_format.hpp"
#include "io/pixels/stack_layout.hpp"

namespace fpmkit::hdf5 {

struct ChunkLayout {
  int frames = 1;
  Extent extent;
  std::vector<Filter> filters;
  bool edges_unfiltered = false;  ///< chunks that overhang the dataset bypass the filters
};

/// A dataset of frames, and how it is stored.
struct FrameDataset {
  /// The dataset's shape fits a StackLayout, and is within the limits.
  explicit FrameDataset(Dataset stored);

  /// Reads any type and layout, but through HDF5 and so on one thread at a time.
  void read_through_library(int frame, int plane, Region region, Rows<std::byte> pixels) const;

  Dataset dataset;
  StackLayout layout;
  int frame_count;
  Extent extent;
  PixelType pixel_type = PixelType::float32;
  float largest_value = std::numeric_limits<float>::infinity();
  std::optional<PixelFormat> format;  ///< empty for types that only HDF5 converts, such as half floats
  std::optional<std::uint64_t> contiguous_offset;
  std::optional<ChunkLayout> chunks;
};

}  // namespace fpmkit::hdf5
