#pragma once

#include <stdexcept>

#include "reconstruction/operators/pixel_loops.hpp"

namespace fpmkit {

/// The operators that any device gives.
template <class Device>
class DeviceOperators final : public ImageOperators {
 public:
  explicit DeviceOperators(Device& device) : device_(device) {}

  Image<float> convolve(const Image<float>& image, const Filter& filter) const override {
    return fetch(filtered(send(image), filter));
  }

  Image<float> morph(const Image<float>& image, Morphology operation, int reach) const override {
    const Held held = send(image), spare = blank(image.extent);
    const auto pass = [&](float sign) {
      for (int step = 0; step < reach; ++step) spread_extremes(device_, sign, held.view, spare.view);
    };
    const float first_sign = operation == Morphology::erosion || operation == Morphology::opening ? -1 : 1;
    pass(first_sign);
    if (operation == Morphology::opening || operation == Morphology::closing) pass(-first_sign);
    return fetch(held);
  }

  Image<float> resample(const Image<float>& image, const Resampling& grid, Interpolation kind) const override {
    if (image.pixels.empty()) throw std::invalid_argument("an empty image cannot be resampled");
    const Held held = send(image), between = blank({grid.extent.rows, image.extent.columns});
    const Held result = blank(grid.extent);
    resample_along(device_, Axis::vertical, grid.origin.row, grid.step.row, kind, held.view, between.view);
    resample_along(device_, Axis::horizontal, grid.origin.column, grid.step.column, kind, between.view, result.view);
    return fetch(result);
  }

  Image<float> sharpen(const Image<float>& image, const Sharpening& settings) const override {
    const Held held = send(image), result = filtered(held, gaussian_filter(settings.sigma_px));
    add_detail(device_, settings, held.view, result.view);
    return fetch(result);
  }

  Image<float> grey(const std::array<Image<float>, 3>& planes, const GreyWeights& weights) const override {
    const Held red = send(planes[0]);
    mix_to_grey(device_, weights, red.view, send(planes[1]).view, send(planes[2]).view);
    return fetch(red);
  }

  ImageStatistics statistics(const Image<float>& image) const override {
    const auto totals = device_.template allocate<ImageStatistics>(image.extent.rows);
    total_rows(device_, send(image).view, totals.get());
    ImageStatistics total;
    for (const ImageStatistics& row : download(device_, totals.get(), image.extent.rows)) total.merge(row);
    return total;
  }

 private:
  struct Held {
    BufferOf<Device, float> memory;
    PixelView view;
  };

  Held blank(Extent extent) const {
    Held held{device_.template allocate<float>(extent.area()), {}};
    held.view = {held.memory.get(), extent};
    return held;
  }

  Held send(const Image<float>& image) const {
    Held held = blank(image.extent);
    device_.copy_in(held.view.pixels, image.pixels.data(), image.pixels.size() * sizeof(float));
    return held;
  }

  Image<float> fetch(const Held& held) const {
    Image<float> image(held.view.extent);
    device_.copy_out(image.pixels.data(), held.view.pixels, image.pixels.size() * sizeof(float));
    return image;
  }

  Held filtered(const Held& image, const Filter& filter) const {
    const Extent extent = image.view.extent;
    Held result = blank(extent);
    device_.convolve(filter, {image.view.pixels, extent, 1, whole(extent), result.view.pixels});
    return result;
  }

  Device& device_;
};

}  // namespace fpmkit
