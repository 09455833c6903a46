#include "io/hdf5/chunked_frames.hpp"

#include <algorithm>

#include "io/limits.hpp"
#include "reconstruction/core/regions.hpp"

namespace fpmkit::hdf5 {
namespace {

/// The chunks that a region touches, in the grid of chunks.
Region chunks_under(Region region, Extent chunk) {
  const int row = region.row / chunk.rows, column = region.column / chunk.columns;
  return {row, column, divide_up(region.end_row(), chunk.rows) - row,
          divide_up(region.end_column(), chunk.columns) - column};
}

/// The cache has room for the largest chunk. A tiny chunk counts for its bookkeeping too.
std::size_t cache_capacity(std::size_t chunk_bytes) {
  return max_chunk_bytes / std::max<std::size_t>(chunk_bytes, 1024);
}

}  // namespace

ChunkedFrames::ChunkedFrames(const FrameDataset& frames, const ChunkLayout& layout, PixelFormat format,
                             const RawFile& file)
    : frames_(frames),
      layout_(layout),
      format_(format),
      file_(file),
      store_(frames, layout, format.bytes, file),
      cache_(cache_capacity(store_.chunk_bytes())) {}

void ChunkedFrames::read(int frame, Region region, Rows<std::byte> pixels) const {
  const Extent size = layout_.extent;
  const Region touched = chunks_under(region, size);
  const std::size_t count = touched.extent().area();
  // Frames that share chunks start at different ones, so that their threads share the decoding instead of queueing.
  const std::size_t first = count * (frame % layout_.frames) / layout_.frames;
  ChunkBuffer buffer;
  idle_buffers_.try_pop(buffer);
  for (std::size_t step = 0; step < count; ++step) {
    const int i = int((first + step) % count);
    const ChunkIndex chunk{frame / layout_.frames, touched.row + i / touched.columns,
                           touched.column + i % touched.columns};
    const Region part = overlap(region, {chunk.row * size.rows, chunk.column * size.columns, size.rows, size.columns});
    std::byte* corner = pixels[part.row - region.row] + (part.column - region.column) * pixel_bytes(frames_.pixel_type);
    read_part(chunk, frame, part, {corner, pixels.pitch_bytes}, buffer);
  }
  idle_buffers_.push(std::move(buffer));
}

Bytes& ChunkedFrames::load(ChunkIndex chunk, ChunkBuffer& buffer) const {
  if (store_.fetch(chunk, buffer)) {
    decode(buffer, layout_.filters, store_.chunk_bytes());
  } else {
    buffer.bytes.clear();
  }
  return buffer.bytes;
}

void ChunkedFrames::read_part(ChunkIndex chunk, int frame, Region part, Rows<std::byte> pixels,
                              ChunkBuffer& buffer) const {
  const Extent size = layout_.extent;
  const Region within{part.row % size.rows, part.column % size.columns, part.rows, part.columns};
  const std::size_t plane_offset = frame % layout_.frames * size.area() * format_.bytes;
  if (const std::optional<std::uint64_t> offset = store_.offset(chunk); offset && layout_.filters.empty()) {
    file_.read({*offset + plane_offset, size.columns, format_}, within, pixels);
    return;
  }

  const int frames_in_chunk = std::min(layout_.frames, frames_.frame_count - chunk.layer * layout_.frames);
  std::shared_ptr<const Bytes> shared;
  if (frames_in_chunk > 1) {
    shared =
        cache_.take(store_.ordinal(chunk), frames_in_chunk, [&] { return std::exchange(load(chunk, buffer), {}); });
  }
  const Bytes& decoded = shared ? *shared : load(chunk, buffer);
  if (decoded.empty()) {
    // HDF5 gives the fill value of a chunk that was never written, and the error of one that is lost.
    frames_.read_through_library(frame, 0, part, pixels);
    return;
  }
  const Rows<const std::byte> plane{decoded.data() + plane_offset, size.columns * format_.bytes};
  convert_pixels(format_, part.extent(), {plane[within.row] + within.column * format_.bytes, plane.pitch_bytes},
                 pixels);
}

}  // namespace fpmkit::hdf5
