#include "reconstruction/front_end/brackets.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cfloat>
#include <cstring>
#include <map>

#include "reconstruction/core/memory_stack.hpp"
#include "reconstruction/core/statistics.hpp"

namespace fpmkit {
namespace {

constexpr int sample_side = 192;
/// Sensors bend before they clip.
constexpr float linear_share = 0.97f;

/// One LED's frames, the longest exposure first.
using Bracket = std::vector<int>;

/// An exposure that an LED has had already starts another bracket: it is a repeat, which shows drift.
std::vector<Bracket> find_brackets(const std::vector<Led>& leds, const std::vector<double>& exposures_s) {
  std::vector<Bracket> brackets;
  std::map<std::tuple<double, double, double>, std::size_t> latest;
  for (int frame = 0; frame < std::ssize(leds); ++frame) {
    const Led& led = leds[frame];
    if (led.group >= 0) {
      brackets.push_back({frame});
      continue;
    }
    const auto [entry, is_new] = latest.try_emplace({led.position_m.row, led.position_m.column, led.height_m});
    // Cameras report one setting with a little jitter.
    const auto is_alike = [&](int other) { return std::abs(exposures_s[other] / exposures_s[frame] - 1) < 0.1; };
    if (is_new || std::ranges::any_of(brackets[entry->second], is_alike)) {
      entry->second = brackets.size();
      brackets.emplace_back();
    }
    brackets[entry->second].push_back(frame);
  }
  for (Bracket& bracket : brackets)
    std::ranges::sort(bracket, std::greater(), [&](int frame) { return exposures_s[frame]; });
  return brackets;
}

/// What the middle of a bracket's two longest exposures shows.
struct Sample {
  float highest = -FLT_MAX, level = FLT_MAX, zero = 0;
  int highest_count = 0;
};

Sample sample_bracket(const FrameSource& stack, const Bracket& bracket) {
  if (bracket.size() < 2) return {};
  const Extent frame = stack.info().microscope.frame,
               extent{std::min(frame.rows, sample_side), std::min(frame.columns, sample_side)};
  const Region region{(frame.rows - extent.rows) / 2, (frame.columns - extent.columns) / 2, extent.rows,
                      extent.columns};
  const Image<float> longer = read_image(stack, bracket[0], region), shorter = read_image(stack, bracket[1], region);
  Sample sample;
  for (const float value : longer.pixels) sample.highest = std::max(sample.highest, value);
  sample.highest_count = int(std::ranges::count(longer.pixels, sample.highest));

  const std::vector<double>& exposures_s = stack.info().camera->exposures_s;
  const double ratio = exposures_s[bracket[0]] / exposures_s[bracket[1]];
  double levels = 0, zeros = 0, count = 0;
  for (std::size_t i = 0; i < longer.pixels.size(); ++i) {
    const bool usable = longer.pixels[i] < sample.highest && std::isfinite(longer.pixels[i] + shorter.pixels[i]);
    if (!usable) continue;
    levels += longer.pixels[i];
    // Where the line through the two meets no exposure.
    zeros += (ratio * shorter.pixels[i] - longer.pixels[i]) / (ratio - 1);
    ++count;
  }
  if (count > 0) std::tie(sample.level, sample.zero) = std::pair(float(levels / count), float(zeros / count));
  return sample;
}

class MergedStack final : public FrameSource {
 public:
  MergedStack(std::shared_ptr<const FrameSource> stack, std::vector<Bracket> brackets)
      : stack_(std::move(stack)),
        camera_(*stack_->info().camera),
        brackets_(std::move(brackets)),
        info_(stack_->info()) {
    measure_camera();
    info_.microscope.leds.clear();
    for (const Bracket& bracket : brackets_)
      info_.microscope.leds.push_back(stack_->info().microscope.leds[bracket[0]]);
    info_.pixel_type = PixelType::float32;
    info_.saturation = INFINITY;
    info_.camera = std::make_shared<const CameraRecord>(CameraRecord{camera_.dark, camera_.flat});
  }

  const StackInfo& info() const override { return info_; }

  /// Weights go with the square of the exposure, which is best against read noise and nearly so against shot noise.
  void read(int frame, Region region, std::span<std::byte> pixels) const override {
    Image<float> sums(region.extent()), weights(region.extent());
    const auto each_pixel = [&](const auto& visit) {
      for (int row = 0, i = 0; row < region.rows; ++row) {
        for (int column = 0; column < region.columns; ++column, ++i) {
          visit(i, camera_.dark.pixels.empty() ? zero_ : camera_.dark(region.row + row, region.column + column));
        }
      }
    };
    for (const int part : brackets_.at(frame)) {
      const Image<float> image = read_image(*stack_, part, region);
      const auto share = float(camera_.exposures_s[part] / longest_s_);
      each_pixel([&](int i, float zero) {
        const bool usable = image.pixels[i] < clipped_;
        sums.pixels[i] += usable ? share * (image.pixels[i] - zero) : 0;
        weights.pixels[i] += usable ? share * share : 0;
      });
    }
    each_pixel([&](int i, float zero) {
      sums.pixels[i] = weights.pixels[i] > 0 ? zero + sums.pixels[i] / weights.pixels[i] : INFINITY;
    });
    std::memcpy(pixels.data(), sums.pixels.data(), sums.pixels.size() * sizeof(float));
  }

 private:
  void measure_camera() {
    std::vector<Sample> samples(brackets_.size());
    tbb::parallel_for(std::size_t(0), samples.size(),
                      [&](std::size_t i) { samples[i] = sample_bracket(*stack_, brackets_[i]); });
    // A camera that clips at an unstated level gives its highest value again and again.
    const Sample top =
        std::ranges::max(samples, {}, [](const Sample& s) { return std::pair(s.highest, s.highest_count); });
    clipped_ = linear_share * std::min(info_.saturation, top.highest_count >= 16 ? top.highest : INFINITY);

    // In the darkest frames, an error in the stated exposures matters least.
    std::erase_if(samples, [](const Sample& sample) { return sample.level == FLT_MAX; });
    std::ranges::sort(samples, {}, &Sample::level);
    std::vector<float> zeros(divide_up<std::size_t>(samples.size(), 4));
    for (std::size_t i = 0; i < zeros.size(); ++i) zeros[i] = samples[i].zero;
    zero_ = zeros.empty() ? 0 : median(zeros);
  }

  std::shared_ptr<const FrameSource> stack_;
  const CameraRecord& camera_;
  std::vector<Bracket> brackets_;
  StackInfo info_;
  double longest_s_ = std::ranges::max(camera_.exposures_s);
  float clipped_ = INFINITY, zero_ = 0;
};

}  // namespace

std::shared_ptr<const FrameSource> merge_brackets(std::shared_ptr<const FrameSource> stack) {
  const StackInfo& info = stack->info();
  if (!info.camera || info.camera->exposures_s.empty()) return stack;
  std::vector<Bracket> brackets = find_brackets(info.microscope.leds, info.camera->exposures_s);
  if (std::ssize(brackets) == info.frame_count()) return stack;
  return std::make_shared<MergedStack>(std::move(stack), std::move(brackets));
}

}  // namespace fpmkit
