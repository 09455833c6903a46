#include "reconstruction/reconstruct.hpp"

#include <algorithm>
#include <functional>
#include <future>

#include "reconstruction/front_end/clean_stack.hpp"
#include "reconstruction/plan/partition.hpp"
#include "reconstruction/refine/refine.hpp"
#include "reconstruction/solve/glimpses.hpp"
#include "reconstruction/solve/report.hpp"
#include "reconstruction/solve/solve_pool.hpp"
#include "reconstruction/stitch/drift.hpp"

namespace fpmkit {
namespace {

constexpr double solving_share = 0.92, share_before_writing = 0.95;
constexpr int samples_per_strip = 1 << 22;

std::vector<SolvedTile> solve_tiles(const Plan& plan, const Partition& pieces, const FrameSource& source,
                                    Backend& backend, Workspace& workspace, TileShelf& shelf,
                                    const Progress& progress) {
  // Only work that overlaps other work gets a thread, and with it a stream on the GPU.
  const auto load = [&](std::size_t band) {
    return std::async(band == 0 ? std::launch::deferred : std::launch::async, &Backend::load, &backend,
                      std::cref(source), pieces.bands[band].region, progress.stop);
  };
  std::vector<SolvedTile> solved;
  Glimpses glimpses(plan, progress);
  progress.update("reading", 0);
  std::future<std::unique_ptr<Band>> next = load(0);
  for (std::size_t i = 0; i < pieces.bands.size(); ++i) {
    const std::unique_ptr<Band> band = next.get();
    if (i + 1 < pieces.bands.size()) next = load(i + 1);
    for (const TileRange tiles : pieces.bands[i].batches) {
      const auto on_sweep = [&](const SweepState& state) {
        progress.update("solving", solving_share * (tiles.first + state.done * tiles.count) / plan.grid.count());
        glimpses.offer(tiles, state);
      };
      shelf.make_room(tiles);
      const bool pooled = backend.pool != nullptr && tiles.count == plan.grid.count();
      std::ranges::move(pooled ? backend.pool->solve(backend, plan, workspace, *band, progress.part(0, solving_share))
                               : solve_batch(plan, workspace, *band, tiles, on_sweep),
                        std::back_inserter(solved));
      shelf.keep(tiles);
    }
  }
  return solved;
}

/// Fetches the tiles for a strip from this row of the output on, and returns how many rows they allow.
int fetch_strip(const Plan& plan, TileShelf& shelf, int row) {
  const Extent extent = plan.output_extent();
  const int rows = std::clamp(samples_per_strip / extent.columns, 1, extent.rows - row);
  const int top_px = row / plan.upsample, end_px = divide_up(row + rows, plan.upsample);
  const int held_px =
      shelf.fetch_top_of({plan.region.row + top_px, plan.region.column, end_px - top_px, plan.region.columns});
  return std::min(rows, (top_px + held_px) * plan.upsample - row);
}

/// Has the workspace work out each run of items whose tiles it can hold together. They come in the order of their rows.
template <class Item, class Tiles, class Work>
auto in_held_runs(const Plan& plan, TileShelf& shelf, std::span<const Item> items, const Tiles& tiles_of,
                  const Work& work) {
  const int columns = plan.grid.extent().columns;
  decltype(work(items)) outcomes;
  for (auto first = items.begin(), end = first; first != items.end(); first = end) {
    TileRange held{tiles_of(*first).first / columns * columns, 0};
    for (; end != items.end() && tiles_of(*end).second < held.first + shelf.capacity(); ++end) {
      held.count = std::max(held.count, tiles_of(*end).second + 1 - held.first);
    }
    shelf.fetch(held);
    outcomes.append_range(work(std::span(first, end)));
  }
  return outcomes;
}

void write_strips(const Plan& plan, Workspace& workspace, TileShelf& shelf,
                  std::span<const PhaseCorrection> corrections, ResultSink& sink, const Progress& progress) {
  const Extent extent = plan.output_extent();
  std::vector<float> buffers[2];
  std::future<void> writing;
  Extent strip{0, extent.columns};
  for (int row = 0, turn = 0; row < extent.rows; row += strip.rows, ++turn) {
    progress.update("writing", share_before_writing + (1 - share_before_writing) * row / extent.rows);
    strip.rows = fetch_strip(plan, shelf, row);
    std::vector<float>& buffer = buffers[turn % 2];
    buffer.resize(2 * strip.area());
    const std::span amplitude = std::span(buffer).first(strip.area()), phase = std::span(buffer).last(strip.area());
    workspace.blend(corrections, row, strip.rows);
    workspace.fetch(amplitude, phase);
    if (writing.valid()) writing.get();
    const bool is_last = row + strip.rows == extent.rows;
    writing = std::async(is_last ? std::launch::deferred : std::launch::async,
                         [=, &sink] { sink.write_rows(row, amplitude, phase); });
  }
  writing.get();
}

}  // namespace

std::vector<PhaseCorrection> match_tiles(const Plan& plan, Workspace& workspace, TileShelf& shelf,
                                         const PhaseRefinement* refinement) {
  const std::vector<Seam> seams = find_seams(plan.grid);
  const std::vector<SeamFit> fits = in_held_runs<Seam>(
      plan, shelf, seams, [](const Seam& seam) { return std::pair(seam.first_tile, seam.second_tile); },
      std::bind_front(&Workspace::compare, &workspace));
  std::vector<Patch> patches = in_held_runs<Patch>(
      plan, shelf, lay_patches(plan.grid, plan.region),
      [](const Patch& patch) { return std::pair(patch.tile, patch.tile); },
      std::bind_front(&Workspace::measure, &workspace));
  std::vector<PhaseCorrection> corrections = match_phases(plan.grid, seams, fits);
  if (plan.options.filter) damp_drift(plan.grid, seams, fits, patches, corrections);
  if (refinement != nullptr) refinement->run(workspace, shelf, corrections, patches);
  level_background(plan.grid, patches, plan.options.flatten, corrections);
  return corrections;
}

Report reconstruct(const FrameSource& raw, const Options& options, Backend& backend, ResultSink& sink,
                   const Progress& progress, Evidence evidence) {
  const std::unique_ptr<CleanStack> clean = open_front_end(raw, options, progress.stop);
  const FrameSource& source = clean ? *clean : raw;
  const DeviceInfo device = backend.info();
  const Plan plan = make_plan(source.info(), options, device.largest_tile);
  const Partition pieces = partition(plan, device);
  const std::unique_ptr<Workspace> workspace = backend.open(plan, pieces.held_tiles);
  TileShelf shelf(plan, *workspace, pieces.held_tiles);
  sink.begin(plan.output_extent());
  std::vector<SolvedTile> tiles = solve_tiles(plan, pieces, source, backend, *workspace, shelf, progress);
  const std::vector<PhaseCorrection> corrections = [&] {
    if (!is_refined(plan)) return match_tiles(plan, *workspace, shelf);
    const Windows windows(plan, tiles);
    const PhaseRefinement refinement{windows, source, std::min(pieces.windows_at_once, windows.grid().count()),
                                     progress.part(solving_share, share_before_writing)};
    return match_tiles(plan, *workspace, shelf, &refinement);
  }();
  Report report = make_report(plan, std::move(tiles), device.name + ", " + workspace->method());
  report.evidence = std::move(evidence);
  write_strips(plan, *workspace, shelf, corrections, sink, progress);
  progress.update("writing", 1);
  sink.finish(report);
  return report;
}

}  // namespace fpmkit
