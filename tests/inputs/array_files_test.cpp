#include "io/recording.hpp"
#include "tests/inputs/inputs.hpp"
#include "tests/io/stack_file.hpp"

namespace fpmkit {
namespace {

class MatFile : public InputTest, public testing::WithParamInterface<MatStyle> {
 protected:
  Input saved(const std::vector<MatArray>& arrays, Statements setup = {}) const {
    save_mat(path, arrays, GetParam());
    return {.paths = {path}, .setup = std::move(setup)};
  }

  std::filesystem::path path = folder / "capture é.mat";
  std::vector<Picture> pictures = random_pictures(3, {70, 131}, 1, 8);
  std::vector<double> directions{0, 0.05, 0.1, 0, -0.02, 0.03};
};

TEST_P(MatFile, HoldsWallersLayout) {
  const Capture capture = open_input(saved({mat_frames("data", pictures),
                                            {"metadata.objective.na", {0.25}},
                                            {"metadata.objective.mag", {10}},
                                            {"metadata.objective.system_mag", {2}},
                                            {"metadata.camera.pixel_size_um", {6.5}},
                                            {"metadata.illumination.wavelength_um", {0.514}},
                                            {"metadata.illumination.z_distance_mm", {67.5}},
                                            {"metadata.source_list.na_design", directions, {3, 2}}}));
  const Microscope& microscope = microscope_of(capture);
  EXPECT_THAT(microscope.optics, testing::FieldsAre(testing::DoubleEq(514e-9), 0.25, testing::DoubleEq(6.5e-6), 20));
  EXPECT_THAT(microscope.leds.at(1).direction(), is_near(-0.02, 0.05));
  EXPECT_DOUBLE_EQ(microscope.leds[1].height_m, 0.0675);
  expect_pictures(*open_frames(path), pictures);
}

TEST_P(MatFile, HoldsCaltechsLayoutWhoseSignIsNegative) {
  Input input = saved({mat_frames("I_low", pictures),
                       {"na_calib", directions, {3, 2}},
                       {"na_cal", {0.3}},
                       {"mag", {10}},
                       {"dpix_c", {3.45}}});
  EXPECT_THAT(refusal(input), says("missing --wavelength\n"));
  input.setup["wavelength"] = "532";
  const Capture capture = open_input(input);
  EXPECT_THAT(microscope_of(capture).leds.at(1).direction(), is_near(0.02, -0.05));
  EXPECT_EQ(microscope_of(capture).optics.numerical_aperture, 0.3);
  EXPECT_THAT(capture.notes, ElementsAre(says("75 mm", "--height")));
}

TEST_P(MatFile, HoldsZhengsLayoutOfAmplitudes) {
  Statements setup = scope({{"board", "1x3"}});
  setup.erase("wavelength");
  const Capture capture = open_input(
      saved({mat_frames("imlow_HDR", pictures), {"wlength", {6.3e-7}}, {"xint", {1}}, {"yint", {0.5}}, {"theta", {90}}},
            setup));
  EXPECT_EQ(microscope_of(capture).optics.wavelength_m, 6.3e-7);
  EXPECT_THAT(microscope_of(capture).leds.at(2).position_m, is_near(5e-3, -0.5e-3));
  EXPECT_EQ(pixels_of(*capture.channels[0], 2)[5], std::pow(pictures[2].values[5], 2));
}

TEST_P(MatFile, ListsTheCandidatesAndTakesOneByName) {
  MatArray frames_first{"scan.images", {}, {3, 70, 131}};
  for (int i = 0; i < 3 * 70 * 131; ++i)
    frames_first.values.push_back(pictures[i % 3].values[i / 3 % 70 * 131 + i / 210]);
  Input input = saved({mat_frames("first", pictures), frames_first}, scope({{"board", "1x3"}}));
  EXPECT_THAT(refusal(input), says(path.string(), "--dataset", "`first`", "`scan/images`"));
  input.setup["dataset"] = "scan.pictures";
  EXPECT_THAT(refusal(input), says("no array `scan.pictures`", "`first`"));
  input.setup["dataset"] = "scan.images";
  expect_pictures(*open_frames(path, {input.setup}), pictures);
}

TEST_P(MatFile, HoldsColoursAlongAnyAxis) {
  for (const int samples : {3, 1}) {
    const std::vector<Picture> frames = random_pictures(6, {7, 10}, samples);
    const std::map<char, std::size_t> lengths{{'f', 6}, {'r', 7}, {'c', 10}, {'s', samples}};
    const std::map<char, std::size_t> steps{{'f', 0}, {'r', 10 * samples}, {'c', samples}, {'s', 1}};
    for (const std::string axes : {"rcsf", "rcfs", "frcs", "srcf", "fsrc"}) {
      MatArray array{"frames", std::vector<double>(420uz * samples), {}};
      for (const char axis : axes) array.shape.push_back(lengths.at(axis));
      for (std::size_t i = 0; i < array.values.size(); ++i) {
        std::size_t rest = i, frame = 0, place = 0;
        for (const char axis : axes) {
          if (axis == 'f') frame = rest % lengths.at(axis);
          place += rest % lengths.at(axis) * steps.at(axis);
          rest /= lengths.at(axis);
        }
        array.values[i] = frames[frame].values[place];
      }
      SCOPED_TRACE(axes);
      expect_pictures(*open_frames(path, {saved({array}, scope()).setup}), frames);
    }
  }
}

TEST_P(MatFile, IsRefusedWhenCutShortOrNestedTooDeep) {
  const Input input = saved({mat_frames("data", pictures)}, scope({{"board", "1x3"}}));
  resize_file(path, file_size(path) / 2);
  EXPECT_THAT(refusal(input), says(path.string(), "truncated"));
  EXPECT_THAT(refusal(saved({{"a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a", {1}}})), says("limit of 16 deep"));
}

INSTANTIATE_TEST_SUITE_P(Versions, MatFile,
                         testing::Values(MatStyle::plain, MatStyle::compressed, MatStyle::hdf5,
                                         MatStyle::compressed_hdf5));

using ArrayFiles = InputTest;

TEST_F(ArrayFiles, AMatFileWithAnyByteChangedIsReadOrRefused) {
  const Input input{.paths = {folder / "a.mat"}, .setup = scope()};
  save_mat(folder / "a.mat", {mat_frames("data", random_pictures(6, {2, 2})), {"metadata.objective.na", {0.25}}},
           MatStyle::plain);
  const std::string sound = read_file(folder / "a.mat");
  for (std::size_t place = 124; place < sound.size(); ++place) {
    write_file(folder / "a.mat", std::string(sound).replace(place, 1, "\x7f"));
    EXPECT_THAT(refusal(input), testing::AnyOf("no error", says("a.mat"))) << place;
  }
  // The three sides of the first array, which then has 10^15 values.
  write_file(folder / "a.mat", std::string(sound).replace(160, 12, "\xa0\x86\x01\0\xa0\x86\x01\0\xa0\x86\x01\0", 12));
  EXPECT_THAT(refusal(input), says("`data`", "claims"));
}

TEST_F(ArrayFiles, AnyHdf5ArrayServesButNoneInAnotherFile) {
  StackFile file({6, 4, 5}), other({6, 4, 5});
  other.save();
  const StoredArray frames = file.frames();
  file.fields.clear();
  file.finally = [&](hid_t root) {
    store(Handle(H5Gcreate2(root, "scan", H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT)), "images", frames);
    H5Lcreate_external(other.path.c_str(), "ptychogram", root, "outside", H5P_DEFAULT, H5P_DEFAULT);
    H5Lcreate_external(other.path.c_str(), "/", root, "elsewhere", H5P_DEFAULT, H5P_DEFAULT);
  };
  file.save();
  const Capture capture = open_input({.paths = {file.path}, .setup = scope()});
  EXPECT_THAT(pixels_of(*capture.channels[0], 5),
              testing::ElementsAreArray(frames.values.begin() + 100, frames.values.end()));
  EXPECT_THAT(capture.notes, ElementsAre(says("`scan/images`")));
  EXPECT_THAT(refusal({.paths = {file.path}, .setup = scope({{"dataset", "outside"}})}), says("external link"));
  EXPECT_THAT(refusal({.paths = {file.path}, .setup = scope({{"dataset", "elsewhere/ptychogram"}})}), says("no array"));
}

TEST_F(ArrayFiles, AColoursGroupCannotLeadToAnotherFile) {
  StackFile file, other;
  other.save();
  file.finally = [&](hid_t root) {
    for (const char* name : {"red", "blue"})
      H5Lcreate_external(other.path.c_str(), "/", root, name, H5P_DEFAULT, H5P_DEFAULT);
  };
  EXPECT_THAT(file.refusal(), says("`red` is not a group of this file"));
}

}  // namespace
}  // namespace fpmkit
