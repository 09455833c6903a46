#pragma once

#include "reconstruction/plan/plan.hpp"
#include "reconstruction/stages/stitch.hpp"
#include "reconstruction/stages/window_fit.hpp"
#include "reconstruction/stages/window_model.hpp"

namespace fpmkit {

template <class Device>
class DeviceRefiner final : public Refiner {
 public:
  /// `mosaic` follows the tiles that the workspace holds. Of `spans`, only the spans are set.
  DeviceRefiner(Device& device, const Plan& plan, const MosaicView& mosaic, BlendView spans, const WindowShape& shape,
                int windows)
      : device_(device), mosaic_(mosaic), blend_(spans) {
    const int upsample = refining_upsample(plan);
    blend_.stride = plan.upsample / upsample;
    source_ = {.upsample = upsample,
               .binning = plan.shape.binning,
               .mask = plan.stack.mask,
               .pupil_reach = plan.shape.reach(),
               .pupil_scale = plan.shape.pupil_radius / shape.pupil_radius};
    const std::size_t samples = source_.extent(shape, upsample).area(), cells = shape.cells.area();
    make(samples, blend_.amplitude, blend_.phase, source_.spectrum);
    make(shape.frames * source_.extent(shape, source_.binning).area(), source_.frames);
    source_.amplitude = blend_.amplitude;
    source_.phase_rad = blend_.phase;

    view_.shape = shape;
    const std::size_t frames = std::size_t(windows) * shape.frames, planes = frames + windows;
    make(windows * cells, view_.specimens, view_.corrected, view_.objects);
    make(frames * cells, view_.pupils, view_.intensities, view_.details, view_.weights, view_.fields, view_.changes);
    make(planes * cells, view_.unknowns, view_.residuals, view_.directions, view_.priors, view_.preconditioner);
    make(frames, view_.centres, scalars_.levels, scalars_.misfits);
    make(planes, scalars_.trusts, scalars_.products);
    make(windows, scalars_.progress, scalars_.steps);
  }

  void blend(std::span<const PhaseCorrection> corrections, const Window& window, int first_row, int rows) override {
    const auto uploaded = upload(device_, corrections);
    BlendView part = blend_;
    part.corrections = uploaded.get();
    part.samples = {(window.solved.row + first_row) * mosaic_.upsample, window.solved.column * mosaic_.upsample,
                    rows * source_.upsample, window.solved.columns * source_.upsample};
    const std::size_t skipped = std::size_t(first_row) * source_.upsample * part.samples.columns;
    part.amplitude += skipped;
    part.phase += skipped;
    blend_tiles(device_, mosaic_, part);
  }

  void add(const Window& window) override {
    const int first_frame = view_.windows * view_.shape.frames, upsample = source_.upsample;
    device_.copy_in(view_.centres + first_frame, window.centres.data(), std::span(window.centres).size_bytes());
    device_.copy_in(view_.intensities + view_.at(first_frame, 0, 0), window.intensities.data(),
                    std::span(window.intensities).size_bytes());
    const auto pupil_rad = upload(device_, window.pupil_rad);
    window_model::Source source = source_;
    source.window = view_.windows++;
    source.start = window.start;
    source.solved = {(window.solved.row - window.start.row) * upsample,
                     (window.solved.column - window.start.column) * upsample, window.solved.rows * upsample,
                     window.solved.columns * upsample};
    source.unit = window.unit;
    source.curvature_rad = window.curvature_rad;
    source.pupil_rad = pupil_rad.get();
    window_model::take_spectrum(device_, view_.shape, source);
    window_model::expose_frames(device_, view_, source);
    window_model::reduce_to_cells(device_, view_, source);
  }

  std::vector<float> solve() override {
    window_fit::solve(device_, view_, scalars_);
    std::vector<float> phases_rad;
    for (const Complex phase : download(device_, view_.objects, view_.windows * view_.shape.cells.area()))
      phases_rad.push_back(phase.re);
    view_.windows = 0;
    return phases_rad;
  }

 private:
  /// Points each at so many values of its own.
  template <class... Values>
  void make(std::size_t count, Values*&... arrays) {
    ((arrays = reinterpret_cast<Values*>(
          buffers_.emplace_back(device_.template allocate<std::byte>(count * sizeof(Values))).get())),
     ...);
  }

  Device& device_;
  const MosaicView& mosaic_;
  BlendView blend_;
  window_model::Source source_;
  WindowView view_;
  window_fit::Scalars scalars_;
  std::vector<BufferOf<Device, std::byte>> buffers_;
};

}  // namespace fpmkit
