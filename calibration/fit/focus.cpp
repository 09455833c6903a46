#include "calibration/fit/focus.hpp"

#include <algorithm>
#include <ranges>

#include "calibration/fit/parabola.hpp"
#include "reconstruction/core/least_squares.hpp"

namespace fpmkit {
namespace {

/// In RMS radians of defocus. The range is 240 µm each way at NA 0.1 and 532 nm.
constexpr float plane_step_rad = 0.68f;
constexpr int planes_each_way = 6, planes = 2 * planes_each_way + 1;
/// Bright-field frames show defocus best, as a shift of the image.
constexpr double focus_reach = 1.35;
/// A plane other than the expected one must lower the misfit by this much.
constexpr double least_focus_gain = 0.02;

float& defocus_of(Trial& trial) { return trial.profile.pupil.coefficients[0].phase_rad[zernike::defocus]; }

}  // namespace

std::vector<Trial> focused(const Rig& rig, std::vector<Trial> trials) {
  for (Trial& trial : trials)
    trial.profile = with_pupil(trial.profile, trial.profile.pupil.at(rig.place_m(*trial.site)));
  if (rig.options.defocus_um) {
    for (Trial& trial : trials) {
      const double per_m =
          zernike::defocus_rad_per_m(trial.profile.pose.numerical_aperture, rig.stated().optics.wavelength_m);
      defocus_of(trial) = float(1e-6 * *rig.options.defocus_um * per_m);
    }
    return trials;
  }

  std::vector<Trial> tried;
  for (const Trial& trial : trials) {
    for (int plane = -planes_each_way; plane <= planes_each_way; ++plane)
      defocus_of(tried.emplace_back(trial)) += plane_step_rad * float(plane);
  }
  // A GPU needs them all to be busy. On the host, that would be the peak of a small job's memory.
  const int at_once = rig.backend.info().is_host ? 2 * planes : int(tried.size());
  std::vector<double> misfits;
  for (const auto some : std::span(tried) | std::views::chunk(at_once))
    misfits.append_range(TrialBatch(rig, some, focus_reach).solve(4, false));
  for (std::size_t i = 0; i < trials.size(); ++i) {
    const auto own = std::span(misfits).subspan(i * planes, planes);
    if (std::ranges::min(own) > own[planes_each_way] - least_focus_gain) continue;
    defocus_of(trials[i]) += plane_step_rad * float(lowest_point(own) - planes_each_way);
  }
  return trials;
}

PupilField fit_pupil_field(const Microscope& microscope, std::span<const Point> centres_px,
                           std::span<const PupilModel> pupils, std::span<const double> weights) {
  const Point corner_m = microscope.place_m({0, 0});
  const auto at_corner = PupilField::monomials({length(corner_m), length(corner_m)});
  const double heaviest = std::ranges::max(weights) + 1e-30;
  PupilField field;
  for (int term = 0; term < PupilModel::terms; ++term) {
    // Sites far from the fit count less, since one may have locked on to dust in another plane.
    for (int round = 0; round < 4; ++round) {
      LeastSquares problem(PupilField::monomial_count);
      for (std::size_t site = 0; site < pupils.size(); ++site) {
        const Point place_m = microscope.place_m(centres_px[site]);
        const double value = pupils[site].phase_rad[term],
                     misfit = round == 0 ? 0 : (value - field.at(place_m).phase_rad[term]) / 0.3;
        problem.add(PupilField::monomials(place_m), value, (1e-6 + weights[site] / heaviest) / (1 + misfit * misfit));
      }
      // Without evidence, the pupil is the same everywhere; and it is sooner tilted than curved.
      for (int i = 1; i < PupilField::monomial_count; ++i)
        problem.add_prior(i, 0, (i < 3 ? 2e-3 : 2e-2) * at_corner[i] * at_corner[i]);
      const std::vector<double> coefficients = problem.solve();
      for (int i = 0; i < PupilField::monomial_count; ++i)
        field.coefficients[i].phase_rad[term] = float(coefficients[i]);
    }
  }
  return field;
}

}  // namespace fpmkit
