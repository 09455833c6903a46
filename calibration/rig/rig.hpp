#pragma once

#include "reconstruction/core/profile.hpp"
#include "reconstruction/solve/running_batch.hpp"

namespace fpmkit {

/// A region of every frame on the device, on which calibration tries its guesses.
struct Site {
  Region region;
  Point centre_px;
  std::unique_ptr<Band> band;
  std::vector<FrameSurvey> surveys;
  double trust = 1;  ///< how much its word on the geometry counts
};

Site load_site(Backend& backend, const FrameSource& source, Region region, const std::stop_token& stop);

/// One guess at one site.
struct Trial {
  const Site* site = nullptr;
  Profile profile;
};

/// What all of a calibration's steps share.
struct Rig {
  /// Chooses and loads the sites.
  Rig(const FrameSource& stack, const Options& given, Backend& device, const std::stop_token& stop_token);
  /// Loads the sites again, from a stack of the same microscope and through a response curve.
  void reload(const FrameSource& stack, double exponent);

  const FrameSource* source;
  const CleanStack* clean;  ///< the stack that it was made with, if that came from the front end
  Backend& backend;
  Options options;  ///< with the tile side set
  std::stop_token stop;
  double stated_na;  ///< 0 if unknown
  std::unique_ptr<FrameSource> linearised_source;
  std::vector<Site> sites;

  const Microscope& stated() const { return source->info().microscope; }
  Point place_m(const Site& site) const { return stated().place_m(site.centre_px); }
  int side() const { return options.tile.value_or(0); }
  /// The mean of one value for each site, by their trust.
  double over_sites(std::span<const double> values) const;
  /// The spacing of a site's spectrum.
  double step_na() const { return stated().optics.wavelength_m / (side() * stated().optics.pixel_m()); }

  double height_m(const Pose& pose) const { return board_height_m(stated()) * (1 + pose.height_change); }
  /// How fast the light's direction turns across the field; positive if it diverges.
  double curvature_per_m(const Pose& pose) const { return pose.field_curvature_per_m + 1 / height_m(pose); }
  /// The pose with that curvature, and the same directions at the first site.
  Pose with_curvature(Pose pose, double per_m) const;
};

/// A reach that takes in every LED.
inline constexpr double all_leds = 1e9;
/// So many sweeps show how well a guess fits.
inline constexpr int judging_sweeps = 5;

/// Trials that the engine solves side by side. All take the LEDs that the first has within `reach` times its NA, and
/// its NA.
class TrialBatch {
 public:
  TrialBatch(const Rig& rig, std::span<const Trial> trials, double reach);

  /// The stride applies from the sweep after.
  void sweep(const Stride& next, bool probe_rim = false);
  /// Solves briefly, with or without pupil recovery, and returns `misfits`.
  std::vector<double> solve(int sweeps, bool free_pupil);
  /// For each trial, the mean over frames of the logarithm of the squared error. A frame's error stands for its noise,
  /// so this is a likelihood, and a difference of 0.1 is a tenth of the error.
  std::vector<double> misfits();
  float pixel_count() const { return plan.measured_share() * float(plan.grid.measured.area()); }
  /// An exposure's summed intensity above its floor.
  float signal(std::size_t slot, const Exposure& exposure) const;
  /// From 0 for a frame that the model cannot tell from noise to 1 for one that it explains well. The first kind says
  /// nothing of its LED: it fits best wherever its disc overlaps no other.
  double clarity(std::size_t slot, const Exposure& exposure, const Fit& fit) const;
  const PupilModel& pupil(int trial) const { return running.steering[trial].control().pupil; }

  const Rig& rig;
  std::vector<Microscope> microscopes;
  Plan plan;
  std::unique_ptr<Workspace> workspace;
  RunningBatch running;
};

/// The same pupil everywhere.
Profile with_pupil(Profile profile, const PupilModel& pupil);

}  // namespace fpmkit
