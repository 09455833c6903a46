#pragma once

#include <optional>
#include <span>

#include "io/hdf5/chunked_frames.hpp"

namespace fpmkit::hdf5 {

/// Reads stored frames by the quickest way that their layout allows. Thread-safe.
class FrameReader {
 public:
  /// `file` is the dataset's own.
  FrameReader(FrameDataset frames, RawFile file);

  const FrameDataset& frames() const { return frames_; }
  /// Reading less than this costs as much as reading this.
  Extent block() const;
  void read(int frame, int plane, Region region, std::span<std::byte> pixels) const;

 private:
  FrameDataset frames_;
  RawFile file_;
  std::optional<ChunkedFrames> chunked_;
};

}  // namespace fpmkit::hdf5
