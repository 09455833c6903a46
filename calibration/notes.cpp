#include "calibration/notes.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numbers>

namespace fpmkit {
namespace {

constexpr double degrees_per_rad = 180 / std::numbers::pi;

std::string describe_orientation(Orientation orientation, const std::string& sign_reason) {
  std::vector<std::string> changes;
  if (orientation.transposed) changes.emplace_back("rows and columns swapped");
  if (orientation.rows_reversed) changes.emplace_back("rows reversed");
  if (orientation.columns_reversed) changes.emplace_back("columns reversed");
  const std::string board = changes.empty() ? "as stated" : fmt::to_string(fmt::join(changes, ", "));
  if (!sign_reason.empty()) return fmt::format("orientation: {}; the phase's sign is such that {}", board, sign_reason);
  return fmt::format("orientation: {}; nothing in the frames settles the phase's sign{}", board,
                     changes.empty() ? "" : ", so it may be inverted");
}

}  // namespace

std::vector<std::string> describe(const Calibration& calibration, const Microscope& stated, double stated_na,
                                  const std::string& sign_reason) {
  const Profile& profile = calibration.profile;
  const Pose &pose = profile.pose, &error = calibration.uncertainty;
  std::vector<std::string> notes{describe_orientation(profile.orientation, sign_reason)};
  const auto note = [&](bool changed, const std::string& text) {
    if (changed) notes.push_back(text);
  };
  note(pose.shift_m != Point{}, fmt::format("board shifted by ({:.3f}, {:.3f}) ± {:.3f} mm", pose.shift_m.row * 1e3,
                                            pose.shift_m.column * 1e3, length(error.shift_m) * 1e3));
  note(pose.rotation_rad != 0, fmt::format("board rotated by {:.2f} ± {:.2f}°", pose.rotation_rad * degrees_per_rad,
                                           error.rotation_rad * degrees_per_rad));
  const double height_mm = board_height_m(stated) * 1e3;
  note(pose.height_change != 0,
       fmt::format("board at {:.2f} ± {:.2f} mm, not {:.2f}", height_mm * (1 + pose.height_change),
                   height_mm * error.height_change, height_mm));
  note(pose.tilt_rad != Point{},
       fmt::format("board tilted by ({:.2f}, {:.2f}) ± {:.2f}°", pose.tilt_rad.row * degrees_per_rad,
                   pose.tilt_rad.column * degrees_per_rad, length(error.tilt_rad) * degrees_per_rad));
  note(notes.size() == 1, "board placed as stated");
  note(pose.numerical_aperture != stated_na,
       fmt::format("objective's NA {:.4f} ± {:.4f}", pose.numerical_aperture, error.numerical_aperture));
  note(pose.field_curvature_per_m != 0,
       fmt::format("the optics add a curvature of {:.1f} per metre to the light", pose.field_curvature_per_m));
  note(profile.response_exponent != 1,
       fmt::format("the frames are not linear: intensity is their value to the power {:.2f}",
                   profile.response_exponent));
  if (!profile.brightness.empty()) {
    const auto [least, most] = std::ranges::minmax(profile.brightness);
    notes.push_back(fmt::format("LED brightness ranges from {:.2f} to {:.2f}", least, most));
  }
  const auto moved = std::ranges::count_if(profile.led_offsets_m, [](Point offset) { return offset != Point{}; });
  note(moved > 0, fmt::format("{} single LEDs moved", moved));
  notes.push_back(describe_focus(profile, stated));
  return notes;
}

std::string describe_focus(const Profile& profile, const Microscope& stated) {
  const double rad_per_um =
      1e-6 * zernike::defocus_rad_per_m(profile.pose.numerical_aperture, stated.optics.wavelength_m);
  const auto defocus_um = [&](Point place_m) {
    return profile.pupil.at(place_m).phase_rad[zernike::defocus] / rad_per_um;
  };
  const Point corner = stated.place_m({0, 0}), other{corner.row, -corner.column};
  const auto [least, most] =
      std::minmax({defocus_um(corner), defocus_um(-1 * corner), defocus_um(other), defocus_um(-1 * other)});
  const std::string range =
      most - least >= 1 ? fmt::format(", from {:.0f} to {:.0f} µm at the corners", least, most) : "";
  return fmt::format("defocus {:.1f} µm{}", defocus_um({}), range);
}

}  // namespace fpmkit
