#include <fmt/format.h>

#include <random>

#include "benchmarks/fftw_sweep.hpp"
#include "benchmarks/suites.hpp"
#include "benchmarks/table.hpp"
#include "datasets/settings.hpp"
#include "reconstruction/cpu/cpu_device.hpp"

namespace fpmkit {
namespace {

/// The central tile of the reference job, with random frames and a random spectrum.
class RandomTile {
 public:
  explicit RandomTile(const Plan& plan)
      : spectrum_(plan.shape.spectrum_area()),
        pupil_(plan.shape.grid_area(), {1, 0}),
        codes_(plan.shape.exposures * plan.shape.camera_area()),
        fits_(plan.shape.exposures),
        shape_(plan.shape) {
    shape_.strip = shape_.spectrum_side;
    std::mt19937 random(1);
    for (Complex& value : spectrum_) value = scaled(phasor(float(random() % 628) / 100), 0.01f);
    for (Code& code : codes_) code = Code(random());
    for (const int frame : plan.order) {
      const Point centre = plan.disc_centre(plan.stack.microscope, plan.grid.centre_px(plan.grid.count() / 2), frame);
      const Exposure exposure{.centre = {int(centre.row), int(centre.column)},
                              .shift = {0.2f, -0.3f},
                              .gain = 1 / largest_code,
                              .floor = 0.01f,
                              .weight = 1};
      updates_.emplace_back(shape_, StepSizes{.pupil_step = 0.1f}, exposure);
    }
  }

  double microseconds_per_update(const std::function<void(const BatchView&)>& sweep) {
    const BatchView batch{.shape = shape_,
                          .spectra = spectrum_.data(),
                          .pupils = pupil_.data(),
                          .codes = codes_.data(),
                          .updates = updates_.data(),
                          .fits = fits_.data(),
                          .steps = shape_.exposures};
    return 1e6 * median_seconds(21, [&] { sweep(batch); }) / shape_.exposures;
  }

 private:
  std::vector<Complex> spectrum_, pupil_;
  std::vector<Code> codes_;
  std::vector<Update> updates_;
  std::vector<Fit> fits_;
  TileShape shape_;
};

double time_fftw(const Plan& plan) {
  const int side = plan.shape.side;
  const std::size_t area = plan.shape.grid_area();
  const auto memory = CpuDevice::allocate<Complex>(3 * area);
  FftwPlans plans{memory.get(), memory.get() + area, memory.get() + 2 * area};
  const auto raw = [](Complex* values) { return reinterpret_cast<fftwf_complex*>(values); };
  plans.inverse = fftwf_plan_dft_2d(side, side, raw(plans.spectrum), raw(plans.field), FFTW_BACKWARD, FFTW_MEASURE);
  plans.forward = fftwf_plan_dft_2d(side, side, raw(plans.field), raw(plans.change), FFTW_FORWARD,
                                    FFTW_MEASURE | FFTW_DESTROY_INPUT);
  std::fill_n(plans.spectrum, area, Complex{});
  const double microseconds =
      RandomTile(plan).microseconds_per_update([&](const BatchView& batch) { sweep_with_fftw(batch, plans); });
  fftwf_destroy_plan(plans.inverse);
  fftwf_destroy_plan(plans.forward);
  return microseconds;
}

}  // namespace

void benchmark_cpu_update() {
  const Plan plan = make_plan({stated_microscope(reference_job())}, {});
  const int side = plan.shape.side;
  print_heading(fmt::format("One LED update of a {0} x {0} tile of the reference job, on one core", side));
  const double baseline = time_fftw(plan);
  print_figure("FFTW with measured plans", baseline, "us");

  const std::vector<Complex> roots = roots_of_unity(side);
  const std::vector<const CpuKernels*> usable = usable_cpu_kernels();
  for (const CpuKernels* kernels : usable) {
    const auto scratch = CpuDevice::allocate<Complex>(std::size_t(side) * (side + kernels->lanes));
    const double ours = RandomTile(plan).microseconds_per_update(
        [&](const BatchView& batch) { kernels->sweep_tile(batch, 0, {0, batch.steps}, roots.data(), scratch.get()); });
    print_figure(kernels->name, ours, "us");
    if (kernels == usable.front())
      print_figure("  speed against FFTW", baseline / ours, "x", Target{Target::at_least, 3});
  }
}

}  // namespace fpmkit
