#pragma once

#include <cfloat>

#include "reconstruction/stages/window_view.hpp"

// The most probable smooth phase of each window, by Gauss-Newton steps that conjugate gradients solve. A frame weighs
// by how well the model fits it, so that where the model is wrong, the prior holds the tiles' phase.

namespace fpmkit::window_fit {

/// Weighted sums over one frame's cells.
struct Sums {
  float cells = 0, first = 0, second = 0;

  FPMKIT_INLINE void merge(const Sums& other) { cells += other.cells, first += other.first, second += other.second; }
  FPMKIT_INLINE float mean_of(float sum) const { return sum / (cells + 1e-6f); }
};

struct Product {
  float value = 0;
  FPMKIT_INLINE void merge(const Product& other) { value += other.value; }
};

/// What the fit keeps of each frame, plane or window beside its images.
struct Scalars {
  Sums* levels = nullptr;       ///< each frame's measured and modelled intensity
  Sums* misfits = nullptr;      ///< each frame's squared error, and its field's power
  float* trusts = nullptr;      ///< the factor on each plane's prior: for a frame, the inverse variance of its misfit
  Product* products = nullptr;  ///< for each plane
  float *progress = nullptr, *steps = nullptr;  ///< for each window: r·Mr, and the factor that the next loop needs
};

FPMKIT_INLINE float dot(Complex a, Complex b) { return a.re * b.re + a.im * b.im; }

/// Zero for a cell that was not measured.
FPMKIT_INLINE float coverage(const WindowView& view, int frame, int row, int column) {
  if (!(fabsf(view.intensities[view.at(frame, row, column)]) < FLT_MAX)) return 0;
  const Region measured = view.shape.measured;
  return edge_ramp({row - measured.row, column - measured.column}, measured.extent());
}

/// Takes the phase's spectrum among these unknowns to `objects`, in real space.
template <class Device>
void render_phase(Device& device, const WindowView& view, const Complex* unknowns) {
  device.for_each(view.each_window(), [=] FPMKIT_SHARED(int window, int row, int column) {
    view.objects[view.at(window, row, column)] = unknowns[view.at(window * view.planes(), row, column)];
  });
  device.transform(view.objects, view.shape.cells, view.windows, Direction::inverse);
}

/// From `objects` through the pupils to `fields`, with the stray fields among these unknowns.
template <class Device>
void propagate(Device& device, const WindowView& view, const Complex* unknowns, Complex* fields) {
  const float per_cell = view.per_cell();
  device.transform(view.objects, view.shape.cells, view.windows, Direction::forward);
  device.for_each(view.each_frame(), [=] FPMKIT_SHARED(int frame, int row, int column) {
    const WindowGroup group = WindowGroup::of_frame(view, frame);
    const int at = view.at(frame, row, column);
    fields[at] = scaled(view.pupils[at] * view.objects[view.at(group.window, row, column)], per_cell) +
                 unknowns[view.at(group.plane, row, column)];
  });
  device.transform(fields, view.shape.cells, view.each_frame().groups, Direction::inverse);
}

/// The adjoint: from `changes` to spectra that `pull_on` reads.
template <class Device>
void propagate_back(Device& device, const WindowView& view) {
  const float per_cell = view.per_cell();
  device.transform(view.changes, view.shape.cells, view.each_frame().groups, Direction::forward);
  device.for_each(view.each_window(), [=] FPMKIT_SHARED(int window, int row, int column) {
    Complex sum{};
    for (int frame = window * view.shape.frames; frame < (window + 1) * view.shape.frames; ++frame)
      sum = sum + times_conjugate(view.changes[view.at(frame, row, column)], view.pupils[view.at(frame, row, column)]);
    view.objects[view.at(window, row, column)] = scaled(sum, per_cell);
  });
  device.transform(view.objects, view.shape.cells, view.windows, Direction::inverse);
  device.for_each(view.each_window(), [=] FPMKIT_SHARED(int window, int row, int column) {
    const int at = view.at(window, row, column);
    view.objects[at] = {times_conjugate(view.objects[at], view.corrected[at]).im, 0};
  });
  device.transform(view.objects, view.shape.cells, view.windows, Direction::forward);
}

FPMKIT_INLINE Complex pull_on(const WindowView& view, WindowGroup group, int row, int column) {
  const Complex* const spectrum =
      group.frame < 0 ? view.objects + view.at(group.window, 0, 0) : view.changes + view.at(group.frame, 0, 0);
  return scaled(spectrum[view.at(0, row, column)], view.per_cell());
}

/// The fields that the unknowns give.
template <class Device>
void model_fields(Device& device, const WindowView& view) {
  render_phase(device, view, view.unknowns);
  device.for_each(view.each_window(), [=] FPMKIT_SHARED(int window, int row, int column) {
    const int at = view.at(window, row, column);
    view.objects[at] = view.corrected[at] = view.specimens[at] * phasor(view.objects[at].re);
  });
  propagate(device, view, view.unknowns, view.fields);
}

/// Starts from the tiles' phase, and leaves as details what the cells' own fields do not explain.
template <class Device>
void begin(Device& device, const WindowView& view) {
  device.zero(view.unknowns, view.each_plane().groups * view.shape.cells.area() * sizeof(Complex));
  model_fields(device, view);
  device.for_each(view.each_frame(), [=] FPMKIT_SHARED(int frame, int row, int column) {
    const int at = view.at(frame, row, column);
    view.details[at] -= power(view.fields[at]);
  });
}

/// Sets the weights, and leaves in `changes` the pull of each frame's error on its field.
template <class Device>
void weigh_frames(Device& device, const WindowView& view, const Scalars& scalars) {
  device.reduce(view.each_frame(), scalars.levels, [=] FPMKIT_SHARED(Sums & sums, int frame, int row, int column) {
    const int at = view.at(frame, row, column);
    const float covered = coverage(view, frame, row, column);
    if (covered > 0)
      sums.merge({covered, covered * view.intensities[at], covered * (view.details[at] + power(view.fields[at]))});
  });
  device.reduce(view.each_frame(), scalars.misfits, [=] FPMKIT_SHARED(Sums & sums, int frame, int row, int column) {
    // A frame's mean is matched to the model's: by its gain if it is bright, and by its floor if it is dim.
    constexpr float dim = 0.05f, read_noise_floor = 0.01f;
    const int at = view.at(frame, row, column);
    const float covered = coverage(view, frame, row, column), field_power = power(view.fields[at]);
    float weight = 0, error = 0;
    if (covered > 0) {
      const Sums level = scalars.levels[frame];
      const float gain = (level.mean_of(level.second) + dim) / (larger(level.mean_of(level.first), 0.f) + dim);
      const float measured = gain * (view.intensities[at] + dim) - dim, model = view.details[at] + field_power;
      weight = covered / (larger((measured + model) / 2, 0.f) + read_noise_floor);
      error = measured - model;
    }
    view.weights[at] = weight;
    view.changes[at] = scaled(view.fields[at], 2 * weight * error);
    sums.merge({covered, weight * error * error, weight * field_power});
  });
  device.for_each({1, 1, view.each_plane().groups}, [=] FPMKIT_SHARED(int, int, int plane) {
    constexpr float least_variance = 1e-6f;
    const int frame = WindowGroup::of_plane(view, plane).frame;
    scalars.trusts[plane] =
        frame < 0 ? 1 : 1 / (scalars.misfits[frame].mean_of(scalars.misfits[frame].first) + least_variance);
  });
  device.for_each(view.each_frame(), [=] FPMKIT_SHARED(int frame, int row, int column) {
    const int at = view.at(frame, row, column);
    const float trust = scalars.trusts[WindowGroup::of_frame(view, frame).plane];
    view.weights[at] *= trust;
    view.changes[at] = scaled(view.changes[at], trust);
  });
}

/// Roughly the data's part of the normal equations' diagonal. A weak phase shows where an aperture passes only one of
/// its two side bands.
FPMKIT_INLINE float stiffness(const WindowView& view, const Scalars& scalars, WindowGroup group, int row, int column) {
  constexpr float from_scattered_light = 5000;
  const auto of_field = [&](int frame, int plane) {
    return scalars.trusts[plane] * scalars.misfits[frame].mean_of(scalars.misfits[frame].second);
  };
  if (group.frame >= 0) return of_field(group.frame, group.plane);
  const Vector2<float> frequency = view.frequency(view.sample_at(row, column));
  float sum = from_scattered_light;
  for (int i = 0; i < view.shape.frames; ++i) {
    const int frame = group.window * view.shape.frames + i;
    const float contrast = view.aperture(frequency, view.centres[frame]) -
                           view.aperture({-frequency.row, -frequency.column}, view.centres[frame]);
    sum += 0.5f * contrast * contrast * of_field(frame, group.plane + 1 + i);
  }
  return sum;
}

FPMKIT_INLINE float total_product(const WindowView& view, const Scalars& scalars, int window) {
  float sum = 0;
  for (int plane = 0; plane < view.planes(); ++plane) sum += scalars.products[window * view.planes() + plane].value;
  return sum;
}

/// Sets up the normal equations about the fields as last modelled.
template <class Device>
void linearise(Device& device, const WindowView& view, const Scalars& scalars) {
  weigh_frames(device, view, scalars);
  propagate_back(device, view);
  device.reduce(view.each_plane(), scalars.products, [=] FPMKIT_SHARED(Product & sum, int plane, int row, int column) {
    const WindowGroup group = WindowGroup::of_plane(view, plane);
    const int at = view.at(plane, row, column);
    const float prior = scalars.trusts[plane] * view.priors[at];
    view.preconditioner[at] = 1 / (prior + stiffness(view, scalars, group, row, column));
    view.residuals[at] = pull_on(view, group, row, column) - scaled(view.unknowns[at], prior);
    view.directions[at] = scaled(view.residuals[at], view.preconditioner[at]);
    sum.value += dot(view.residuals[at], view.directions[at]);
  });
  device.for_each({1, 1, view.windows}, [=] FPMKIT_SHARED(int, int, int window) {
    scalars.progress[window] = total_product(view, scalars, window);
  });
}

/// Leaves the data's part of the normal matrix times the directions where `pull_on` reads it.
template <class Device>
void apply_normal_matrix(Device& device, const WindowView& view) {
  render_phase(device, view, view.directions);
  device.for_each(view.each_window(), [=] FPMKIT_SHARED(int window, int row, int column) {
    const int at = view.at(window, row, column);
    view.objects[at] = view.corrected[at] * Complex{0, view.objects[at].re};
  });
  propagate(device, view, view.directions, view.changes);
  device.for_each(view.each_frame(), [=] FPMKIT_SHARED(int frame, int row, int column) {
    const int at = view.at(frame, row, column);
    view.changes[at] = scaled(view.fields[at], 4 * view.weights[at] * dot(view.fields[at], view.changes[at]));
  });
  propagate_back(device, view);
}

FPMKIT_INLINE Complex normal_product(const WindowView& view, const Scalars& scalars, int plane, int row, int column) {
  const int at = view.at(plane, row, column);
  return pull_on(view, WindowGroup::of_plane(view, plane), row, column) +
         scaled(view.directions[at], scalars.trusts[plane] * view.priors[at]);
}

/// One step of preconditioned conjugate gradients. A window that has converged, or has no data, stays as it is.
template <class Device>
void descend(Device& device, const WindowView& view, const Scalars& scalars) {
  apply_normal_matrix(device, view);
  device.reduce(view.each_plane(), scalars.products, [=] FPMKIT_SHARED(Product & sum, int plane, int row, int column) {
    sum.value += dot(view.directions[view.at(plane, row, column)], normal_product(view, scalars, plane, row, column));
  });
  device.for_each({1, 1, view.windows}, [=] FPMKIT_SHARED(int, int, int window) {
    const float curvature = total_product(view, scalars, window);
    scalars.steps[window] = curvature > 0 ? scalars.progress[window] / curvature : 0;
  });
  device.reduce(view.each_plane(), scalars.products, [=] FPMKIT_SHARED(Product & sum, int plane, int row, int column) {
    const int at = view.at(plane, row, column);
    const float step = scalars.steps[plane / view.planes()];
    const Complex residual = view.residuals[at] - scaled(normal_product(view, scalars, plane, row, column), step);
    view.unknowns[at] = view.unknowns[at] + scaled(view.directions[at], step);
    view.residuals[at] = residual;
    sum.value += view.preconditioner[at] * power(residual);
  });
  device.for_each({1, 1, view.windows}, [=] FPMKIT_SHARED(int, int, int window) {
    const float before = scalars.progress[window], now = total_product(view, scalars, window);
    scalars.steps[window] = before > 0 ? now / before : 0;
    scalars.progress[window] = now;
  });
  device.for_each(view.each_plane(), [=] FPMKIT_SHARED(int plane, int row, int column) {
    const int at = view.at(plane, row, column);
    view.directions[at] = scaled(view.residuals[at], view.preconditioner[at]) +
                          scaled(view.directions[at], scalars.steps[plane / view.planes()]);
  });
}

/// Leaves each window's phase in `objects`.
template <class Device>
void solve(Device& device, const WindowView& view, const Scalars& scalars) {
  begin(device, view);
  // The first rounds mostly find the stray fields, and with them how far each frame can be trusted.
  constexpr int steps[] = {4, 6, 10};
  for (int round = 0; round < 3; ++round) {
    if (round > 0) model_fields(device, view);
    linearise(device, view, scalars);
    for (int step = 0; step < steps[round]; ++step) descend(device, view, scalars);
  }
  render_phase(device, view, view.unknowns);
}

}  // namespace fpmkit::window_fit
