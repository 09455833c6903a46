#include "reconstruction/plan/partition.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "reconstruction/refine/windows.hpp"

namespace fpmkit {
namespace {

/// The host is shared with other programs, and more would not make it faster.
constexpr std::size_t host_band_bytes = 1000'000'000, host_batch_bytes = 800'000'000;
/// No pixel lies in more rows of tiles.
constexpr int least_held_rows = 3;

/// What a job takes of the host whatever its pieces: the program, calibration's sites, strips of the result, a few
/// whole frames, and the report.
std::size_t host_overhead_bytes(const Plan& plan) {
  const std::size_t pupil_side = 2 * plan.shape.reach() + 1;
  const std::size_t site_bytes = std::min(plan.grid.count(), 9) * plan.grid.measured.area() * plan.order.size() * 6;
  return 200'000'000 + site_bytes + 20 * plan.stack.microscope.frame.area() +
         plan.grid.count() * (2 * pupil_side * pupil_side * sizeof(Complex) + 16 * plan.order.size());
}

/// What is left for the pieces: of the free memory, or of a budget after what the job takes anyway.
std::size_t usable_bytes(const Plan& plan, const DeviceInfo& device) {
  constexpr std::size_t gpu_overhead_bytes = 900'000'000;  // the context, the kernels and the front end's buffers
  const auto within = [](std::optional<std::size_t> budget, std::size_t overhead, const char* flag) {
    if (budget && *budget <= overhead) {
      throw Error(fmt::format("not enough memory: this job needs more than {}M whatever its pieces; raise {}",
                              (overhead >> 20) + 1, flag));
    }
    return budget ? *budget - overhead : SIZE_MAX;
  };
  const std::size_t on_host = within(plan.options.memory_bytes, host_overhead_bytes(plan), "--memory");
  if (device.is_host)
    return std::min(on_host, device.free_bytes - std::min(device.free_bytes / 2, host_overhead_bytes(plan))) / 10 * 9;
  return std::min(within(plan.options.gpu_memory_bytes, gpu_overhead_bytes, "--gpu-memory"), device.free_bytes) / 10 *
         9;
}

/// Splits a range into the fewest near-equal parts of at most `most`.
std::vector<TileRange> split(TileRange range, std::size_t most) {
  const std::int64_t parts = divide_up(range.count, int(std::clamp<std::size_t>(most, 1, range.count)));
  std::vector<TileRange> pieces;
  for (std::int64_t i = 0; i < parts; ++i) {
    const int first = int(range.count * i / parts), end = int(range.count * (i + 1) / parts);
    pieces.push_back({range.first + first, end - first});
  }
  return pieces;
}

/// Whole rows of tiles where `most_tiles` allows, else parts of a row.
std::vector<TileRange> split_into_bands(Extent tiles, std::size_t most_tiles) {
  std::vector<TileRange> bands;
  for (const TileRange rows : split({0, tiles.rows}, most_tiles / tiles.columns)) {
    bands.append_range(split({rows.first * tiles.columns, rows.count * tiles.columns}, most_tiles));
  }
  return bands;
}

}  // namespace

Partition partition(const Plan& plan, const DeviceInfo& device) {
  const Extent tiles = plan.grid.extent();
  // The front end makes floats of any frames.
  const std::size_t stack_pixel_bytes =
      plan.order.size() * (plan.options.denoise ? sizeof(float) : pixel_bytes(plan.stack.pixel_type));
  const std::size_t raw_tile_bytes = plan.grid.measured.area() * stack_pixel_bytes,
                    finished_row_bytes = tiles.columns * plan.finished_tile_bytes();
  // The refinement takes the room that the bands and the batch have left.
  const RefinementBytes refining = refinement_bytes(plan);
  const std::size_t least_refining_bytes = refining.modelling + refining.per_window;
  const std::size_t usable = usable_bytes(plan, device),
                    working_bytes = std::max(2 * raw_tile_bytes + plan.tile_bytes(), least_refining_bytes);
  const std::size_t least_bytes = std::min(tiles.rows, least_held_rows) * finished_row_bytes + working_bytes;
  if (least_bytes > usable) {
    throw Error(
        fmt::format("not enough memory: the smallest pieces need {:.2f} GB, and {} has {:.2f} GB for them; allow more, "
                    "or solve a region with --roi{}",
                    1e-9 * least_bytes, device.name, 1e-9 * usable,
                    device.is_host ? " or lower --upsample" : ", or use --device cpu"));
  }

  // Finished tiles stay on the device if that leaves the solve a fair share.
  const bool all_fit = tiles.rows * finished_row_bytes + working_bytes <= usable / 3 * 2;
  const int held_rows =
      all_fit ? tiles.rows
              : std::min(tiles.rows, least_held_rows + int((usable - least_bytes) / 5 / finished_row_bytes));
  Partition pieces{.held_tiles = held_rows * tiles.columns};
  const std::size_t spare_bytes = usable - held_rows * finished_row_bytes - working_bytes;
  std::size_t band_tiles = 1 + spare_bytes / 4 / raw_tile_bytes;
  std::size_t batch_tiles = std::min<std::size_t>(1 + spare_bytes / 2 / plan.tile_bytes(), pieces.held_tiles);
  // A few tiles for each worker even out their different sweep counts.
  const std::size_t wanted_tiles = std::size_t(device.busy_tiles) * (device.is_host ? 4 : 2);
  if (device.is_host) {
    band_tiles = std::min(band_tiles, std::max<std::size_t>(host_band_bytes / raw_tile_bytes, wanted_tiles));
    batch_tiles = std::min(
        {batch_tiles, wanted_tiles, std::max<std::size_t>(host_batch_bytes / plan.tile_bytes(), device.busy_tiles)});
  }
  // Small bands let the solve start early, unless each band would decode the same blocks again.
  const std::size_t block_rows =
      divide_up<std::size_t>(2 * std::size_t(plan.stack.rows_per_block), plan.grid.measured.rows);
  band_tiles =
      std::min(band_tiles, tiles.columns * std::max(divide_up<std::size_t>(wanted_tiles, tiles.columns), block_rows));

  std::size_t largest_band = 0, largest_batch = 0;
  for (const TileRange range : split_into_bands(tiles, band_tiles)) {
    const auto& [region, batches] =
        pieces.bands.emplace_back(Partition::Piece{plan.grid.measured_region(range), split(range, batch_tiles)});
    largest_band = std::max(largest_band, region.extent().area() * stack_pixel_bytes);
    largest_batch = std::max(largest_batch, batches.back().count * plan.tile_bytes());
  }
  const std::size_t room_bytes =
      std::max(std::min<std::size_t>(pieces.bands.size(), 2) * largest_band + largest_batch, least_refining_bytes);
  pieces.peak_bytes = held_rows * finished_row_bytes + room_bytes;
  if (is_refined(plan)) {
    pieces.windows_at_once =
        int(std::min<std::size_t>((room_bytes - refining.modelling) / refining.per_window, device.busy_tiles));
  }
  return pieces;
}

}  // namespace fpmkit
