#include "io/setup/led_list.hpp"

#include "io/setup/lighting.hpp"
#include "tests/inputs/inputs.hpp"

namespace fpmkit {
namespace {

TEST(LedList, ReadsWhatPeopleAndProgramsSave) {
  for (const char* text : {
           "x_mm,y_mm\n1.5,-2\n4,0\n",
           "Board, by x and y\r\n\r\nLED;X (mm);Y (mm);note\r\n0;1,5;−2;\"a;b\"\r\n;;;\r\n1;4;0;\r\n",
           "x (cm) y (cm) power\n0.15 -0.2 7 \n0.4 0 7\n",
           "x in \xb5m,y in \xb5m,order\n4000,0,2\n1500,-2000,1\n",
           "x,y\n(cm),(cm)\n0.15,-0.2\n0.4,0\n",
           "y [µm]\tx [µm]\n-2000\t1500\n0\t4e3",
           "# x_m y_m\n1.5e-3  -2e-3\n# spare\n 0.004 0\n",
           "\"x\",\"y\"\r\"1,5\",-2 mm\rx,y\r+4,0\r",
           "pledpos\n{\"led_position_list_cartesian\": {\"10\": [4, 0, 0], \"9\": [1.5, -2, 0]}}\n-==-\n",
       }) {
    const LedList list = parse_led_list(text);
    ASSERT_EQ(list.leds.size(), 2) << text;
    EXPECT_THAT(list.leds[0].position_m, is_near(-2e-3, 1.5e-3)) << text;
    EXPECT_THAT(list.leds[1].position_m, is_near(0, 4e-3)) << text;
  }
}

TEST(LedList, DirectionsAreKeptAtAnyHeight) {
  for (const char* text : {"NA_x,NA_y\n0.3,-0.4\n", "{\"led_position_list_na\": {\"0\": [0.3, -0.4]}}\n"}) {
    const Led led = leds_in_lighting_order({{"leds", text}, {"height", "5cm"}, {"slide", "1mm"}}, 1).at(0);
    EXPECT_THAT(led.direction(), is_near(-0.4, 0.3));
    EXPECT_EQ(led.height_m, 0.05);
  }
  EXPECT_THAT(error_of([] { leds_in_lighting_order({{"leds", "na_x,na_y\n4,0\n"}}, 1); }), says("NA of 4"));
}

TEST(LedList, ADomeKeepsItsShapeAtAnotherHeight) {
  const Statements dome{{"leds", "x,y,z\n0,0,60\n30,0,45\n"}};
  EXPECT_NEAR(leds_in_lighting_order(dome, 2).at(1).height_m, 0.045, 1e-12);
  EXPECT_NEAR(leds_in_lighting_order(overlaid(dome, {{"height", "70"}}), 2).at(1).height_m, 0.055, 1e-12);
  for (const char* upside_down : {"x,y,z\n0,0,0\n30,0,15\n", "x,y,z\n0,0,-60\n30,0,-45\n"}) {
    EXPECT_THAT(error_of([&] { leds_in_lighting_order({{"leds", upside_down}, {"height", "70"}}, 2); }),
                says("distance to the specimen"));
  }
}

TEST(LedList, FrameNumbersOrderAndGroupTheLeds) {
  const LedList list = parse_led_list("frame,x_mm,y_mm,exposure_us\n3,1,0,30\n1,2,0,10\n2,3,0,20\n3,4,0,30\n");
  EXPECT_THAT(frames_of(list.leds), ElementsAre(0, 1, 2, 2));
  EXPECT_EQ(list.leds[0].group, -1);
  EXPECT_THAT(list.leds[3].position_m, is_near(0, 4e-3));
  EXPECT_THAT(list.exposures_s, testing::Pointwise(testing::DoubleNear(1e-12), {10e-6, 20e-6, 30e-6}));
}

TEST(LedList, NamesWhatIsAmbiguousOrWrong) {
  const auto refusal = [](const std::string& text) { return error_of([&] { parse_led_list(text); }); };
  EXPECT_THAT(refusal("0,0\n4,0\n"), says("header", "x_mm,y_mm"));
  EXPECT_THAT(refusal("x,y\n0,0\n4,n/a\n"), says("line 3", "`y`", "n/a"));
  EXPECT_THAT(refusal("x,y\n4,0\n#DIV/0!,0\n"), says("line 3", "#DIV/0!"));
  EXPECT_THAT(refusal("x,y,exposure (ticks)\n4,0,5\n"), says("ticks", "ms"));
  EXPECT_THAT(refusal("x,y\n1,5,2,5\n"), says("line 2", "decimal commas"));
  EXPECT_THAT(refusal("x,y\n0.004,0\n"), says("x_m,y_m"));
  EXPECT_THAT(refusal("x,y\n-1,-1\n0,-1\n"), says("count LEDs", "x_mm,y_mm"));
  EXPECT_THAT(refusal("LED no x y power\n0 4 8 90\n"), says("line 2", "fewer cells"));
  EXPECT_THAT(refusal("x_um;y_um\n0;-4.000\n"), says("line 2", "-4.000", "thousands"));
  EXPECT_THAT(refusal("x,y,exposure\n4,0,\"1,200\"\n"), says("line 2", "1,200", "thousands"));
  EXPECT_THAT(refusal("x,y,x_mm\n1,2,3\n"), says("several columns"));
  EXPECT_THAT(refusal("x,y,frame\n4,0,0\n8,0,2\n"), says("frame 2", "1 is due"));
  EXPECT_THAT(refusal("{\"led_position_list_na\": {\"0\": [0.1]}}"), says("LED \"0\""));
  EXPECT_THAT(refusal("{\"led_position_list_na\": {\"0\": [0.1, 0]"), says("not JSON"));
  EXPECT_THAT(refusal("{\"led_position_list_na\":" + std::string(100'000, '[')), says("nest"));
  std::string endless = "x,y\n";
  for (int i = 0; i <= 100'000; ++i) endless += "4,0\n";
  EXPECT_THAT(refusal(endless), says("limit of 100000 LEDs"));
}

}  // namespace
}  // namespace fpmkit
