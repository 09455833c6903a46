#pragma once

#include <vector>

#include "reconstruction/stages/device.hpp"

namespace fpmkit {

/// A tile too large for one block's registers is transformed line by line. A task is one stage of one update on a
/// bundle of neighbouring lines, and only the columns that the aperture opens and the rows that were measured have any.
///
/// Tasks are numbered pass after pass, where a pass is a lone step or a round, and within a pass stage after stage. So
/// a task needs only lower ones, and blocks that take the numbers in turn never wait for ever, however few are
/// resident.
struct LineTasks {
  static constexpr int side = 256, bundle = 16, bundles = side / bundle;

  struct Bundles {
    int first = 0, count = 0;
    /// Those that hold all lines within this distance of the middle one.
    static Bundles round_middle(int before, int after) {
      const int first = larger(side / 2 - before, 0) / bundle;
      return {first, smaller(side / 2 + after, side - 1) / bundle + 1 - first};
    }
    FPMKIT_INLINE bool holds(int i) const { return unsigned(i - first) < unsigned(count); }
  };

  enum class Stage { load, project, store };

  /// Without initial values, since it lies in shared memory.
  struct Task {
    Stage stage;
    int tile;  ///< among the active ones
    int step;
    int plane;   ///< where its field lies between the stages
    int bundle;  ///< counted from the first of its stage
    int after;   ///< so many of the tile's tasks must be done first
  };

  LineTasks(const BatchView& batch, const StepRange* pass_of_each_step)
      : columns(Bundles::round_middle(batch.shape.reach(), batch.shape.reach())),
        rows(Bundles::round_middle(side / 2 - batch.unmeasured_rows, side / 2 - 1 - batch.unmeasured_rows)),
        tiles(batch.active_count),
        steps(batch.steps),
        passes(pass_of_each_step) {}

  FPMKIT_INLINE int per_update() const { return 2 * columns.count + rows.count; }
  FPMKIT_INLINE int count() const { return steps * tiles * per_update(); }

  FPMKIT_INLINE Task operator[](int number) const {
    const StepRange pass = passes[number / (tiles * per_update())];
    const int updates = tiles * pass.count, within = number - pass.first * tiles * per_update();
    const Stage stage = within < updates * columns.count                  ? Stage::load
                        : within < updates * (columns.count + rows.count) ? Stage::project
                                                                          : Stage::store;
    const int earlier = stage == Stage::load ? 0 : columns.count + (stage == Stage::store ? rows.count : 0);
    const int own = stage == Stage::project ? rows.count : columns.count;
    const int plane = (within - updates * earlier) / own, tile = plane / pass.count, step = plane % pass.count;
    // A tile keeps its planes from pass to pass, since it waits for no other tile.
    return {stage,
            tile,
            pass.first + step,
            step * tiles + tile,
            (within - updates * earlier) % own,
            pass.first * per_update() + pass.count * earlier};
  }

  Bundles columns, rows;
  int tiles, steps;
  const StepRange* passes;  ///< the one that holds each step
};

inline std::vector<StepRange> pass_of_each_step(const BatchView& batch, std::span<const StepRange> rounds) {
  std::vector<StepRange> passes;
  passes.reserve(batch.steps);
  for (int step = 0; step < serial_steps(batch, rounds); ++step) passes.push_back({step, 1});
  for (const StepRange round : rounds) passes.resize(round.end(), round);
  return passes;
}

}  // namespace fpmkit
