#include <fmt/format.h>

#include <algorithm>
#include <ctime>
#include <random>

#include "app/pipeline/export_file.hpp"
#include "benchmarks/suites.hpp"
#include "benchmarks/table.hpp"
#include "io/result_reader.hpp"
#include "io/result_writer.hpp"

namespace fpmkit {
namespace {

namespace fs = std::filesystem;

/// Smooth structure under 1% of noise, which compresses as a real result does.
void write_example(const fs::path& path, Extent extent) {
  const std::unique_ptr<ResultSink> sink = make_result_writer(OutputFile(path));
  sink->begin(extent);
  std::minstd_rand random(1);
  std::uniform_real_distribution<float> noise(-0.017f, 0.017f);
  std::vector<float> wave(extent.rows + extent.columns), amplitude(extent.columns), phase(extent.columns);
  for (std::size_t i = 0; i < wave.size(); ++i) wave[i] = std::sin(0.07f * float(i)) * std::sin(0.011f * float(i));
  for (int row = 0; row < extent.rows; ++row) {
    for (int column = 0; column < extent.columns; ++column) {
      phase[column] = wave[row + column] * wave[column] + noise(random);
      amplitude[column] = 40 * (1 + 0.4f * phase[column] + noise(random));
    }
    sink->write_rows(row, amplitude, phase);
  }
  sink->finish({.optics = {532e-9, 0.1, 6.5e-6, 4}, .extent = extent, .pixel_size_m = 4e-7, .synthetic_na = 0.5});
}

struct Cost {
  double seconds = 0, core_seconds = 0;
};

/// The median cost of making a file, less that of deleting the one before.
Cost cost_of_making(const fs::path& path, const std::function<void()>& make) {
  std::array<Cost, 3> runs;
  for (Cost& run : runs) {
    remove_all(path);
    const std::clock_t start = std::clock();
    run.seconds = seconds_of(make);
    run.core_seconds = double(std::clock() - start) / CLOCKS_PER_SEC;
  }
  std::ranges::sort(runs, {}, &Cost::seconds);
  return runs[1];
}

void write_plainly(const fs::path& path, std::uint64_t byte_count) {
  const std::vector<std::byte> block(1 << 20, std::byte{1});
  OutputFile file(path);
  for (std::uint64_t done = 0; done < byte_count; done += block.size())
    file.write(done, std::span(block).first(std::min<std::uint64_t>(block.size(), byte_count - done)));
  file.commit();
}

void benchmark_reading(const fs::path& path) {
  print_figure("open the result", 1e3 * median_seconds(5, [&] { open_result(path); }), "ms");
  const auto result = open_result(path);
  const Extent tile{std::min(result->extent().rows, 256), std::min(result->extent().columns, 256)};
  const double seconds = median_seconds(99, [&] { result->image(Quantity::phase, 0, whole(tile)); });
  print_figure(fmt::format("read {} x {} pixels", tile.rows, tile.columns), 1e3 * seconds, "ms");
}

}  // namespace

void benchmark_outputs(const fs::path& folder, Extent extent) {
  print_heading(fmt::format("Export of a {} x {} result in the page cache, beside a plain write of as many bytes",
                            extent.rows, extent.columns));
  const fs::path result = folder / "example.h5", plain = folder / "plain";
  write_example(result, extent);
  benchmark_reading(result);
  using enum ExportFormat::Kind;
  for (const ExportFormat& format : export_formats()) {
    for (const bool compress : {false, true}) {
      if (compress && format.kind != ome_tiff && format.kind != ome_zarr) continue;
      const fs::path path = folder / fmt::format("out{}", format.extensions[0]);
      const Cost cost = cost_of_making(path, [&] { export_file(result, path, false, {.compress = compress}); });
      const std::uint64_t byte_count = bytes_under(path);
      remove_all(path);
      const Cost least = cost_of_making(plain, [&] { write_plainly(plain, byte_count); });
      print_figure(
          fmt::format("{}{}, {:.0f} MB", format.name, compress ? " compressed" : "", 1e-6 * double(byte_count)),
          cost.seconds, "s");
      print_figure("  over the plain write", cost.seconds / least.seconds, "x");
      print_figure("  processor time, on all cores", cost.core_seconds, "s");
      print_figure("  over the plain write's", cost.core_seconds / least.core_seconds, "x");
    }
  }
}

}  // namespace fpmkit
