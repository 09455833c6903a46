#pragma once

#include <cmath>
#include <vector>

#include "reconstruction/core/geometry.hpp"
#include "reconstruction/physics/pupil_field.hpp"

namespace fpmkit {

struct Optics {
  double wavelength_m = 0;
  double numerical_aperture = 0;  ///< 0 where a stack does not state it
  double camera_pixel_m = 0;
  double magnification = 0;

  /// The side of a camera pixel at the specimen.
  double pixel_m() const { return camera_pixel_m / magnification; }
};

/// A point source, placed relative to where the optical axis meets the specimen.
struct Led {
  Point position_m;
  double height_m = 0;
  double brightness = 1;  ///< relative to the others, exposure included
  /// LEDs that were lit together have the same group, and each has their one frame as its own. -1 if it was lit alone.
  int group = -1;

  /// The illumination NA at a place on the specimen. The frame holds the disc at +direction / wavelength.
  Point direction(Point place_m = {}) const {
    const double row = position_m.row - place_m.row, column = position_m.column - place_m.column;
    const double range_m = std::sqrt(row * row + column * column + height_m * height_m);
    return {row / range_m, column / range_m};
  }
};

struct Microscope {
  Optics optics;
  std::vector<Led> leds;  ///< one for each frame
  Extent frame;
  /// The curvature that a non-telecentric objective adds to that of the LEDs' spherical waves.
  double field_curvature_per_m = 0;
  PupilField pupil;

  /// A frame's illumination NA at a place on the specimen, as the objective sees it.
  Point direction(int frame_index, Point place) const {
    return leds[frame_index].direction(place) - field_curvature_per_m * place;
  }

  /// Where a camera pixel lies on the specimen. The optical axis passes through pixel (rows / 2, columns / 2).
  Point place_m(Point pixel) const {
    return {(pixel.row - frame.rows / 2.0) * optics.pixel_m(), (pixel.column - frame.columns / 2.0) * optics.pixel_m()};
  }
};

}  // namespace fpmkit
