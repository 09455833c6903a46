#include "datasets/phantoms/painters.hpp"
#include "datasets/phantoms/patterns.hpp"

// Unstained cells spread on glass, which delay light and hardly absorb it. Lengths are in micrometres.

namespace fpmkit::phantoms {
namespace {

enum CellDraw { cell_warp, ruffles, sites, cell_grain, droplets };

/// A cap that rises from 0 at its edge to 1 at `radius` inside, with a finite slope so that it does not alias.
double dome(double depth, double radius) {
  const double rise = std::clamp(depth / radius, 0.0, 1.0);
  return rise * (2 - rise);
}

double nucleus_thickness(const Site& cell, Point offset, double sample) {
  const double radius = cell.random[3].between(4, 5.2), depth = ellipse_depth(offset, 1.35 * radius, radius);
  if (depth < -sample) return 0;
  double thickness = 0.1 * cover(depth, sample) + 0.1 * dome(depth, radius);
  for (const int nucleolus : {4, 5}) {
    const Random own = cell.random[nucleolus];
    const Point centre = {own[0].between(-1.5, 1.5), own[1].between(1, 3) * (nucleolus == 4 ? 1 : -1)};
    thickness += 0.2 * cover(own[2].between(0.7, 1.3) - radius_of(offset - centre), std::max(sample, 0.4));
  }
  return thickness;
}

double droplet_thickness(const Canvas& canvas, Point place) {
  const Site droplet = nearest_site(canvas.random[droplets], place, 3.5);
  if (droplet.random[0].high_half() > 0.35) return 0;
  return 0.16 * stripe_cover(radius_of(droplet.offset), droplet.random[1].between(0.7, 1.5), canvas.sample_um);
}

double cell_thickness(const Canvas& canvas, Point place) {
  const double sample = canvas.sample_um;
  const Point bent = rotated(warped(canvas.random[cell_warp], place, 34, 4.5), 0.4);
  const Site cell = nearest_site(canvas.random[sites], bent, 40);
  // Some sites are bare, but none near the axis, so that a small field is not empty.
  if (cell.random[0].high_half() > 0.75 && radius_of(bent - cell.offset) > 30) return 0;

  const Point offset = rotated(cell.offset, cell.random[1].angle_rad());
  const double radius = cell.random[2].between(11, 18);
  const double body = rounded_minimum(ellipse_depth(offset, 24, radius), cell.clearance, 5);
  const double edge = body - 1.5 + 1.2 * noise(canvas.random[ruffles], place, 6);
  if (edge < -sample) return 0;

  const double bulk = dome(edge, radius), nucleus = nucleus_thickness(cell, offset, sample);
  const double organelles = 0.06 * texture(canvas.random[cell_grain], place, 3, sample) +
                            std::max(0.0, 1 - 10 * nucleus) * droplet_thickness(canvas, place);
  return 0.08 * cover(edge, sample) + 0.5 * bulk * bulk + dome(edge, 4) * (organelles + nucleus);
}

}  // namespace

Painter living_cells(const Canvas& canvas) {
  return [canvas](Point place_um) {
    const double thickness = cell_thickness(canvas, place_um);
    return Matter{1 - 0.03 * std::max(0.0, thickness), thickness};
  };
}

}  // namespace fpmkit::phantoms
