#include "io/result/report_writer.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <stdexcept>

#include "io/result/layout.hpp"

// `at` is the path of the report's group, with its last slash.

namespace fpmkit {
namespace {

using hdf5::Shape;

void write_points(hdf5::Writer& file, const std::string& path, const std::vector<Point>& points,
                  const std::string& unit = "") {
  std::vector<double> values;
  for (const Point point : points) values.insert(values.end(), {point.row, point.column});
  file.add_array(path, values, {points.size(), 2}, unit);
}

void write_provenance(hdf5::Writer& file, const std::string& at, const Report& report) {
  file.set_attribute(at, "device", report.device);
  if (!report.evidence.input_name.empty()) file.set_attribute(at, "input_name", report.evidence.input_name);
  file.add_group(at + "settings");
  for (const OptionSpec& option : option_table()) {
    file.set_attribute(at + "settings", std::string(option.key), option.format(report.settings));
  }
}

/// The names that every result has at its root.
void write_sampling(hdf5::Writer& file, const std::string& at, const Report& report) {
  file.add_scalar(at + "pixel_size", report.pixel_size_m, "m");
  write_points(file, at + "illumination_na", report.illumination_na);
}

void write_optics(hdf5::Writer& file, const std::string& at, const Report& report) {
  file.add_scalar(at + "synthetic_na", report.synthetic_na);
  file.add_group(at + "optics");
  file.add_scalar(at + "optics/wavelength", report.optics.wavelength_m, "m");
  file.add_scalar(at + "optics/numerical_aperture", report.optics.numerical_aperture);
  file.add_scalar(at + "optics/camera_pixel_size", report.optics.camera_pixel_m, "m");
  file.add_scalar(at + "optics/magnification", report.optics.magnification);
}

void write_pose(hdf5::Writer& file, const std::string& group, const Pose& pose) {
  file.add_group(group);
  file.add_array(group + "/shift", std::vector{pose.shift_m.row, pose.shift_m.column}, {2}, "m");
  file.add_scalar(group + "/rotation", pose.rotation_rad, "rad");
  file.add_scalar(group + "/height_change", pose.height_change);
  file.add_array(group + "/tilt", std::vector{pose.tilt_rad.row, pose.tilt_rad.column}, {2}, "rad");
  file.add_scalar(group + "/field_curvature", pose.field_curvature_per_m, "1/m");
  file.add_scalar(group + "/numerical_aperture", pose.numerical_aperture);
}

void write_calibration(hdf5::Writer& file, const std::string& group, const Calibration& calibration) {
  const Profile& profile = calibration.profile;
  write_pose(file, group, profile.pose);
  write_pose(file, group + "/uncertainty", calibration.uncertainty);
  file.set_attribute(group, "succeeded", int(calibration.succeeded));
  file.set_attribute(group, "sign_is_settled", int(calibration.sign_is_settled));
  file.set_attribute(group, "notes", fmt::to_string(fmt::join(calibration.notes, "\n")));
  const auto [transposed, rows_reversed, columns_reversed] = profile.orientation;
  file.add_array(group + "/orientation", std::vector<std::int32_t>{transposed, rows_reversed, columns_reversed}, {3});
  file.add_scalar(group + "/response_exponent", profile.response_exponent);
  if (!profile.brightness.empty())
    file.add_array(group + "/brightness", profile.brightness, {profile.brightness.size()});
  if (!profile.led_offsets_m.empty()) write_points(file, group + "/led_offsets", profile.led_offsets_m, "m");

  std::vector<float> terms_rad;
  for (const PupilModel& model : profile.pupil.coefficients) terms_rad.append_range(model.phase_rad);
  file.add_array(group + "/pupil_field", terms_rad, {PupilField::monomial_count, PupilModel::terms}, "rad");
}

void write_evidence(hdf5::Writer& file, const std::string& at, const Evidence& evidence) {
  if (evidence.resolution_m) file.add_scalar(at + "measured_resolution", *evidence.resolution_m, "m");
  if (evidence.calibration) write_calibration(file, at + "calibration", *evidence.calibration);
  if (!evidence.stated_illumination_na.empty())
    write_points(file, at + "stated_illumination_na", evidence.stated_illumination_na);
  if (const Image<float>& frame = evidence.raw_frame; !frame.pixels.empty())
    file.add_array(at + "raw_frame", frame.pixels, {hsize_t(frame.extent.rows), hsize_t(frame.extent.columns)},
                   "counts");
  if (const std::optional<ColourMatch>& match = evidence.colour) {
    file.add_array(at + "colour_shift", std::vector{match->shift_px.row, match->shift_px.column}, {2}, "pixels");
    file.add_scalar(at + "colour_gain", match->gain);
  }
}

/// The shape of an array that holds `each` for every tile.
Shape per_tile(const Report& report, const Shape& each = {}) {
  Shape shape{hsize_t(report.tile_grid.rows), hsize_t(report.tile_grid.columns)};
  for (const hsize_t length : each) shape.push_back(length);
  return shape;
}

/// A pupil smaller than the largest is centred among zeros.
void write_pupils(hdf5::Writer& file, const std::string& at, const Report& report) {
  int side = 0;
  for (const TileResult& tile : report.tiles)
    side = std::max({side, tile.pupil.extent.rows, tile.pupil.extent.columns});
  const hdf5::Storage storage =
      file.reserve(at + "pupils", hdf5::Element::complex64, per_tile(report, {hsize_t(side), hsize_t(side)}));
  for (std::size_t i = 0; i < report.tiles.size(); ++i) {
    const Image<Complex>& pupil = report.tiles[i].pupil;
    Image<Complex> padded({side, side});
    const Index margin{(side - pupil.extent.rows) / 2, (side - pupil.extent.columns) / 2};
    for (int row = 0; row < pupil.extent.rows; ++row) {
      std::copy_n(&pupil(row, 0), pupil.extent.columns, &padded(margin.row + row, margin.column));
    }
    file.write<Complex>(storage, i * padded.pixels.size(), padded.pixels);
  }
  file.add_scalar(at + "pupil_step_na", report.pupil_step_na);
}

void write_tiles(hdf5::Writer& file, const std::string& at, const Report& report) {
  std::size_t term_count = 0;
  for (const TileResult& tile : report.tiles) term_count = std::max(term_count, tile.zernike_rad.size());

  std::vector<double> centres_px;
  std::vector<float> zernike_rad, dark_levels, defocus_m;
  std::vector<std::int32_t> sweeps;
  for (const TileResult& tile : report.tiles) {
    centres_px.insert(centres_px.end(), {tile.centre_px.row, tile.centre_px.column});
    dark_levels.push_back(tile.dark_level);
    defocus_m.push_back(tile.defocus_m);
    sweeps.push_back(tile.sweeps);
    zernike_rad.append_range(tile.zernike_rad);
    zernike_rad.resize(sweeps.size() * term_count);
  }
  file.add_group(at + "tiles");
  file.add_array(at + "tiles/centre", centres_px, per_tile(report, {2}), "camera pixels");
  file.add_array(at + "tiles/zernike", zernike_rad, per_tile(report, {term_count}), "rad");
  file.add_array(at + "tiles/defocus", defocus_m, per_tile(report), "m");
  file.add_array(at + "tiles/dark_level", dark_levels, per_tile(report), "counts");
  file.add_array(at + "tiles/sweeps", sweeps, per_tile(report));
}

void write_report(hdf5::Writer& file, const std::string& at, const Report& report) {
  if (report.tiles.size() != report.tile_grid.area()) throw std::logic_error("a report's tiles must fill its grid");
  write_provenance(file, at, report);
  write_sampling(file, at, report);
  write_optics(file, at, report);
  file.add_array(at + "residual_per_led", report.residual_per_led, {report.residual_per_led.size()});
  file.add_array(at + "residual_per_sweep", report.residual_per_sweep, {report.residual_per_sweep.size()});
  write_evidence(file, at, report.evidence);
  write_pupils(file, at, report);
  write_tiles(file, at, report);
}

}  // namespace

void write_reports(hdf5::Writer& file, std::span<const Report> reports, const std::string& fingerprint) {
  file.set_attribute("/", "format", result_format);
  file.set_attribute("/", "format_version", result_format_version);
  file.set_attribute("/", "program_version", std::string(program_version()));
  if (!fingerprint.empty()) file.set_attribute("/", "fingerprint", fingerprint);

  const int count = int(reports.size());
  if (count > 1) {
    write_sampling(file, "/", reports[count / 2]);
    file.add_group("channels");
  }
  for (int channel = 0; channel < count; ++channel) {
    const std::string at = report_group(channel, count);
    if (count > 1) file.add_group(at);
    write_report(file, at, reports[channel]);
  }
}

}  // namespace fpmkit
