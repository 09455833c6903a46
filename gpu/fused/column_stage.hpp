#pragma once

#include "gpu/fused/open_column.hpp"
#include "reconstruction/fft/butterflies.hpp"
#include "reconstruction/stages/device.hpp"

namespace fpmkit {

/// One thread's part in the column stage: it moves one column between the tile's spectrum and pupil, and the transform.
/// A sample of the pupil belongs to the same thread in every update.
template <class Layout, class Block>
class ColumnStage {
  static constexpr int side = Layout::side, values = Layout::values, phases = Layout::phases;
  using Column = OpenColumn<Layout>;
  static constexpr int run = Column::run, turns = Column::turns;
  static constexpr bool resident = Layout::pupil_resident;
  /// How many turns ahead of their use values are fetched: as far as the registers allow.
  static constexpr int load_lead = 6;
  template <bool Probing>
  static constexpr int store_lead = (resident             ? turns
                                     : Layout::margin > 0 ? 4
                                                          : 3) /
                                    (Probing ? 2 : 1);

 public:
  FPMKIT_INLINE ColumnStage(Block& block, const BatchView& batch, int tile, typename Layout::Chunk* shared)
      : block_(block), batch_(batch), tile_(tile), shared_(shared) {}

  /// `y` and `x` count from the disc's centre.
  FPMKIT_INLINE Complex* object_at(const Update& update, int y, int x) const {
    const TileShape strips{.spectrum_side = batch_.shape.spectrum_side, .strip = Layout::strip};
    const int place = strips.spectrum_place({update.centre().row + y, update.centre().column + x});
    return batch_.spectra + tile_ * strips.spectrum_area() + place;
  }

  /// A resident pupil arrives in shared memory while the first update fetches its patch.
  FPMKIT_INLINE void take_pupil() const {
    each_resident([this](Complex& near, const Complex& far) { block_.start_copy(near, far); });
  }
  FPMKIT_INLINE void release_pupil(bool moved) const {
    if constexpr (resident) block_.wait_for_copies();
    if (moved) each_resident([](const Complex& near, Complex& far) { far = near; });
  }

  /// A bit for each run of this thread's column that the aperture may open.
  FPMKIT_INLINE unsigned open_runs(const Update& update) const {
    const auto [y, x] = from_centre(update);
    const float squared_half_chord = update.rim() * update.rim() - x * x;
    const float half_chord = sqrtf(larger(squared_half_chord, 0.f));
    const ReachedRuns<Layout> reached(batch_.shape);
    const int first = larger(int(phases - y - half_chord) / reached.run_rows, reached.first);
    const int end = smaller(int(half_chord - y) / reached.run_rows + 1, reached.end);
    return squared_half_chord > 0 && first < end ? (1u << end) - (1u << first) : 0;
  }

  /// The load step, and the inverse transform over a.
  FPMKIT_INLINE void load(const Update update, unsigned runs, Complex* held) const {
    FPMKIT_UNROLL
    for (int a = 0; a < values; ++a) held[a] = {};
    if (runs == 0) return;
    const Column column = open_column(update, runs);
    Complex pupils[values];
    FPMKIT_UNROLL
    for (int turn = 0; turn < turns; ++turn) {
      column.fetch_objects(turn, held);
      if (turn < load_lead) column.fetch_pupils(turn, pupils);
    }
    if constexpr (resident) block_.wait_for_copies();
    FPMKIT_UNROLL
    for (int turn = 0; turn < turns; ++turn) {
      column.visit(turn, [&](int a, float y, float x) {
        held[a] = update.load(y, x, update.aperture(y, x), held[a], column.pupil_at(a, pupils));
      });
      column.fetch_pupils(turn + load_lead, pupils);
    }
    dft<values, 1>(held);
  }

  /// The forward transform over a, which hides the first fetches, and the store step.
  template <bool Probing>
  FPMKIT_INLINE void store(const Update update, unsigned runs, Complex* held, Fit& fit, RimFit& rim_fit) const {
    if (runs == 0) return;
    const Column column = open_column(update, runs);
    Complex objects[values], pupils[values];
    const auto fetch = [&](int turn) {
      column.fetch_objects(turn, objects);
      column.fetch_pupils(turn, pupils);
    };
    FPMKIT_UNROLL
    for (int turn = 0; turn < store_lead<Probing>; ++turn) fetch(turn);
    dft<values, -1>(held);
    FPMKIT_UNROLL
    for (int turn = 0; turn < turns; ++turn) {
      column.visit(turn, [&](int a, float y, float x) {
        const float open = update.aperture(y, x);
        Complex pupil = column.pupil_at(a, pupils);
        if constexpr (Probing) update.probe(y, x, open, held[a], objects[a], pupil, rim_fit);
        update.store(open, held[a], objects[a], pupil, fit);
        column.object[Column::object_offset(a)] = objects[a];
        column.pupil[Column::pupil_offset(a)] = pupil;
      });
      fetch(turn + store_lead<Probing>);
    }
  }

 private:
  /// Calls `visit(in shared memory, in global memory)` for this thread's samples of a resident pupil.
  template <class Visit>
  FPMKIT_INLINE void each_resident(Visit visit) const {
    if (!resident || block_.thread() >= Layout::column_threads) return;
    const ReachedRuns<Layout> runs(batch_.shape);
    Complex *const near = pupil(), *const far = global_pupil();
    FPMKIT_UNROLL
    for (int a = 0; a < values; ++a) {
      if (a / run >= runs.first && a / run < runs.end)
        visit(near[Column::pupil_offset(a)], far[Column::template pupil_offset<false>(a)]);
    }
  }

  /// This thread's first sample, from the axis and from the disc's exact centre.
  FPMKIT_INLINE Index from_axis() const {
    const unsigned place = Layout::column_place(block_.thread());
    return {int(place / side) - side / 2, int(place % side) - side / 2};
  }
  FPMKIT_INLINE Vector2<float> from_centre(const Update& update) const {
    const auto [y, x] = from_axis();
    return {float(y) - update.shift().row, float(x) - update.shift().column};
  }

  FPMKIT_INLINE Column open_column(const Update& update, unsigned runs) const {
    const auto [y, x] = from_axis();
    return {object_at(update, y, x), pupil(), runs, from_centre(update)};
  }

  FPMKIT_INLINE Complex* global_pupil() const {
    return batch_.pupils + std::size_t(tile_) * side * side + Layout::column_place(block_.thread());
  }
  FPMKIT_INLINE Complex* pupil() const {
    if constexpr (!resident) return global_pupil();
    const int chunk = block_.thread() - ReachedRuns<Layout>(batch_.shape).first * Layout::column_threads;
    return static_cast<Complex*>(__builtin_assume_aligned(shared_ + (Layout::exchange_bytes / 16 + chunk), 16));
  }

  Block& block_;
  const BatchView& batch_;
  int tile_;
  typename Layout::Chunk* shared_;
};

}  // namespace fpmkit
