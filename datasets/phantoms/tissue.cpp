#include "datasets/phantoms/painters.hpp"
#include "datasets/phantoms/patterns.hpp"

// A stained section of glandular tissue: rings of tall cells round clear lumens, in a stroma of wavy fibres and
// scattered nuclei. Lengths are in micrometres.

namespace fpmkit::phantoms {
namespace {

enum TissueDraw { warp, glands, grain, fibres, bundles, stroma_nuclei };

struct Section {
  double stain = 0;  ///< the optical density, for amplitude
  double thickness = 0;
};

Section blend(Section under, Section over, double share) {
  return {std::lerp(under.stain, over.stain, share), std::lerp(under.thickness, over.thickness, share)};
}

/// Draws a nucleus, with a dark envelope and clumps of chromatin, where `depth` is positive.
Section with_nucleus(Section under, double depth, Random own, double grain, double sample) {
  const double envelope = stripe_cover(depth - 0.3, 0.6, sample);
  const Section nucleus{own[0].between(0.6, 0.95) + 0.3 * grain + 0.25 * envelope, 0.85 + 0.12 * grain};
  return blend(under, nucleus, cover(depth, sample));
}

Section stroma(const Canvas& canvas, Point place, double grain) {
  // Noise stretched along a wandering direction looks like collagen.
  const Point along = rotated(warped(canvas.random[TissueDraw::bundles], place, 55, 9), 0.5);
  const double fibre =
      texture(canvas.random[TissueDraw::fibres], {along.row, along.column / 9}, 3.5, 1.3 * canvas.sample_um);
  const double density = cover(fibre + 0.15, 0.7);
  const Section matrix{0.05 + density * (0.26 + 0.06 * grain), 0.1 + 0.5 * density};

  const Site site = nearest_site(canvas.random[TissueDraw::stroma_nuclei], along, 13);
  if (site.random[1].high_half() > 0.55) return matrix;
  const double radius = site.random[2].between(1.3, 2.6);  // thin ones are long: fibroblasts beside lymphocytes
  const double depth = ellipse_depth(rotated(site.offset, site.random[3].between(-0.4, 0.4)), 7.5 / radius, radius);
  return with_nucleus(matrix, rounded_minimum(depth, site.clearance - 0.5, 1), site.random, grain, canvas.sample_um);
}

/// The lining of a gland, `depth` inside its outer edge.
Section epithelium(const Site& gland, double gland_radius, double depth, double grain, double sample) {
  constexpr double turn_rad = 2 * std::numbers::pi, cell_width = 6;
  const double count = std::round(turn_rad * (gland_radius - 5) / cell_width);
  const double position = count * (std::atan2(gland.offset.row, gland.offset.column) / turn_rad + 0.5);
  const Random own = gland.random[std::int64_t(position)][0];
  const double width = turn_rad * radius_of(gland.offset) / count,
               across = (position - std::floor(position) - 0.5) * width;

  const double wall = stripe_cover(width / 2 - std::abs(across), 0.5, sample) + stripe_cover(depth - 0.5, 1, sample);
  Section cell{own[1].between(0.2, 0.28) + 0.09 * grain + 0.2 * wall, 0.45 + 0.06 * grain + 0.15 * wall};
  if (own[2].high_half() < 0.3) {  // a goblet cell's pale drop of mucus
    cell =
        blend(cell, {0.07 + 0.03 * grain, 0.2}, cover(ellipse_depth({across, depth - 15}, 4.5, 0.4 * width), sample));
  }
  const double in_nucleus = ellipse_depth({across, depth - own[3].between(5, 7.5)}, own[4].between(3, 4.2),
                                          std::min(0.36 * width, own[5].between(1.7, 2.3)));
  return with_nucleus(cell, in_nucleus, own, grain, sample);
}

}  // namespace

Painter stained_tissue(const Canvas& canvas) {
  return [canvas](Point place_um) {
    constexpr double lining_um = 21;
    const double sample = canvas.sample_um, grain = texture(canvas.random[TissueDraw::grain], place_um, 2.4, sample);
    // Shifted, so that a small field sees a gland's edge rather than its empty middle.
    const Point bent = rotated(warped(canvas.random[TissueDraw::warp], place_um + Point{25, 25}, 70, 6), 0.4);
    const Site gland = nearest_site(canvas.random[TissueDraw::glands], bent, 105);
    const double radius = gland.random[-1].between(28, 46);
    const double depth = rounded_minimum(radius - radius_of(gland.offset), gland.clearance - 4, 12);

    Section section = depth < sample ? stroma(canvas, place_um, grain) : Section{};
    if (depth > -sample) {
      const Section lining = epithelium(gland, radius, depth, grain, sample);
      const Section lumen{0.02 + 0.01 * grain, 0.02};
      section =
          blend(section, blend(lining, lumen, cover(depth - lining_um + 0.6 * grain, sample)), cover(depth, sample));
    }
    return Matter{std::exp(-std::max(0.0, section.stain)), section.thickness};
  };
}

}  // namespace fpmkit::phantoms
