#include "app/pipeline/process_capture.hpp"

#include "calibration/calibrate.hpp"
#include "calibration/calibrated_stack.hpp"
#include "calibration/resolution.hpp"
#include "reconstruction/front_end/clean_stack.hpp"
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

std::optional<Calibration> find_calibration(const FrameSource& source, const std::optional<Profile>& profile,
                                            const Options& options, Backend& backend, const Progress& progress) {
  if (!profile) return options.calibrate ? std::optional(calibrate(source, options, backend, progress)) : std::nullopt;
  if (options.calibrate) return refocus(source, *profile, options, backend, progress);
  return Calibration{.profile = *profile, .succeeded = true, .notes = {"geometry and focus from the profile"}};
}

}  // namespace

Report process_channel(const Capture& capture, int channel, const Processing& processing, Backend& backend,
                       ResultSink& sink, const Progress& progress) {
  const FrameSource& raw = *capture.channels.at(channel);
  require_feasible(raw, processing.options, backend);
  const std::unique_ptr<CleanStack> clean = open_front_end(raw, processing.options, progress.stop);
  const FrameSource& source = clean ? *clean : raw;
  // Calibration looks at a few sites, however large the field.
  const bool searching = processing.options.calibrate;
  const double calibrating_share = searching ? 1e5 / (1.5e5 + double(source.info().microscope.frame.area()) / 4) : 0;
  Evidence evidence{
      find_calibration(source, capture.profile, processing.options, backend, progress.part(0, calibrating_share))};

  const CalibratedStack stack(source, evidence.calibration ? evidence.calibration->profile : Profile{});
  Options options = processing.options;
  if (searching) options.numerical_aperture.reset();  // the calibration has started from it
  if (processing.measure_resolution)
    evidence.resolution_m = measure_resolution_m(stack, options, backend, progress.stop);
  return reconstruct(stack, options, backend, sink, progress.part(calibrating_share, 1), std::move(evidence));
}

std::shared_ptr<const ResultSource> process_capture(const Capture& capture, const Processing& processing,
                                                    Backend& backend, const MakeStore& make_store,
                                                    const Progress& progress) {
  const std::shared_ptr<ResultStore> store = make_store();
  process_channel(capture, 0, processing, backend, *store, progress);
  return store;
}

}  // namespace fpmkit
