#pragma once

#include <barrier>
#include <deque>
#include <thread>
#include <vector>

#include "gpu/fused/layout.hpp"

namespace fpmkit {

/// CudaBlock, on host threads. Under ThreadSanitizer, a missing barrier shows as a race.
class HostBlock {
 public:
  /// Runs `body(block)` on each of so many threads.
  template <class Body>
  static void run(int threads, Body body) {
    Shared shared(threads);
    std::vector<std::jthread> workers;
    workers.reserve(threads);
    for (int thread = 0; thread < threads; ++thread) workers.emplace_back(body, HostBlock(shared, thread));
  }

  int thread() const { return thread_; }
  void sync() const { shared_.block.arrive_and_wait(); }
  void sync_warp() const { shared_.warps[thread_ / warp_size].arrive_and_wait(); }

  template <class Total>
  Total warp_total(const Total own) const {
    shared_.offers[thread_] = &own;
    sync_warp();
    Total total = own;
    for (int lane = 1; thread_ % warp_size == 0 && lane < warp_size; ++lane) {
      total.merge(*static_cast<const Total*>(shared_.offers[thread_ + lane]));
    }
    sync_warp();
    return total;
  }

  static void prefetch(const void* address) { __builtin_prefetch(address); }
  template <class T>
  static T read_once(const T* address) {
    return *address;
  }
  static void start_copy(Complex& to, const Complex& from) { to = from; }
  static void wait_for_copies() {}
  static void write_once(Complex* address, Complex value) { *address = value; }
  static float code_in(unsigned pair, int half) { return float(pair >> 16 * half & 0xffff); }

 private:
  struct Shared {
    explicit Shared(int threads) : block(threads), offers(threads) {
      for (int warp = 0; warp < threads / warp_size; ++warp) warps.emplace_back(warp_size);
    }
    std::barrier<> block;
    std::deque<std::barrier<>> warps;
    std::vector<const void*> offers;
  };

  HostBlock(Shared& shared, int thread) : shared_(shared), thread_(thread) {}

  Shared& shared_;
  int thread_;
};

}  // namespace fpmkit
