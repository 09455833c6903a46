#include "calibration/drift/search.hpp"

#include <algorithm>
#include <memory>
#include <ranges>

#include "calibration/calibrated_stack.hpp"
#include "calibration/drift/sharpness.hpp"
#include "calibration/drift/track.hpp"
#include "reconstruction/front_end/clean_stack.hpp"
#include "reconstruction/front_end/drift.hpp"

namespace fpmkit {
namespace {

constexpr int most_passes = 3, most_turns = 8, pupil_sweeps = 12;
constexpr double pupil_reach = 2;
constexpr double settled_step_px = 0.01;
constexpr double first_stretch = 1.3, least_stretch = 0.7, most_stretch = 3;
/// By how much drift must lower the misfit. Shifts that stand in for other faults of real stacks gain less.
constexpr double drift_gain = 0.1;

using Track = std::vector<Point>;

Track difference(const Track& a, const Track& b) {
  return {std::from_range, std::views::zip_transform([](Point p, Point q) { return p - q; }, a, b)};
}

double mean_product(const Track& a, const Track& b) {
  double sum = 0;
  for (const auto& [p, q] : std::views::zip(a, b)) sum += p.row * q.row + p.column * q.column;
  return sum / double(a.size());
}

double rms_px(const Track& track) { return std::sqrt(mean_product(track, track)); }

/// The mean logarithm of the share of detail that is missed. Interpolation smooths noise away, so the solver's own
/// misfit would favour any shift; this one is of the frames as they were captured.
double misfit_of_sightings(std::span<const Sighting> sightings) {
  double sum = 0, weights = 0;
  for (const Sighting& sighting : sightings) {
    sum += sighting.weight * std::log(sighting.unexplained());
    weights += sighting.weight;
  }
  return sum / weights;
}

class DriftSearch {
 public:
  explicit DriftSearch(Rig rig)
      : drift_px(rig.stated().leds.size()),
        rig_(std::move(rig)),
        captured_(*rig_.clean),
        steadied_(std::make_unique<CleanStack>(captured_)) {
    rig_.sites.resize(1);
  }

  /// Takes turns until the drift settles. Returns the misfits of the first and the last.
  std::pair<double, double> follow(Profile profile) {
    std::vector<double> misfits;
    Track last_step;
    double stretch = first_stretch;
    while (true) {
      const auto [misfit, wanted_px] = take_turn(profile);
      misfits.push_back(misfit);
      const Track step = difference(wanted_px, drift_px);
      const bool lost = !(rms_px(wanted_px) < rig_.side() / 8.0);
      const bool idle =
          misfits.size() > 1 && misfits.front() - misfit < drift_gain / most_turns * double(misfits.size() - 1);
      if (lost || idle || rms_px(step) < settled_step_px || std::ssize(misfits) == most_turns)
        return {misfits.front(), misfit};
      // Aitken's method: the solver hides more of a large drift than of a small one, and steps then fall short.
      if (!last_step.empty()) {
        const double kept = mean_product(step, last_step) / mean_product(last_step, last_step);
        stretch = std::clamp(stretch / std::max(1 - kept, 0.1), least_stretch, most_stretch);
      }
      move_on(step, stretch);
      last_step = step;
    }
  }

  /// Settles what the frames leave open. It follows a turn, and another would undo it.
  void sharpen() { move_on(sharpening_shifts_px(*prediction_), 1); }

  const FrameSource& steadied() const { return *steadied_; }

  Track drift_px;

 private:
  void move_on(const Track& step, double stretch) {
    for (auto [point, move] : std::views::zip(drift_px, step)) point = point + stretch * move;
    steadied_ = std::make_unique<CleanStack>(
        captured_.raw(), without_drift(captured_.recipe(), drift_px, captured_.info().microscope.optics));
  }

  /// The misfit of the present drift, and a better drift. It also brings the profile's pupil up to date.
  std::pair<double, Track> take_turn(Profile& profile) {
    rig_.reload(*steadied_, profile.response_exponent);
    Trial trial{rig_.sites.data(), profile};
    // Some of the drift had passed for an aberration.
    TrialBatch inner(rig_, {&trial, 1}, pupil_reach);
    inner.solve(pupil_sweeps, true);
    trial.profile = profile = with_pupil(profile, inner.pupil(0));
    TrialBatch batch(rig_, {&trial, 1}, all_leds);
    batch.solve(judging_sweeps, true);

    prediction_ = std::make_unique<FramePrediction>(batch);
    const std::vector<int> frames(std::from_range, std::views::iota(0, int(drift_px.size())));
    const std::vector<Sighting> sightings = sight_frames(
        *prediction_, CalibratedStack(captured_, {.response_exponent = profile.response_exponent}), frames, drift_px);
    return {misfit_of_sightings(sightings), fit_track(*prediction_, sightings, drift_px)};
  }

  Rig rig_;
  const CleanStack& captured_;
  std::unique_ptr<CleanStack> steadied_;
  std::unique_ptr<FramePrediction> prediction_;  ///< of the last turn
};

}  // namespace

Calibration allow_for_drift(Rig rig, Calibration as_still,
                            const std::function<Calibration(const FrameSource&)>& calibrate_again) {
  DriftSearch search(std::move(rig));
  Calibration best = std::move(as_still);
  double still_misfit = 0;
  for (int pass = 0; pass < most_passes; ++pass) {
    const auto [first, last] = search.follow(best.profile);
    if (pass == 0) still_misfit = first;
    if (!(last < still_misfit - drift_gain)) break;
    const bool settled = pass + 1 == most_passes || (pass > 0 && first - last < drift_gain);
    if (settled) search.sharpen();
    Calibration rival = calibrate_again(search.steadied());
    if (!rival.succeeded) break;
    best = std::move(rival);
    best.drift_px = search.drift_px;
    if (settled) break;
  }
  return best;
}

}  // namespace fpmkit
