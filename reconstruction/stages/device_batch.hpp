#pragma once

#include <algorithm>
#include <functional>
#include <numeric>

#include "reconstruction/backend.hpp"
#include "reconstruction/plan/rounds.hpp"
#include "reconstruction/stages/between_sweeps.hpp"
#include "reconstruction/stages/deposit.hpp"
#include "reconstruction/stages/noise_filter.hpp"
#include "reconstruction/stages/staged_steps.hpp"
#include "reconstruction/stages/unwrap.hpp"

namespace fpmkit {

/// What the bands and batches of one workspace share.
template <class Device>
struct WorkspaceView {
  Device& device;
  const Plan& plan;
  TileShape shape;  ///< the plan's, with the sweeper's strips
  Sweeper& sweeper;
  const float* basis;
  const GridPixel* pixel_order;
  MosaicView mosaic;
};

template <class Device>
class DeviceBatch final : public TileBatch {
 public:
  DeviceBatch(const WorkspaceView<Device>& shared, std::span<const TileInput> tiles,
              std::span<const Exposure> exposures)
      : shared_(shared), device_(shared.device), tiles_(int(tiles.size())), slots_(exposures.size()) {
    const TileShape& shape = shared.shape;
    inputs_ = upload(device_, tiles);
    exposures_ = upload(device_, exposures);
    find_rounds(exposures);
    view_ = BatchView{.shape = shape,
                      .spectra = make(spectra_, tiles_ * shape.spectrum_area()),
                      .pupils = make_zeroed(pupils_, tiles_ * shape.grid_area()),
                      .codes = make(codes_, slots_ * shape.camera_area()),
                      .exposures = exposures_.get(),
                      .updates = make(updates_, slots_),
                      .fits = make_zeroed(fits_, slots_),
                      .controls = make(controls_, tiles_),
                      .active = make(active_, tiles_),
                      .unmeasured_rows = shared.plan.grid.margin.row};
    make_zeroed(rim_fits_, slots_);
    make_zeroed(previous_, tiles_ * shape.spectrum_area());
    make(models_, tiles_ * pupil_samples());
    make(summaries_, tiles_);

    const TileGrid& grid = shared.plan.grid;
    const CutView cut{
        inputs_.get(), tiles_, {grid.margin.row, grid.margin.column, grid.measured.rows, grid.measured.columns}};
    encode_frames(device_, cut, shared.pixel_order, view_);
    seed_spectra(device_, cut, view_);
  }

  std::vector<TileFit> sweep(std::span<const TileControl> controls, SweepScope scope) override {
    std::vector<int> active;
    for (int tile = 0; tile < tiles_; ++tile) {
      if (controls[tile].active) active.push_back(tile);
    }
    view_.steps = scope.steps;
    view_.rim_fits = scope.probe_rim ? rim_fits_.get() : nullptr;
    begin(controls, active);
    if (!last_active_.empty()) {
      std::vector<int> moving = active;
      std::ranges::set_difference(last_active_, active, std::back_inserter(moving));
      if (moving.size() > active.size()) device_.copy_in(active_.get(), moving.data(), moving.size() * sizeof(int));
      apply_momentum(device_, view_, int(moving.size()), scope.reach, previous_.get());
      std::swap(spectra_, previous_);
      view_.spectra = spectra_.get();
    }
    last_active_ = active;
    prepare_updates(device_, view_, shared_.plan.resting);
    sweep_lone_leds();
    sweep_shared_frames();
    learn_exposures(device_, view_);
    summarise_tiles(device_, view_, shared_.basis, models_.get(), summaries_.get());

    const std::vector<TileFit> summaries = download(device_, summaries_.get(), active.size());
    std::vector<TileFit> fits(tiles_);
    for (std::size_t i = 0; i < active.size(); ++i) fits[active[i]] = summaries[i];
    return fits;
  }

  std::vector<Exposure> exposures() override { return download(device_, exposures_.get(), slots_); }
  void set_exposures(std::span<const Exposure> exposures) override {
    device_.copy_in(exposures_.get(), exposures.data(), exposures.size_bytes());
    find_rounds(exposures);
  }
  std::vector<Fit> fits() override { return download(device_, fits_.get(), slots_); }
  std::vector<float> errors() override {
    const auto errors = device_.template allocate<float>(slots_);
    gather_errors(device_, view_, tiles_, errors.get());
    return download(device_, errors.get(), slots_);
  }
  std::vector<RimFit> rim_fits() override { return download(device_, rim_fits_.get(), slots_); }

  std::vector<Polar> glimpse(int upsample) override {
    MosaicView mosaic = shared_.mosaic;
    mosaic.upsample = upsample;
    mosaic.first_tile = 0;
    const std::size_t count = tiles_ * mosaic.samples().area();
    BufferOf<Device, Polar> fields;
    mosaic.fields = make(fields, count);
    BatchView all = view_;
    all.active_count = tiles_;
    deposit_tiles(device_, all, inputs_.get(), mosaic, 0);
    return download(device_, fields.get(), count);
  }

  std::vector<Complex> finish(std::span<const TileControl> controls, int first_tile) override {
    std::vector<int> all(tiles_);
    std::iota(all.begin(), all.end(), 0);
    begin(controls, all);
    codes_.reset();
    previous_.reset();
    const Plan& plan = shared_.plan;
    if (plan.options.filter) filter_noise(device_, view_, plan.measured_share() * float(plan.grid.measured.area()));
    deposit_tiles(device_, view_, inputs_.get(), shared_.mosaic, first_tile);
    unwrapping::unwrap_tiles(device_, shared_.mosaic, {first_tile, tiles_}, inputs_.get());
    crop_pupils(device_, view_, models_.get());
    return download(device_, models_.get(), tiles_ * pupil_samples());
  }

 private:
  template <class Buffer>
  auto* make(Buffer& buffer, std::size_t count) {
    buffer = device_.template allocate<typename Buffer::element_type>(count);
    return buffer.get();
  }

  template <class Buffer>
  auto* make_zeroed(Buffer& buffer, std::size_t count) {
    device_.zero(make(buffer, count), count * sizeof(typename Buffer::element_type));
    return buffer.get();
  }

  std::size_t pupil_samples() const {
    const std::size_t width = 2 * shared_.shape.reach() + 1;
    return width * width;
  }

  void find_rounds(std::span<const Exposure> exposures) {
    rounds_ = split_into_rounds(shared_.shape, exposures, shared_.plan.resting, shared_.sweeper.overhang());
  }

  /// A scope ends before the resting steps, or after them.
  void sweep_lone_leds() {
    BatchView lone = view_;
    lone.steps = smaller(view_.steps, shared_.plan.resting.end());
    const bool resting = lone.steps > shared_.plan.resting.first;
    if (lone.steps > 0) shared_.sweeper.sweep(lone, std::span(rounds_).first(resting ? rounds_.size() : 0));
  }

  void sweep_shared_frames() {
    const std::vector<StepRange>& all = shared_.plan.groups;
    const std::span groups(all.begin(),
                           std::ranges::upper_bound(all, view_.steps, {}, [](StepRange group) { return group.end(); }));
    if (groups.empty() || shared_.sweeper.sweep_shared(view_, groups)) return;
    std::vector<staged::Pass> passes;
    for (const StepRange group : groups) passes.push_back({group, true});
    staged::sweep(device_, view_, std::span<const staged::Pass>(passes), shared_.pixel_order,
                  std::bind_front(&Device::transform, &device_));
  }

  void begin(std::span<const TileControl> controls, const std::vector<int>& active) {
    device_.copy_in(controls_.get(), controls.data(), controls.size_bytes());
    if (active != last_active_) device_.copy_in(active_.get(), active.data(), active.size() * sizeof(int));
    view_.active_count = int(active.size());
    render_pupils(device_, view_, shared_.basis, models_.get());
  }

  WorkspaceView<Device> shared_;
  Device& device_;
  int tiles_;
  std::size_t slots_;
  BufferOf<Device, TileInput> inputs_;
  BufferOf<Device, Exposure> exposures_;
  BufferOf<Device, Update> updates_;
  BufferOf<Device, Fit> fits_;
  BufferOf<Device, RimFit> rim_fits_;
  BufferOf<Device, Code> codes_;
  BufferOf<Device, Complex> spectra_, previous_, pupils_, models_;
  BufferOf<Device, TileControl> controls_;
  BufferOf<Device, int> active_;
  BufferOf<Device, TileFit> summaries_;
  BatchView view_;
  std::vector<StepRange> rounds_;
  std::vector<int> last_active_;
};

}  // namespace fpmkit
