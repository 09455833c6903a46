#pragma once

#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <utility>

#include "reconstruction/core/progress.hpp"

namespace fpmkit {

/// Makes pieces 0 to count - 1 on all cores, and stores them one at a time and in order, so that a file's bytes do not
/// depend on the threads. Only a few pieces for each core are held at once.
template <class Make, class Store>
void make_in_order(int count, const Make& make, const Store& store, const Progress& progress) {
  using Piece = std::pair<int, decltype(make(0))>;
  using enum tbb::filter_mode;
  const int in_flight = 2 * tbb::this_task_arena::max_concurrency();
  // The pipeline pauses now and then, because progress must be told on the caller's thread.
  for (int next = 0; next < count;) {
    progress.update("writing", double(next) / count);
    const int end = std::min(next + 8 * in_flight, count);
    const auto take = [&](tbb::flow_control& flow) {
      if (next < end) return next++;
      flow.stop();
      return 0;
    };
    tbb::parallel_pipeline(
        in_flight, tbb::make_filter<void, int>(serial_in_order, take) &
                       tbb::make_filter<int, Piece>(parallel, [&](int i) { return Piece{i, make(i)}; }) &
                       tbb::make_filter<Piece, void>(serial_in_order,
                                                     [&](const Piece& piece) { store(piece.first, piece.second); }));
  }
}

}  // namespace fpmkit
