#include "app/pipeline/process_capture.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "calibration/calibrate.hpp"
#include "calibration/calibrated_stack.hpp"
#include "calibration/resolution.hpp"
#include "reconstruction/colour/colour_result.hpp"
#include "reconstruction/core/memory_stack.hpp"
#include "reconstruction/front_end/clean_stack.hpp"
#include "reconstruction/front_end/drift.hpp"
#include "reconstruction/plan/partition.hpp"
#include "reconstruction/reconstruct.hpp"

namespace fpmkit {
namespace {

/// What the solve would refuse is told before the calibration.
void require_feasible(const FrameSource& source, const Options& options, const Backend& backend) {
  if (!options.numerical_aperture && source.info().microscope.optics.numerical_aperture <= 0) return;
  const DeviceInfo device = backend.info();
  partition(make_plan(source.info(), options, device.largest_tile), device);
}

/// Calibration looks at a few sites, however large the field.
double calibrating_share(const FrameSource& source, const Options& options) {
  return options.calibrate ? 1e5 / (1.5e5 + double(source.info().microscope.frame.area()) / 4) : 0;
}

/// Measuring the resolution solves one small site twice.
double measuring_share(const FrameSource& source, const Options& options) {
  return 1e4 / (1e4 + double(options.roi.value_or(whole(source.info().microscope.frame)).extent().area()));
}

/// One channel on its way from raw frames to a result.
class Channel {
 public:
  Channel(const Capture& capture, int index, const Processing& processing, Backend& backend,
          const std::stop_token& stop)
      : capture_(capture), raw_(*capture.channels.at(index)), processing_(processing), backend_(backend) {
    require_feasible(raw_, processing.options, backend);
    clean_ = open_front_end(raw_, processing.options, stop);
  }

  /// `sibling` is the calibration of another colour on the same board.
  void calibrate(const Progress& progress, const std::optional<Calibration>& sibling = {}) {
    const Options& options = processing_.options;
    if (!options.calibrate) {
      if (capture_.profile)
        calibration = {
            .profile = *capture_.profile, .succeeded = true, .notes = {"geometry and focus from the profile"}};
    } else if (capture_.profile) {
      calibration = refocus(frames(), *capture_.profile, options, backend_, progress);
    } else if (sibling && sibling->succeeded) {
      calibration = calibrate_like(*sibling, frames(), options, backend_, progress);
    } else {
      calibration = fpmkit::calibrate(frames(), options, backend_, progress);
    }
    if (calibration && clean_) remove_drift(*calibration);
  }

  int upsample() const { return make_plan(calibrated().info(), solve_options(processing_.options.upsample)).upsample; }

  Report solve(std::optional<int> upsample, ResultSink& sink, const Progress& progress) const {
    const CalibratedStack stack = calibrated();
    const Options options = solve_options(upsample);
    Evidence evidence{.calibration = calibration, .input_name = capture_.name};
    const double measuring = processing_.measure_resolution ? measuring_share(raw_, options) : 0;
    if (processing_.measure_resolution) {
      progress.update("measuring the resolution", 0);
      evidence.resolution_m = measure_resolution_m(stack, options, backend_, progress.stop);
    }
    const Microscope oriented =
        apply_profile({calibration ? calibration->profile.orientation : Orientation{}}, raw_.info().microscope);
    for (const Led& led : oriented.leds) evidence.stated_illumination_na.push_back(led.direction());
    const Plan plan = make_plan(stack.info(), options);
    const auto is_used = [&](int frame) { return !std::ranges::contains(options.leave_out, frame); };
    evidence.raw_frame = read_image(raw_, *std::ranges::find_if(plan.order, is_used), plan.region);
    return reconstruct(stack, options, backend_, sink, progress.part(measuring, 1), std::move(evidence));
  }

  std::optional<Calibration> calibration;

 private:
  /// Notes it too, whether the calibration or the front end found it.
  void remove_drift(Calibration& found) {
    if (!found.drift_px.empty()) {
      clean_ = std::make_unique<CleanStack>(
          raw_, without_drift(clean_->recipe(), found.drift_px, clean_->info().microscope.optics));
    }
    if (const double largest_px = largest_drift_px(clean_->recipe()); largest_px > 0)
      found.notes.push_back(fmt::format("drift of up to {:.2f} pixels removed", largest_px));
  }

  const FrameSource& frames() const { return clean_ ? *clean_ : raw_; }
  CalibratedStack calibrated() const { return {frames(), calibration ? calibration->profile : Profile{}}; }

  Options solve_options(std::optional<int> upsample) const {
    Options options = processing_.options;
    options.upsample = upsample;
    if (options.calibrate) options.numerical_aperture.reset();  // the calibration has started from it
    return options;
  }

  const Capture& capture_;
  const FrameSource& raw_;
  const Processing& processing_;
  Backend& backend_;
  std::unique_ptr<CleanStack> clean_;
};

std::shared_ptr<const ResultSource> process_colours(const Capture& capture, const Processing& processing,
                                                    Backend& backend, const MakeStore& make_store,
                                                    const Progress& progress) {
  constexpr std::array order{reference_channel, 0, 2};
  const double share = calibrating_share(*capture.channels[0], processing.options);
  std::vector<Channel> channels;
  channels.reserve(order.size());
  int upsample = 1;
  for (int i = 0; i < std::ssize(order); ++i) {
    Channel& channel = channels.emplace_back(capture, order[i], processing, backend, progress.stop);
    channel.calibrate(progress.part(share * i / 3, share * (i + 1) / 3), channels[0].calibration);
    upsample = std::max(upsample, channel.upsample());
  }
  std::vector<std::shared_ptr<const ResultSource>> results(order.size());
  for (int i = 0; i < std::ssize(order); ++i) {
    const std::shared_ptr<ResultStore> store = make_store();
    channels[i].solve(upsample, *store,
                      progress.part(std::lerp(share, 1, i / 3.0), std::lerp(share, 1, (i + 1) / 3.0)));
    results[order[i]] = store;
  }
  return join_colours(std::move(results));
}

}  // namespace

Report process_channel(const Capture& capture, int index, const Processing& processing, Backend& backend,
                       ResultSink& sink, const Progress& progress) {
  const double share = calibrating_share(*capture.channels.at(index), processing.options);
  Channel channel(capture, index, processing, backend, progress.stop);
  channel.calibrate(progress.part(0, share));
  return channel.solve(processing.options.upsample, sink, progress.part(share, 1));
}

std::shared_ptr<const ResultSource> process_capture(const Capture& capture, const Processing& processing,
                                                    Backend& backend, const MakeStore& make_store,
                                                    const Progress& progress) {
  if (capture.channels.size() > 1) return process_colours(capture, processing, backend, make_store, progress);
  const std::shared_ptr<ResultStore> store = make_store();
  process_channel(capture, 0, processing, backend, *store, progress);
  return store;
}

}  // namespace fpmkit
