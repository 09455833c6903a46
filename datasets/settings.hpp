#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "reconstruction/core/microscope.hpp"

namespace fpmkit {

enum class Phantom { usaf, star, tissue, cells, blank };

inline constexpr std::array<std::pair<std::string_view, Phantom>, 5> phantom_names{{{"usaf", Phantom::usaf},
                                                                                    {"star", Phantom::star},
                                                                                    {"tissue", Phantom::tissue},
                                                                                    {"cells", Phantom::cells},
                                                                                    {"blank", Phantom::blank}}};

enum class BoardLayout { grid, rings, listed };

/// A flat LED board, centred on the optical axis, as its user states it.
struct BoardSettings {
  BoardLayout layout = BoardLayout::grid;
  int leds_per_side = 11;  ///< of a grid
  int rings = 5;           ///< round a central LED; ring k holds 6k LEDs
  double pitch_m = 4e-3;   ///< between a grid's rows, or between rings
  double height_m = 65e-3;
  int multiplex = 1;          ///< so many dark-field LEDs light each frame
  std::vector<Point> places;  ///< of listed LEDs, in pitches
};

/// How the real board differs from the stated one.
struct Misalignment {
  Point shift_m;
  double rotation_rad = 0;        ///< about the board's centre, from the columns' axis to the rows'
  double height_error = 0;        ///< as a share of the stated height
  double brightness_scatter = 0;  ///< the standard deviation of the logarithm of an LED's brightness
};

/// A camera that gives one count for each photon.
struct CameraSettings {
  double photons = 20000;   ///< for each pixel, through an empty slide in bright field
  double read_noise = 2;    ///< RMS, in counts
  double dark_level = 100;  ///< in counts
  int saturation = 65535;   ///< in counts
  bool noise = true;        ///< without it, a pixel holds its expected count, rounded
  /// A pixel averages at least so many samples along each axis; more where the camera undersamples the field.
  int pixel_samples = 1;
};

struct SimulationSettings {
  Extent frame{256, 256};
  Optics optics{.wavelength_m = 532e-9, .numerical_aperture = 0.1, .camera_pixel_m = 6.5e-6, .magnification = 4};
  BoardSettings board;
  Phantom phantom = Phantom::usaf;
  /// The delay of the phantom's thickest parts. If empty: 0 for the charts, 1 for tissue and 2 for cells.
  std::optional<double> phase_rad;
  double aberration_rad = 0.3;  ///< RMS over the pupil
  double defocus_m = 0;
  Misalignment misalignment;
  CameraSettings camera;
  std::vector<Point> drift_px;  ///< how far the specimen has moved in each frame; empty if it is still
  std::uint64_t seed = 1;
};

/// The job that the benchmarks time: the defaults, with 19 x 19 frames of 2048 x 2048 pixels.
SimulationSettings reference_job();

/// The microscope as its user would describe it. Throws an Error that names a setting that is out of range.
Microscope stated_microscope(const SimulationSettings& settings);

}  // namespace fpmkit
