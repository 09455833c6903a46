#pragma once

#include <fmt/format.h>

#include <random>

#include "app/pipeline/input.hpp"
#include "io/pixels/derived_frames.hpp"
#include "reconstruction/core/memory_stack.hpp"
#include "tests/io/failures.hpp"
#include "tests/support/input_files/input_files.hpp"
#include "tests/support/temporary_folder.hpp"

namespace fpmkit {

using testing::ElementsAre;
// A test's own Setup() hides the type.
using Statements = Setup;

inline std::vector<Picture> random_pictures(int count, Extent extent = {7, 10}, int samples = 1, int bits = 16,
                                            unsigned seed = 1) {
  std::mt19937 random(seed);
  std::vector<Picture> pictures(count, {extent, samples, bits, std::vector<std::uint16_t>(extent.area() * samples)});
  for (Picture& picture : pictures) {
    for (std::uint16_t& value : picture.values) value = std::uint16_t(random() % (1U << bits));
  }
  return pictures;
}

inline std::vector<float> pixels_of(const Picture& picture, int sample = 0, std::optional<Region> part = {}) {
  const Region region = part.value_or(whole(picture.extent));
  std::vector<float> pixels;
  for (int row = region.row; row < region.end_row(); ++row) {
    for (int column = region.column; column < region.end_column(); ++column) {
      pixels.push_back(picture.values[(row * picture.extent.columns + column) * picture.samples + sample]);
    }
  }
  return pixels;
}

inline std::vector<float> pixels_of(const FrameSource& stack, int frame) {
  return read_image(stack, frame, whole(stack.info().microscope.frame)).pixels;
}

/// In seeded regions first, so that a cache cannot hide a mistake in them.
inline void expect_pictures(const Frames& frames, std::span<const Picture> pictures) {
  const Extent extent = pictures[0].extent;
  ASSERT_EQ(frames.info().count, pictures.size());
  ASSERT_EQ(frames.info().extent, extent);
  ASSERT_EQ(frames.info().planes, pictures[0].samples);
  std::mt19937 random(2);
  for (int i = 0; i < frames.info().count; ++i) {
    for (int plane = 0; plane < frames.info().planes; ++plane) {
      const int row = int(random() % extent.rows), column = int(random() % extent.columns);
      const Region part{row, column, 1 + int(random() % (extent.rows - row)),
                        1 + int(random() % (extent.columns - column))};
      for (const Region region : {part, whole(extent)}) {
        ASSERT_EQ(read_floats(frames, i, plane, region).pixels, pixels_of(pictures[i], plane, region)) << "frame " << i;
      }
    }
  }
}

/// A complete setup for six frames, with these changes.
inline Setup scope(const Setup& changes = {}) {
  return overlaid({{"wavelength", "532nm"},
                   {"pixel", "6.5um"},
                   {"magnification", "4"},
                   {"board", "2x3"},
                   {"pitch", "4mm"},
                   {"height", "70mm"},
                   {"order", "rows"}},
                  changes);
}

inline const Microscope& microscope_of(const Capture& capture, int channel = 0) {
  return capture.channels.at(channel)->info().microscope;
}

inline testing::Matcher<Point> is_near(double row, double column) {
  return testing::FieldsAre(testing::DoubleNear(row, 1e-9), testing::DoubleNear(column, 1e-9));
}

class InputTest : public testing::Test {
 protected:
  /// A multi-page TIFF.
  std::filesystem::path stack_of(std::span<const Picture> pages, const std::string& name = "stack.tif",
                                 const TiffStyle& style = {}) const {
    save_tiff(folder / name, pages, style);
    return folder / name;
  }

  static std::string refusal(const Input& input) {
    return error_of([&] { MemoryStack::copy_of(*open_input(input).channels[0]); });
  }

  TemporaryFolder folder;
};

}  // namespace fpmkit
