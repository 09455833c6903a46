#include "reconstruction/front_end/clean_stack.hpp"

#include "reconstruction/cpu/cpu_backend.hpp"

namespace fpmkit {

CleanStack::CleanStack(const FrameSource& raw, Recipe recipe)
    : raw_(raw),
      recipe_(std::move(recipe)),
      info_{.microscope = raw.info().microscope,
            .pixel_type = PixelType::float32,
            .rows_per_block = raw.info().rows_per_block,
            .noise_before_cleaning = recipe_.noise,
            .mask = raw.info().mask} {}

void CleanStack::read(int frame, Region region, std::span<std::byte> pixels) const {
  shared_cpu_backend().clean(*this, {frame, 1}, region, pixels);
}

std::unique_ptr<CleanStack> open_front_end(const FrameSource& raw, const Options& options,
                                           const std::stop_token& stop) {
  if (!options.denoise || raw.info().noise_before_cleaning) return nullptr;
  return std::make_unique<CleanStack>(raw, make_recipe(raw, options, stop));
}

}  // namespace fpmkit
