#include <sys/resource.h>

#include "io/images/numbered_names.hpp"
#include "io/recording.hpp"
#include "tests/inputs/inputs.hpp"

namespace fpmkit {
namespace {

namespace fs = std::filesystem;
constexpr int lzw = 5, deflate = 8;

class Images : public InputTest {
 protected:
  /// Twelve frames, so that 10 would come before 2 in the alphabet.
  void save_frames(const std::string& extension) const {
    for (int i = 0; i < 12; ++i) {
      const fs::path path = folder / fmt::format("é <&> ({}).{}", i + 1, extension);
      extension == "png"   ? save_png(path, pictures[i])
      : extension == "bmp" ? save_bmp(path, pictures[i])
                           : save_tiff(path, {&pictures[i], 1});
    }
  }
  Input input() const { return {.paths = {folder.path()}, .setup = scope({{"board", "3x4"}})}; }

  std::vector<Picture> pictures = random_pictures(12, {7, 10}, 1, 8);
};

TEST_F(Images, EveryKindOfTiffGivesItsPixelsWithAndWithoutACache) {
  const std::vector<TiffStyle> styles{{},
                                      {.mode = "w8"},
                                      {.mode = "wb"},
                                      {.planar = true},
                                      {.tile_side = 16},
                                      {.mode = "wb", .compression = lzw},
                                      {.compression = deflate, .planar = true},
                                      {.compression = deflate, .tile_side = 16, .planar = true}};
  for (const TiffStyle& style : styles) {
    for (const auto& [samples, bits] : {std::pair{1, 8}, {1, 16}, {3, 8}, {3, 16}}) {
      const std::vector<Picture> pages = random_pictures(3, {37, 21}, samples, bits);
      const fs::path path = stack_of(pages, "stack.tif", style);
      expect_pictures(*open_frames(path), pages);
      expect_pictures(*open_frames(path, {.memory_bytes = 0}), pages);
      EXPECT_EQ(open_frames(path)->info().saturation, (1 << bits) - 1);
    }
  }
}

TEST_F(Images, PngAndBmpGiveTheirPixels) {
  for (const auto& [samples, bits] : {std::pair{1, 8}, {1, 16}, {3, 8}, {3, 16}}) {
    const std::vector<Picture> one = random_pictures(1, {9, 13}, samples, bits);
    for (const auto save : {save_png, bits == 8 ? save_bmp : save_png}) {
      save(folder / "frame", one[0]);
      expect_pictures(*open_frames(folder / "frame", {.memory_bytes = 0}), one);
    }
  }
}

TEST_F(Images, ABmpsPaletteIsApplied) {
  save_bmp(folder / "a.bmp", pictures[0]);
  std::string bytes = read_file(folder / "a.bmp");
  for (int level = 0; level < 256; ++level) bytes.replace(54 + 4 * level, 3, 3, char(255 - level));
  write_file(folder / "a.bmp", bytes);
  for (std::uint16_t& value : pictures[0].values) value = 255 - value;
  expect_pictures(*open_frames(folder / "a.bmp"), {pictures.data(), 1});
}

TEST_F(Images, AFolderIsReadInNaturalOrderPastItsClutter) {
  save_frames("TIF");
  const std::vector<Picture> dark{{{7, 10}, 1, 8, std::vector<std::uint16_t>(70, 2)},
                                  {{7, 10}, 1, 8, std::vector<std::uint16_t>(70, 5)}};
  save_tiff(folder / "Dark_1.tif", {&dark[0], 1});
  save_tiff(folder / "Dark_2.tif", {&dark[1], 1});
  save_png(folder / "preview.png", random_pictures(1, {3, 3})[0]);
  for (const char* name : {"notes.txt", "._é <&> (1).TIF", "result.h5"}) write_file(folder / name, "clutter");
  expect_pictures(*open_frames(folder.path()), pictures);
  const Capture capture = open_input(input());
  EXPECT_THAT(capture.channels[0]->info().camera->dark.pixels, testing::Each(3.5));
  EXPECT_THAT(capture.notes, ElementsAre(says("dark frame", "Dark_2.tif"), says("not taken", "preview.png")));
  EXPECT_EQ(capture.files.size(), 14);
}

TEST(NumberedNames, AreSortedAsTheyWereTaken) {
  for (const std::vector<fs::path>& taken :
       std::vector<std::vector<fs::path>>{{"225.000_1.TIF", "50.000_2.tif", "225.000_3.TIF", "7.500_4.TIF"},
                                          {"img-1.png", "img-2.png", "img-10.png"},
                                          {"x-1_y-1.bmp", "x-1_y0.bmp", "x0_y-1.bmp", "x0_y0.bmp"},
                                          {"12-59-58.900.tif", "12-59-59.100.tif", "13-00-00.050.tif"},
                                          {"df-1.tif", "bf_2.tif", "df-3.tif"},
                                          {"bf 9.tif", "BF 10.tif", "df 1.tif"},
                                          {"a_MMStack.ome.tif", "a_MMStack_1.ome.tif", "a_MMStack_2.ome.tif"}}) {
    std::vector<fs::path> files(taken.rbegin(), taken.rend());
    sort_naturally(files);
    EXPECT_EQ(files, taken);
  }
  EXPECT_THAT(find_missing_names({"f08.tif", "f10.tif", "f11.tif"}).skipped, ElementsAre("f09.tif"));
  EXPECT_THAT(find_missing_names({"r1c1.tif", "r1c2.tif", "r2c2.tif", "r3c1.tif"}).skipped,
              ElementsAre("r2c1.tif", "r3c2.tif"));
}

TEST_F(Images, AnyFrameThatIsMissingOddOrCorruptIsNamed) {
  for (const std::string extension : {"tif", "png", "bmp"}) {
    for (const int number : {1, 7, 12}) {
      const std::string name = fmt::format("é <&> ({}).{}", number, extension);
      save_frames(extension);
      const std::string bytes = read_file(folder / name);
      remove(folder / name);
      EXPECT_THAT(refusal(input()), says(name, "11 frames", "12 LEDs"));
      save_bmp(folder / name, random_pictures(1, {7, 9}, 1, 8)[0]);
      EXPECT_THAT(refusal(input()), says(name, "7 x 9", "7 x 10"));
      for (const std::size_t kept : {0uz, 20uz, bytes.size() * 3 / 4}) {
        write_file(folder / name, bytes.substr(0, kept));
        EXPECT_THAT(refusal(input()), says(name, "again"));
      }
    }
    for (const std::string& name : folder.names()) remove(folder / name);
  }
}

TEST_F(Images, DamageWithinCompressedPixelsIsNamedWithoutPrinting) {
  save_frames("png");
  const fs::path png = folder / "é <&> (5).png",
                 tiff = stack_of(std::span(pictures).first(6), "stack.tiff", {.compression = deflate});
  for (const auto& [path, place] : {std::pair{png, read_file(png).find("IDAT") + 30}, {tiff, 30}}) {
    std::string bytes = read_file(path);
    bytes.at(place) ^= 0x55;
    write_file(path, bytes);
  }
  testing::internal::CaptureStderr();
  EXPECT_THAT(refusal(input()), says(png.string(), "damaged"));
  EXPECT_THAT(refusal({.paths = {tiff}, .setup = scope()}), says("stack.tiff, page 1", "damaged"));
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
}

TEST_F(Images, MicroManagersPartsAreJoinedAndItsBracketsSeen) {
  const fs::path first = stack_of(std::span(pictures).first(8), "a_MMStack_Pos0.ome.tif",
                                  {.exposures_ms = {2, 20.5, 2, 20.5, 2, 20.5, 2, 20.5}});
  stack_of(std::span(pictures).last(4), "a_MMStack_Pos0_1.ome.tif", {.exposures_ms = {2, 20.5, 2, 20.5}});
  for (const fs::path& path : {first, folder.path()}) {
    const Capture capture = open_as_recorded({.paths = {path}, .setup = scope()});
    EXPECT_EQ(pixels_of(*capture.channels[0], 11), pixels_of(pictures[11]));
    EXPECT_DOUBLE_EQ(capture.channels[0]->info().camera->exposures_s.at(11), 0.0205);
    EXPECT_THAT(microscope_of(capture).leds.at(3).position_m, is_near(-2e-3, 0));
  }
}

TEST_F(Images, PycroManagersPartsAreJoined) {
  for (int part = 0; part < 3; ++part) {
    stack_of(std::span(pictures).subspan(4uz * part, 4),
             part ? fmt::format("a_NDTiffStack_{}.tif", part) : "a_NDTiffStack.tif");
  }
  for (const fs::path& path : {folder / "a_NDTiffStack.tif", folder.path()})
    expect_pictures(*open_frames(path), pictures);
}

TEST_F(Images, ImageJsPagesBeyondTheFirstAreFoundOrMissed) {
  const fs::path path = stack_of({pictures.data(), 1}, "a.tif", {.description = "ImageJ=1.54\nimages=2\n"});
  EXPECT_EQ(open_frames(path)->info().count, 2);
  stack_of({pictures.data(), 1}, "a.tif", {.description = "ImageJ=1.54\nimages=99999\n"});
  EXPECT_THAT(error_of([&] { open_frames(path); }), says("truncated"));
}

TEST_F(Images, ASmallFileThatClaimsAHugeFrameIsRefused) {
  save_bmp(folder / "a.bmp", pictures[0]);
  for (const auto& [side, cause] : {std::pair{"\xff\xff\xff\x7f", "limit"}, {"\x01\x70\0\0", "truncated"}}) {
    write_file(folder / "a.bmp", read_file(folder / "a.bmp").replace(18, 4, side, 4).replace(22, 4, side, 4));
    EXPECT_THAT(error_of([&] { open_frames(folder / "a.bmp"); }), says("a.bmp", cause));
  }
}

TEST_F(Images, MoreFramesThanMayBeOpenAreRead) {
  const std::vector<Picture> many = random_pictures(200, {2, 2});
  for (int i = 0; i < 200; ++i) save_tiff(folder / fmt::format("{}.tif", i), {&many[i], 1});
  rlimit former{};
  ::getrlimit(RLIMIT_NOFILE, &former);
  const rlimit few{150, former.rlim_max};
  ::setrlimit(RLIMIT_NOFILE, &few);
  EXPECT_EQ(error_of([&] { expect_pictures(*open_frames(folder.path()), many); }), "no error");
  ::setrlimit(RLIMIT_NOFILE, &former);
}

}  // namespace
}  // namespace fpmkit
