#include "io/png_writer.hpp"

#include <png.h>

#include <random>

#include "tests/io/failures.hpp"
#include "tests/support/temporary_folder.hpp"

namespace fpmkit {
namespace {

/// Noise does not compress, so it also tries the bound on the encoded size.
void expect_noise_survives(Extent extent, png_uint_32 format) {
  std::mt19937 random(1);
  const auto draw = [&] { return std::uint8_t(random()); };
  Image<Rgb> picture(extent);
  for (Rgb& pixel : picture.pixels) {
    const std::uint8_t value = draw();
    pixel = format == PNG_FORMAT_GRAY ? Rgb{value, value, value} : Rgb{value, draw(), draw()};
  }
  const TemporaryFolder folder;
  write_png(OutputFile(folder / "noise.png"), picture);

  png_image image{.version = PNG_IMAGE_VERSION};
  ASSERT_TRUE(png_image_begin_read_from_file(&image, (folder / "noise.png").c_str()));
  ASSERT_EQ(std::exchange(image.format, PNG_FORMAT_RGB), format);
  Image<Rgb> decoded({int(image.height), int(image.width)});
  ASSERT_TRUE(png_image_finish_read(&image, nullptr, decoded.pixels.data(), 0, nullptr));
  EXPECT_EQ(image.warning_or_error, 0) << image.message;
  EXPECT_EQ(decoded.extent, picture.extent);
  EXPECT_TRUE(decoded.pixels == picture.pixels);
}

TEST(PngWriter, WritesGreyAndColourInOneStripOrSeveral) {
  for (const Extent extent : {Extent{1, 1}, Extent{131, 77}, Extent{65, 16385}}) {
    expect_noise_survives(extent, PNG_FORMAT_GRAY);
    expect_noise_survives(extent, PNG_FORMAT_RGB);
  }
}

TEST(PngWriter, RefusesAnEmptyPicture) {
  const TemporaryFolder folder;
  EXPECT_THAT(error_of([&] { write_png(OutputFile(folder / "none.png"), Image<Rgb>()); }), says("none.png", "empty"));
  EXPECT_THAT(folder.names(), testing::IsEmpty());
}

}  // namespace
}  // namespace fpmkit
