#include "io/pixels/derived_frames.hpp"

#include <algorithm>
#include <cstring>
#include <functional>

#include "io/pixels/raw_file.hpp"
#include "reconstruction/core/regions.hpp"
#include "reconstruction/cpu/cpu_backend.hpp"

namespace fpmkit {
namespace {

class DerivedFrames final : public Frames {
 public:
  DerivedFrames(const FramesInfo& info, ReadFrames read) : info_(info), read_(std::move(read)) {}

  const FramesInfo& info() const override { return info_; }
  void read(int frame, int plane, Region region, std::span<std::byte> pixels) const override {
    read_(frame, plane, region, pixels);
  }

 private:
  FramesInfo info_;
  ReadFrames read_;
};

void store(const Image<float>& image, PixelType type, std::span<std::byte> pixels) {
  if (type == PixelType::float32) {
    std::memcpy(pixels.data(), image.pixels.data(), image.pixels.size() * sizeof(float));
    return;
  }
  for (std::size_t i = 0; i < image.pixels.size(); ++i) {
    const auto count =
        std::uint16_t(std::min(image.pixels[i] + 0.5f, 65535.0f));  // NOLINT(bugprone-incorrect-roundings)
    std::memcpy(&pixels[i * sizeof(count)], &count, sizeof(count));
  }
}

float signed_power(float value, float exponent) {
  return exponent == 2 ? value * std::abs(value) : std::copysign(std::pow(std::abs(value), exponent), value);
}

/// Of a typical colour sensor, with a sum of 1. A plane that would add more noise than signal gets none.
std::array<float, 3> filter_shares(double wavelength_m) {
  constexpr std::array peaks_m{610e-9, 535e-9, 460e-9};
  constexpr double width_m = 35e-9;
  std::array<float, 3> shares{};
  const double seen_m = std::clamp(wavelength_m, peaks_m[2], peaks_m[0]);
  for (std::size_t i = 0; i < shares.size(); ++i) {
    shares[i] = float(std::exp(-0.5 * std::pow((seen_m - peaks_m[i]) / width_m, 2)));
    if (shares[i] < 0.25f) shares[i] = 0;
  }
  const float sum = shares[0] + shares[1] + shares[2];
  for (float& share : shares) share /= sum;
  return shares;
}

/// `known` is a region of the mosaic that includes the pixel's neighbours, as far as the frame has them.
float fill_in(const Image<float>& values, Region known, PixelMask mask, int row, int column) {
  if (mask.measures(row, column)) return values(row - known.row, column - known.column);
  float sum = 0, count = 0;
  for (int r = row - 1; r <= row + 1; ++r) {
    for (int c = column - 1; c <= column + 1; ++c) {
      if (!known.contains(r, c) || !mask.measures(r, c)) continue;
      sum += values(r - known.row, c - known.column);
      ++count;
    }
  }
  return count > 0 ? sum / count : 0;
}

}  // namespace

SharedFrames frames_read_by(const FramesInfo& info, ReadFrames read) {
  return std::make_shared<DerivedFrames>(info, std::move(read));
}

SharedFrames oriented(SharedFrames frames, FrameOrientation orientation) {
  if (orientation == FrameOrientation{}) return frames;
  FramesInfo info = frames->info();
  info.extent = orientation.oriented(info.extent);
  if (orientation.transpose) {
    info.rows_per_block = info.columns_per_block > 0 ? info.columns_per_block : info.extent.rows;
    info.columns_per_block = frames->info().rows_per_block;
  }
  return frames_read_by(info, [=](int frame, int plane, Region region, std::span<std::byte> pixels) {
    read_oriented(*frames, orientation, frame, plane, region, pixels);
  });
}

SharedFrames raised_to(SharedFrames frames, double exponent) {
  if (exponent == 1) return frames;
  FramesInfo info = frames->info();
  info.saturation = signed_power(info.saturation, float(exponent));
  if (exponent != 2 || info.saturation > 65535) info.pixel_type = PixelType::float32;
  return frames_read_by(info, [=](int frame, int plane, Region region, std::span<std::byte> pixels) {
    Image<float> image = read_floats(*frames, frame, plane, region);
    for (float& value : image.pixels) value = signed_power(value, float(exponent));
    store(image, info.pixel_type, pixels);
  });
}

SharedFrames clipping_at(SharedFrames frames, float saturation) {
  FramesInfo info = frames->info();
  info.saturation = std::min(info.saturation, saturation);
  return frames_read_by(info, std::bind_front(&Frames::read, std::move(frames)));
}

SharedFrames one_plane(SharedFrames frames, int plane) {
  FramesInfo info = frames->info();
  info.planes = 1;
  return frames_read_by(
      info, [source = std::move(frames), plane](int frame, int, Region region, std::span<std::byte> pixels) {
        source->read(frame, plane, region, pixels);
      });
}

SharedFrames grey_under(SharedFrames frames, double wavelength_m) {
  const std::array<float, 3> shares = filter_shares(wavelength_m);
  if (std::ranges::count(shares, 0) == 2) return one_plane(std::move(frames), plane_for(wavelength_m));
  FramesInfo info = frames->info();
  info.planes = 1;
  info.pixel_type = PixelType::float32;
  return frames_read_by(info, [=](int frame, int, Region region, std::span<std::byte> pixels) {
    std::array<Image<float>, 3> planes;
    for (int i = 0; i < 3; ++i) {
      planes[i] = shares[i] > 0 ? read_floats(*frames, frame, i, region) : Image<float>(region.extent());
    }
    Image<float> grey = cpu_operators().grey(planes, {shares[0], shares[1], shares[2]});
    for (std::size_t i = 0; i < grey.pixels.size(); ++i) {
      const float highest = std::max({planes[0].pixels[i], planes[1].pixels[i], planes[2].pixels[i]});
      if (highest >= info.saturation) grey.pixels[i] = highest;
    }
    store(grey, info.pixel_type, pixels);
  });
}

SharedFrames interpolated(SharedFrames frames, PixelMask mask) {
  const FramesInfo info = frames->info();
  return frames_read_by(
      info, [=, source = std::move(frames)](int frame, int plane, Region region, std::span<std::byte> pixels) {
        const Region known = with_surround(region, 1, info.extent);
        const Image<float> mosaic = read_floats(*source, frame, plane, known);
        Image<float> image(region.extent());
        for (int row = 0; row < region.rows; ++row) {
          for (int column = 0; column < region.columns; ++column) {
            image(row, column) = fill_in(mosaic, known, mask, region.row + row, region.column + column);
          }
        }
        store(image, info.pixel_type, pixels);
      });
}

SharedFrames single_frame(Image<float> image) {
  const FramesInfo info{1, image.extent, 1, PixelType::float32};
  return frames_read_by(info, [held = std::move(image)](int, int, Region region, std::span<std::byte> pixels) {
    read_plane(std::as_bytes(std::span(held.pixels)).data(), {0, held.extent.columns, {PixelFormat::Kind::floating, 4}},
               region, {pixels.data(), region.columns * sizeof(float)});
  });
}

int plane_for(double wavelength_m) {
  const std::array<float, 3> shares = filter_shares(wavelength_m);
  return int(std::ranges::max_element(shares) - shares.begin());
}

Image<float> read_floats(const Frames& frames, int frame, int plane, Region region) {
  Image<float> image(region.extent());
  std::vector<std::uint16_t> counts(frames.info().pixel_type == PixelType::uint16 ? image.pixels.size() : 0);
  frames.read(
      frame, plane, region,
      counts.empty() ? std::as_writable_bytes(std::span(image.pixels)) : std::as_writable_bytes(std::span(counts)));
  std::ranges::copy(counts, image.pixels.begin());
  return image;
}

Image<float> mean_frame(const Frames& frames) {
  const FramesInfo& info = frames.info();
  Image<float> mean(info.extent);
  for (int frame = 0; frame < info.count; ++frame) {
    const Image<float> image = read_floats(frames, frame, 0, whole(info.extent));
    for (std::size_t i = 0; i < mean.pixels.size(); ++i) mean.pixels[i] += image.pixels[i];
  }
  for (float& value : mean.pixels) value /= float(info.count);
  return mean;
}

}  // namespace fpmkit
