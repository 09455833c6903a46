#pragma once

#include "reconstruction/fft/stockham.hpp"
#include "reconstruction/refine/refiner.hpp"
#include "reconstruction/stages/device.hpp"

namespace fpmkit {

/// A batch of windows in a device's memory, as images of cells or their spectra.
///
/// The light near the undiffracted beam is all that a smooth phase changes much, so that alone is modelled on the
/// cells: field = F⁻¹(pupil F(specimen exp(i phase)) + stray), and intensity = |field|² + detail. A window has one more
/// unknown spectrum than frames: the phase's, and then each frame's stray field.
struct WindowView {
  WindowShape shape;
  int windows = 0;

  Complex* specimens = nullptr;  ///< for each window, under the spherical wave
  Complex* corrected = nullptr;  ///< the same with the phase so far
  Complex* objects = nullptr;    ///< scratch

  Vector2<float>* centres = nullptr;  ///< one for each frame
  Complex* pupils = nullptr;          ///< for each frame, about its undiffracted beam
  float* intensities = nullptr;
  float* details = nullptr;
  float* weights = nullptr;
  Complex* fields = nullptr;
  Complex* changes = nullptr;  ///< scratch

  Complex *unknowns = nullptr, *residuals = nullptr, *directions = nullptr;  ///< for each unknown spectrum
  float* priors = nullptr;  ///< inverse variances; a stray field's are relative to its frame's misfit
  float* preconditioner = nullptr;

  FPMKIT_INLINE int planes() const { return shape.frames + 1; }
  FPMKIT_INLINE Grid each_window() const { return {windows, shape.cells.rows, shape.cells.columns}; }
  FPMKIT_INLINE Grid each_frame() const { return {windows * shape.frames, shape.cells.rows, shape.cells.columns}; }
  FPMKIT_INLINE Grid each_plane() const { return {windows * planes(), shape.cells.rows, shape.cells.columns}; }
  FPMKIT_INLINE int at(int image, int row, int column) const {
    return (image * shape.cells.rows + row) * shape.cells.columns + column;
  }
  FPMKIT_INLINE float per_cell() const { return 1 / float(shape.cells.rows * shape.cells.columns); }
  FPMKIT_INLINE Vector2<float> frequency(Index sample) const {
    return {float(sample.row) / float(shape.cells.rows), float(sample.column) / float(shape.cells.columns)};
  }
  FPMKIT_INLINE Index sample_at(int row, int column) const {
    return {frequency_at(row, shape.cells.rows), frequency_at(column, shape.cells.columns)};
  }
  /// How far a frequency lies within the rim of the disc with this centre.
  FPMKIT_INLINE float depth(Vector2<float> frequency, Vector2<float> centre) const {
    const float y = frequency.row - centre.row, x = frequency.column - centre.column;
    return shape.pupil_radius - sqrtf(y * y + x * x);
  }
  /// The aperture's edge is about one sample wide.
  FPMKIT_INLINE float aperture(Vector2<float> frequency, Vector2<float> centre) const {
    return clamped(depth(frequency, centre) * float(shape.cells.rows + shape.cells.columns) / 2 + 0.5f, 0.f, 1.f);
  }
};

/// Where a loop's group lies among the batch's windows, frames and planes, which are the unknown spectra.
struct WindowGroup {
  int window, frame, plane;

  static FPMKIT_INLINE WindowGroup of_frame(const WindowView& view, int frame) {
    const int window = frame / view.shape.frames;
    return {window, frame, frame + window + 1};
  }
  /// The phase's plane has no frame, and gives -1.
  static FPMKIT_INLINE WindowGroup of_plane(const WindowView& view, int plane) {
    const int window = plane / view.planes();
    return {window, plane == window * view.planes() ? -1 : plane - window - 1, plane};
  }
};

}  // namespace fpmkit
