#include "reconstruction/front_end/recipe.hpp"

#include <tbb/parallel_for.h>

#include <ranges>

#include "reconstruction/core/error.hpp"
#include "reconstruction/core/statistics.hpp"
#include "reconstruction/cpu/cpu_backend.hpp"
#include "reconstruction/front_end/denoiser.hpp"
#include "reconstruction/front_end/drift.hpp"
#include "reconstruction/front_end/frame_sample.hpp"

namespace fpmkit {
namespace {

/// The solver averages overlapping frames, so a frame wants less smoothing than would suit it alone.
constexpr double strength = 0.3;
/// A weaker filter would change nothing that matters.
constexpr double least_filtered_noise_ratio = 0.01;
/// A filter removes no more than noise can explain, which protects bright details that the cells missed.
constexpr float largest_change_sigmas = 3;
/// A frame with less than this share of the brightest one's light is a dark-field frame.
constexpr float dark_field_share = 0.1f;
constexpr float low_tail_sigmas = 1.28f;
/// A pixel with less than this share of the flat frame's mean response is left out.
constexpr float least_response = 0.05f;

/// A low quantile over the frames that could be measured.
template <class Measure>
float among_darkest(const std::vector<FrameSample>& samples, const Measure& measure) {
  std::vector<float> values;
  for (const FrameSample& sample : samples) {
    if (!sample.list(&Cell::mean).empty()) values.push_back(measure(sample));
  }
  return values.empty() ? 0 : quantile(values, 0.1);
}

/// 0 if no frame is dark enough to show it.
float find_dark_level(const std::vector<FrameSample>& samples, float noise, float brightest) {
  const float floor = among_darkest(samples, [](const FrameSample& s) { return median(s.list(&Cell::low_tail)); });
  return floor < 0.5f * brightest ? floor + low_tail_sigmas * noise : 0;
}

/// A camera that clips at an unstated level gives its highest value again and again. The corrections would hide that.
float find_clipping(const std::vector<FrameSample>& samples, float stated, float brightest) {
  auto cells = samples | std::views::transform(&FrameSample::cells) | std::views::transform(&Image<Cell>::pixels) |
               std::views::join;
  const float highest = std::ranges::max(cells, {}, &Cell::highest).highest;
  std::int64_t count = 0;
  for (const Cell& cell : cells) count += cell.highest == highest ? cell.highest_count : 0;
  return smaller(count >= 16 && brightest > 0 && highest > 1.001f * brightest ? highest : FLT_MAX, stated);
}

void use_camera_frames(const CameraRecord& camera, Recipe& recipe) {
  if (camera.dark.pixels.empty() && camera.flat.pixels.empty()) return;
  recipe.dark = camera.dark.pixels.empty() ? Image<float>(recipe.frame) : camera.dark;
  recipe.flat_gain = Image<float>(recipe.frame, 1);
  if (camera.flat.pixels.empty()) return;
  std::vector<float>& gains = recipe.flat_gain.pixels;
  for (std::size_t i = 0; i < gains.size(); ++i)
    gains[i] = camera.flat.pixels[i] - recipe.dark.pixels[i] - recipe.dark_level;
  const auto mean = float(cpu_operators().statistics(recipe.flat_gain).mean());
  if (!(mean > 0)) throw Error("the flat frame is no brighter than the dark level; store it in the camera's counts");
  for (float& gain : gains) gain = gain > least_response * mean && gain < FLT_MAX ? mean / gain : NAN;
}

/// The busiest part of the field counts, so that an empty surround does not get a small specimen blurred.
float noise_over_signal(const FrameSample& sample, float noise_variance) {
  const std::vector<float> variances = sample.list(&Cell::variance);
  if (variances.empty() || noise_variance == 0) return 0;
  return noise_variance / larger(quantile(variances, 0.9) - noise_variance, 0.1f * noise_variance);
}

FrameFilter choose_filter(const SpeckleModel& model, double ratio, float noise) {
  if (ratio < least_filtered_noise_ratio) return {};
  return {model.wiener_filter(ratio), largest_change_sigmas * noise};
}

/// Each frame's noise, and that of the darkest quarter of them.
struct NoiseVariances {
  std::vector<float> of_frame;
  float least = 0;
};

NoiseVariances measure_noise(const SpeckleModel& model, const std::vector<FrameSample>& samples,
                             const std::vector<float>& means) {
  NoiseVariances noise;
  std::vector<float> darkest;
  const float dim = quantile(means, 0.25);
  for (std::size_t i = 0; i < samples.size(); ++i) {
    noise.of_frame.push_back(
        model.noise_variance(samples[i].average(&Cell::variance), samples[i].average(&Cell::roughness)));
    if (means[i] <= dim) darkest.push_back(noise.of_frame.back());
  }
  noise.least = median(darkest);
  // In a bright frame a small error in the model would pass for much noise.
  for (float& variance : noise.of_frame) variance = smaller(variance, 2 * noise.least);
  return noise;
}

}  // namespace

Recipe make_recipe(const FrameSource& source, const Options& options, const std::stop_token& stop) {
  const StackInfo& info = source.info();
  const CameraRecord none, &camera = info.camera ? *info.camera : none;
  const int count = info.frame_count();
  Recipe recipe{.frame = info.microscope.frame, .defects = find_defects(source)};
  std::vector<FrameSample> samples(count);
  std::vector<float> means(count), noise_ratios(count);
  tbb::parallel_for(0, count, [&](int frame) {
    if (stop.stop_requested()) throw Cancelled();
    samples[frame] = sample_frame(source, frame, recipe.defects);
    means[frame] = samples[frame].average(&Cell::mean);
  });

  Optics optics = info.microscope.optics;
  optics.numerical_aperture = options.numerical_aperture.value_or(optics.numerical_aperture);
  const SpeckleModel model(optics);
  const NoiseVariances noise = measure_noise(model, samples, means);
  const float brightest = std::ranges::max(means);
  recipe.noise = larger(std::sqrt(noise.least), info.pixel_type == PixelType::uint16 ? rounding_noise : 0);
  recipe.clipped = find_clipping(samples, info.saturation, brightest);
  if (camera.dark.pixels.empty()) recipe.dark_level = find_dark_level(samples, recipe.noise, brightest);
  use_camera_frames(camera, recipe);

  // While most frames hold more signal than noise, the filter on the result does better alone.
  std::ranges::transform(samples, noise.of_frame, noise_ratios.begin(), noise_over_signal);
  // Interpolated pixels would hide the noise from the estimate, and pass for more measurements.
  const double smoothing =
      optics.numerical_aperture > 0 && info.mask == PixelMask{} && median(noise_ratios) > 1 ? strength : 0;
  // The darkest frames usually have the longest exposure, and their counts then keep their meaning.
  const double longest_s = camera.exposures_s.empty() ? 0 : std::ranges::max(camera.exposures_s);
  recipe.levels.resize(count);
  recipe.filters.resize(count);
  tbb::parallel_for(0, count, [&](int frame) {
    FrameLevels& levels = recipe.levels[frame];
    if (longest_s > 0) levels.exposure_gain = float(longest_s / camera.exposures_s[frame]);
    if (means[frame] - recipe.dark_level < dark_field_share * (brightest - recipe.dark_level)) {
      levels.stray = estimate_stray_light(samples[frame], recipe.frame, noise.of_frame[frame]);
    }
    recipe.filters[frame] =
        choose_filter(model, smoothing * noise_ratios[frame], levels.exposure_gain * std::sqrt(noise.of_frame[frame]));
  });
  std::vector<Point> drift_px = find_drift_px(source, recipe.defects, stop);
  return without_drift(std::move(recipe), std::move(drift_px), optics);
}

}  // namespace fpmkit
