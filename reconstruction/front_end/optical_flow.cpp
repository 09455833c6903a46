#include "reconstruction/front_end/optical_flow.hpp"

#include <algorithm>
#include <ranges>

namespace fpmkit {
namespace {

constexpr int coarsest_side = 24, most_steps = 20;
/// Pixels this near an edge are spoilt by the filters.
constexpr int border = 4;
constexpr double settled_px = 1e-3, least_correlation = 0.7;

struct Level {
  Image<float> before, after;
};

/// A band-pass: the blur drops the frequencies that a coarse camera aliases, and the Laplacian drops the background.
Image<float> features(const Image<float>& image, const ImageOperators& operators) {
  Image<float> detail = operators.convolve(operators.convolve(image, gaussian_filter(1.5f)), laplacian_filter());
  const double variance = operators.statistics(detail).variance();
  for (float& value : detail.pixels) value = variance > 0 ? float(value / std::sqrt(variance)) : 0;
  return detail;
}

/// One Gauss-Newton step, over the pixels that both images saw. `aligned` has been moved back by `shift_px`.
Flow flow_between(const Image<float>& before, const Image<float>& aligned, Point shift_px) {
  const auto overlap = [](int side, double shift) {
    return std::views::iota(border + int(larger(-shift, 0.0)),
                            larger(side - border - int(larger(shift, 0.0)), border + int(larger(-shift, 0.0))));
  };
  double yy = 0, yx = 0, xx = 0, y_error = 0, x_error = 0, aa = 0, ab = 0, bb = 0;
  for (const int row : overlap(before.extent.rows, shift_px.row)) {
    for (const int column : overlap(before.extent.columns, shift_px.column)) {
      const auto both = [&](int y, int x) { return before(row + y, column + x) + aligned(row + y, column + x); };
      const double y = (both(1, 0) - both(-1, 0)) / 4, x = (both(0, 1) - both(0, -1)) / 4;
      const double a = before(row, column), b = aligned(row, column);
      yy += y * y, yx += y * x, xx += x * x;
      y_error += y * (a - b), x_error += x * (a - b);
      aa += a * a, ab += a * b, bb += b * b;
    }
  }
  if (!((yy + xx) * aa * bb > 0)) return {};
  // Damping holds the estimate still along stripes, which cannot show that motion.
  const double damping = 1e-3 * (yy + xx), determinant = (yy + damping) * (xx + damping) - yx * yx;
  return {{clamped(((xx + damping) * y_error - yx * x_error) / determinant, -1.0, 1.0),
           clamped(((yy + damping) * x_error - yx * y_error) / determinant, -1.0, 1.0)},
          ab / std::sqrt(aa * bb),
          yy,
          yx,
          xx};
}

}  // namespace

Image<float> with_gaps_filled(Image<float> image, const ImageOperators& operators) {
  if (std::ranges::all_of(image.pixels, [](float value) { return std::isfinite(value); })) return image;
  const auto highest = operators.statistics(image).highest;
  std::ranges::replace(image.pixels, INFINITY, larger(highest, 0.f));
  const Image<float> around = operators.morph(image, Morphology::closing, 1);
  for (std::size_t i = 0; i < image.pixels.size(); ++i) {
    if (!std::isfinite(image.pixels[i])) image.pixels[i] = std::isfinite(around.pixels[i]) ? around.pixels[i] : 0;
  }
  return image;
}

Flow find_small_flow(const Image<float>& before, const Image<float>& after, const ImageOperators& operators) {
  return flow_between(features(before, operators), features(after, operators), {});
}

std::optional<Point> find_translation_px(const Image<float>& before, const Image<float>& after,
                                         const ImageOperators& operators) {
  const auto halved = [&](const Image<float>& image) {
    return operators.resample(image, {{image.extent.rows / 2, image.extent.columns / 2}, {0.5, 0.5}, {2, 2}},
                              Interpolation::bilinear);
  };
  std::vector<Level> pyramid{{before, after}};
  for (int side = smaller(before.extent.rows, before.extent.columns) / 2; side >= coarsest_side; side /= 2) {
    pyramid.push_back({halved(pyramid.back().before), halved(pyramid.back().after)});
  }

  Point shift_px;
  Flow flow;
  for (const Level& level : std::views::reverse(pyramid)) {
    const Image<float> fixed = features(level.before, operators), moving = features(level.after, operators);
    shift_px = {2 * shift_px.row, 2 * shift_px.column};
    for (int step = 0; step < most_steps; ++step) {
      flow =
          flow_between(fixed, operators.resample(moving, {moving.extent, shift_px}, Interpolation::bicubic), shift_px);
      shift_px = {shift_px.row + flow.step_px.row, shift_px.column + flow.step_px.column};
      if (length(flow.step_px) < settled_px) break;
    }
    if (flow.correlation < least_correlation) shift_px = {};  // this scale shows nothing; a finer one may
  }
  return flow.correlation >= least_correlation ? std::optional(shift_px) : std::nullopt;
}

}  // namespace fpmkit
