#pragma once

#include <functional>
#include <memory>

#include "io/frames.hpp"
#include "io/pixels/orientation.hpp"

// Frames that are worked out from others as they are read.

namespace fpmkit {

using SharedFrames = std::shared_ptr<const Frames>;

using ReadFrames = std::function<void(int frame, int plane, Region region, std::span<std::byte> pixels)>;
SharedFrames frames_read_by(const FramesInfo& info, ReadFrames read);

SharedFrames oriented(SharedFrames frames, FrameOrientation orientation);
/// Negative values keep their sign.
SharedFrames raised_to(SharedFrames frames, double exponent);
SharedFrames clipping_at(SharedFrames frames, float saturation);
SharedFrames one_plane(SharedFrames frames, int plane);
/// RGB frames under light of one colour. Each plane counts by how much of that light its filter passes.
SharedFrames grey_under(SharedFrames frames, double wavelength_m);
/// Keeps the masked pixels of a mosaic, and fills the others with the mean of their masked neighbours.
SharedFrames interpolated(SharedFrames frames, PixelMask mask);
SharedFrames single_frame(Image<float> image);

/// The plane, 0 to 2, whose filter passes most of this light.
int plane_for(double wavelength_m);

Image<float> read_floats(const Frames& frames, int frame, int plane, Region region);
Image<float> mean_frame(const Frames& frames);

}  // namespace fpmkit
