#pragma once

#include <tbb/concurrent_queue.h>

#include "io/hdf5/chunk_cache.hpp"
#include "io/hdf5/chunk_store.hpp"

namespace fpmkit::hdf5 {

/// Reads frames from chunks of three axes, whose filters `decode` knows, decoding on the caller's thread. Thread-safe.
class ChunkedFrames {
 public:
  ChunkedFrames(const FrameDataset& frames, const ChunkLayout& layout, PixelFormat format, const RawFile& file);

  /// True if a row can be read without the rest of its chunk.
  bool reads_by_row() const { return layout_.filters.empty() && store_.knows_offsets(); }
  void read(int frame, Region region, Rows<std::byte> pixels) const;

 private:
  /// `part` lies within the chunk.
  void read_part(ChunkIndex chunk, int frame, Region part, Rows<std::byte> pixels, ChunkBuffer& buffer) const;
  /// Leaves the decoded chunk in the buffer, or no bytes if it is not in the file.
  Bytes& load(ChunkIndex chunk, ChunkBuffer& buffer) const;

  const FrameDataset& frames_;
  const ChunkLayout& layout_;
  PixelFormat format_;
  const RawFile& file_;
  ChunkStore store_;
  mutable ChunkCache cache_;
  mutable tbb::concurrent_queue<ChunkBuffer> idle_buffers_;
};

}  // namespace fpmkit::hdf5
