#include "io/hdf5/frame_reader.hpp"

#include <algorithm>

namespace fpmkit::hdf5 {

FrameReader::FrameReader(FrameDataset frames, RawFile file) : frames_(std::move(frames)), file_(std::move(file)) {
  if (frames_.dataset.shape.size() == 3 && frames_.format && frames_.chunks && can_decode(frames_.chunks->filters) &&
      !frames_.chunks->edges_unfiltered) {
    chunked_.emplace(frames_, *frames_.chunks, *frames_.format, file_);
  }
}

Extent FrameReader::block() const {
  if (!frames_.chunks) return {1, frames_.extent.columns};
  const Extent chunk = frames_.chunks->extent;
  const bool read_by_row = chunked_ && chunked_->reads_by_row();
  return {read_by_row ? 1 : std::min(chunk.rows, frames_.extent.rows), std::min(chunk.columns, frames_.extent.columns)};
}

void FrameReader::read(int frame, int plane, Region region, std::span<std::byte> pixels) const {
  const Rows<std::byte> rows{pixels.data(), region.columns * pixel_bytes(frames_.pixel_type)};
  if (chunked_) {
    chunked_->read(frame, region, rows);
  } else if (frames_.format && frames_.contiguous_offset) {
    file_.read(frames_.layout.plane(*frames_.contiguous_offset, *frames_.format, frame, plane), region, rows);
  } else {
    frames_.read_through_library(frame, plane, region, rows);
  }
}

}  // namespace fpmkit::hdf5
