#include "datasets/settings.hpp"

#include <fmt/format.h>

#include <numbers>

#include "datasets/model/board.hpp"
#include "io/limits.hpp"
#include "io/plausibility.hpp"
#include "reconstruction/core/error.hpp"

namespace fpmkit {
namespace {

void require_range(std::string_view name, double value, double least, double most, std::string_view unit = "") {
  if (value >= least && value <= most) return;
  throw Error(fmt::format("cannot simulate: the {} is {:g}; choose a value from {:g} to {:g}{}{}", name, value, least,
                          most, unit.empty() ? "" : " ", unit));
}

void check_board(const BoardSettings& board, const Misalignment& misalignment) {
  if (board.layout == BoardLayout::grid) {
    require_range("number of LEDs per side", board.leds_per_side, 1, 255);
  } else if (board.layout == BoardLayout::rings) {
    require_range("number of LED rings", board.rings, 0, 127);
  } else {
    require_range("number of LEDs", double(board.places.size()), 1, 255 * 255);
  }
  require_range("number of LEDs in a frame", board.multiplex, 1, 16);
  require_range("LED pitch", board.pitch_m, 1e-5, 0.1, "metres");
  require_range("board's shift", length(misalignment.shift_m), 0, 0.1, "metres");
  require_range("board's rotation", misalignment.rotation_rad, -2 * std::numbers::pi, 2 * std::numbers::pi, "radians");
  require_range("height error", misalignment.height_error, -0.5, 0.5, "(a share of the height)");
  require_range("brightness scatter", misalignment.brightness_scatter, 0, 1);
}

void check_camera(const CameraSettings& camera) {
  require_range("photon count", camera.photons, 0, 1e9);
  require_range("read noise", camera.read_noise, 0, 1e4, "counts");
  require_range("saturation level", camera.saturation, 1, 65535, "counts");
  require_range("dark level", camera.dark_level, 0, camera.saturation - 1, "counts");
  require_range("number of samples along a pixel", camera.pixel_samples, 1, 8);
}

}  // namespace

SimulationSettings reference_job() { return {.frame = {2048, 2048}, .board = {.leds_per_side = 19}}; }

Microscope stated_microscope(const SimulationSettings& settings) {
  require_range("number of rows", settings.frame.rows, 1, max_frame_side);
  require_range("number of columns", settings.frame.columns, 1, max_frame_side);
  require_range("numerical aperture", settings.optics.numerical_aperture, 0.005, 0.95);
  require_range("phase", settings.phase_rad.value_or(0), -50, 50, "radians");
  require_range("aberration", settings.aberration_rad, 0, 10, "radians RMS");
  require_range("defocus", settings.defocus_m, -5e-3, 5e-3, "metres");
  check_board(settings.board, settings.misalignment);
  check_camera(settings.camera);

  Microscope microscope{settings.optics, board_leds(settings.board), settings.frame};
  multiplex(microscope.leds, settings.board.multiplex, settings.optics.numerical_aperture);
  if (!settings.drift_px.empty() && settings.drift_px.size() != microscope.leds.size())
    throw Error("the drift must have one entry for each LED");
  // The reader's own check, so that whatever is simulated can be opened again.
  check_plausible(microscope, {.wavelength = "wavelength",
                               .camera_pixel = "camera pixel",
                               .magnification = "magnification",
                               .led_positions = "LED pitch",
                               .led_height = "LED height"});
  return microscope;
}

}  // namespace fpmkit
