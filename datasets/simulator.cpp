#include "datasets/simulator.hpp"

#include <tbb/parallel_for.h>
#include <tbb/parallel_invoke.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <cstring>
#include <stdexcept>
#include <utility>

#include "datasets/model/board.hpp"
#include "datasets/model/camera.hpp"
#include "datasets/model/objective.hpp"
#include "datasets/plane.hpp"

namespace fpmkit {
namespace {

/// Samples a specimen over the whole grid, faded for the scene. The camera's part goes into the truth.
Image<Complex> sample_specimen(const Specimen& specimen, const FieldGrid& grid, Truth& truth) {
  const Extent extent = grid.specimen_extent();
  const int upsample = grid.upsample;
  const Region seen{grid.camera.row * upsample, grid.camera.column * upsample, grid.camera.rows * upsample,
                    grid.camera.columns * upsample};
  const std::vector<float> row_fade = fade_outside(seen.row, seen.end_row(), extent.rows);
  const std::vector<float> column_fade = fade_outside(seen.column, seen.end_column(), extent.columns);

  Image<Complex> field;
  // Clearing fresh pages is a large part of the work.
  tbb::parallel_invoke([&] { field = Image<Complex>(extent); }, [&] { truth.amplitude = Image<float>(seen.extent()); },
                       [&] { truth.phase_rad = Image<float>(seen.extent()); });
  truth.upsample = upsample;
  truth.pixel_m = grid.specimen_pixel_m();
  tbb::parallel_for(0, extent.rows, [&](int row) {
    for (int column = 0; column < extent.columns; ++column) {
      const Transmittance here = specimen(grid.origin_m + truth.pixel_m * Point{double(row), double(column)});
      const auto amplitude = float(here.amplitude), phase_rad = float(here.phase_rad);
      field(row, column) = scaled(phasor(phase_rad), amplitude * row_fade[row] * column_fade[column]);
      if (!seen.contains(row, column)) continue;
      truth.amplitude(row - seen.row, column - seen.column) = amplitude;
      truth.phase_rad(row - seen.row, column - seen.column) = phase_rad;
    }
  });
  return field;
}

/// The mean of each pixel's samples times `gain`, for a run of camera pixels from `first`.
void gather_pixels(const Image<float>& intensity, const FieldGrid& grid, Index first, double gain,
                   std::span<float> pixels) {
  const int samples = grid.pixel_samples;
  const auto weight = float(gain / (samples * samples));
  const int row = (grid.camera.row + first.row) * samples, column = (grid.camera.column + first.column) * samples;
  for (int y = 0; y < samples; ++y) {
    for (int x = 0; x < samples; ++x) {
      const float* const line = &intensity(row + y, column + x);
      for (std::size_t i = 0; i < pixels.size(); ++i) pixels[i] += weight * line[i * samples];
    }
  }
}

bool lies_within(Region region, Extent frame) {
  return std::min({region.row, region.column, region.rows, region.columns}) >= 0 &&
         region.rows <= frame.rows - region.row && region.columns <= frame.columns - region.column;
}

}  // namespace

Simulation::Simulation(const SimulationSettings& settings, Backend& backend) : Simulation(settings, backend, {}) {}

Simulation::Simulation(const SimulationSettings& settings, Backend& backend, const Specimen& specimen)
    : settings_(settings),
      info_{.microscope = stated_microscope(settings),
            .saturation = float(settings.camera.saturation),
            .rows_per_block = settings.frame.rows},
      truth_{.microscope = {settings.optics, misplace(info_.microscope.leds, settings.misalignment), settings.frame},
             .brightness = led_brightness(info_.frame_count(), settings.misalignment.brightness_scatter, settings.seed),
             .zernike_rad = random_aberration(settings.aberration_rad, settings.seed),
             .defocus_m = settings.defocus_m},
      grid_(choose_grid(settings, truth_.microscope.leds, backend.info())),
      backend_(backend),
      scene_{.specimen =
                 sample_specimen(specimen ? specimen : make_phantom(settings, grid_.specimen_pixel_m()), grid_, truth_),
             .specimen_pixel_m = grid_.specimen_pixel_m(),
             .origin_m = grid_.origin_m,
             .pupil = make_pupil(settings.optics, truth_.zernike_rad, settings.defocus_m, grid_),
             .wavelength_m = settings.optics.wavelength_m} {
  if (settings.drift_px.empty()) imager_ = backend.make_imager(std::exchange(scene_, {}));
}

Image<float> Simulation::expose(int frame) const {
  const Led& led = truth_.microscope.leds.at(frame);
  Image<float> intensity(grid_.image_extent());
  const std::scoped_lock lock(imager_mutex_);
  // Unless isolated, this thread could take up another read while it waits for the imager's tasks, and lock twice.
  tbb::this_task_arena::isolate([&] {
    if (imager_) return imager_->expose(led, intensity.pixels);
    Scene moved = scene_;
    moved.pupil = displaced(scene_.pupil, settings_.drift_px[frame], grid_);
    backend_.make_imager(moved)->expose(led, intensity.pixels);
  });
  return intensity;
}

void Simulation::read(int frame, Region region, std::span<std::byte> pixels) const {
  const std::size_t row_bytes = region.columns * sizeof(std::uint16_t);
  if (!lies_within(region, settings_.frame) || pixels.size() < region.rows * row_bytes) {
    throw std::logic_error("a region must lie within the frame and fit its buffer");
  }
  if (region.extent().area() == 0) return;
  const std::vector<int> lit = lit_together(info_.microscope.leds, frame);
  Image<float> intensity = expose(lit[0]);
  for (const int other : std::span(lit).subspan(1)) {
    const auto brightness = float(truth_.brightness[other] / truth_.brightness[lit[0]]);
    std::ranges::transform(intensity.pixels, expose(other).pixels, intensity.pixels.begin(),
                           [&](float sum, float added) { return sum + brightness * added; });
  }
  const double gain = settings_.camera.photons * truth_.brightness[lit[0]];
  const Random noise = random_for(RandomUse::camera, settings_.seed)[lit[0]];
  // The isolation also keeps waiting threads from starting further reads, each of which holds a frame.
  tbb::this_task_arena::isolate([&] {
    tbb::parallel_for(region.row, region.end_row(), [&](int row) {
      std::vector<float> photons(region.columns);
      std::vector<std::uint16_t> counts(region.columns);
      gather_pixels(intensity, grid_, {row, region.column}, gain, photons);
      digitise(settings_.camera, photons, noise[row], region.column, counts);
      std::memcpy(&pixels[(row - region.row) * row_bytes], counts.data(), row_bytes);
    });
  });
}

}  // namespace fpmkit
