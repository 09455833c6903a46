#include "io/hdf5/camera_record.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "io/hdf5/exchange_layout.hpp"
#include "io/pixels/derived_frames.hpp"
#include "reconstruction/core/error.hpp"

namespace fpmkit::hdf5 {
namespace {

/// Far beyond any camera's range, and far within a float's.
constexpr double widest_exposure_ratio = 1e9;

SharedFrames read_frame(const Reader& file, const char* name, Extent stored, FrameOrientation orientation) {
  if (!file.has(name)) return {};
  const Dataset dataset = file.open(name);
  if (dataset.shape != Shape{hsize_t(stored.rows), hsize_t(stored.columns)}) {
    throw Error(fmt::format("`{}` has shape {}; store one frame of {} x {} pixels, the mean if there are several",
                            dataset.name, describe(dataset.shape), stored.rows, stored.columns));
  }
  if (!dataset.is_stored())
    throw Error(fmt::format("`{}` was never filled; store its pixels, or remove it", dataset.name));
  Image<float> frame(stored);
  std::ranges::copy(dataset.values(), frame.pixels.begin());
  return oriented(single_frame(std::move(frame)), orientation);
}

std::vector<double> read_exposures_s(const Reader& file, int frames) {
  if (!file.has(exchange::exposures)) return {};
  const Dataset dataset = file.open(exchange::exposures);
  if (std::ranges::all_of(dataset.shape, [](hsize_t side) { return side == 1; })) return {};  // the same for all
  if (!dataset.is_list_of(frames)) {
    throw Error(fmt::format("`{}` has shape {}; store one time for each of the {} frames", dataset.name,
                            describe(dataset.shape), frames));
  }
  std::vector<double> times_s = dataset.values();
  const double longest_s = std::ranges::max(times_s);
  for (const double time_s : times_s) {
    if (time_s > 0 && longest_s / time_s < widest_exposure_ratio) continue;
    throw Error(fmt::format("`{}` holds {:g}; store each frame's exposure time, in seconds", dataset.name, time_s));
  }
  return times_s;
}

}  // namespace

void read_camera_record(const Reader& file, const FramesInfo& stored, FrameOrientation orientation,
                        Recording& recording) {
  recording.dark = read_frame(file, exchange::dark_frame, stored.extent, orientation);
  recording.flat = read_frame(file, exchange::flat_frame, stored.extent, orientation);
  recording.exposures_s = read_exposures_s(file, stored.count);
}

}  // namespace fpmkit::hdf5
