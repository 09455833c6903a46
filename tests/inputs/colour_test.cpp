#include "tests/inputs/inputs.hpp"

namespace fpmkit {
namespace {

using Colour = InputTest;
constexpr const char* three = "475, 630, 532 nm";

std::vector<double> wavelengths_of(const Capture& capture) {
  std::vector<double> metres(capture.channels.size());
  for (int i = 0; i < std::ssize(metres); ++i) metres[i] = microscope_of(capture, i).optics.wavelength_m;
  return metres;
}

TEST_F(Colour, RgbFramesGiveThreeChannelsOrOneGrey) {
  std::vector<Picture> pictures = random_pictures(6, {7, 10}, 3, 8);
  std::ranges::copy(std::vector{10, 100, 200, 0, 255, 0}, pictures[4].values.begin());
  const auto open = [&](const char* wavelength) {
    return open_input({.paths = {stack_of(pictures)}, .setup = scope({{"wavelength", wavelength}})});
  };
  const Capture colour = open(three);
  EXPECT_THAT(wavelengths_of(colour), ElementsAre(630e-9, 532e-9, 475e-9));
  for (int plane = 0; plane < 3; ++plane)
    EXPECT_EQ(pixels_of(*colour.channels[plane], 4), pixels_of(pictures[4], plane));
  EXPECT_EQ(pixels_of(*open("640nm").channels.at(0), 4), pixels_of(pictures[4], 0));
  // Cyan passes the green and blue filters alike, and a pixel that is clipped in either stays clipped.
  const std::vector<float> cyan = pixels_of(*open("497.5nm").channels.at(0), 4);
  EXPECT_NEAR(cyan[0], 150, 0.01);
  EXPECT_EQ(cyan[1], 255);
}

TEST_F(Colour, ThreeStacksGoByTheirNamesOrElseInTurn) {
  const std::vector<Picture> a = random_pictures(6, {7, 10}, 1, 16, 1), b = random_pictures(6, {7, 10}, 1, 16, 2);
  Input input{.paths = {stack_of(a, "1.tif"), stack_of(b, "2.tif"), stack_of(a, "3.tif")},
              .setup = scope({{"wavelength", three}})};
  EXPECT_EQ(pixels_of(*open_input(input).channels[0], 0), pixels_of(b[0]));
  input.paths = {stack_of(a, "s_Blue.tif"), stack_of(a, "s_green.tif"), stack_of(b, "s_R.tif")};
  EXPECT_EQ(pixels_of(*open_input(input).channels[0], 0), pixels_of(b[0]));
  EXPECT_THAT(wavelengths_of(open_input({.paths = {input.paths[0]}, .setup = input.setup})), ElementsAre(475e-9));

  EXPECT_THAT(refusal({.paths = input.paths, .setup = scope()}), says("three wavelengths"));
  EXPECT_THAT(refusal({.paths = {folder / "1.tif"}, .setup = input.setup}), says("grey", "--bayer"));
  EXPECT_THAT(refusal({.paths = {folder / "1.tif", folder / "2.tif"}, .setup = input.setup}), says("2 inputs"));
  stack_of(random_pictures(6, {7, 9}), "s_green.tif");
  EXPECT_THAT(refusal(input), says("s_green.tif", "7 x 9"));
}

TEST_F(Colour, AFolderOfThreeMatFilesIsSortedByWavelength) {
  for (const int nanometres : {475, 532, 630}) {
    save_mat(folder / fmt::format("{}.mat", nanometres),
             {mat_frames("imlow_HDR", random_pictures(6)), {"wlength", {nanometres / 1e9}}}, MatStyle::compressed);
  }
  write_file(folder / "result.png", "a preview");
  Statements setup = scope();
  setup.erase("wavelength");
  EXPECT_THAT(wavelengths_of(open_input({.paths = {folder.path()}, .setup = setup})),
              ElementsAre(630e-9, 532e-9, 475e-9));
  EXPECT_THAT(refusal({.paths = {folder / "475.mat", folder / "475.mat", folder / "630.mat"}, .setup = setup}),
              says("same wavelength"));
}

TEST_F(Colour, AMosaicIsMaskedAndFilledInExactlyOnARamp) {
  const auto level = [](int colour, int row, int column) { return 1000 * colour + 8 * row + 20 * column; };
  for (const std::string pattern : {"rggb", "bggr", "grbg", "gbrg"}) {
    const auto colour_at = [&](int row, int column) {
      return int(std::string("rgb").find(pattern[row % 2 * 2 + column % 2]));
    };
    std::vector<Picture> pictures = random_pictures(6);
    for (int i = 0; i < 70; ++i) pictures[1].values[i] = level(colour_at(i / 10, i % 10), i / 10, i % 10);
    Input input{.paths = {stack_of(pictures)}, .setup = scope({{"wavelength", three}, {"bayer", pattern}})};
    const Capture capture = open_input(input);
    for (int colour = 0; colour < 3; ++colour) {
      const FrameSource& channel = *capture.channels.at(colour);
      const Image<float> inner = read_image(channel, 1, {1, 1, 5, 8});
      for (int i = 0; i < 40; ++i) {
        const int row = 1 + i / 8, column = 1 + i % 8;
        ASSERT_EQ(inner.pixels[i], level(colour, row, column));
        ASSERT_EQ(channel.info().mask.measures(row, column), colour_at(row, column) == colour);
      }
      EXPECT_NEAR(pixels_of(channel, 1).back(), level(colour, 6, 9), 28);
    }
    input.setup["wavelength"] = "470nm";
    EXPECT_EQ(open_input(input).channels.at(0)->info().mask, capture.channels[2]->info().mask);
  }
}

}  // namespace
}  // namespace fpmkit
