#include <complex>
#include <ranges>

#include "app/pipeline/export_file.hpp"
#include "app/python/array_result.hpp"
#include "app/python/bindings.hpp"
#include "app/python/conversions.hpp"
#include "app/python/job.hpp"
#include "io/result_reader.hpp"

namespace fpmkit::python {
namespace {

using SharedResult = std::shared_ptr<const ArrayResult>;

nb::object view(const SharedResult& result, Quantity quantity) {
  std::vector shape{std::size_t(result->extent().rows), std::size_t(result->extent().columns)};
  if (result->channel_count() > 1) shape.insert(shape.begin(), result->channel_count());
  return array_over(result->row(quantity, 0, 0), shape, result);
}

nb::object complex_array(const Image<Complex>& image) {
  std::vector<std::complex<float>> values(
      std::from_range, image.pixels | std::views::transform([](Complex z) { return std::complex(z.re, z.im); }));
  return to_array(std::move(values), {std::size_t(image.extent.rows), std::size_t(image.extent.columns)});
}

/// By the fields of the package's Channel.
nb::dict describe(const Report& report) {
  nb::dict channel, settings;
  for (const OptionSpec& option : option_table())
    settings[to_text(std::string(option.key))] = option.format(report.settings);
  nb::list pupils;
  std::vector<Point> centres_px;
  centres_px.reserve(report.tiles.size());
  for (const TileResult& tile : report.tiles) {
    pupils.append(complex_array(tile.pupil));
    centres_px.push_back(tile.centre_px);
  }
  const std::vector tile_grid{report.tile_grid.rows, report.tile_grid.columns, -1};

  channel["pixel_size"] = report.pixel_size_m;
  channel["wavelength"] = report.optics.wavelength_m;
  channel["na"] = report.optics.numerical_aperture;
  channel["synthetic_na"] = report.synthetic_na;
  channel["measured_resolution"] = nb::cast(report.evidence.resolution_m);
  channel["illumination_na"] = to_array(report.illumination_na);
  channel["residual_per_led"] = to_array(report.residual_per_led);
  channel["residual_per_sweep"] = to_array(report.residual_per_sweep);
  channel["tile_centres"] = to_array(centres_px).attr("reshape")(tile_grid);
  channel["pupil_step_na"] = report.pupil_step_na;
  channel["calibration_notes"] = to_texts(report.evidence.calibration.value_or(Calibration{}).notes);
  channel["device"] = to_text(report.device);
  channel["settings"] = settings;
  channel["_pupils"] = pupils;
  return channel;
}

nb::list channels(const ArrayResult& result) {
  nb::list list;
  for (const Report& report : result.reports()) list.append(describe(report));
  return list;
}

void save(const ArrayResult& result, const std::filesystem::path& path, bool force,
          const std::vector<std::filesystem::path>& inputs, bool shows_phase, const std::string& colour_map,
          bool scale_bar, bool sharpen, bool compress, const Callback& callback) {
  const ExportSettings settings{.shown = shows_phase ? Quantity::phase : Quantity::amplitude,
                                .colour_map = colour_map,
                                .sharpen = sharpen,
                                .scale_bar = scale_bar,
                                .compress = compress};
  run_job(callback, [&](const Progress& progress) { Export(path, {force, inputs}, settings).write(result, progress); });
}

SharedResult load(const std::filesystem::path& path) {
  SharedResult result;
  run_job(std::nullopt, [&](const Progress&) { result = ArrayResult::from(open_result(path)); });
  return result;
}

}  // namespace

void bind_results(nb::module_& module) {
  nb::class_<ArrayResult>(module, "ArrayResult")
      .def("amplitude", [](const SharedResult& result) { return view(result, Quantity::amplitude); })
      .def("phase", [](const SharedResult& result) { return view(result, Quantity::phase); })
      .def("channels", channels)
      .def("save", save);
  module.def("load", load);
}

}  // namespace fpmkit::python
