#include "app/pipeline/simulation_table.hpp"

#include <numbers>

#include "io/setup/board.hpp"

namespace fpmkit {
namespace {

constexpr Unit plain, mm{"mm", 1e-3}, um{"um", 1e-6}, nm{"nm", 1e-9}, percent{"%", 0.01}, counts{"counts"};
constexpr Unit radians{"rad"}, degrees{"deg", std::numbers::pi / 180};

Setting phantom_setting(Phantom& phantom) {
  Setting setting{.key = "phantom", .help = "The specimen"};
  for (const auto& [name, value] : phantom_names) {
    setting.values += fmt::format("{}{}", setting.values.empty() ? "" : "|", name);
    if (value == phantom) setting.default_value = name;
  }
  setting.set = [&phantom, names = setting.values](const std::string& text) {
    const auto* const found = std::ranges::find(phantom_names, text, [](const auto& entry) { return entry.first; });
    if (found == phantom_names.end()) throw Error(fmt::format("phantom cannot be \"{}\"; give {}", text, names));
    phantom = found->second;
  };
  return setting;
}

Setting phase_setting(std::optional<double>& phase_rad) {
  return {
      .key = "phase",
      .help = "The delay of the specimen's thickest parts",
      .values = "X",
      .unit = radians,
      .set = [&phase_rad](
                 const std::string& text) { number_setting("phase", "X", "", radians, phase_rad.emplace()).set(text); },
      .default_value = "by phantom"};
}

/// Choosing a board's size chooses its layout.
Setting board_setting(Setting size, BoardLayout layout, BoardSettings& board) {
  if (layout != board.layout) size.default_value.clear();
  size.set = [set_size = size.set, layout, &board](const std::string& text) {
    set_size(text);
    board.layout = layout;
  };
  return size;
}

Setting listed_board_setting(BoardSettings& board) {
  const auto set = [&board](const std::string& text) {
    try {
      board.places = board_places(parse_board(text));
    } catch (const Error& remedy) {
      throw Error(fmt::format("board cannot be \"{}\"; {}", text, remedy.what()));
    }
    board.layout = BoardLayout::listed;
  };
  return {.key = "board",
          .help = "Any other board, such as \"disc 19\" or \"rings 1,8,12\"",
          .values = "BOARD",
          .set = set};
}

}  // namespace

std::vector<Setting> simulation_table(SimulationSettings& settings) {
  std::vector<Setting> table;
  const auto add_group = [&](const char* group, std::initializer_list<Setting> members) {
    for (const Setting& member : members) table.emplace_back(member).group = group;
  };
  Optics& optics = settings.optics;
  BoardSettings& board = settings.board;
  Misalignment& misalignment = settings.misalignment;
  CameraSettings& camera = settings.camera;

  add_group("Scene",
            {number_setting("size", "ROWS COLUMNS", "A frame's size in camera pixels", plain, settings.frame.rows,
                            settings.frame.columns),
             phantom_setting(settings.phantom), phase_setting(settings.phase_rad),
             number_setting("seed", "N", "Chooses the specimen, the aberration and the noise", plain, settings.seed)});
  add_group("Optics",
            {number_setting("wavelength", "X", "The light's wavelength", nm, optics.wavelength_m),
             number_setting("na", "X", "The objective's numerical aperture", plain, optics.numerical_aperture),
             number_setting("magnification", "X", "From the specimen to the camera", plain, optics.magnification),
             number_setting("aberration", "X", "A random wavefront error's RMS", radians, settings.aberration_rad),
             number_setting("defocus", "X", "The specimen's distance from focus", um, settings.defocus_m)});
  add_group("LED board",
            {board_setting(number_setting("leds", "PER_SIDE", "A square grid of LEDs", plain, board.leds_per_side),
                           BoardLayout::grid, board),
             board_setting(
                 number_setting("rings", "N", "Rings round a central LED, in place of the grid", plain, board.rings),
                 BoardLayout::rings, board),
             listed_board_setting(board), number_setting("pitch", "X", "The spacing of the LEDs", mm, board.pitch_m),
             number_setting("height", "X", "From the board to the specimen", mm, board.height_m),
             number_setting("multiplex", "N", "Dark-field LEDs in each frame", plain, board.multiplex)});
  add_group("Misalignment, which the stack does not state",
            {number_setting("shift", "ROW COLUMN", "The board's offset from the axis", mm, misalignment.shift_m.row,
                            misalignment.shift_m.column),
             number_setting("rotation", "X", "The board's rotation", degrees, misalignment.rotation_rad),
             number_setting("height-error", "X", "The error of the board's height", percent, misalignment.height_error),
             number_setting("brightness-scatter", "X", "The spread of the LEDs' brightness", percent,
                            misalignment.brightness_scatter)});
  add_group("Camera",
            {number_setting("camera-pixel", "X", "The side of a pixel", um, optics.camera_pixel_m),
             number_setting("photons", "X", "A pixel's signal through an empty slide", counts, camera.photons),
             number_setting("read-noise", "X", "The read noise's RMS", counts, camera.read_noise),
             number_setting("dark-level", "X", "What a pixel reads in the dark", counts, camera.dark_level),
             number_setting("saturation", "N", "The level at which a pixel clips", counts, camera.saturation),
             {.key = "no-noise", .help = "Leave out shot noise and read noise", .set = [&camera](const std::string&) {
                camera.noise = false;
              }}});
  return table;
}

}  // namespace fpmkit
