#pragma once

#include "gpu/fused/block_exchange.hpp"
#include "gpu/fused/column_stage.hpp"
#include "gpu/fused/mixed_stage.hpp"

namespace fpmkit {

/// What a block needs besides its batch.
template <class Layout>
struct BlockMemory {
  typename Layout::Chunk* shared;
  const typename Layout::Twiddles* twiddles;
  RimFit* warp_rim_fits;
  Fit* warp_fits;  ///< one for each warp, in global memory: the exchange may fill all shared memory
};

/// One thread's part in a block's updates of one tile; layout.hpp describes the stages. `Block` has the members of
/// CudaBlock, so that host threads can run this code too.
template <class Layout, class Block>
class BlockSweep {
  static constexpr int side = Layout::side, values = Layout::values, team = Layout::team;
  static constexpr int chunks = values / chunk_codes;

 public:
  FPMKIT_INLINE BlockSweep(Block& block, const BatchView& batch, const BlockMemory<Layout>& memory, int tile)
      : block_(block),
        batch_(batch),
        memory_(memory),
        columns_(block, batch, tile, memory.shared),
        first_slot_(batch.slot(tile, 0)) {}

  /// Makes the updates from step `first` up to `end`.
  FPMKIT_INLINE void run(int first, int end) const {
    columns_.take_pupil();
    const unsigned end_slot = first_slot_ + end;
    for (unsigned slot = first_slot_ + first; slot < end_slot; ++slot) update(slot, slot + 1 < end_slot);
    columns_.release_pupil(end - first > 1 || batch_.updates[end_slot - 1].moves_pupil());
  }

  /// The last warps, which are idle in the column stage, ask for a later update's frame and patch.
  FPMKIT_INLINE bool prefetches() const { return block_.thread() >= Layout::threads - side; }
  FPMKIT_INLINE void prefetch_step(int step) const { prefetch(first_slot_ + step); }

 private:
  FPMKIT_INLINE void update(unsigned slot, bool more) const {
    const Update& update = batch_.updates[slot];
    if (update.skipped()) return;
    const BlockExchange<Layout, Block> exchange(block_, memory_.shared);
    const MixedStage<Layout, Block> mixed(block_, memory_.twiddles);
    Complex held[values];
    Fit fit;
    const unsigned runs = columns_.open_runs(update);

    columns_.load(update, runs, held);
    exchange.columns_to_mixed(held);
    mixed.inverse(held);
    exchange.mixed_to_rows(held);
    project_rows(update, frame(slot), held, fit);
    exchange.rows_to_mixed(held);
    mixed.forward(held);
    exchange.mixed_to_columns(held);
    if (more) prefetch(slot + 1);
    RimFit rim_fit;
    if (batch_.rim_fits == nullptr) {
      columns_.template store<false>(update, runs, held, fit, rim_fit);
    } else {
      columns_.template store<true>(update, runs, held, fit, rim_fit);
      publish(rim_fit, memory_.warp_rim_fits, batch_.rim_fits[slot]);
    }
    publish(fit, memory_.warp_fits, batch_.fits[slot]);
  }

  FPMKIT_INLINE const Code* frame(unsigned slot) const { return batch_.codes + std::size_t(slot) * side * side; }

  FPMKIT_INLINE void prefetch(unsigned slot) const {
    constexpr int line_codes = 128 / sizeof(Code);
    const int y = Layout::threads - 1 - block_.thread(), reach = batch_.shape.reach();
    if (!prefetches() || batch_.updates[slot].skipped()) return;
    for (int x = 0; x < side; x += line_codes) block_.prefetch(frame(slot) + (y * side + x));
    if (y > 2 * reach) return;
    const int half_chord = smaller(int(sqrtf(float((reach + 1) * (reach + 1) - (y - reach) * (y - reach)))), reach);
    const Complex* const last = columns_.object_at(batch_.updates[slot], y - reach, half_chord);
    const Complex* line = columns_.object_at(batch_.updates[slot], y - reach, -half_chord);
    const int next_strip = batch_.shape.spectrum_side * Layout::strip;
    for (; line < last + Layout::strip; line += next_strip) block_.prefetch(line);
  }

  FPMKIT_INLINE void project_rows(const Update& update, const Code* frame, Complex* held, Fit& fit) const {
    const CodeChunk* const own = reinterpret_cast<const CodeChunk*>(frame) + block_.thread();
    CodeChunk codes[chunks];
    FPMKIT_UNROLL
    for (int i = 0; i < chunks; ++i) codes[i] = block_.read_once(own + i * Layout::threads);
    FPMKIT_UNROLL
    for (int first = 0; first < values; first += team) {
      dft<team, 1>(held + first);
      FPMKIT_UNROLL
      for (int i = first; i < first + team; ++i) {
        const float code = block_.code_in(codes[i / chunk_codes].pairs[i % chunk_codes / 2], i % 2);
        held[i] = scaled(held[i], update.project(power(held[i]), code, fit));
      }
      dft<team, -1>(held + first);
    }
  }

  /// Its barrier also hands the spectrum and shared memory to the next update. The last warp has the least to do there.
  template <class Total>
  FPMKIT_INLINE void publish(Total fit, Total* warp_totals, Total& block_total) const {
    const int warp = block_.thread() / warp_size, lane = block_.thread() % warp_size;
    fit = block_.warp_total(fit);
    if (lane == 0) warp_totals[warp] = fit;
    block_.sync();
    if (warp == Layout::warps - 1) {
      fit = block_.warp_total(lane < Layout::warps ? warp_totals[lane] : Total{});
      if (lane == 0) block_total = fit;
    }
  }

  Block& block_;
  const BatchView& batch_;
  BlockMemory<Layout> memory_;
  ColumnStage<Layout, Block> columns_;
  unsigned first_slot_;
};

}  // namespace fpmkit
