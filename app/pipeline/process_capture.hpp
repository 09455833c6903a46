#pragma once

#include <functional>

#include "app/pipeline/input.hpp"
#include "reconstruction/backend.hpp"
#include "reconstruction/core/result.hpp"

namespace fpmkit {

struct Processing {
  Options options;
  bool measure_resolution = false;
};

/// From one channel's frames to its result: cleaning, calibration, the solve and the stitching. Every interface goes
/// through this. With a profile, only the focus is searched for.
Report process_channel(const Capture& capture, int channel, const Processing& processing, Backend& backend,
                       ResultSink& sink, const Progress& progress = {});

/// Gives each channel's result a place to stay.
using MakeStore = std::function<std::shared_ptr<ResultStore>()>;

/// Every channel. Colours are put on one pixel size, registered and white-balanced.
std::shared_ptr<const ResultSource> process_capture(const Capture& capture, const Processing& processing,
                                                    Backend& backend, const MakeStore& make_store,
                                                    const Progress& progress = {});

}  // namespace fpmkit
