#include "reconstruction/colour/colour_result.hpp"

#include <algorithm>
#include <cstdint>
#include <numeric>

#include "reconstruction/colour/placement.hpp"
#include "reconstruction/core/statistics.hpp"

namespace fpmkit {
namespace {

/// The amplitude of the clearest parts, from evenly spread rows. Means over short runs keep out noise and bright rims.
double background_amplitude(const ResultSource& channel) {
  constexpr int most_rows = 256;
  const Extent extent = channel.extent();
  const int rows = std::min(extent.rows, most_rows), run = std::min(extent.columns, 16);
  std::vector<float> means;
  for (int i = 0; i < rows; ++i) {
    const Image<float> line =
        channel.image(Quantity::amplitude, 0, {int(std::int64_t(i) * extent.rows / rows), 0, 1, extent.columns});
    for (int first = 0; first + run <= extent.columns; first += run) {
      means.push_back(std::reduce(&line(0, first), &line(0, first) + run) / float(run));
    }
  }
  return quantile(means, 0.9);
}

class ColourResult final : public ResultSource {
 public:
  explicit ColourResult(std::vector<std::shared_ptr<const ResultSource>> channels) : channels_(std::move(channels)) {
    const ResultSource& reference = *channels_.at(reference_channel);
    const double white = background_amplitude(reference);
    const Point centre_px{reference.extent().rows / 2.0, reference.extent().columns / 2.0};
    const auto centre_in = [&](const Placement& placement) { return placement.origin_px + placement.step * centre_px; };
    for (const std::shared_ptr<const ResultSource>& channel : channels_) {
      Report& report = reports_.emplace_back(channel->reports()[0]);
      const Placement nominal = nominal_placement(reference.reports()[0], report);
      placements_.push_back(channel.get() == &reference ? nominal : register_channel(reference, *channel));
      const double own = background_amplitude(*channel);
      report.evidence.colour = ColourMatch{1 / nominal.step * (centre_in(nominal) - centre_in(placements_.back())),
                                           own > 0 ? white / own : 1};
      report.extent = reference.extent();
      report.pixel_size_m = reference.reports()[0].pixel_size_m;
    }
  }

  std::span<const Report> reports() const override { return reports_; }

  void read(Quantity quantity, int channel, Region region, std::span<float> pixels) const override {
    if (channel == reference_channel) return channels_[channel]->read(quantity, 0, region, pixels);
    const Image<float> image = read_placed(*channels_.at(channel), quantity, placements_[channel], region);
    const auto gain = float(reports_[channel].evidence.colour.value_or(ColourMatch{}).gain);
    // The interpolator undershoots beside an opaque edge.
    std::ranges::transform(image.pixels, pixels.begin(), [&](float value) {
      return quantity == Quantity::phase ? value : std::max(gain * value, 0.f);
    });
  }

 private:
  std::vector<std::shared_ptr<const ResultSource>> channels_;
  std::vector<Placement> placements_;
  std::vector<Report> reports_;
};

}  // namespace

std::shared_ptr<const ResultSource> join_colours(std::vector<std::shared_ptr<const ResultSource>> channels) {
  return std::make_shared<ColourResult>(std::move(channels));
}

}  // namespace fpmkit
