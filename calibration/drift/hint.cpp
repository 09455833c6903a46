#include "calibration/drift/hint.hpp"

#include <algorithm>

#include "calibration/drift/sightings.hpp"
#include "reconstruction/front_end/clean_stack.hpp"

namespace fpmkit {
namespace {

/// The fit takes the cube of their number.
constexpr std::size_t most_searched_frames = 1024;
constexpr int most_runs = 20, frames_per_run = 4;
/// A chart or a jump shows drift in few frames, so a marked shift need be less sure. A false alarm costs only time.
constexpr double slight_shift_px = 0.015, sigmas_if_slight = 2.5, marked_shift_px = 0.06, sigmas_if_marked = 1;

/// Runs of frames, spread over the capture.
std::vector<int> frames_to_look_at(int count) {
  std::vector<int> frames;
  for (int frame = 0; frame < count; ++frame) {
    if (frame * most_runs % count < frames_per_run * most_runs) frames.push_back(frame);
  }
  return frames;
}

}  // namespace

bool may_hide_drift(const Rig& rig, const Profile& profile) {
  return rig.clean != nullptr && rig.clean->recipe().drift_px.empty() &&
         rig.stated().leds.size() <= most_searched_frames &&
         std::ranges::all_of(rig.stated().leds, [](const Led& led) { return led.group < 0; }) &&
         analyse_sampling(apply_profile(profile, rig.stated())).binning == 1;
}

bool hints_at_drift(TrialBatch& solved) {
  const std::vector<Sighting> sightings =
      sight_frames(FramePrediction(solved), *solved.rig.source, frames_to_look_at(solved.plan.stack.frame_count()), {});
  double shared = 0, weights = 0, votes = 0, vote_squares = 0;
  for (std::size_t i = 1; i < sightings.size(); ++i) {
    if (sightings[i].frame != sightings[i - 1].frame + 1) continue;
    const Flow& flow = sightings[i].flow;
    const Point a = flow.step_px, b = sightings[i - 1].flow.step_px;
    const double trust = std::sqrt(sightings[i].trust() * sightings[i - 1].trust());
    const double product = trust * (flow.row_row * a.row * b.row + flow.column_column * a.column * b.column +
                                    flow.row_column * (a.row * b.column + a.column * b.row));
    shared += product;
    weights += trust * (flow.row_row + flow.column_column) / 2;
    // The root keeps a few frames from deciding.
    votes += std::copysign(std::sqrt(std::abs(product)), product);
    vote_squares += std::abs(product);
  }
  const auto exceeds = [&](double shift_px, double sigmas) {
    return shared > weights * shift_px * shift_px && votes > sigmas * std::sqrt(vote_squares);
  };
  return exceeds(slight_shift_px, sigmas_if_slight) || exceeds(marked_shift_px, sigmas_if_marked);
}

}  // namespace fpmkit
