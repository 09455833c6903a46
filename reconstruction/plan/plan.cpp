#include "reconstruction/plan/plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "reconstruction/core/error.hpp"
#include "reconstruction/core/regions.hpp"

namespace fpmkit {
namespace {

constexpr int most_binning = 4, most_upsample = 16;
/// More tiles fill a GPU by themselves, and a spiral uses the caches better.
constexpr int most_tiles_in_rounds = 96;

void require_solvable(const Optics& optics, const Sampling& sampling, const Options& options) {
  if (sampling.binning > most_binning) {
    throw Error(fmt::format(
        "a camera pixel covers {:.3g} µm of the specimen, far too coarse for NA {:.3g} (the limit is {:.3g} µm); check "
        "the camera pixel, the magnification and the NA",
        optics.pixel_m() * 1e6, optics.numerical_aperture,
        most_binning * optics.wavelength_m / (2 * optics.numerical_aperture) * 1e6));
  }
  if (sampling.upsample > most_upsample && !options.upsample) {
    throw Error(
        fmt::format("a synthetic NA of {:.3g} needs {} output pixels per camera pixel, and the limit is {}; check the "
                    "LED positions "
                    "and the magnification, or choose an upsampling",
                    sampling.synthetic_na, sampling.upsample, most_upsample));
  }
}

void require_frames(const std::vector<int>& left_out, int count) {
  const std::set<int> distinct(left_out.begin(), left_out.end());
  if (!distinct.empty() && *distinct.rbegin() >= count) {
    throw Error(
        fmt::format("leave-out names frame {}, but the frames run from 0 to {}", *distinct.rbegin(), count - 1));
  }
  if (std::ssize(distinct) == count) throw Error("leave-out names every frame; keep some");
}

Region chosen_region(const Options& options, Extent frame) {
  const Region region = options.roi.value_or(whole(frame));
  if (region.row > frame.rows - region.rows || region.column > frame.columns - region.columns) {
    throw Error(fmt::format("the roi of {} x {} pixels at row {}, column {} leaves the frames, which are {} x {}",
                            region.rows, region.columns, region.row, region.column, frame.rows, frame.columns));
  }
  return region;
}

/// A larger tile samples the aperture's edge more finely and gives the better picture, so an area that fits one tile
/// with a wide margin gets one.
int tile_side(Region area, int margin, int largest_tile) {
  const int longest = std::max(area.rows, area.columns);
  for (const int side : {64, 128, 256}) {
    if (longest + 4 * margin <= side && side <= 2 * largest_tile) return side;
  }
  return fast_tile_side(margin, largest_tile);
}

int spectrum_side(const Plan& plan) {
  const Extent tiles = plan.grid.extent();
  double farthest = 0;
  for (int tile = 0; tile < plan.grid.count(); ++tile) {
    const int row = tile / tiles.columns, column = tile % tiles.columns;
    if (row > 0 && row < tiles.rows - 1 && column > 0 && column < tiles.columns - 1) continue;
    for (const int frame : plan.order) {
      const Point centre = plan.disc_centre(plan.stack.microscope, plan.grid.centre_px(tile), frame);
      farthest = std::max({farthest, std::abs(centre.row), std::abs(centre.column)});
    }
  }
  return spectrum_side_for(farthest, plan.shape.side);
}

}  // namespace

Point Plan::disc_centre(const Microscope& microscope, Point centre_px, int frame) const {
  const Point direction = microscope.direction(frame, microscope.place_m(centre_px));
  return {direction.row / pupil_step_na, direction.column / pupil_step_na};
}

int fast_tile_side(int margin, int largest_tile) {
  int side = largest_tile;
  while (side < 256 && side < 5 * margin) side *= 2;
  return side;
}

int spectrum_side_for(double farthest_centre, int side) {
  // An odd number of cache lines in a row spreads a patch's rows over all cache sets.
  return round_up(2 * (int(farthest_centre) + 3) + side, 8) | 8;
}

std::size_t Plan::tile_bytes() const {
  // The staged passes hold a field for each step of a round or a shared frame.
  int widest = resting.count > 0 ? 16 : 1;
  for (const StepRange group : groups) widest = std::max(widest, group.count);
  const std::size_t fields =
      2 * shape.spectrum_area() + (1 + widest) * shape.grid_area() + shape.camera_area() * upsample * upsample;
  return shape.exposures * shape.camera_area() * sizeof(Code) + fields * sizeof(Complex);
}

std::size_t Plan::finished_tile_bytes() const { return grid.measured.area() * upsample * upsample * sizeof(Complex); }

Plan make_plan(StackInfo stack, Options options, int largest_tile) {
  Plan plan{.stack = std::move(stack)};
  const Microscope& microscope = plan.stack.microscope;
  Optics& optics = plan.stack.microscope.optics;
  optics.numerical_aperture = options.numerical_aperture.value_or(optics.numerical_aperture);
  if (optics.numerical_aperture <= 0) throw Error("the stack does not state the objective's NA; give it with --na");
  if (options.defocus_um) {
    const double defocus_rad =
        1e-6 * *options.defocus_um * zernike::defocus_rad_per_m(optics.numerical_aperture, optics.wavelength_m);
    plan.stack.microscope.pupil.set_uniform(zernike::defocus, float(defocus_rad));
  }
  plan.sampling = analyse_sampling(microscope);
  require_solvable(optics, plan.sampling, options);
  require_frames(options.leave_out, plan.stack.frame_count());
  plan.region = chosen_region(options, microscope.frame);
  plan.upsample = options.upsample.value_or(plan.sampling.upsample);

  const int margin = plan.sampling.margin;
  // Pixels round a region improve its edge.
  const Region area = with_surround(plan.region, margin, microscope.frame);
  const int side = options.tile.value_or(tile_side(area, margin, largest_tile));
  plan.grid = cover(area, side, std::min(margin, side / 5));
  plan.neighbours = find_neighbours(microscope.leds);
  plan.pupil_step_na = optics.wavelength_m / (side * optics.pixel_m());
  plan.shape = {.side = side * plan.sampling.binning,
                .binning = plan.sampling.binning,
                .pupil_radius = float(optics.numerical_aperture / plan.pupil_step_na)};
  plan.arrange_steps(1, options.update == UpdateRule::adaptive && plan.grid.count() <= most_tiles_in_rounds);
  plan.shape.spectrum_side = spectrum_side(plan);

  plan.options = options;
  plan.options.upsample = plan.upsample;
  plan.options.roi = plan.region;
  plan.options.numerical_aperture = optics.numerical_aperture;
  plan.options.tile = side;
  return plan;
}

}  // namespace fpmkit
