#pragma once

#include "reconstruction/fft/line_plan.hpp"
#include "reconstruction/stages/device.hpp"

// Updates as separate passes over a whole batch. They take any tile side, any binning, and LEDs that share a frame.

namespace fpmkit::staged {

/// Steps whose fields are transformed together.
struct Pass {
  StepRange steps;
  bool shared = false;  ///< whether their light adds up in the first one's frame; if not, their discs lie apart
};

/// A field for each active tile and step of a pass. A plane's number runs over the tiles first.
struct Planes {
  BatchView batch;
  Complex* fields;
  int first_step;

  FPMKIT_INLINE int tile(int plane) const { return batch.active[plane % batch.active_count]; }
  FPMKIT_INLINE std::size_t slot(int plane) const {
    return batch.slot(tile(plane), first_step + plane / batch.active_count);
  }
  FPMKIT_INLINE Complex* field(int plane) const { return fields + plane * batch.shape.grid_area(); }
  FPMKIT_INLINE Complex& object(int plane, const Update& update, int y, int x) const {
    return batch.spectrum(
        tile(plane))[batch.shape.spectrum_place({update.centre().row + y, update.centre().column + x})];
  }
  FPMKIT_INLINE Complex& pupil(int plane, int y, int x) const {
    return batch.pupil(tile(plane))[y * batch.shape.side + x];
  }
  /// The planes from so many steps on.
  Planes after(int steps) const { return {batch, field(steps * batch.active_count), first_step + steps}; }
};

/// The axis goes to the middle of the grid. That flips the sign of every other pixel, which no intensity shows.
template <class Device>
void load(Device& device, const Planes& planes, int steps) {
  const int side = planes.batch.shape.side, reach = planes.batch.shape.reach();
  device.for_each({steps * planes.batch.active_count, side, side}, [=] FPMKIT_SHARED(int plane, int row, int column) {
    const int y = row - side / 2, x = column - side / 2;
    Complex value{};
    if (abs(y) <= reach && abs(x) <= reach) {
      const Update update = planes.batch.updates[planes.slot(plane)];
      const Vector2<float> at{float(y) - update.shift().row, float(x) - update.shift().column};
      const float open = update.aperture(at.row, at.column);
      if (open > 0 && !update.skipped()) {
        value = update.load(at.row, at.column, open, planes.object(plane, update, y, x), planes.pupil(plane, y, x));
      }
    }
    planes.field(plane)[row * side + column] = value;
  });
}

/// LEDs are mutually incoherent, so the fields of a shared frame add in power and all take the same relative change
/// (Tian et al. 2014). `pixel_order` lists the pixel at each place of a frame of codes, and is null for row-major.
template <class Device>
void project(Device& device, const Planes& planes, const Pass& pass, const GridPixel* pixel_order, Fit* fits) {
  const BatchView& view = planes.batch;
  const int side = view.shape.side, binning = view.shape.binning, pixels = view.shape.camera_side(),
            tiles = view.active_count;
  const int sharers = pass.shared ? pass.steps.count : 1;
  const float share = 1 / float(binning * binning);
  device.reduce({tiles * pass.steps.count / sharers, pixels, pixels}, fits,
                [=] FPMKIT_SHARED(Fit & fit, int plane, int row, int column) {
                  const std::size_t slot = planes.slot(plane);
                  const int place = row * pixels + column;
                  const Index pixel = pixel_order != nullptr ? Index{pixel_order[place].row, pixel_order[place].column}
                                                             : Index{row, column};
                  const auto each_sample = [&](int sharer, auto visit) {
                    Complex* const bin = planes.field(plane + sharer * tiles) +
                                         std::ptrdiff_t(pixel.row * side + pixel.column) * binning;
                    for (int y = 0; y < binning; ++y) {
                      for (int x = 0; x < binning; ++x) visit(bin[y * side + x]);
                    }
                  };
                  float sum = 0;
                  for (int i = 0; i < sharers; ++i) {
                    const Exposure* const exposures = planes.batch.exposures + slot;
                    const float brightness = i == 0 ? 1 : exposures[i].brightness / exposures[0].brightness;
                    each_sample(i, [&](Complex value) { sum += brightness * power(value); });
                  }
                  const float code = planes.batch.codes[slot * pixels * pixels + place];
                  const float change = planes.batch.updates[slot].project(sum * share, code, fit);
                  for (int i = 0; i < sharers; ++i)
                    each_sample(i, [&](Complex& value) { value = scaled(value, change); });
                });
}

/// Calls `visit(total, update, place, opening, change, object, pupil)` for each open sample of each plane's aperture.
template <class Device, class Total, class Visit>
void over_aperture(Device& device, const Planes& planes, int steps, Total* totals, Visit visit) {
  const TileShape shape = planes.batch.shape;
  const int reach = shape.reach(), width = 2 * reach + 1;
  device.reduce({steps * planes.batch.active_count, width, width}, totals,
                [=] FPMKIT_SHARED(Total & total, int plane, int row, int column) {
                  const int y = row - reach, x = column - reach;
                  const Update update = planes.batch.updates[planes.slot(plane)];
                  const Vector2<float> at{float(y) - update.shift().row, float(x) - update.shift().column};
                  const float open = update.aperture(at.row, at.column);
                  if (open <= 0 || update.skipped()) return;
                  const Complex change = planes.field(plane)[shape.pupil_axis() + y * shape.side + x];
                  visit(total, update, at, open, change, planes.object(plane, update, y, x), planes.pupil(plane, y, x));
                });
}

struct Probe {
  FPMKIT_INLINE void operator()(RimFit& fit, const Update& update, Vector2<float> at, float open, Complex change,
                                Complex& object, Complex& pupil) const {
    update.probe(at.row, at.column, open, change, object, pupil, fit);
  }
};

struct Store {
  FPMKIT_INLINE void operator()(Fit& fit, const Update& update, Vector2<float>, float open, Complex change,
                                Complex& object, Complex& pupil) const {
    Complex moved = pupil;
    update.store(open, change, object, moved, fit);
    if (update.moves_pupil()) pupil = moved;
  }
};

/// What the passes found, for each step and then each active tile.
struct FitParts {
  Fit *projected, *stored;
  RimFit* probed;
  const int* frame_steps;  ///< for each step, the one that holds its frame's projection
};

template <class Device>
void join_fits(Device& device, const BatchView& batch, StepRange steps, FitParts parts) {
  device.for_each({1, steps.count, batch.active_count}, [=] FPMKIT_SHARED(int, int i, int group) {
    const int step = steps.first + i, tiles = batch.active_count;
    const std::size_t slot = batch.slot(batch.active[group], step);
    if (batch.updates[slot].skipped()) return;
    batch.fits[slot] = parts.projected[parts.frame_steps[step] * tiles + group];
    batch.fits[slot].merge(parts.stored[step * tiles + group]);
    if (batch.rim_fits != nullptr) batch.rim_fits[slot] = parts.probed[step * tiles + group];
  });
}

/// Makes passes that follow one another. `transform` is called as a device's.
template <class Device, class Transform>
void sweep(Device& device, const BatchView& batch, std::span<const Pass> passes, const GridPixel* pixel_order,
           const Transform& transform) {
  if (passes.empty()) return;
  const std::size_t tiles = batch.active_count, end = passes.back().steps.end();
  int widest = 0;
  std::vector<int> frame_steps(end);
  for (const auto& [steps, shared] : passes) {
    widest = larger(widest, steps.count);
    for (int step = steps.first; step < steps.end(); ++step) frame_steps[step] = shared ? steps.first : step;
  }
  const auto fields = device.template allocate<Complex>(tiles * widest * batch.shape.grid_area());
  const auto projected = device.template allocate<Fit>(tiles * end),
             stored = device.template allocate<Fit>(tiles * end);
  const auto probed = device.template allocate<RimFit>(batch.rim_fits != nullptr ? tiles * end : 0);

  const Extent grid{batch.shape.side, batch.shape.side};
  for (const Pass& pass : passes) {
    const auto [first, count] = pass.steps;
    const Planes planes{batch, fields.get(), first};
    load(device, planes, count);
    transform(fields.get(), grid, int(tiles) * count, Direction::inverse);
    project(device, planes, pass, pixel_order, projected.get() + tiles * first);
    transform(fields.get(), grid, int(tiles) * count, Direction::forward);
    // Sharers may overlap and they move the pupil, so they store in turn.
    const int together = pass.shared ? 1 : count;
    for (int i = 0; i < count; i += together) {
      const std::size_t at = tiles * (first + i);
      if (batch.rim_fits != nullptr) over_aperture(device, planes.after(i), together, probed.get() + at, Probe{});
      over_aperture(device, planes.after(i), together, stored.get() + at, Store{});
    }
  }
  const int first = passes.front().steps.first;
  join_fits(device, batch, {first, int(end) - first},
            {projected.get(), stored.get(), probed.get(), upload(device, frame_steps).get()});
}

}  // namespace fpmkit::staged
