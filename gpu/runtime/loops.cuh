#pragma once

#include <cstdint>
#include <cstring>

#include "gpu/runtime/check.hpp"
#include "reconstruction/stages/device.hpp"

// The kernels that run the stages' loop bodies. Warps run along rows.

namespace fpmkit {

/// Lane 0 gets the total. The order of the merges is fixed, so sums repeat to the bit.
template <class Total>
__device__ __forceinline__ Total merge_over_warp(Total total) {
#pragma unroll
  for (int distance = 16; distance > 0; distance /= 2) {
    int words[sizeof(Total) / sizeof(int)];
    memcpy(words, &total, sizeof total);
#pragma unroll
    for (int& word : words) word = __shfl_down_sync(~0u, word, distance);
    Total other;
    memcpy(&other, words, sizeof other);
    total.merge(other);
  }
  return total;
}

namespace loops {

constexpr int lanes = 32, warps = 8;

template <class Body>
__global__ void __launch_bounds__(lanes* warps) for_each(Grid grid, Extent patch, const Body body) {
  const int patches = divide_up(grid.rows, patch.rows), group = int(blockIdx.x) / patches;
  const int first_row = int(blockIdx.x) % patches * patch.rows + int(threadIdx.y);
  const int first_column = int(blockIdx.y) * patch.columns + int(threadIdx.x);
  for (int row = first_row; row < smaller(grid.rows, first_row + patch.rows); row += warps) {
    for (int column = first_column; column < smaller(grid.columns, first_column + patch.columns); column += lanes) {
      body(group, row, column);
    }
  }
}

template <int Warps, class Total, class Body>
__global__ void __launch_bounds__(lanes* Warps) reduce(Grid grid, Total* totals, const Body body) {
  __shared__ alignas(Total) unsigned char storage[Warps * sizeof(Total)];
  Total* const warp_totals = reinterpret_cast<Total*>(storage);
  Total total{};
  for (int row = int(threadIdx.y); row < grid.rows; row += Warps) {
    for (int column = int(threadIdx.x); column < grid.columns; column += lanes)
      body(total, int(blockIdx.x), row, column);
  }
  total = merge_over_warp(total);
  if (threadIdx.x == 0) warp_totals[threadIdx.y] = total;
  __syncthreads();
  if (threadIdx.y > 0) return;
  total = merge_over_warp(threadIdx.x < Warps ? warp_totals[threadIdx.x] : Total{});
  if (threadIdx.x == 0) totals[blockIdx.x] = total;
}

}  // namespace loops

template <class Body>
void launch_for_each(Grid grid, const Body& body) {
  // Several places to a thread share its set-up, but only once they are enough to fill a GPU.
  constexpr std::int64_t filling_places = 1 << 20;
  const bool fills = std::int64_t(grid.groups) * grid.rows * grid.columns >= filling_places;
  const Extent patch = fills ? Extent{2 * loops::warps, 4 * loops::lanes} : Extent{loops::warps, loops::lanes};
  const dim3 blocks(grid.groups * divide_up(grid.rows, patch.rows), divide_up(grid.columns, patch.columns));
  if (blocks.x == 0 || blocks.y == 0) return;
  loops::for_each<<<blocks, dim3(loops::lanes, loops::warps)>>>(grid, patch, body);
  check(cudaGetLastError());
}

template <class Total, class Body>
void launch_reduce(Grid grid, Total* totals, const Body& body) {
  // Large totals need the registers. Where the groups fill the GPU anyway, fewer warps have less to merge.
  constexpr int warps = requires { Total::comes_in_thousands; } ? 2 : sizeof(Total) <= 32 ? 16 : 8;
  if (grid.groups == 0) return;
  loops::reduce<warps><<<grid.groups, dim3(loops::lanes, warps)>>>(grid, totals, body);
  check(cudaGetLastError());
}

}  // namespace fpmkit
