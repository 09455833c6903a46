#include "calibration/rig/rig.hpp"

#include <algorithm>

#include "calibration/calibrated_stack.hpp"
#include "calibration/rig/sites.hpp"

namespace fpmkit {
namespace {

/// Room for discs to move while the pose is refined, in spectrum samples.
constexpr double slack = 16;

std::vector<Microscope> microscopes_of(const Rig& rig, std::span<const Trial> trials) {
  std::vector<Microscope> microscopes;
  for (const Trial& trial : trials) microscopes.push_back(apply_profile(trial.profile, rig.stated()));
  return microscopes;
}

Plan plan_for(const Rig& rig, std::span<const Trial> trials, std::span<const Microscope> microscopes, double reach) {
  StackInfo stack = rig.source->info();
  stack.microscope = microscopes[0];
  const double na = stack.microscope.optics.numerical_aperture;
  Plan plan = make_plan(std::move(stack), rig.options);
  plan.arrange_steps(reach * na, /*in_rounds=*/true);
  plan.region = trials[0].site->region;
  plan.grid = cover(plan.region, plan.shape.camera_side(), 0);

  double farthest = 0;
  for (std::size_t i = 0; i < trials.size(); ++i) {
    for (const int frame : plan.order) {
      const Point centre = plan.disc_centre(microscopes[i], trials[i].site->centre_px, frame);
      farthest = std::max({farthest, std::abs(centre.row), std::abs(centre.column)});
    }
  }
  plan.shape.spectrum_side = spectrum_side_for(farthest + slack, plan.shape.side);
  return plan;
}

std::vector<RunningBatch::Entry> entries_of(std::span<const Trial> trials, std::span<const Microscope> microscopes) {
  std::vector<RunningBatch::Entry> entries(trials.size());
  for (std::size_t i = 0; i < trials.size(); ++i) {
    const Site& site = *trials[i].site;
    entries[i] = {&microscopes[i],
                  {site.centre_px, site.band->pixels_from({site.region.row, site.region.column}), site.surveys}};
  }
  return entries;
}

}  // namespace

Site load_site(Backend& backend, const FrameSource& source, Region region, const std::stop_token& stop) {
  Site site{region,
            {region.row + (region.rows - 1) / 2.0, region.column + (region.columns - 1) / 2.0},
            backend.load(source, region, stop)};
  const Index start{region.row, region.column};
  site.surveys = site.band->survey({&start, 1}, region.extent());
  return site;
}

Rig::Rig(const FrameSource& stack, const Options& given, Backend& device, const std::stop_token& stop_token)
    : source(&stack),
      clean(stack.clean_stack()),
      backend(device),
      options{.defocus_um = given.defocus_um, .filter = false, .kernel = given.kernel, .leave_out = given.leave_out},
      stop(stop_token),
      stated_na(given.numerical_aperture.value_or(stated().optics.numerical_aperture)) {
  Microscope microscope = stated();
  // Without an NA, the camera is taken to sample the field with a little to spare, as most do.
  microscope.optics.numerical_aperture =
      stated_na > 0 ? stated_na : 0.3 * microscope.optics.wavelength_m / microscope.optics.pixel_m();
  const Sampling sampling = analyse_sampling(microscope);
  const Extent frame = microscope.frame;
  const bool small = std::max(frame.rows, frame.columns) + 2 * sampling.margin <= 64 || sampling.binning > 1;
  const int side = small ? 64 : fast_tile_side(sampling.margin, backend.info().largest_tile);
  const int measured = side - 2 * std::min(sampling.margin, side / 5);
  options.tile = side;
  options.upsample = std::max(2, 2 * sampling.binning);
  for (const Region region : choose_sites(stack, {std::min(frame.rows, measured), std::min(frame.columns, measured)})) {
    sites.push_back(load_site(backend, stack, region, stop));
  }
}

void Rig::reload(const FrameSource& stack, double exponent) {
  linearised_source = std::make_unique<CalibratedStack>(stack, Profile{.response_exponent = exponent});
  source = linearised_source.get();
  for (Site& site : sites) {
    const double trust = site.trust;
    site = load_site(backend, *source, site.region, stop);
    site.trust = trust;
  }
}

double Rig::over_sites(std::span<const double> values) const {
  double sum = 0, trust = 0;
  for (std::size_t i = 0; i < sites.size(); ++i) {
    sum += sites[i].trust * values[i];
    trust += sites[i].trust;
  }
  return sum / trust;
}

Pose Rig::with_curvature(Pose pose, double per_m) const {
  const double change_per_m = per_m - curvature_per_m(pose);
  pose.field_curvature_per_m += change_per_m;
  pose.shift_m = pose.shift_m + change_per_m * height_m(pose) * place_m(sites[0]);
  return pose;
}

TrialBatch::TrialBatch(const Rig& shared, std::span<const Trial> trials, double reach)
    : rig(shared),
      microscopes(microscopes_of(rig, trials)),
      plan(plan_for(rig, trials, microscopes, reach)),
      workspace(rig.backend.open(plan, plan.grid.count())),
      running(plan, *workspace, entries_of(trials, microscopes)) {}

void TrialBatch::sweep(const Stride& next, bool probe_rim) {
  if (rig.stop.stop_requested()) throw Cancelled();
  running.sweep({plan.shape.exposures, plan.shape.spectrum_side, probe_rim}, [&](int, const TileFit&) { return next; });
}

std::vector<double> TrialBatch::solve(int sweeps, bool free_pupil) {
  for (int done = 1; done <= sweeps; ++done) {
    const bool closing = done >= sweeps - 1;
    sweep({.pace = closing ? 0.5f : 1,
           .momentum = done >= 2 && !closing ? 0.5f : 0,
           .pupil_pace = free_pupil ? 0.3f : 0,
           .floor_pace = 0.5,
           .brightness_pace = 0.7f});
  }
  return misfits();
}

std::vector<double> TrialBatch::misfits() {
  const std::vector<Fit> fits = running.tiles->fits();
  const std::vector<Exposure> exposures = running.tiles->exposures();
  std::vector<double> means(running.size());
  for (std::size_t slot = 0; slot < fits.size(); ++slot) {
    const std::size_t trial = slot / plan.order.size();
    const TileSetup& setup = running.setups[trial];
    // A guess gains nothing by calling a frame blank.
    const double error = exposures[slot].weight > 0 ? fits[slot].error * exposures[slot].brightness : pixel_count();
    means[trial] += std::log(std::max(error * setup.input.unit, 1e-30)) / double(plan.order.size());
  }
  return means;
}

float TrialBatch::signal(std::size_t slot, const Exposure& exposure) const {
  const float energy = running.setups[slot / plan.order.size()].energies[slot % plan.order.size()];
  return std::max(energy - exposure.floor * pixel_count(), 0.f);
}

double TrialBatch::clarity(std::size_t slot, const Exposure& exposure, const Fit& fit) const {
  constexpr double telling_ratio = 10;
  const double ratio = std::pow(signal(slot, exposure) / (telling_ratio * fit.error * exposure.brightness + 1e-30), 4);
  return ratio / (1 + ratio);
}

Profile with_pupil(Profile profile, const PupilModel& pupil) {
  profile.pupil = {{pupil}};
  return profile;
}

}  // namespace fpmkit
