#include "io/profile_file.hpp"

#include "tests/io/failures.hpp"
#include "tests/support/temporary_folder.hpp"

namespace fpmkit {
namespace {

class ProfileFile : public testing::Test {
 protected:
  Profile read(const std::string& text) const {
    write_file(folder / "scope.toml", text);
    return read_profile(folder / "scope.toml");
  }

  TemporaryFolder folder;
};

TEST_F(ProfileFile, ReadsBackWhatWasWritten) {
  Profile profile{{true, false, true}, {{1e-3, -2e-3}, 0.1, -0.05, {0.01, 0.02}, 7.5, 0.095}, 2.2};
  profile.pupil.coefficients[2].phase_rad[5] = -0.25f;
  profile.brightness = {1, 0.5, 2};
  profile.led_offsets_m = {{}, {1e-4, -2e-4}, {}};
  write_profile(OutputFile(folder / "a.toml"), {.profile = profile, .notes = {"a note"}});
  const Profile back = read_profile(folder / "a.toml");
  EXPECT_EQ(back.orientation, profile.orientation);
  EXPECT_NEAR(back.pose.rotation_rad, 0.1, 1e-7);
  EXPECT_NEAR(back.led_offsets_m.at(1).column, -2e-4, 1e-10);
  EXPECT_EQ(back.brightness, profile.brightness);
  write_profile(OutputFile(folder / "b.toml"), {.profile = back, .notes = {"a note"}});
  EXPECT_EQ(read_file(folder / "a.toml"), read_file(folder / "b.toml"));
}

// Users keep such files, so this text is never changed.
TEST_F(ProfileFile, ReadsEveryKeyOfTheFirstRelease) {
  const Profile profile = read(R"(format_version = 1
    board = {transposed = true, rows_reversed = false, columns_reversed = true, rotation_deg = 0}
    objective = {numerical_aperture = 0.25, field_curvature_per_m = 7}
    camera = {response_exponent = 2}
    leds = {brightness = [1, 0.5], offsets_mm = [[0, 0], [1, -2]]}
    [pupil]
    zernike_rad = [0, 0, 0, 1]
    per_row_mm = [0, 0, 0, 2]
    per_column_mm = [0, 0, 0, 3]
    per_row_mm2 = [0, 0, 0, 4]
    per_row_column_mm2 = [0, 0, 0, 5]
    per_column_mm2 = [0, 0, 0, 6])");
  EXPECT_EQ(profile.orientation, (Orientation{true, false, true}));
  EXPECT_EQ(profile.pose.numerical_aperture, 0.25);
  EXPECT_EQ(profile.pose.field_curvature_per_m, 7);
  EXPECT_EQ(profile.response_exponent, 2);
  EXPECT_EQ(profile.brightness.at(1), 0.5);
  EXPECT_EQ(profile.led_offsets_m.at(1), (Point{1e-3, -2e-3}));
  for (int i = 0; i < 6; ++i) EXPECT_EQ(profile.pupil.coefficients[i].phase_rad[3], i + 1);

  const Pose pose =
      read("board = {rotation_deg = 90, tilt_deg = [0, 9], shift_mm = [1, 0], height_change_percent = 50}").pose;
  EXPECT_NEAR(pose.rotation_rad, 1.5708, 1e-4);
  EXPECT_NEAR(pose.tilt_rad.column, 0.15708, 1e-5);
  EXPECT_EQ(pose.shift_m.row, 1e-3);
  EXPECT_EQ(pose.height_change, 0.5);
}

TEST_F(ProfileFile, ReadsWhatPeopleType) {
  const Profile profile = read("\xef\xbb\xbf[Board]\r\n\r\nShift_MM = [1, -2.5]\r\n");
  EXPECT_EQ(profile.pose.shift_m, (Point{1e-3, -2.5e-3}));
  EXPECT_EQ(profile.response_exponent, 1);
}

TEST_F(ProfileFile, NamesTheFileTheKeyAndTheRemedy) {
  const auto expect_refusal = [&](const std::string& text, const auto& words) {
    EXPECT_THAT([&] { read(text); }, testing::ThrowsMessage<Error>(AllOf(says("scope.toml"), words)));
  };
  expect_refusal("[board]\nrotation = 2", says("line 2", "board.rotation", "rotation_deg"));
  expect_refusal("[board]\nrotation_deg = '2°'", says("rotation_deg", "without quotes"));
  expect_refusal("[board]\nrotation_deg = 2,5", says("line 2"));
  expect_refusal("[board]\nrotation_deg = nan", says("outside"));
  expect_refusal("[board]\nshift_mm = 1", says("shift_mm", "2 value"));
  expect_refusal("[objective]\nnumerical_aperture = 10", says("numerical_aperture", "1.7"));
  expect_refusal("format_version = 2", says("newer"));
}

}  // namespace
}  // namespace fpmkit
