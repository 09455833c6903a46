#include "io/hdf5/chunk_cache.hpp"

#include <gmock/gmock.h>

#include "io/pixels/derived_frames.hpp"
#include "io/pixels/kept_frames.hpp"
#include "reconstruction/core/error.hpp"

namespace fpmkit::hdf5 {
namespace {

using Keys = std::vector<std::size_t>;

Keys loads_for(const Keys& requests, std::size_t capacity, int uses) {
  ChunkCache cache(capacity);
  Keys loaded;
  for (const std::size_t key : requests) {
    const auto bytes = cache.take(key, uses, [&] {
      loaded.push_back(key);
      return Bytes(key);
    });
    EXPECT_EQ(bytes->size(), key);
  }
  return loaded;
}

TEST(ChunkCache, HoldsAChunkUntilItsLastUse) { EXPECT_EQ(loads_for({1, 2, 1, 2, 1, 1}, 8, 3), (Keys{1, 2, 1})); }

TEST(ChunkCache, DropsTheOldestWhenFull) { EXPECT_EQ(loads_for({1, 2, 3, 2, 3, 1}, 2, 9), (Keys{1, 2, 3, 1})); }

TEST(KeptFrames, GiveTheSamePixelsAndDecodeOnlyWhatIsOverTheBudgetAgain) {
  int reads = 0;
  const auto decode = [&](int frame, int plane, Region region, std::span<std::byte> pixels) {
    ++reads;
    auto* pixel = reinterpret_cast<std::uint16_t*>(pixels.data());
    for (int row = region.row; row < region.end_row(); ++row) {
      for (int column = region.column; column < region.end_column(); ++column)
        *pixel++ = 1000 * plane + 100 * frame + 10 * row + column;
    }
  };
  const SharedFrames source = frames_read_by({.count = 2, .extent = {9, 7}, .planes = 3, .rows_per_block = 9}, decode);
  const SharedFrames kept = with_frames_kept(source, 4 * sizeof(std::uint16_t[9][7]));
  for (const Region region : {Region{2, 3, 4, 2}, Region{0, 0, 9, 7}, Region{8, 6, 1, 1}}) {
    for (int i = 0; i < 6; ++i) {
      EXPECT_EQ(read_floats(*kept, i / 3, i % 3, region).pixels, read_floats(*source, i / 3, i % 3, region).pixels);
      --reads;  // that of the source itself
    }
  }
  EXPECT_EQ(reads, 4 + 2 * 3);
}

TEST(ChunkCache, LoadsAgainAfterAFailure) {
  ChunkCache cache(1);
  EXPECT_THROW(cache.take(0, 3, []() -> Bytes { throw Error("corrupt"); }), Error);
  EXPECT_EQ(cache.take(0, 3, [] { return Bytes(5); })->size(), 5);
}

}  // namespace
}  // namespace fpmkit::hdf5
