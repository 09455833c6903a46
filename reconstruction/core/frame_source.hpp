#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <span>

#include "reconstruction/core/image.hpp"
#include "reconstruction/core/microscope.hpp"

namespace fpmkit {

/// How frames are held in memory: unsigned integers of up to 16 bits as uint16, all else as float32.
enum class PixelType { uint16, float32 };

inline std::size_t pixel_bytes(PixelType type) { return type == PixelType::uint16 ? 2 : 4; }

/// The standard deviation of rounding to whole counts.
inline constexpr float rounding_noise = 0.29f;

/// What was recorded beside the frames. Each part may be empty.
struct CameraRecord {
  Image<float> dark, flat;  ///< with no light, and in bright field with no specimen; both in raw counts
  std::vector<double> exposures_s;
};

struct FrameRange {
  int first = 0, count = 0;
};

/// The pixels of each 2 x 2 cell that a colour filter lets measure a channel. A stack interpolates the others, and the
/// solver leaves them out.
struct PixelMask {
  unsigned bits = 0b1111;  ///< row-major from the frame's first pixel, lowest bit first

  FPMKIT_INLINE bool measures(int row, int column) const { return (bits >> ((row & 1) * 2 + (column & 1)) & 1) != 0; }
  bool operator==(const PixelMask&) const = default;
};

struct StackInfo {
  Microscope microscope;
  PixelType pixel_type = PixelType::uint16;
  /// Values from here up are clipped: the stated level, else an integer type's largest value.
  float saturation = std::numeric_limits<float>::infinity();
  /// Reading fewer rows than this costs as much as reading this many, as with compressed chunks.
  int rows_per_block = 1;
  std::shared_ptr<const CameraRecord> camera;  ///< may be null
  /// Set once the frames have been through the front end, after which their own tails understate it. In counts.
  std::optional<float> noise_before_cleaning;
  PixelMask mask;

  int frame_count() const { return int(microscope.leds.size()); }
};

/// A whole frame that already lies on a device. Any other device has to read it.
struct ResidentFrame {
  const void* device = nullptr;
  const std::byte* pixels = nullptr;
};

class CleanStack;
struct FrameSample;

/// A stack of intensity frames, one for each LED, read piece by piece so that it need not fit in memory.
class FrameSource {
 public:
  virtual ~FrameSource() = default;
  virtual const StackInfo& info() const = 0;

  /// Fills `pixels` with a region of one frame, row-major and unpadded, in the stack's pixel type. Thread-safe.
  virtual void read(int frame, Region region, std::span<std::byte> pixels) const = 0;

  /// Not null if the pixels are those of a clean stack, which a back end can then work out on its own device.
  virtual const CleanStack* clean_stack() const { return nullptr; }
  /// Empty unless the frame was put into a back end's FrameStore.
  virtual ResidentFrame resident(int /*frame*/) const { return {}; }
  /// Not null if the frame has already been sampled for the front end, as if there were no defects and no dark frame.
  virtual const FrameSample* early_sample(int /*frame*/) const { return nullptr; }
};

}  // namespace fpmkit
