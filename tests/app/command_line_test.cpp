#include "reconstruction/core/result.hpp"
#include "tests/app/program.hpp"

namespace fpmkit {
namespace {

using CommandLine = ProgramTest;
using Simulate = ProgramTest;
using testing::DoubleNear;
using testing::ElementsAre;

TEST_F(CommandLine, TellsItsVersionAndCommands) {
  EXPECT_EQ(succeed("--version"), "fpmkit " + std::string(program_version()) + "\n");
  EXPECT_THAT(succeed("--help"), says("reconstruct", "inspect", "simulate", "Examples"));
  EXPECT_THAT(refusal("", 2), says("name a command", "reconstruct"));
  EXPECT_THAT(refusal("reconstrct stack.h5", 2), says("reconstrct"));
}

TEST_F(CommandLine, OffersEverySolverOption) {
  const std::string help = succeed("reconstruct --help");
  for (const OptionSpec& option : option_table()) {
    const std::size_t place = help.find("--" + std::string(option.key) + " " + option.values);
    ASSERT_NE(place, std::string::npos) << option.key;
    EXPECT_EQ(place > help.find("Advanced:"), option.advanced) << option.key;
  }
}

TEST_F(CommandLine, TakesARegionInEveryFormWhereverTheInputStands) {
  std::filesystem::copy(folder / "stack.h5", folder / "7");
  for (const std::string form : {"stack.h5 --roi 1 2 20 30", "--roi 1 2 20 30 stack.h5", "--roi 1,2,20,30 7",
                                 "--roi 1 2 20 30 7", "--roi=1,2,20,30 stack.h5", "--roi '1 2 20 30' 7"}) {
    succeed("reconstruct " + form + " -fo result.h5 --iterations 1");
    EXPECT_EQ(text_attribute(folder / "result.h5", "settings", "roi"), "1,2,20,30") << form;
  }
}

TEST_F(CommandLine, TakesAUnitAsAWordOfItsOwnUnlessItNamesAnInput) {
  std::filesystem::copy(folder / "stack.h5", folder / "in");
  succeed("import --pixel 3 µm --height 8 cm --na 0.1 in -o s.h5");
  EXPECT_THAT(load(folder / "s.h5", "dxd").values, ElementsAre(3e-6));
  EXPECT_THAT(load(folder / "s.h5", "zled").values, ElementsAre(0.08));
}

TEST_F(CommandLine, RefusesJunkAndSaysWhatIsAccepted) {
  const auto message = [&](const std::string& flags) { return refusal("reconstruct stack.h5 -o r.h5 " + flags, 2); };
  EXPECT_THAT(message("--roi -1 0 8 8"), says("\"-1 0 8 8\"", "ROW COLUMN ROWS COLUMNS"));
  EXPECT_THAT(message("--roi 0 0 8 --force"), says("\"0 0 8\""));
  EXPECT_THAT(message("--roi 0 0 x 8"), says("\"0 0 x 8\""));
  EXPECT_THAT(message("--iterations -3"), says("iterations", "\"-3\""));
  EXPECT_THAT(message("--iterations 2x"), says("iterations", "\"2x\""));
  EXPECT_THAT(message("--device tpu"), says("auto|cpu|cuda"));
  EXPECT_THAT(message("--sweeps 3"), says("--sweeps", "fpmkit reconstruct --help"));
  EXPECT_THAT(refusal("reconstruct stack.h5", 2), says("--output"));
}

TEST_F(CommandLine, ForceCanBeTurnedOff) {
  write_file(folder / "old.h5", "old");
  EXPECT_THAT(refusal("reconstruct stack.h5 -o old.h5 --force=false"), says("exists"));
}

TEST_F(Simulate, ConvertsEachFlagFromItsUnit) {
  succeed(
      "simulate -o s.h5 --size 20,24 --leds 3 --wavelength 630nm --pitch 5 --height 80 --camera-pixel 4 "
      "--defocus -30 --shift 1 -0.5 --height-error 10% --phantom cells --phase 0.5");
  const auto values = [&](const std::string& name) { return load(folder / "s.h5", name).values; };
  EXPECT_THAT(load(folder / "s.h5", "ptychogram").shape, ElementsAre(9, 20, 24));
  EXPECT_THAT(values("wavelength"), ElementsAre(DoubleNear(630e-9, 1e-15)));
  EXPECT_THAT(values("dxd"), ElementsAre(DoubleNear(4e-6, 1e-15)));
  EXPECT_THAT(values("truth/defocus"), ElementsAre(DoubleNear(-30e-6, 1e-15)));
  EXPECT_THAT(values("truth/led_height"), ElementsAre(DoubleNear(0.088, 1e-12)));
  const std::vector<double> positions_m = values("truth/led_positions");
  EXPECT_NEAR(positions_m.at(8), 1e-3, 1e-12);
  EXPECT_NEAR(positions_m.at(9), -0.5e-3, 1e-12);
}

TEST_F(Simulate, LaysOutRingsOnRequest) {
  succeed("simulate -o s.h5 --size 16 16 --rings 2");
  EXPECT_EQ(load(folder / "s.h5", "ptychogram").shape.at(0), 1 + 6 + 12);
}

TEST_F(Simulate, LaysOutAnyBoardThatCanBeStated) {
  succeed("simulate -o s.h5 --size 16 16 --board 'disc 5'");
  EXPECT_EQ(load(folder / "s.h5", "ptychogram").shape.at(0), 21);
  EXPECT_THAT(refusal("simulate -o t.h5 --board 'star 5'", 2), says("board", "star 5", "rings"));
}

TEST_F(Simulate, TheSeedAloneChangesTheBytes) {
  succeed("simulate -o same.h5 --size 40 48 --leds 5");
  succeed("simulate -o other.h5 --size 40 48 --leds 5 --seed 2");
  EXPECT_TRUE(read_file(folder / "same.h5") == read_file(folder / "stack.h5"));
  EXPECT_NE(load(folder / "other.h5", "ptychogram").values, load(folder / "stack.h5", "ptychogram").values);
}

TEST_F(Simulate, RefusesBadSettings) {
  EXPECT_THAT(refusal("simulate -o stack.h5"), says("--force"));
  EXPECT_THAT(refusal("simulate -o s.tif"), says(".h5"));
  EXPECT_THAT(refusal("simulate -o s.h5 --size 0 8"), says("rows"));
  EXPECT_THAT(refusal("simulate -o s.h5 --size 64", 2), says("ROWS COLUMNS"));
  EXPECT_THAT(refusal("simulate -o s.h5 --leds 2.5", 2), says("whole number"));
  EXPECT_THAT(refusal("simulate -o s.h5 --seed -1", 2), says("from 0 up"));
  EXPECT_THAT(refusal("simulate -o s.h5 --defocus nan", 2), says("in um"));
  EXPECT_THAT(refusal("simulate -o s.h5 --pitch 4kg", 2), says("in mm"));
  EXPECT_THAT(refusal("simulate -o s.h5 --phantom cat", 2), says("usaf|star"));
}

}  // namespace
}  // namespace fpmkit
