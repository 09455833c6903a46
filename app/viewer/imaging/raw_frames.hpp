#pragma once

#include <memory>

#include "app/pipeline/input.hpp"
#include "app/viewer/imaging/pyramid.hpp"
#include "reconstruction/core/result.hpp"

namespace fpmkit::viewer {

/// One channel's frames, prepared for looking at. Only one thread at a time may use it.
class RawFrames {
 public:
  struct Frame {
    std::shared_ptr<Pyramid> raw, spectrum;
    std::shared_ptr<Pyramid> clean;  ///< null unless it was asked for
  };

  RawFrames(std::shared_ptr<const FrameSource> source, Options options);
  ~RawFrames();

  Frame prepare(int frame, bool cleaned, const std::stop_token& stop);

 private:
  std::shared_ptr<const FrameSource> source_;
  Options options_;
  std::unique_ptr<CleanStack> clean_;
};

/// Of the middle of each frame, in counts.
std::vector<double> mean_levels(const FrameSource& source, const std::stop_token& stop);

int nearest_to_axis(const Microscope& microscope);

// What the objective alone shows, as amplitude: one channel, or without one all of them, white-balanced.
Layer plain_picture(const Capture& capture, std::optional<int> channel);
/// Of no extent if the result does not hold it.
Layer plain_picture(const ResultSource& result, std::optional<int> channel);

}  // namespace fpmkit::viewer
