#include <fmt/format.h>

#include <ranges>

#include "app/pipeline/export_file.hpp"
#include "benchmarks/run_program.hpp"
#include "benchmarks/suites.hpp"
#include "benchmarks/table.hpp"
#include "benchmarks/verbs/floor.hpp"
#include "benchmarks/verbs/job.hpp"
#include "io/result_reader.hpp"
#include "io/stack_reader.hpp"
#include "reconstruction/core/memory_stack.hpp"
#include "tests/support/input_files/input_files.hpp"

namespace fpmkit {
namespace {

namespace fs = std::filesystem;

Words operator+(Words words, const Words& more) {
  words.append_range(more);
  return words;
}

/// Of a stack that `fpmkit simulate` makes with these flags.
struct Shape {
  std::string name;
  Words simulation;
  Words eight_bit_setup;  ///< if there is one, the frames are saved as 8-bit TIFFs, which need it
};

const std::vector<Shape>& shapes() {
  static const std::vector<Shape> all{
      {"small", {"--size=128,128", "--leds=15"}},
      {"odd", {"--size=301,437", "--leds=9"}},
      {"rings", {"--size=400,400", "--board=rings 1,8,12,16,24,32"}},
      {"high-na", {"--size=512,512", "--na=0.4", "--magnification=20", "--pitch=8mm", "--height=50mm"}},
      {"8-bit",
       {"--size=1080,1440", "--leds=8", "--pitch=8mm", "--height=180mm", "--camera-pixel=3.45um", "--magnification=3",
        "--photons=200", "--read-noise=1", "--dark-level=4", "--saturation=255"},
       {"--board=8x8", "--pitch=8mm", "--height=180mm", "--pixel=3.45um", "--magnification=3", "--na=0.1",
        "--wavelength=532nm"}},
      {"scmos", {"--size=2160,2560", "--board=disc 19"}},
      {"reference", {"--size=2048,2048", "--leds=19"}}};
  return all;
}

fs::path saved_in_eight_bits(const fs::path& stack) {
  const auto source = open_stack(stack);
  fs::path folder = stack.parent_path() / "frames";
  create_directory(folder);
  for (int frame = 0; frame < source->info().frame_count(); ++frame) {
    const Image<float> image = read_image(*source, frame, whole(source->info().microscope.frame));
    const Picture picture{image.extent, 1, 8, {image.pixels.begin(), image.pixels.end()}};
    save_tiff(folder / fmt::format("{}.tif", frame), {&picture, 1});
  }
  return folder;
}

/// Times jobs on one shape and one device, and prints a row for each.
class Rows {
 public:
  Rows(fs::path folder, const Shape& shape, const std::string& device)
      : folder_(std::move(folder)),
        shape_(shape),
        device_{"--device=" + device},
        rates_(measure_rates(device != "cpu")) {
    print_heading(fmt::format("Whole processes on {}, in seconds: {}", device, fmt::join(shape.simulation, " ")));
    print_figure("a copy in memory", 1e-9 * rates_.bytes_per_s, "GB/s");
    print_figure("multiply-adds", 1e-9 * rates_.operations_per_s, "Gflop/s");
  }

  void print_all() {
    const VerbJob simulate = simulation("stack.h5");
    print("simulate", simulate);
    const StackInfo stack = open_stack(simulate.output)->info();
    const Words flags = device_ + shape_.eight_bit_setup;
    const fs::path input = shape_.eight_bit_setup.empty() ? simulate.output : saved_in_eight_bits(simulate.output);
    const fs::path copy = folder_ / "copy.h5", profile = folder_ / "profile.toml", result = folder_ / "result.h5";

    print("inspect", {"inspect", {input}, {}, flags}, stack);
    print("import", {"import", {input}, copy, shape_.eight_bit_setup}, stack);
    print("denoise", {"denoise", {input}, copy, flags}, stack);
    print("calibrate", {"calibrate", {input}, profile, flags}, stack);
    const std::pair<const char*, Words> variants[] = {
        {"reconstruct: one sweep, unwrapping and stitching",
         {"--iterations=1", "--refine=off", "--calibrate=off", "--denoise=off"}},
        {"reconstruct without denoising", {"--denoise=off"}},
        {"reconstruct without calibration", {"--calibrate=off"}},
        {"reconstruct without refinement", {"--refine=off"}},
        {"reconstruct", {}}};
    for (const auto& [name, choices] : variants) print(name, {"reconstruct", {input}, result, flags + choices}, stack);
    for (const ExportFormat& format : export_formats()) {
      print(fmt::format("export as {}", format.name),
            {"export", {result}, folder_ / fmt::format("export{}", format.extensions[0])});
    }
    print("batch of this one stack", {"batch", {input}, folder_ / "batch", flags}, stack);

    print("reconstruct, four LEDs to a frame",
          {"reconstruct", {simulated("shared.h5", {"--multiplex=4"})}, result, device_}, stack);
    const std::vector colours{simulated("red.h5", {"--wavelength=630nm"}), simulate.output,
                              simulated("blue.h5", {"--wavelength=470nm"})};
    print("reconstruct in colour", {"reconstruct", colours, result, device_}, stack);
  }

 private:
  VerbJob simulation(const char* name, const Words& flags = {}) const {
    return {"simulate", {}, folder_ / name, shape_.simulation + device_ + flags + Words{"--phantom=tissue"}};
  }

  fs::path simulated(const char* name, const Words& flags) const {
    const VerbJob job = simulation(name, flags);
    run_fpmkit(job.words());
    return job.output;
  }

  /// Of a job that has just been done.
  static Work least_work(const VerbJob& job, const StackInfo& stack) {
    if (job.verb == "calibrate") return least_calibration(stack);
    Work work{.bytes = job.output.empty() ? 0 : double(bytes_under(job.output))};
    // A simulated stack's file also holds its truth, which is not read.
    const double frame_bytes = double(stack.frame_count() * stack.microscope.frame.area() * sizeof(std::uint16_t));
    for (const fs::path& input : job.inputs)
      work.bytes +=
          job.verb == "export" ? double(bytes_under(input)) : std::min(frame_bytes, double(bytes_under(input)));
    if (job.verb != "reconstruct" && job.verb != "batch") return work;
    const auto result =
        open_result(job.verb == "batch" ? job.output / job.inputs[0].filename().replace_extension(".h5") : job.output);
    for (const Report& report : result->reports()) work.operations += solve_operations(stack, report);
    return work;
  }

  void print(std::string_view name, const VerbJob& job, const StackInfo& stack = {}) const {
    const InterfaceSeconds seconds = time_interfaces(job);
    const double floor_s = rates_.floor_s(least_work(job, stack));
    std::vector<TableCell> cells;
    for (const auto [interface, taken] : std::views::zip(interface_names, seconds)) cells.push_back({interface, taken});
    cells.insert(cells.end(), {{"floor", floor_s}, {"CLI/floor", seconds[0].value_or(NAN) / floor_s}});
    print_row(name, cells);
  }

  fs::path folder_;
  const Shape& shape_;
  Words device_;
  Rates rates_;
};

}  // namespace

std::vector<std::string> verb_shape_names() {
  return {std::from_range, shapes() | std::views::transform(&Shape::name)};
}

void benchmark_verbs(const fs::path& folder, const std::string& shape, const std::string& device) {
  Rows(folder, *std::ranges::find(shapes(), shape, &Shape::name), device).print_all();
  fs::remove_all(folder);
}

}  // namespace fpmkit
