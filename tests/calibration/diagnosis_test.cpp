#include "calibration/diagnosis.hpp"

#include <gmock/gmock.h>

#include <algorithm>

#include "reconstruction/core/memory_stack.hpp"

namespace fpmkit {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// 5 x 5 LEDs in steps of 0.05 of their height: the middle nine lie within the NA.
Microscope microscope_with(Extent frame = {20, 20}, double camera_pixel_m = 5e-6) {
  Microscope microscope{
      {.wavelength_m = 500e-9, .numerical_aperture = 0.09, .camera_pixel_m = camera_pixel_m, .magnification = 4},
      {},
      frame};
  for (int i = 0; i < 25; ++i) {
    const Index place{i / 5 - 2, i % 5 - 2};
    microscope.leds.push_back({{place.row * 5e-3, place.column * 5e-3}, 0.1});
  }
  return microscope;
}

/// Bright-field frames rise from 1000 and dark-field ones from 100, pixel by pixel.
MemoryStack lit(const Microscope& microscope) {
  MemoryStack stack(microscope);
  for (int i = 0; i < std::ssize(microscope.leds); ++i) {
    std::vector<float>& pixels = stack.frame(i).pixels;
    const float level = length(microscope.leds[i].direction()) < 0.09 ? 1000 : 100;
    for (std::size_t j = 0; j < pixels.size(); ++j) pixels[j] = level + 10.f * float(j) / float(pixels.size());
  }
  return stack;
}

class Diagnose : public testing::Test {
 protected:
  Diagnosis diagnosis() const { return diagnose(stack, options, device); }
  Diagnosis::Aperture aperture() const { return diagnosis().aperture.value_or(Diagnosis::Aperture{}); }

  Finding finding(std::string_view topic) const {
    const std::vector<Finding> findings = diagnosis().findings;
    return findings.at(std::ranges::find(findings, topic, &Finding::topic) - findings.begin());
  }

  MemoryStack stack = lit(microscope_with());
  Options options;
  DeviceInfo device{.name = "the test's device", .free_bytes = 1'000'000'000};
};

TEST_F(Diagnose, FindsTheGeometryOfASoundStack) {
  const auto [sampling, coverage, lighting] = aperture();
  EXPECT_NEAR(sampling.samples_per_period, 0.5 / 0.09 / 1.25, 1e-9);
  EXPECT_NEAR(sampling.synthetic_na, 0.09 + std::sqrt(2.0 / 102), 1e-9);
  EXPECT_EQ(coverage.bright_field_count, 9);
  EXPECT_THAT(finding("resolution").message, HasSubstr("2.64 µm"));  // along the axes, as in a result
  EXPECT_EQ(diagnosis().verdict(), Severity::ok);
  EXPECT_THAT(finding("memory").message, HasSubstr("40 x 40"));
}

TEST_F(Diagnose, AcceptsAnUndersampledIntensityButWarnsOfAnUndersampledField) {
  stack = lit(microscope_with({20, 20}, 8e-6));
  EXPECT_EQ(finding("sampling").severity, Severity::ok);
  stack = lit(microscope_with({20, 20}, 16e-6));
  EXPECT_EQ(finding("sampling").severity, Severity::warning);
  EXPECT_THAT(finding("sampling").message, HasSubstr("2 x 2"));
}

TEST_F(Diagnose, GradesTheOverlap) {
  options.numerical_aperture = 0.04;  // discs 1.25 radii apart share 26%
  EXPECT_EQ(finding("overlap").severity, Severity::warning);
  EXPECT_THAT(finding("overlap").message, HasSubstr("26%"));
  EXPECT_EQ(finding("bright-field").severity, Severity::warning);
  options.numerical_aperture = 0.024;
  EXPECT_EQ(finding("overlap").severity, Severity::fatal);
}

TEST_F(Diagnose, NeedsBrightField) {
  Microscope microscope = microscope_with();
  for (Led& led : microscope.leds) led.position_m.row += 0.03;
  stack = lit(microscope);
  EXPECT_EQ(finding("bright-field").severity, Severity::fatal);
}

TEST_F(Diagnose, WarnsOfTooLittleUpsampling) {
  options.upsample = 1;
  EXPECT_THAT(finding("resolution").remedy, HasSubstr("--upsample 2"));
}

TEST_F(Diagnose, NamesFramesThatContradictTheGeometry) {
  std::swap(stack.frame(0), stack.frame(12));
  EXPECT_THAT(aperture().lighting.unexpectedly_dark, ElementsAre(12));
  EXPECT_THAT(aperture().lighting.unexpectedly_bright, ElementsAre(0));
  EXPECT_EQ(finding("lighting").severity, Severity::warning);
}

TEST_F(Diagnose, FailsFramesInTheWrongOrder) {
  // As a spiral from the centre would store them: the bright frames first.
  const MemoryStack original = stack;
  for (int i = 0; i < 25; ++i) stack.frame(i) = read_image(original, i < 9 ? 12 : 0, {0, 0, 20, 20});
  EXPECT_EQ(finding("lighting").severity, Severity::fatal);
}

TEST_F(Diagnose, CountsBadPixelsAndBlankFrames) {
  std::fill_n(stack.frame(12).pixels.begin(), 40, 1100.f);
  stack.frame(3)(0, 0) = NAN;
  stack.frame(4)(5, 5) = INFINITY;
  std::ranges::fill(stack.frame(11).pixels, 0.f);
  const FrameHealth health = diagnosis().health;
  EXPECT_EQ(health.saturated_pixels, 40);
  EXPECT_EQ(health.most_saturated_frame, 12);
  EXPECT_DOUBLE_EQ(health.most_saturated_share, 0.1);
  EXPECT_EQ(health.non_finite_pixels, 2);
  EXPECT_THAT(health.blank_frames, ElementsAre(11));
  EXPECT_EQ(finding("non-finite").severity, Severity::note);
  EXPECT_EQ(finding("lighting").severity, Severity::ok);
  EXPECT_EQ(diagnosis().verdict(), Severity::warning);

  options.roi = {10, 10, 10, 10};
  EXPECT_EQ(finding("saturation").severity, Severity::ok);
  EXPECT_EQ(finding("non-finite").severity, Severity::ok);
}

TEST_F(Diagnose, CountsAcrossStrips) {
  Microscope microscope = microscope_with({1100, 1000});
  microscope.leds.resize(1);
  stack = lit(microscope);
  stack.frame(0)(0, 0) = stack.frame(0)(1099, 999) = NAN;
  EXPECT_EQ(diagnosis().health.non_finite_pixels, 2);
}

TEST_F(Diagnose, FailsAnEmptyStack) {
  stack = MemoryStack(microscope_with());
  EXPECT_EQ(finding("blank-frames").severity, Severity::fatal);
}

TEST_F(Diagnose, TurnsRefusalsIntoFindings) {
  device.free_bytes = 1000;
  EXPECT_THAT(finding("memory").message, HasSubstr("Not enough memory"));
  EXPECT_THAT(finding("memory").remedy, HasSubstr("--roi"));
  options.roi = {0, 0, 99, 99};
  EXPECT_EQ(finding("settings").severity, Severity::fatal);
  EXPECT_EQ(finding("overlap").severity, Severity::ok);
  EXPECT_FALSE(diagnosis().can_work());
}

TEST_F(Diagnose, StopsWhenAsked) {
  const std::stop_source source;
  source.request_stop();
  EXPECT_THROW(diagnose(stack, options, device, {.stop = source.get_token()}), Cancelled);
}

}  // namespace
}  // namespace fpmkit
