#pragma once

#include "gpu/fused/layout.hpp"
#include "gpu/lines/line_tasks.hpp"
#include "reconstruction/fft/butterflies.hpp"

namespace fpmkit {

/// Sixteen workers share a line. Value i of worker w lies at w + 16 i along it, so in bundle i of the other axis.
struct LineLayout {
  static constexpr int side = LineTasks::side, values = LineTasks::bundles, workers = side / values;
  static constexpr int threads = LineTasks::bundle * workers, warps = threads / warp_size;
  static_assert(values == workers && workers == LineTasks::bundle);

  struct Shared {
    Complex exchange[LineTasks::bundle * values * (workers + 1)];
    Complex twiddles[values][workers];
  };

  /// Codes are stored so that neighbouring workers read neighbouring chunks.
  static Index pixel_at(int place) {
    const int chunk = place % side / chunk_codes, value = chunk / workers * chunk_codes + place % chunk_codes;
    return {place / side, chunk % workers + workers * value};
  }
};

/// What the tasks of a sweep hand on. Each warp of a task leaves its own part of a fit, so that the sums repeat to the
/// bit.
struct LineBuffers {
  Complex* planes;
  Fit* fit_parts;         ///< for each step and active tile: those of its rows, then those of its columns
  RimFit* rim_fit_parts;  ///< likewise, of its columns

  static FPMKIT_INLINE int fit_count(const LineTasks& tasks) {
    return (tasks.rows.count + tasks.columns.count) * LineLayout::warps;
  }
  static FPMKIT_INLINE int rim_fit_count(const LineTasks& tasks) { return tasks.columns.count * LineLayout::warps; }

  FPMKIT_INLINE Fit* fits_of(const LineTasks& tasks, int step, int tile) const {
    return fit_parts + std::size_t(step * tasks.tiles + tile) * fit_count(tasks);
  }
  FPMKIT_INLINE RimFit* rim_fits_of(const LineTasks& tasks, int step, int tile) const {
    return rim_fit_parts + std::size_t(step * tasks.tiles + tile) * rim_fit_count(tasks);
  }

  /// Writes an update's fits, once the sweep is over.
  FPMKIT_INLINE void join_fits(const BatchView& batch, const LineTasks& tasks, int step, int tile) const {
    const std::size_t slot = batch.slot(batch.active[tile], step);
    if (batch.updates[slot].skipped()) return;
    batch.fits[slot] = total(fits_of(tasks, step, tile), fit_count(tasks));
    if (batch.rim_fits != nullptr) batch.rim_fits[slot] = total(rim_fits_of(tasks, step, tile), rim_fit_count(tasks));
  }

 private:
  template <class Total>
  static FPMKIT_INLINE Total total(const Total* parts, int count) {
    Total sum;
    for (int first = 0; first < count; first += LineLayout::warps) {
      FPMKIT_UNROLL
      for (int warp = 0; warp < LineLayout::warps; ++warp) sum.merge(parts[first + warp]);
    }
    return sum;
  }
};

/// One thread's part in one of LineTasks. `Block` has the members of CudaBlock, so that host threads can run this too.
template <class Block>
class LineBlock {
  static constexpr int side = LineLayout::side, values = LineLayout::values, workers = LineLayout::workers;
  static constexpr int bundle = LineTasks::bundle, load_run = 8, store_run = 4;

 public:
  FPMKIT_INLINE LineBlock(Block& block, LineLayout::Shared& shared, const BatchView& batch, const LineTasks& tasks,
                          const LineBuffers& buffers, const LineTasks::Task& task)
      : block_(block),
        shared_(shared),
        batch_(batch),
        tasks_(tasks),
        buffers_(buffers),
        task_(task),
        tile_(batch.active[task.tile]) {}

  /// `roots` are those of unity. A barrier must follow.
  static FPMKIT_INLINE void fetch_twiddles(Block& block, LineLayout::Shared& shared, const Complex* roots) {
    const unsigned value = block.thread() / workers, worker = block.thread() % workers;
    shared.twiddles[value][worker] = roots[std::size_t(value) * worker];
  }

  /// Calls `wait`, which returns when the tasks before are done, once it has asked for all that they do not write.
  template <class Wait>
  FPMKIT_INLINE void run(Wait wait) const {
    const Update update = batch_.updates[batch_.slot(tile_, task_.step)];
    if (update.skipped()) {
      wait();
    } else if (task_.stage == LineTasks::Stage::project) {
      project(update, wait);
    } else if (task_.stage == LineTasks::Stage::load) {
      wait();
      load(update);
    } else {
      wait();
      store(update);
    }
  }

 private:
  /// A thread's samples of the spectrum, the pupil and the plane.
  struct Column {
    Complex *object, *pupil, *field;
    int object_step;
    Vector2<float> first;  ///< from the disc's exact centre

    FPMKIT_INLINE float row(int i) const { return first.row + float(workers * i); }
    FPMKIT_INLINE Complex& object_at(std::ptrdiff_t i) const { return object[i * object_step]; }
    FPMKIT_INLINE Complex& pupil_at(std::ptrdiff_t i) const { return pupil[i * workers * side]; }
    FPMKIT_INLINE Complex& field_at(std::ptrdiff_t i) const { return field[i * workers * side]; }
  };

  /// Samples of a column that are fetched before the first is waited for. All would not fit in the registers.
  template <int Count>
  struct Samples {
    Complex objects[Count], pupils[Count];

    FPMKIT_INLINE Samples(const Update& update, const Column& column, int first) {
      FPMKIT_UNROLL
      for (int i = 0; i < Count; ++i) {
        const bool open = update.aperture(column.row(first + i), column.first.column) > 0;
        objects[i] = open ? column.object_at(first + i) : Complex{};
        pupils[i] = open ? column.pupil_at(first + i) : Complex{};
      }
    }
  };

  FPMKIT_INLINE Complex* plane() const { return buffers_.planes + std::size_t(task_.plane) * side * side; }

  /// The axis goes to the middle of the grid. That flips the sign of every other pixel, which no intensity shows.
  FPMKIT_INLINE Column own_column(const Update& update) const {
    const int row = block_.thread() / bundle;
    const int column = (tasks_.columns.first + task_.bundle) * bundle + block_.thread() % bundle;
    const int y = row - side / 2, x = column - side / 2, stride = batch_.shape.spectrum_side;
    return {batch_.spectrum(tile_) +
                ((stride / 2 + update.centre().row + y) * stride + stride / 2 + update.centre().column + x),
            batch_.pupil(tile_) + (y * side + x),
            plane() + (row * side + column),
            workers * stride,
            {float(y) - update.shift().row, float(x) - update.shift().column}};
  }

  FPMKIT_INLINE void load(const Update& update) const {
    const Column column = own_column(update);
    Complex held[values];
    FPMKIT_UNROLL
    for (int first = 0; first < values; first += load_run) {
      const Samples<load_run> run(update, column, first);
      FPMKIT_UNROLL
      for (int i = 0; i < load_run; ++i) {
        const float y = column.row(first + i), x = column.first.column;
        held[first + i] = update.load(y, x, update.aperture(y, x), run.objects[i], run.pupils[i]);
      }
    }
    transform<1, true>(held);
    FPMKIT_UNROLL
    for (int i = 0; i < values; ++i) {
      if (tasks_.rows.holds(i)) column.field_at(i) = held[i];
    }
  }

  template <class Wait>
  FPMKIT_INLINE void project(const Update& update, Wait wait) const {
    const int row = (tasks_.rows.first + task_.bundle) * bundle + block_.thread() / workers;
    const int worker = block_.thread() % workers;
    const Code* const frame = batch_.codes + (batch_.slot(tile_, task_.step) * side + row) * side;
    CodeChunk codes[values / chunk_codes];
    FPMKIT_UNROLL
    for (int i = 0; i < values / chunk_codes; ++i)
      codes[i] = block_.read_once(reinterpret_cast<const CodeChunk*>(frame) + (i * workers + worker));
    wait();

    Complex* const field = plane() + (row * side + worker);
    Complex held[values];
    FPMKIT_UNROLL
    for (int i = 0, at = 0; i < values; ++i, at += workers) held[i] = tasks_.columns.holds(i) ? field[at] : Complex{};
    transform<1, false>(held);
    Fit fit;
    FPMKIT_UNROLL
    for (int i = 0; i < values; ++i) {
      const float code = block_.code_in(codes[i / chunk_codes].pairs[i % chunk_codes / 2], i % 2);
      held[i] = scaled(held[i], update.project(power(held[i]), code, fit));
    }
    block_.sync_warp();
    transform<-1, false>(held);
    FPMKIT_UNROLL
    for (int i = 0, at = 0; i < values; ++i, at += workers) {
      if (tasks_.columns.holds(i)) field[at] = held[i];
    }
    publish(fit, buffers_.fits_of(tasks_, task_.step, task_.tile), task_.bundle);
  }

  FPMKIT_INLINE void store(const Update& update) const {
    const Column column = own_column(update);
    Complex held[values];
    FPMKIT_UNROLL
    for (int i = 0; i < values; ++i) held[i] = tasks_.rows.holds(i) ? column.field_at(i) : Complex{};
    transform<-1, true>(held);
    if (batch_.rim_fits != nullptr) probe(update, column, held);
    Fit fit;
    FPMKIT_UNROLL
    for (int first = 0; first < values; first += store_run) {
      Samples<store_run> run(update, column, first);
      FPMKIT_UNROLL
      for (int i = 0; i < store_run; ++i) {
        const float open = update.aperture(column.row(first + i), column.first.column);
        if (open <= 0) continue;
        update.store(open, held[first + i], run.objects[i], run.pupils[i], fit);
        column.object_at(first + i) = run.objects[i];
        if (update.moves_pupil()) column.pupil_at(first + i) = run.pupils[i];
      }
    }
    publish(fit, buffers_.fits_of(tasks_, task_.step, task_.tile), tasks_.rows.count + task_.bundle);
  }

  FPMKIT_INLINE void probe(const Update& update, const Column& column, const Complex* held) const {
    RimFit fit;
    FPMKIT_UNROLL
    for (int i = 0; i < values; ++i) {
      const float y = column.row(i), x = column.first.column, open = update.aperture(y, x);
      if (open > 0) update.probe(y, x, open, held[i], column.object_at(i), column.pupil_at(i), fit);
    }
    publish(fit, buffers_.rim_fits_of(tasks_, task_.step, task_.tile), task_.bundle);
  }

  /// Neighbouring threads touch neighbouring pixels, so a row's workers lie in one warp, and a column's in all.
  template <int Sign, bool Columns>
  FPMKIT_INLINE void transform(Complex* held) const {
    const unsigned thread = block_.thread(), worker = Columns ? thread / bundle : thread % workers;
    constexpr unsigned near = Columns ? bundle : 1, far = Columns ? bundle * workers : workers + 1;
    Complex* const line = shared_.exchange + (Columns ? thread % bundle : thread / workers * values * far);
    dft<values, Sign>(held);
    FPMKIT_UNROLL
    for (unsigned i = 0; i < values; ++i)
      line[worker * near + i * far] = i == 0 ? held[i] : twiddled<Sign>(held[i], shared_.twiddles[i][worker]);
    Columns ? block_.sync() : block_.sync_warp();
    FPMKIT_UNROLL
    for (unsigned i = 0; i < values; ++i) held[i] = line[worker * far + i * near];
    dft<values, Sign>(held);
  }

  template <class Total>
  FPMKIT_INLINE void publish(Total fit, Total* parts, int task) const {
    fit = block_.warp_total(fit);
    if (block_.thread() % warp_size == 0) parts[task * LineLayout::warps + block_.thread() / warp_size] = fit;
  }

  Block& block_;
  LineLayout::Shared& shared_;
  const BatchView& batch_;
  const LineTasks& tasks_;
  const LineBuffers& buffers_;
  const LineTasks::Task& task_;
  int tile_;
};

}  // namespace fpmkit
