#pragma once

#include <span>
#include <vector>

#include "datasets/model/field_grid.hpp"

namespace fpmkit {

/// Zernike coefficients in OSA/ANSI order, up to order 4, without piston or tilt, whose root sum of squares is given.
std::vector<double> random_aberration(double rms_rad, std::uint64_t seed);

/// The pupil for a Scene on this grid. It also moves the image, so that each pixel's samples surround its centre.
Image<Complex> make_pupil(const Optics& optics, std::span<const double> zernike_rad, double defocus_m,
                          const FieldGrid& grid);

/// The pupil whose image lies so much farther on.
Image<Complex> displaced(Image<Complex> pupil, Point shift_px, const FieldGrid& grid);

}  // namespace fpmkit
