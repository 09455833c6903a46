#include "calibration/fit/refinement.hpp"

#include <algorithm>
#include <ranges>

#include "calibration/fit/brightness.hpp"
#include "calibration/fit/focus.hpp"

namespace fpmkit {
namespace {

/// The object needs a few sweeps before its errors say anything of the geometry.
constexpr int warming_sweeps = 3;
/// The object follows each move and hides most of the remaining error, so moves are carried on.
constexpr double pose_momentum = 0.6;
/// No sweep moves the discs farther, in samples.
constexpr double longest_move = 1.5;
/// The edge is half open, so about half of the inner ring's pull is what it shares with it.
constexpr double inner_share = 0.6;

double motion_of(const Pose& change, const Pose& samples_per_unit) {
  double squares = 0;
  for (int i = 0; i < pose_value_count; ++i)
    squares += std::pow(value_of(change, i) * value_of(samples_per_unit, i), 2);
  return std::sqrt(squares);
}

/// Beyond these, a fit has lost its way.
Pose bounded(Pose pose) {
  constexpr double most_rotation_rad = 0.3, most_height_change = 0.2, most_tilt_rad = 0.09;
  pose.rotation_rad = std::clamp(pose.rotation_rad, -most_rotation_rad, most_rotation_rad);
  pose.height_change = std::clamp(pose.height_change, -most_height_change, most_height_change);
  pose.tilt_rad = std::min(1.0, most_tilt_rad / length(pose.tilt_rad)) * pose.tilt_rad;
  return pose;
}

Pose combined(const Pose& a, double factor, const Pose& b) {
  Pose sum = a;
  for (int i = 0; i < pose_value_count; ++i) value_of(sum, i) += factor * value_of(b, i);
  return sum;
}

}  // namespace

Refinement::Refinement(const Rig& rig, std::span<const Trial> trials)
    : profile(trials[0].profile), rig_(rig), site_weights_(trials.size(), 1) {
  for (const Trial& trial : trials) pupils_.push_back(trial.profile.pupil.at(rig.place_m(*trial.site)));
}

std::vector<Trial> Refinement::trials(const Profile& geometry) const {
  std::vector<Trial> all(pupils_.size());
  for (std::size_t site = 0; site < all.size(); ++site)
    all[site] = {&rig_.sites[site], with_pupil(geometry, pupils_[site])};
  return all;
}

PupilField Refinement::pupil_field() const {
  std::vector<Point> centres_px(std::from_range, rig_.sites | std::views::transform(&Site::centre_px));
  return fit_pupil_field(rig_.stated(), centres_px, pupils_, site_weights_);
}

void Refinement::negate() {
  Pose& pose = profile.pose;
  profile.orientation.rows_reversed = !profile.orientation.rows_reversed;
  profile.orientation.columns_reversed = !profile.orientation.columns_reversed;
  pose.shift_m = -1 * pose.shift_m;
  pose.tilt_rad = -1 * pose.tilt_rad;
  pose.field_curvature_per_m -= 2 * rig_.curvature_per_m(pose);
  for (PupilModel& pupil : pupils_) {
    for (int term = 0; term < PupilModel::terms; ++term) {
      if (zernike::order_of(term) % 2 == 0) pupil.phase_rad[term] *= -1;
    }
  }
}

void Refinement::move_discs(TrialBatch& batch) const {
  const Microscope microscope = apply_profile(profile, rig_.stated());
  std::vector<Exposure> exposures = batch.running.tiles->exposures();
  for (std::size_t slot = 0; slot < exposures.size(); ++slot) {
    const Point centre_px = rig_.sites[slot / batch.plan.order.size()].centre_px;
    place_disc(exposures[slot], batch.plan.disc_centre(microscope, centre_px, exposures[slot].frame), batch.plan.shape);
  }
  batch.running.tiles->set_exposures(exposures);
}

void Refinement::keep_pupils_and_brightness(TrialBatch& batch) {
  const std::vector<Fit> fits = batch.running.tiles->fits();
  const std::size_t steps = batch.plan.order.size();
  for (std::size_t site = 0; site < pupils_.size(); ++site) {
    pupils_[site] = batch.pupil(int(site));
    // Dark-field light over the error left is a measure of the detail that a site holds.
    double detail = 0, error = 1e-30;
    for (std::size_t step = batch.running.setups[site].input.seed_exposures; step < steps; ++step) {
      const double weight = batch.running.first_exposures[site * steps + step].weight;
      detail += weight * batch.running.setups[site].energies[step];
      error += weight * fits[site * steps + step].error;
    }
    site_weights_[site] = 1 + detail / error;
  }
  profile.brightness = pooled_brightness(batch);
}

double Refinement::run(const Round& round) {
  TrialBatch batch(rig_, trials(profile), round.reach);
  const Pose before = profile.pose;
  Pose velocity;
  double aperture_change = 0;
  for (int done = 1; done <= round.sweeps; ++done) {
    const bool moving = done > warming_sweeps;
    batch.sweep({.pace = 1,
                 .momentum = done >= 2 && done < round.sweeps ? 0.4f : 0,
                 .pupil_pace = 0.2f,
                 .floor_pace = 0.5f,
                 .brightness_pace = 0.7f},
                moving);
    if (done == warming_sweeps) free_dark_field_brightness(batch);
    if (!moving) continue;

    const std::vector<RimEvidence> evidence = weigh_rims(batch, round.nearly_there ? inner_share : 0);
    const PoseStep step = fit_pose(batch, profile, evidence, round.free);
    uncertainty = step.uncertainty;
    samples_per_unit = step.samples_per_unit;
    velocity = combined(step.change, pose_momentum, velocity);
    // The aperture's radius is part of the plan, and changes only between rounds.
    aperture_change = step.change.numerical_aperture;
    velocity.numerical_aperture = 0;
    velocity = combined({}, std::min(1.0, longest_move / motion_of(velocity, samples_per_unit)), velocity);
    profile.pose = bounded(combined(profile.pose, 1, velocity));

    if (round.single_leds) {
      profile.led_offsets_m.resize(rig_.stated().leds.size());
      const std::vector<Point> moves = fit_single_leds(batch, evidence);
      for (std::size_t i = 0; i < moves.size(); ++i) {
        const Led& led = batch.microscopes[0].leds[batch.plan.order[i]];
        Point& offset_m = profile.led_offsets_m[batch.plan.order[i]];
        offset_m = offset_m + rig_.step_na() * std::hypot(length(led.position_m), led.height_m) * moves[i];
      }
    }
    move_discs(batch);
  }
  keep_pupils_and_brightness(batch);
  misfit = rig_.over_sites(batch.misfits());
  profile.pose.numerical_aperture +=
      std::clamp((1 + pose_momentum) * aperture_change, -longest_move * rig_.step_na(), longest_move * rig_.step_na());

  // A round's own change shows how far from settled a value is.
  const Pose change = combined(profile.pose, -1, before);
  for (int i = 0; i < pose_value_count; ++i)
    value_of(uncertainty, i) = std::hypot(value_of(uncertainty, i), value_of(change, i) / 2);
  return motion_of(change, samples_per_unit);
}

}  // namespace fpmkit
