#include <fmt/format.h>
#include <tbb/global_control.h>
#include <tbb/parallel_for.h>

#include <ctime>
#include <random>

#include "benchmarks/suites.hpp"
#include "benchmarks/table.hpp"
#include "io/pixels/raw_file.hpp"
#include "io/recording.hpp"
#include "io/stack_writer.hpp"
#include "tests/support/input_files/input_files.hpp"

namespace fpmkit {
namespace {

namespace fs = std::filesystem;
constexpr std::size_t page_bytes = 4096;

/// Shot noise of 3 counts on a ramp, which compresses about as real frames do.
std::vector<Picture> make_pictures(Extent extent, int count, int bits) {
  std::minstd_rand random(1);
  Picture picture{extent, 1, bits};
  picture.values.resize(extent.area());
  for (std::size_t i = 0; i < extent.area(); ++i)
    picture.values[i] = std::uint16_t(i % extent.columns / 16 % 200 + random() % 11);
  return {std::size_t(count), picture};
}

struct LoadingCost {
  double seconds = INFINITY, processor_seconds = INFINITY;

  void keep_least(const std::function<void()>& work) {
    const std::clock_t start = std::clock();
    seconds = std::min(seconds, seconds_of(work));
    processor_seconds = std::min(processor_seconds, double(std::clock() - start) / CLOCKS_PER_SEC);
  }
};

/// Each frame goes to its own place in a buffer whose pages are already there, as it does on its way to a device.
void load(const fs::path& path, std::span<std::byte> memory) {
  const std::shared_ptr<const Frames> frames = open_frames(path);
  const FramesInfo& info = frames->info();
  const std::size_t bytes = info.extent.area() * pixel_bytes(info.pixel_type);
  tbb::parallel_for(0, info.count,
                    [&](int i) { frames->read(i, 0, whole(info.extent), memory.subspan(i * bytes, bytes)); });
}

/// All of a file, or of a folder's files, into the same buffer on as many threads.
void read_bytes(const fs::path& path, std::size_t pieces, std::span<std::byte> memory) {
  std::vector<fs::path> files{path};
  if (is_directory(path)) files.assign(fs::directory_iterator(path), {});
  const std::size_t per_file = pieces / files.size();
  // Whole pages are the fastest read.
  const std::size_t start = page_bytes - reinterpret_cast<std::uintptr_t>(memory.data()) % page_bytes;
  tbb::parallel_for(0uz, pieces, [&](std::size_t i) {
    const RawFile file(files[i / per_file]);
    const std::size_t bytes = file.size() / per_file / page_bytes * page_bytes;
    file.read(i % per_file * bytes, memory.subspan(start + i * bytes, bytes));
  });
}

void write_exchange(const fs::path& path, const std::vector<Picture>& pictures) {
  const Microscope microscope{{532e-9, 0.1, 6.5e-6, 4}, {pictures.size(), {{}, 0.07}}, pictures[0].extent};
  StackWriter writer{OutputFile(path), microscope};
  for (const Picture& picture : pictures) writer.append(picture.values);
  writer.finish();
}

}  // namespace

void benchmark_inputs(const fs::path& scratch, Extent frame) {
  using Write = std::function<void(const fs::path&, const std::vector<Picture>&)>;
  const auto folder_of = [](const char* extension,
                            const std::function<void(const fs::path&, const Picture&)>& write) -> Write {
    return [=](const fs::path& folder, const std::vector<Picture>& pictures) {
      create_directory(folder);
      tbb::parallel_for(0, int(pictures.size()),
                        [&](int i) { write(folder / fmt::format("{}.{}", i, extension), pictures[i]); });
    };
  };
  const auto tiffs = [&](const TiffStyle& style) {
    return folder_of("tif",
                     [=](const fs::path& path, const Picture& picture) { save_tiff(path, {&picture, 1}, style); });
  };
  const auto mat = [](MatStyle style) -> Write {
    return [=](const fs::path& path, const std::vector<Picture>& pictures) {
      save_mat(path, {mat_frames("data", pictures)}, style);
    };
  };
  struct Format {
    const char* name;
    int bits;
    Write write;
    bool is_compressed = false;
  };
  const std::vector<Format> formats{
      {"HDF5", 16, write_exchange},
      {"folder of 16-bit TIFFs", 16, tiffs({})},
      {"folder of 8-bit TIFFs", 8, tiffs({})},
      {"folder of 8-bit BMPs", 8, folder_of("bmp", save_bmp)},
      {"multi-page BigTIFF", 16,
       [](const fs::path& path, const std::vector<Picture>& all) { save_tiff(path, all, {.mode = "w8"}); }},
      {"MAT 5", 16, mat(MatStyle::plain)},
      {"MAT 7.3", 16, mat(MatStyle::hdf5)},
      {"folder of deflated TIFFs", 16, tiffs({.compression = 8}), true},
      {"folder of PNGs", 16, folder_of("png", save_png), true},
      {"compressed MAT 7.3", 16, mat(MatStyle::compressed_hdf5), true},
      {"compressed MAT 5", 16, mat(MatStyle::compressed), true}};

  const int threads = tbb::this_task_arena::max_concurrency(), count = std::max(12, 2 * threads);
  print_heading(fmt::format("Opening and loading {} frames of {} x {} from the page cache, on {} threads", count,
                            frame.rows, frame.columns, threads));
  std::vector<std::byte> memory(count * (2 * frame.area() + (1 << 20)));
  for (const auto& [name, bits, write, is_compressed] : formats) {
    const fs::path path = scratch / "input";
    write(path, make_pictures(frame, count, bits));
    LoadingCost loading, baseline;
    for (int run = 0; run < (is_compressed ? 2 : 15); ++run) {
      loading.keep_least([&] { load(path, memory); });
      const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, is_compressed ? 1 : threads);
      baseline.keep_least([&] { is_compressed ? load(path, memory) : read_bytes(path, count, memory); });
    }
    print_figure(name, 1e-6 * count * double(frame.area()) / loading.seconds, "Mpixel/s");
    if (is_compressed) {
      print_figure("  speed against one thread", baseline.seconds / loading.seconds, "x");
    } else {
      print_figure("  time against reading its bytes", loading.seconds / baseline.seconds, "x",
                   Target{Target::at_most, 1.5});
      print_figure("  processor time against the same", loading.processor_seconds / baseline.processor_seconds, "x");
    }
    remove_all(path);
  }
}

}  // namespace fpmkit
