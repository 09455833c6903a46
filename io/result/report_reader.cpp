#include "io/result/report_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "reconstruction/core/error.hpp"

namespace fpmkit {
namespace {

constexpr hsize_t any = StoredGroup::any;

std::vector<Point> read_points(const StoredGroup& group, const std::string& name, const hdf5::Shape& shape) {
  const std::vector<double> values = group.array<double>(name, shape).values;
  std::vector<Point> points(values.size() / 2);
  for (std::size_t i = 0; i < points.size(); ++i) points[i] = {values[2 * i], values[2 * i + 1]};
  return points;
}

Point read_point(const StoredGroup& group, const std::string& name) { return read_points(group, name, {2})[0]; }

/// A value that others are divided by.
double read_positive(const StoredGroup& group, const std::string& name) {
  const double value = group.scalar(name);
  if (value > 1e-15 && value < 1e15) return value;
  throw Error(fmt::format("`{}` is {}, and must be above 0; reconstruct the stack again", name, value));
}

Options read_settings(const StoredGroup& group) {
  Options settings;
  // An option that the writer did not know, or gave a value that is unknown here, stays at its default.
  for (const OptionSpec& option : option_table()) option.parse(settings, group.text(std::string(option.key)));
  return settings;
}

Optics read_optics(const StoredGroup& group) {
  return {read_positive(group, "wavelength"), read_positive(group, "numerical_aperture"),
          read_positive(group, "camera_pixel_size"), read_positive(group, "magnification")};
}

Pose read_pose(const StoredGroup& group) {
  return {read_point(group, "shift"), group.scalar("rotation"),        group.scalar("height_change"),
          read_point(group, "tilt"),  group.scalar("field_curvature"), group.scalar("numerical_aperture")};
}

Calibration read_calibration(const StoredGroup& group) {
  const std::vector<double> flips = group.array<double>("orientation", {3}).values;
  Calibration calibration{.profile = {.orientation = {flips[0] != 0, flips[1] != 0, flips[2] != 0},
                                      .pose = read_pose(group),
                                      .response_exponent = group.scalar("response_exponent")},
                          .uncertainty = read_pose(group.group("uncertainty")),
                          .succeeded = group.integer("succeeded") != 0,
                          .sign_is_settled = group.integer("sign_is_settled") != 0};
  std::istringstream notes(group.text("notes"));
  for (std::string note; std::getline(notes, note);) calibration.notes.push_back(note);

  Profile& profile = calibration.profile;
  if (group.has("brightness")) profile.brightness = group.array<double>("brightness", {any}).values;
  if (group.has("led_offsets")) profile.led_offsets_m = read_points(group, "led_offsets", {any, 2});
  if (group.has("pupil_field")) {
    const auto terms_rad = group.array<float>("pupil_field", {PupilField::monomial_count, PupilModel::terms}).values;
    for (std::size_t i = 0; i < terms_rad.size(); ++i)
      profile.pupil.coefficients[i / PupilModel::terms].phase_rad[i % PupilModel::terms] = terms_rad[i];
  }
  return calibration;
}

Evidence read_evidence(const StoredGroup& group, hsize_t led_count) {
  Evidence evidence{.input_name = group.text("input_name")};
  if (group.has("calibration")) evidence.calibration = read_calibration(group.group("calibration"));
  if (group.has("measured_resolution")) evidence.resolution_m = group.scalar("measured_resolution");
  if (group.has("stated_illumination_na"))
    evidence.stated_illumination_na = read_points(group, "stated_illumination_na", {led_count, 2});
  if (group.has("raw_frame")) {
    auto [shape, values] = group.array<float>("raw_frame", {any, any});
    evidence.raw_frame.extent = {int(shape[0]), int(shape[1])};
    evidence.raw_frame.pixels = std::move(values);
  }
  if (group.has("colour_gain")) evidence.colour = {read_point(group, "colour_shift"), group.scalar("colour_gain")};
  return evidence;
}

void read_tiles(const StoredGroup& root, Report& report) {
  const StoredGroup group = root.group("tiles");
  const auto [grid, sweeps] = group.array<float>("sweeps", {any, any});
  const std::vector<Point> centres_px = read_points(group, "centre", {grid[0], grid[1], 2});
  const std::vector<float> dark_levels = group.array<float>("dark_level", grid).values;
  const std::vector<float> defocus_m = group.array<float>("defocus", grid).values;
  const StoredValues zernike = group.array<float>("zernike", {grid[0], grid[1], any});
  const StoredValues pupils = root.array<Complex>("pupils", {grid[0], grid[1], any, any});
  if (pupils.shape[2] != pupils.shape[3]) throw Error("`pupils` are not square; reconstruct the stack again");

  report.tile_grid = {int(grid[0]), int(grid[1])};
  report.tiles.resize(sweeps.size());
  for (std::size_t i = 0; i < sweeps.size(); ++i) {
    TileResult& tile = report.tiles[i];
    tile = {.centre_px = centres_px[i],
            .pupil = Image<Complex>({int(pupils.shape[2]), int(pupils.shape[3])}),
            .zernike_rad = std::vector<float>(zernike.shape[2]),
            .dark_level = dark_levels[i],
            .sweeps = int(std::fmin(std::fmax(sweeps[i], 0), 1e9)),
            .defocus_m = defocus_m[i]};
    const auto take_share = [i](const auto& all, auto& own) {
      std::copy_n(all.data() + i * own.size(), own.size(), own.begin());
    };
    take_share(pupils.values, tile.pupil.pixels);
    take_share(zernike.values, tile.zernike_rad);
  }
}

}  // namespace

Report read_report(const StoredGroup& group, Extent extent) {
  Report report{.settings = read_settings(group.group("settings")),
                .device = group.text("device"),
                .optics = read_optics(group.group("optics")),
                .extent = extent,
                .pixel_size_m = read_positive(group, "pixel_size"),
                .synthetic_na = group.scalar("synthetic_na"),
                .pupil_step_na = group.scalar("pupil_step_na"),
                .illumination_na = read_points(group, "illumination_na", {any, 2})};
  const hsize_t led_count = report.illumination_na.size();
  report.residual_per_led = group.array<float>("residual_per_led", {led_count}).values;
  report.residual_per_sweep = group.array<float>("residual_per_sweep", {any}).values;
  report.evidence = read_evidence(group, led_count);
  read_tiles(group, report);
  return report;
}

}  // namespace fpmkit
