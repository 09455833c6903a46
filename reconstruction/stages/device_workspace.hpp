#pragma once

#include "reconstruction/stages/device_batch.hpp"
#include "reconstruction/stages/device_refiner.hpp"
#include "reconstruction/stages/tables.hpp"

namespace fpmkit {

template <class Device>
class DeviceWorkspace final : public Workspace {
 public:
  DeviceWorkspace(Device& device, const Plan& plan, int held_tiles)
      : sweeper_(device.make_sweeper(plan.shape, plan.options)),
        basis_(upload(device, zernike_basis(plan.shape))),
        pixel_order_(upload(device, pixel_order(*sweeper_, plan.shape))),
        starts_(upload(device, tile_starts(plan.grid))),
        row_spans_(upload(device, tile_spans(plan.grid.row_starts, plan.grid.measured.rows))),
        column_spans_(upload(device, tile_spans(plan.grid.column_starts, plan.grid.measured.columns))),
        fields_(device.template allocate<Polar>(held_tiles * plan.finished_tile_bytes() / sizeof(Polar))),
        shared_{
            device,
            plan,
            plan.shape,
            *sweeper_,
            basis_.get(),
            pixel_order_.get(),
            {fields_.get(), starts_.get(), plan.grid.extent(), plan.grid.measured, plan.grid.margin, plan.upsample}} {
    shared_.shape.strip = sweeper_->strip(plan.shape.spectrum_side);
  }

  std::string method() const override { return sweeper_->name(); }

  std::unique_ptr<TileBatch> start(std::span<const TileInput> tiles, std::span<const Exposure> exposures) override {
    return std::make_unique<DeviceBatch<Device>>(shared_, tiles, exposures);
  }

  void hold_from(int first_tile) override { shared_.mosaic.first_tile = first_tile; }
  void copy_tiles_out(int first_tile, std::span<std::byte> bytes) override {
    shared_.device.copy_out(bytes.data(), &shared_.mosaic.at(first_tile, {}), bytes.size());
  }
  void copy_tiles_in(int first_tile, std::span<const std::byte> bytes) override {
    shared_.device.copy_in(&shared_.mosaic.at(first_tile, {}), bytes.data(), bytes.size());
  }

  void hand_over(TileRange tiles, Workspace& other) const override {
    const MosaicView& mosaic = shared_.mosaic;
    shared_.device.copy_within(dynamic_cast<DeviceWorkspace&>(other).fields_.get(), &mosaic.at(tiles.first, {}),
                               tiles.count * mosaic.samples().area() * sizeof(Polar));
    shared_.device.finish();
  }

  std::vector<SeamFit> compare(std::span<const Seam> seams) override {
    Device& device = shared_.device;
    Grid largest{.groups = int(seams.size())};
    for (const Seam& seam : seams) {
      largest.rows = larger(largest.rows, seam.region.rows);
      largest.columns = larger(largest.columns, seam.region.columns);
    }
    const auto fits = device.template allocate<SeamFit>(seams.size());
    compare_seams(device, shared_.mosaic, upload(device, seams).get(), largest, fits.get());
    return download(device, fits.get(), seams.size());
  }

  std::vector<Patch> measure(std::span<const Patch> patches) override {
    const auto buffer = upload(shared_.device, patches);
    measure_patches(shared_.device, shared_.mosaic, buffer.get(), int(patches.size()));
    return download(shared_.device, buffer.get(), patches.size());
  }

  std::unique_ptr<Refiner> make_refiner(const WindowShape& shape, int windows) override {
    const BlendView spans{.row_spans = row_spans_.get(), .column_spans = column_spans_.get()};
    return std::make_unique<DeviceRefiner<Device>>(shared_.device, shared_.plan, shared_.mosaic, spans, shape, windows);
  }

  void add_phase(const Image<float>& cells_rad, int cell_px) override {
    const TileGrid& grid = shared_.plan.grid;
    added_rad_ = upload(shared_.device, cells_rad.pixels);
    added_ = {added_rad_.get(), cells_rad.extent, {grid.row_starts.front(), grid.column_starts.front()}, cell_px};
  }

  void blend(std::span<const PhaseCorrection> corrections, int first_row, int rows) override {
    Device& device = shared_.device;
    const Plan& plan = shared_.plan;
    const Region samples{plan.region.row * plan.upsample + first_row, plan.region.column * plan.upsample, rows,
                         plan.output_extent().columns};
    blended_area_ = samples.extent().area();
    blended_ = device.template allocate<float>(2 * blended_area_);
    blend_tiles(device, shared_.mosaic,
                {upload(device, corrections).get(), row_spans_.get(), column_spans_.get(), samples, blended_.get(),
                 blended_.get() + blended_area_});
    if (added_rad_) add_smooth_phase(device, added_, plan.upsample, samples, blended_.get() + blended_area_);
    device.finish();
  }

  void fetch(std::span<float> amplitude, std::span<float> phase) override {
    shared_.device.copy_out(amplitude.data(), blended_.get(), blended_area_ * sizeof(float));
    shared_.device.copy_out(phase.data(), blended_.get() + blended_area_, blended_area_ * sizeof(float));
  }

 private:
  std::unique_ptr<Sweeper> sweeper_;
  BufferOf<Device, float> basis_;
  BufferOf<Device, GridPixel> pixel_order_;
  BufferOf<Device, Index> starts_;
  BufferOf<Device, TileSpan> row_spans_, column_spans_;
  BufferOf<Device, Polar> fields_;
  WorkspaceView<Device> shared_;
  BufferOf<Device, float> added_rad_;
  PhaseCells added_;
  BufferOf<Device, float> blended_;
  std::size_t blended_area_ = 0;
};

}  // namespace fpmkit
