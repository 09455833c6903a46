#pragma once

#include <span>
#include <string>
#include <vector>

#include "reconstruction/plan/step_range.hpp"
#include "reconstruction/solve/messages.hpp"

// The stages in this folder are written once, over a `Device` that moves data and runs loops:
//
//   Buffer<T> allocate<T>(count)       uninitialised memory, with get()
//   copy_in(to, from, bytes), copy_out(to, from, bytes), copy_within(to, from, bytes), zero(to, bytes)
//   fill(to, pieces, bytes, read)      calls read(piece, host_bytes) in parallel, and stores the pieces end to end
//   for_each(grid, body)               body(group, row, column), in any order
//   reduce(grid, totals, body)         body(total, group, row, column); totals of a group are joined by merge()
//   transform(images, extent, count, direction)
//   pixels_per_pass                    how many a stage should take at once between two passes
//   convolve(filter, convolution)
//   finish()                           waits for all of the above
//   make_sweeper(shape, options)

namespace fpmkit {

struct Grid {
  int groups = 1, rows = 1, columns = 1;
};

template <class Device, class T>
using BufferOf = typename Device::template Buffer<T>;

template <class Device, class T>
BufferOf<Device, T> upload(Device& device, std::span<const T> values) {
  auto buffer = device.template allocate<T>(values.size());
  device.copy_in(buffer.get(), values.data(), values.size_bytes());
  return buffer;
}

template <class Device, class T>
BufferOf<Device, T> upload(Device& device, const std::vector<T>& values) {
  return upload(device, std::span(values));
}

template <class Device, class T>
std::vector<T> download(Device& device, const T* from, std::size_t count) {
  std::vector<T> values(count);
  device.copy_out(values.data(), from, count * sizeof(T));
  return values;
}

/// A camera pixel of a tile, whose side is at most 256.
using GridPixel = Vector2<std::uint8_t>;

/// A batch of tiles in a device's memory.
struct BatchView {
  TileShape shape;
  Complex* spectra = nullptr;
  Complex* pupils = nullptr;
  Code* codes = nullptr;  ///< each exposure's pixels, in the sweeper's order
  Exposure* exposures = nullptr;
  Update* updates = nullptr;
  Fit* fits = nullptr;
  RimFit* rim_fits = nullptr;  ///< null unless they are wanted
  const TileControl* controls = nullptr;
  const int* active = nullptr;  ///< the tiles to sweep
  int active_count = 0;
  int steps = 0;            ///< how many of the first exposures the sweep visits
  int unmeasured_rows = 0;  ///< so many at the top and at the bottom of every frame have no codes

  FPMKIT_INLINE Complex* spectrum(int tile) const { return spectra + tile * shape.spectrum_area(); }
  /// Points at the axis.
  FPMKIT_INLINE Complex* pupil(int tile) const { return pupils + tile * shape.grid_area() + shape.pupil_axis(); }
  FPMKIT_INLINE std::size_t slot(int tile, int step) const { return std::size_t(tile) * shape.exposures + step; }
  FPMKIT_INLINE Code* frame(int tile, int step) const { return codes + slot(tile, step) * shape.camera_area(); }
};

/// Runs the updates: the part of the solver that each device does in its own way.
class Sweeper {
 public:
  virtual ~Sweeper() = default;
  virtual std::string name() const = 0;
  /// The width of a spectrum's strips.
  virtual int strip(int spectrum_side) const { return spectrum_side; }
  /// Its stores write back unchanged samples so far beyond a disc, along the rows or along the columns.
  virtual Index overhang() const { return {}; }
  /// The pixel whose code it wants at this place in a frame.
  virtual Index pixel_at(int place) const = 0;
  /// Updates the active tiles' spectra and pupils by each update that is not skipped, in order, and writes its fit.
  /// The last steps may form rounds, as in plan/rounds.hpp.
  virtual void sweep(const BatchView& batch, std::span<const StepRange> rounds = {}) = 0;
  /// The same for frames that several LEDs share. False if it leaves them to the staged passes.
  virtual bool sweep_shared(const BatchView& /*batch*/, std::span<const StepRange> /*groups*/) { return false; }
};

inline int serial_steps(const BatchView& batch, std::span<const StepRange> rounds) {
  return rounds.empty() ? batch.steps : rounds.front().first;
}

}  // namespace fpmkit
