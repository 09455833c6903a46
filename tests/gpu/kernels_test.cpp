#include "gpu/fft/square_transform.hpp"
#include "gpu/fused/fused_sweeper.hpp"
#include "gpu/lines/line_sweeper.hpp"
#include "tests/gpu/fused_check.hpp"
#include "tests/gpu/on_gpu.hpp"
#include "tests/gpu/separable_image.hpp"

namespace fpmkit {
namespace {

/// Stands in for host arrays on the GPU, and copies them back.
class Mirrors {
 public:
  template <class T>
  void move_to_gpu(T*& values, std::size_t count) {
    if (values == nullptr) return;
    auto* const host = const_cast<std::remove_const_t<T>*>(values);
    const Mirror& mirror =
        mirrors_.emplace_back(Mirror{host, allocate_on_device<std::byte>(count * sizeof(T)), count * sizeof(T)});
    copy_to_device(mirror.device.get(), host, mirror.bytes);
    values = reinterpret_cast<T*>(mirror.device.get());
    if constexpr (std::is_const_v<T>) mirrors_.back().bytes = 0;
  }

  void copy_back() const {
    for (const Mirror& mirror : mirrors_) copy_to_host(mirror.host, mirror.device.get(), mirror.bytes);
  }

 private:
  struct Mirror {
    void* host;
    DeviceBuffer<std::byte> device;
    std::size_t bytes;
  };
  std::vector<Mirror> mirrors_;
};

void sweep_on_gpu(Sweeper& sweeper, BatchView batch) {
  const TileShape& shape = batch.shape;
  Mirrors mirrors;
  mirrors.move_to_gpu(batch.spectra, shape.spectrum_area());
  mirrors.move_to_gpu(batch.pupils, shape.grid_area());
  mirrors.move_to_gpu(batch.codes, shape.exposures * shape.camera_area());
  mirrors.move_to_gpu(batch.updates, shape.exposures);
  mirrors.move_to_gpu(batch.fits, shape.exposures);
  mirrors.move_to_gpu(batch.rim_fits, shape.exposures);
  mirrors.move_to_gpu(batch.active, 1);
  sweeper.sweep(batch);
  mirrors.copy_back();
}

TEST_F(OnGpu, FusedKernelsMatchTheOracle) {
  for (const auto& [side, radius, cap_kb] :
       {std::tuple(128, 39.1f, 227), {128, 46.9f, 227}, {128, 46.9f, 64}, {128, 61.5f, 64}, {64, 30.7f, 48}}) {
    const auto sweeper = make_fused_sweeper({.side = side, .pupil_radius = radius}, open_gpu(cap_kb));
    if (sweeper == nullptr && side > largest_fused_tile(open_gpu(cap_kb))) continue;
    ASSERT_NE(sweeper, nullptr);
    expect_fused_matches_oracle(
        side, radius, sweeper->strip(0), [&](int place) { return sweeper->pixel_at(place); },
        [&](const BatchView& batch) { sweep_on_gpu(*sweeper, batch); });
  }
}

TEST_F(OnGpu, TheKernelByLinesMatchesTheOracle) {
  const auto sweeper = make_line_sweeper({.side = 256}, open_gpu({}));
  for (const float radius : {9.5f, 78.2f, 126.5f}) {
    expect_fused_matches_oracle(
        256, radius, 0, [&](int place) { return sweeper->pixel_at(place); },
        [&](const BatchView& batch) { sweep_on_gpu(*sweeper, batch); });
  }
}

/// The largest batch does not fit the buffer between the passes at once.
TEST_F(OnGpu, TransformsEveryImageOfABatch) {
  SquareTransform transform(open_gpu({}));
  for (const auto& [side, count] : {std::pair(64, 3), {256, 40}, {2048, 2}, {4096, 5}}) {
    const SeparableImage oracle(side, Direction::inverse, 2);
    Image<Complex> image = oracle.input();
    const std::size_t area = image.pixels.size(), bytes = area * sizeof(Complex);
    const auto images = allocate_on_device<Complex>(count * area);
    for (int i = 0; i < count; ++i) copy_to_device(images.get() + i * area, image.pixels.data(), bytes);
    if (!transform(images.get(), image.extent, count, Direction::inverse))
      GTEST_SKIP() << "too little shared memory for " << side;
    for (int i = 0; i < count; ++i) {
      copy_to_host(image.pixels.data(), images.get() + i * area, bytes);
      EXPECT_LT(oracle.relative_error(image), 1e-6) << "image " << i << " of side " << side;
    }
  }
}

}  // namespace
}  // namespace fpmkit
