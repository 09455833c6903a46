#pragma once

#include "reconstruction/cpu/lanes.hpp"
#include "reconstruction/fft/butterflies.hpp"
#include "reconstruction/stages/device.hpp"

namespace fpmkit {
inline namespace FPMKIT_INSTRUCTION_SET {

/// One tile's updates on one core. Vectors run across columns while columns are transformed, and across rows while
/// rows are. Only the columns that the aperture opens and the rows that were measured are transformed, and a bundle of
/// rows goes to real space and back without leaving the first-level cache.
///
/// A line of Side = outer * middle * inner values takes up to three passes, with radices small enough for 16 registers,
/// and stays in digit-reversed order in real space.
template <int Side>
class SimdSweep {
 public:
  static constexpr int inner = 8, outer = Side == 64 ? 8 : 4, middle = Side / (outer * inner);

  /// Codes come in pairs of neighbouring places, one pair for each lane.
  static Index pixel_at(int place) {
    const int lane = place / 2 % lane_count, pair = place / (2 * lane_count);
    return {row_in_turn(pair / (Side / 2) * lane_count + lane), sample_at(pair % (Side / 2) * 2 + place % 2)};
  }

  SimdSweep(const Complex* roots, void* scratch)
      : roots_(roots), line_(static_cast<ComplexLanes*>(scratch)), bundles_(line_ + Side) {}

  __attribute__((flatten)) void run(const BatchView& batch, int tile, StepRange steps) {
    for (int step = steps.first; step < steps.end(); ++step) {
      const std::size_t slot = batch.slot(tile, step);
      if (batch.updates[slot].skipped()) continue;
      const Patch patch = patch_of(batch, tile, step);
      FitOf<Lanes> fit;
      find_measured_bundles(batch.frame(tile, step));
      load(patch);
      for (int bundle = measured_.first; bundle < measured_.end(); ++bundle)
        project_rows(patch, bundle, batch.frame(tile, step), fit);
      store(patch, fit, batch.rim_fits != nullptr ? &batch.rim_fits[slot] : nullptr);
      batch.fits[slot] = total_of(fit);
    }
  }

  /// The LEDs of one frame, as in stages/staged_steps.hpp. Each one's field waits in its own part of the scratch.
  __attribute__((flatten)) void run_shared(const BatchView& batch, int tile, StepRange steps) {
    const std::size_t first = batch.slot(tile, steps.first);
    if (batch.updates[first].skipped()) return;
    auto* const pixels = reinterpret_cast<Lanes*>(line_ + Side);
    const auto turn_to = [&](int sharer) {
      bundles_ = line_ + Side + std::ptrdiff_t(sharer + 1) * Side * Side / lane_count;
      return patch_of(batch, tile, steps.first + sharer);
    };
    find_measured_bundles(batch.frame(tile, steps.first));
    const int begin = measured_.first * Side, end = measured_.end() * Side;
    for (int i = begin; i < end; ++i) pixels[i] = Lanes{};
    for (int sharer = 0; sharer < steps.count; ++sharer) {
      const Patch patch = turn_to(sharer);
      load(patch);
      add_power(patch, batch.exposures[first + sharer].brightness / batch.exposures[first].brightness, pixels);
    }
    FitOf<Lanes> projected;
    const Update update = batch.updates[first];
    for (int i = begin; i < end; ++i)
      pixels[i] = update.project(pixels[i], codes_at(batch.frame(tile, steps.first), i), projected);
    for (int sharer = 0; sharer < steps.count; ++sharer) {
      const Patch patch = turn_to(sharer);
      FitOf<Lanes> fit = projected;
      apply_change(patch, pixels);
      store(patch, fit, batch.rim_fits != nullptr ? &batch.rim_fits[first + sharer] : nullptr);
      batch.fits[first + sharer] = total_of(fit);
    }
  }

 private:
  /// Offsets from the axis.
  struct Span {
    int first, count;
    int end() const { return first + count; }
    bool holds(int offset) const { return unsigned(offset - first) < unsigned(count); }
  };

  struct Patch {
    Update update;
    Complex *object, *pupil;  ///< at the axis
    std::ptrdiff_t object_pitch;
    Span columns;  ///< whole vectors that cover the aperture
  };

  static Patch patch_of(const BatchView& batch, int tile, int step) {
    const Update& update = batch.updates[batch.slot(tile, step)];
    Span columns = chord(update.shift().column, update.rim());
    columns.count = round_up(columns.count, lane_count);
    columns.first = smaller(columns.first, Side / 2 - columns.count);
    return {update, batch.spectrum(tile) + batch.shape.spectrum_place(update.centre()), batch.pupil(tile),
            batch.shape.spectrum_side, columns};
  }

  /// Of one place of the bundles, which lie end to end.
  static Lanes codes_at(const Code* frame, unsigned place) {
    IntegerLanes pairs;
    std::memcpy(&pairs, frame + std::size_t(place / 2 * 2) * lane_count, sizeof pairs);
    return __builtin_convertvector((pairs >> (place % 2 * 16)) & 0xffff, Lanes);
  }

  static constexpr int sample_at(int place) {
    return place / (middle * inner) + outer * (place / inner % middle + middle * (place % inner));
  }

  /// Bundles take the rows in turn. The narrowest margins, below and above, fill the first ones together.
  static constexpr int row_in_turn(int turn) { return (turn + Side - 8) % Side; }

  /// Where the line holds each row, in that turn.
  struct Places {
    std::uint8_t of_turn[Side];
  };
  static constexpr Places places = [] {
    Places found{};
    for (int place = 0; place < Side; ++place) found.of_turn[(sample_at(place) + Side - row_in_turn(0)) % Side] = place;
    return found;
  }();

  ComplexLanes& row_of(int bundle, int lane) const { return line_[places.of_turn[bundle * lane_count + lane]]; }

  void find_measured_bundles(const Code* frame) {
    const auto is_empty = [&](int bundle) {
      const Code* const codes = frame + std::ptrdiff_t(bundle) * Side * lane_count;
      for (int first = 0; first < Side * lane_count; first += inner * lane_count) {
        Code any = 0;
        for (int i = 0; i < inner * lane_count; ++i) any |= codes[first + i];
        if (any != 0) return false;
      }
      return true;
    };
    int first = 0, end = Side / lane_count;
    while (first < end && is_empty(first)) ++first;
    while (first < end && is_empty(end - 1)) --end;
    measured_ = {first, end - first};
  }

  static Span chord(float centre, float half_length) {
    const int first = int(__builtin_ceilf(centre - half_length));
    return {first, int(__builtin_floorf(centre + half_length)) + 1 - first};
  }

  static Span open_rows(const Update& update, int first_column) {
    const float left = float(first_column) - update.shift().column;
    const float nearest = clamped(0.f, left, left + (lane_count - 1));
    return chord(update.shift().row, sqrtf(larger(update.rim() * update.rim() - nearest * nearest, 0.f)));
  }

  static Lanes column_offsets(const Update& update, int first_column) {
    Lanes offsets{};
    FPMKIT_UNROLL
    for (int lane = 0; lane < lane_count; ++lane) offsets[lane] = float(neighbour_in(lane));
    return offsets + (float(first_column) - update.shift().column);
  }

  /// A pass of the inverse transform into the line: it splits each run of `Length` values into `Radix` shorter ones.
  /// The first pass reads a spectrum that is zero outside `open`.
  template <int Radix, int Length>
  void split(const ComplexLanes* from, Span open) {
    constexpr int stride = Length / Radix;
    for (int b = 0; b < stride; ++b) {
      for (int first = b; first < Side; first += Length) {
        ComplexLanes values[Radix];
        FPMKIT_UNROLL
        for (int a = 0, n = first; a < Radix; ++a, n += stride)
          values[a] = Length < Side || open.holds(n - Side / 2) ? from[n] : ComplexLanes{};
        dft<Radix, 1>(values);
        FPMKIT_UNROLL
        for (int k = 0, n = first, root = 0; k < Radix; ++k, n += stride, root += b * (Side / Length)) {
          line_[n] = k == 0 ? values[k] : twiddled<1>(values[k], roots_[root]);
        }
      }
    }
  }

  /// The reverse, for the forward transform. The last pass writes only what is `open`.
  template <int Radix, int Length>
  void join(ComplexLanes* to, Span open) {
    constexpr int stride = Length / Radix;
    for (int b = 0; b < stride; ++b) {
      for (int first = b; first < Side; first += Length) {
        ComplexLanes values[Radix];
        FPMKIT_UNROLL
        for (int k = 0, n = first, root = 0; k < Radix; ++k, n += stride, root += b * (Side / Length)) {
          values[k] = k == 0 ? line_[n] : twiddled<-1>(line_[n], roots_[root]);
        }
        dft<Radix, -1>(values);
        FPMKIT_UNROLL
        for (int a = 0, n = first; a < Radix; ++a, n += stride) {
          if (Length < Side || open.holds(n - Side / 2)) to[n] = values[a];
        }
      }
    }
  }

  void spread(const ComplexLanes* spectrum, Span open) {
    split<outer, Side>(spectrum, open);
    if constexpr (middle > 1) split<middle, Side / outer>(line_, open);
  }

  void gather(ComplexLanes* spectrum, Span open) {
    if constexpr (middle > 1) join<middle, Side / outer>(line_, open);
    join<outer, Side>(spectrum, open);
  }

  /// Applies `work(values, place)` to each run of `inner` values of the line, in registers.
  template <class Work>
  void each_run(Work work) {
    for (int place = 0; place < Side; place += inner) {
      ComplexLanes values[inner];
      FPMKIT_UNROLL
      for (int i = 0; i < inner; ++i) values[i] = line_[place + i];
      work(values, place);
      FPMKIT_UNROLL
      for (int i = 0; i < inner; ++i) line_[place + i] = values[i];
    }
  }

  ComplexLanes* bundle_at(int bundle) const { return bundles_ + std::ptrdiff_t(bundle) * Side; }

  /// Calls `visit(row, column, opening, value in the line, object, pupil)` for each open row of a bundle of columns.
  template <class Visit>
  void each_open_row(const Patch& patch, int first_column, Visit visit) {
    const Span rows = open_rows(patch.update, first_column);
    const Lanes x = column_offsets(patch.update, first_column);
    for (std::ptrdiff_t y = rows.first; y < rows.first + rows.count; ++y) {
      const float row = float(y) - patch.update.shift().row;
      // Rows lie too far apart for the hardware to follow, so the next bundle of columns is asked for here.
      for (int ahead = 2 * lane_count - 1; ahead >= lane_count; ahead -= 8) {
        __builtin_prefetch(patch.object + y * patch.object_pitch + first_column + ahead, 0, 2);
        __builtin_prefetch(patch.pupil + y * Side + first_column + ahead, 0, 2);
      }
      visit(row, x, patch.update.aperture(row, x), line_[Side / 2 + y],
            patch.object + y * patch.object_pitch + first_column, patch.pupil + y * Side + first_column);
    }
  }

  void load_columns(const Patch patch, int first_column) {
    each_open_row(patch, first_column,
                  [&](float y, Lanes x, Lanes open, ComplexLanes& value, Complex* object, Complex* pupil) {
                    value = patch.update.load(y, x, open, load_lanes(object), load_lanes(pupil));
                  });
    spread(line_, open_rows(patch.update, first_column));
    each_run([](ComplexLanes* values, int) { dft<inner, 1>(values); });
    for (int bundle = measured_.first; bundle < measured_.end(); ++bundle) {
      ComplexLanes* const columns = bundle_at(bundle) + Side / 2 + first_column;
      transpose([&](int i) -> auto& { return row_of(bundle, i); },
                [&](int i) -> auto& { return columns[neighbour_in(i)]; });
    }
  }

  __attribute__((noinline, flatten)) void load(const Patch& patch) {
    for (int column = patch.columns.first; column < patch.columns.end(); column += lane_count)
      load_columns(patch, column);
  }

  void project_rows(const Patch& patch, int bundle, const Code* frame, FitOf<Lanes>& total) {
    const Update update = patch.update;
    const Span columns = patch.columns;
    FitOf<Lanes> fit;
    spread(bundle_at(bundle), columns);
    each_run([&](ComplexLanes* values, int place) {
      for (int ahead = 0; ahead < inner * lane_count; ahead += 32) {
        __builtin_prefetch(frame + std::ptrdiff_t((bundle + 1) * Side + place) * lane_count + ahead);
      }
      dft<inner, 1>(values);
      FPMKIT_UNROLL
      for (int i = 0; i < inner; ++i) {
        const Lanes code = codes_at(frame + std::ptrdiff_t(bundle * Side + place) * lane_count, i);
        values[i] = scaled(values[i], update.project(power(values[i]), code, fit));
      }
      dft<inner, -1>(values);
    });
    gather(bundle_at(bundle), columns);
    total.merge(fit);
  }

  /// Leaves each bundle in real space.
  void add_power(const Patch& patch, float brightness, Lanes* pixels) {
    for (int bundle = measured_.first; bundle < measured_.end(); ++bundle) {
      spread(bundle_at(bundle), patch.columns);
      each_run([](ComplexLanes* values, int) { dft<inner, 1>(values); });
      for (int i = 0; i < Side; ++i) pixels[bundle * Side + i] += brightness * power(bundle_at(bundle)[i] = line_[i]);
    }
  }

  void apply_change(const Patch& patch, const Lanes* changes) {
    for (int bundle = measured_.first; bundle < measured_.end(); ++bundle) {
      for (int i = 0; i < Side; ++i) line_[i] = scaled(bundle_at(bundle)[i], changes[bundle * Side + i]);
      each_run([](ComplexLanes* values, int) { dft<inner, -1>(values); });
      gather(bundle_at(bundle), patch.columns);
    }
  }

  __attribute__((noinline, flatten)) void store(const Patch& patch, FitOf<Lanes>& fit, RimFit* probed) {
    RimFitOf<Lanes> rim_fit;
    for (int column = patch.columns.first; column < patch.columns.end(); column += lane_count) {
      gather_columns(patch, column);
      if (probed != nullptr) probe_columns(patch, column, rim_fit);
      store_columns(patch, column, fit);
    }
    if (probed != nullptr) *probed = total_of(rim_fit);
  }

  void gather_columns(const Patch& patch, int first_column) {
    for (int bundle = 0; bundle < Side / lane_count; ++bundle) {
      const ComplexLanes* const columns = bundle_at(bundle) + Side / 2 + first_column;
      if (measured_.holds(bundle)) {
        transpose([&](int i) -> auto& { return columns[neighbour_in(i)]; },
                  [&](int i) -> auto& { return row_of(bundle, i); });
      } else {
        for (int i = 0; i < lane_count; ++i) row_of(bundle, i) = ComplexLanes{};
      }
    }
    each_run([](ComplexLanes* values, int) { dft<inner, -1>(values); });
    gather(line_, open_rows(patch.update, first_column));
  }

  void probe_columns(const Patch& patch, int first_column, RimFitOf<Lanes>& fit) {
    each_open_row(patch, first_column,
                  [&](float y, Lanes x, Lanes open, ComplexLanes& change, Complex* object, Complex* pupil) {
                    patch.update.probe(y, x, open, change, load_lanes(object), load_lanes(pupil), fit);
                  });
  }

  void store_columns(const Patch patch, int first_column, FitOf<Lanes>& total) {
    FitOf<Lanes> fit;
    each_open_row(patch, first_column,
                  [&](float, Lanes, Lanes open, ComplexLanes& change, Complex* object_row, Complex* pupil_row) {
                    ComplexLanes object = load_lanes(object_row), pupil = load_lanes(pupil_row);
                    patch.update.store(open, change, object, pupil, fit);
                    store_lanes(object_row, object);
                    if (patch.update.moves_pupil()) store_lanes(pupil_row, pupil);
                  });
    total.merge(fit);
  }

  const Complex* roots_;
  ComplexLanes* line_;
  ComplexLanes* bundles_;  ///< for each bundle of rows, its spectrum along the row
  Span measured_{};        ///< the bundles in which the present frame has any pixel
};

}  // namespace FPMKIT_INSTRUCTION_SET
}  // namespace fpmkit
