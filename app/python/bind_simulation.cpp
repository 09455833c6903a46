#include <ranges>

#include "app/pipeline/choose_backend.hpp"
#include "app/pipeline/file_names.hpp"
#include "app/python/array_frames.hpp"
#include "app/python/bindings.hpp"
#include "app/python/conversions.hpp"
#include "app/python/job.hpp"
#include "datasets/simulator.hpp"
#include "io/channels/lit_frames.hpp"
#include "io/setup/led_list.hpp"

namespace fpmkit::python {
namespace {

SimulationJob make_job(const nb::dict& typed) {
  SimulationJob job;
  apply_statements(to_statements(typed), simulation_keywords(job));
  return job;
}

/// LEDs that were lit together give their frame once.
std::vector<std::uint16_t> render(const Simulation& simulation, const Progress& progress) {
  const Microscope& microscope = simulation.info().microscope;
  const std::vector<int> frame_of_led = frames_of(microscope.leds);
  const int count = count_frames(microscope.leds);
  const std::size_t area = microscope.frame.area();
  std::vector<std::uint16_t> pixels(count * area);
  for (int frame = 0; frame < count; ++frame) {
    progress.update("simulating", double(frame) / count);
    const auto led = int(std::ranges::find(frame_of_led, frame) - frame_of_led.begin());
    simulation.read(led, whole(microscope.frame),
                    std::as_writable_bytes(std::span(pixels).subspan(frame * area, area)));
  }
  progress.update("simulating", 1);
  return pixels;
}

/// As the keyword `leds` takes them.
nb::object led_table(const std::vector<Led>& leds) {
  const std::vector<int> frames = frames_of(leds);
  const bool is_multiplexed = count_frames(leds) < std::ssize(leds);
  std::vector<double> values;
  for (std::size_t i = 0; i < leds.size(); ++i) {
    values.insert(values.end(), {leds[i].position_m.row, leds[i].position_m.column, leds[i].height_m});
    if (is_multiplexed) values.push_back(frames[i]);
  }
  return to_array(std::move(values), {leds.size(), is_multiplexed ? 4U : 3U});
}

nb::dict describe(const StackInfo& stack) {
  const Optics& optics = stack.microscope.optics;
  nb::dict setup;
  setup["wavelength"] = optics.wavelength_m;
  setup["pixel"] = optics.camera_pixel_m;
  setup["magnification"] = optics.magnification;
  setup["na"] = optics.numerical_aperture;
  setup["saturation"] = stack.saturation;
  setup["leds"] = led_table(stack.microscope.leds);
  return setup;
}

/// By the fields of the package's Truth.
nb::dict describe(const Truth& truth) {
  std::vector<Point> directions(
      std::from_range, truth.microscope.leds | std::views::transform([](const Led& led) { return led.direction(); }));
  nb::dict fields;
  fields["amplitude"] = to_array(truth.amplitude);
  fields["phase"] = to_array(truth.phase_rad);
  fields["pixel_size"] = truth.pixel_m;
  fields["leds"] = led_table(truth.microscope.leds);
  fields["illumination_na"] = to_array(directions);
  fields["brightness"] = to_array(truth.brightness);
  fields["zernike"] = to_array(truth.zernike_rad);
  fields["defocus"] = truth.defocus_m;
  return fields;
}

nb::tuple simulate(const nb::dict& typed, const Callback& callback) {
  const SimulationJob job = make_job(typed);
  std::vector<std::uint16_t> pixels;
  StackInfo stack;
  Truth truth;
  run_job(callback, [&](const Progress& progress) {
    const std::unique_ptr<Backend> backend = choose_backend(job.options);
    const Simulation simulation(job.settings, *backend);
    pixels = render(simulation, progress);
    stack = simulation.info();
    truth = simulation.truth();
  });
  const Extent frame = stack.microscope.frame;
  const std::vector shape{pixels.size() / frame.area(), std::size_t(frame.rows), std::size_t(frame.columns)};
  return nb::make_tuple(to_array(std::move(pixels), shape), describe(stack), describe(truth));
}

template <class T, int axes>
using Dense = nb::ndarray<const T, nb::ndim<axes>, nb::c_contig, nb::device::cpu>;

template <int axes>
std::vector<double> values_of(nb::handle array) {
  const auto dense = nb::cast<Dense<double, axes>>(array);
  return {dense.data(), dense.data() + dense.size()};
}

Image<float> image_of(nb::handle array) {
  const auto dense = nb::cast<Dense<float, 2>>(array);
  Image<float> image({int(dense.shape(0)), int(dense.shape(1))});
  std::copy_n(dense.data(), dense.size(), image.pixels.begin());
  return image;
}

/// From the package's Truth, and the microscope as it was stated.
Truth truth_of(nb::handle fields, const Microscope& stated) {
  Truth truth{.amplitude = image_of(fields.attr("amplitude")),
              .phase_rad = image_of(fields.attr("phase")),
              .pixel_m = nb::cast<double>(fields.attr("pixel_size")),
              .microscope = stated,
              .brightness = values_of<1>(fields.attr("brightness")),
              .zernike_rad = values_of<1>(fields.attr("zernike")),
              .defocus_m = nb::cast<double>(fields.attr("defocus"))};
  const std::vector<double> table = values_of<2>(fields.attr("leds"));
  for (std::size_t at = 0; Led& led : truth.microscope.leds) {
    led.position_m = {table.at(at), table.at(at + 1)};
    led.height_m = table.at(at + 2);
    at += table.size() / stated.leds.size();
  }
  return truth;
}

void save_simulation(const Dense<std::uint16_t, 3>& pixels, nb::handle true_fields, const nb::dict& typed,
                     const std::filesystem::path& path, bool force, const Callback& callback) {
  const SimulationSettings settings = make_job(typed).settings;
  const Microscope stated = stated_microscope(settings);
  const std::vector<std::size_t> shape{pixels.shape(0), pixels.shape(1), pixels.shape(2)};
  const std::ptrdiff_t bytes = sizeof(std::uint16_t);
  const auto frames =
      std::make_shared<ArrayFrames>(ArrayLayout{reinterpret_cast<const std::byte*>(pixels.data()),
                                                {},
                                                shape,
                                                {bytes * pixels.stride(0), bytes * pixels.stride(1), bytes}});
  if (frames->info().count != count_frames(stated.leds) || frames->info().extent != stated.frame)
    throw Error("the frames are not of the simulated number and size, so they cannot be saved with its truth");
  const Truth truth = truth_of(true_fields, stated);
  run_job(callback, [&](const Progress& progress) {
    require_hdf5_name(path);
    write_simulation(*make_stack({.frames = frames}, stated), truth, settings.camera, OutputFile(path, {force}),
                     progress);
  });
}

}  // namespace

void bind_simulation(nb::module_& module) {
  module.def("simulate", simulate);
  module.def("save_simulation", save_simulation);
}

}  // namespace fpmkit::python
