#pragma once

#include <gtest/gtest.h>

#include <numbers>

#include "datasets/simulator.hpp"
#include "reconstruction/core/memory_stack.hpp"
#include "reconstruction/cpu/cpu_backend.hpp"

namespace fpmkit {

inline constexpr double turn_rad = 2 * std::numbers::pi;

/// A small microscope without noise, dark level or aberration, with an empty slide.
class IdealMicroscope : public testing::Test {
 protected:
  static constexpr double photons = 10000;

  Simulation simulate(const Specimen& specimen = {}) const { return {settings, *backend, specimen}; }

  static Image<float> frame_of(const FrameSource& source, int frame) {
    return read_image(source, frame, whole(source.info().microscope.frame));
  }

  std::unique_ptr<Backend> backend = make_cpu_backend();
  SimulationSettings settings{.frame = {21, 30},
                              .board = {.leds_per_side = 3},
                              .phantom = Phantom::blank,
                              .aberration_rad = 0,
                              .camera = {.photons = photons, .dark_level = 0, .noise = false}};
};

}  // namespace fpmkit
