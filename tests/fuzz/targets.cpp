// Each target may accept its input or refuse it with an Error. Anything else is a finding.

#include <algorithm>
#include <cstdlib>
#include <map>
#include <sstream>

#include "app/pipeline/batch/stack_list.hpp"
#include "app/pipeline/input.hpp"
#include "io/hdf5/writer.hpp"
#include "io/images/numbered_names.hpp"
#include "io/recording.hpp"
#include "io/setup/lighting.hpp"
#include "reconstruction/core/memory_stack.hpp"
#include "tests/support/temporary_folder.hpp"

namespace fpmkit {
namespace {

namespace fs = std::filesystem;

const TemporaryFolder folder;

void use_setup(Setup setup) {
  // The fuzzer must not choose which files are opened.
  for (const SetupSpec& spec : setup_table()) {
    if (spec.names_file) setup.erase(std::string(spec.key));
  }
  setup = overlaid({}, setup);
  expected_frame_count(setup);
  placed_leds(stated_led_list(setup), setup);
}

void fuzz_profile(const std::string& text) { use_setup(parse_profile(text).setup); }

/// Lines of a key, a space and its value.
void fuzz_setup(const std::string& text) {
  Setup setup;
  std::istringstream lines(text);
  for (std::string key; lines >> key >> std::ws;) std::getline(lines, setup[key]);
  use_setup(setup);
}

void fuzz_leds(const std::string& text) {
  const LedList list = parse_led_list(text);
  frames_of(placed_leds(list, {}));
}

void fuzz_names(const std::string& text) {
  std::vector<fs::path> files;
  for (const fs::path path : parse_stack_list(text)) {
    if (path.has_filename()) files.push_back(path.filename());
  }
  if (files.empty()) return;
  const std::vector<fs::path> before = files;
  sort_naturally(files);
  if (!std::ranges::is_permutation(files, before)) std::abort();
  find_missing_names(files);
  name_pattern(files[0]);
}

void open_and_read(const fs::path& path, const Setup& setup) {
  // Named, since clang leaks the temporaries of a loop's range if that throws.
  const Capture capture = open_input({.paths = {path}, .setup = setup}, {.memory_bytes = 1 << 28});
  for (const auto& channel : capture.channels) {
    const Extent frame = channel->info().microscope.frame;
    const Extent corner{std::min(frame.rows, 16), std::min(frame.columns, 16)};
    read_image(*channel, 0, whole(corner));
    read_image(*channel, channel->info().frame_count() - 1,
               {frame.rows - corner.rows, frame.columns - corner.columns, corner.rows, corner.columns});
  }
}

/// TIFF, PNG, BMP and MAT, with their metadata.
void fuzz_file(const std::string& bytes) {
  write_file(folder / "input", bytes);
  const auto frames = open_frames(folder / "input", {.memory_bytes = 1 << 28});
  std::vector<std::byte> pixel(pixel_bytes(frames->info().pixel_type));
  const auto [rows, columns] = frames->info().extent;
  frames->read(frames->info().count - 1, frames->info().planes - 1, {rows - 1, columns - 1, 1, 1}, pixel);
  open_and_read(folder / "input", {});
}

/// Mutated HDF5 bytes would test HDF5 itself. So each line describes an array of a sound file: its name, its shape, an
/// equals sign and values that repeat.
void fuzz_layout(const std::string& text) {
  constexpr double most_values = 1 << 14;
  hdf5::Writer file(OutputFile(folder / "input.h5", {.force = true}));
  std::istringstream lines(text);
  for (std::string line, name; std::getline(lines, line);) {
    std::istringstream words(line);
    if (!(words >> name)) continue;
    if (name.ends_with('/')) {
      file.add_group(name);
      continue;
    }
    hdf5::Shape shape;
    double count = 1;
    for (std::uint16_t length = 0; shape.size() < 5 && words >> length; count *= length) shape.push_back(length);
    words.clear();
    std::vector<double> given;
    for (std::string word; words >> word;) {
      if (word != "=") given.push_back(std::strtod(word.c_str(), nullptr));
    }
    if (count > most_values || given.empty()) continue;
    std::vector<double> values(std::size_t(count), 0);
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = given[i % given.size()];
    file.add_array(name, values, shape);
  }
  file.commit();
  open_and_read(folder / "input.h5", {});
}

using Target = void (*)(const std::string&);

Target chosen_target() {
  const std::map<std::string, Target> targets{{"profile", fuzz_profile}, {"setup", fuzz_setup},
                                              {"leds", fuzz_leds},       {"names", fuzz_names},
                                              {"file", fuzz_file},       {"layout", fuzz_layout}};
  const char* const name = std::getenv("FPMKIT_FUZZ_TARGET");
  return targets.at(name ? name : "");
}

}  // namespace
}  // namespace fpmkit

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t count) {
  static const auto target = fpmkit::chosen_target();
  try {
    target({bytes, bytes + count});
  } catch (const fpmkit::Error&) {
    return 0;
  }
  return 0;
}
