#include "gpu/fused/task_list.hpp"

#include <algorithm>
#include <cstdint>

namespace fpmkit {
namespace {

/// Equal shares of all updates, laid end to end tile after tile (McNaughton's wrap-around rule). A tile is split
/// between two blocks at most. Each block takes its tiles last to first, so the head of a split tile is done long
/// before the next block needs it, and no multiprocessor idles in a last wave.
TaskList equal_shares(int tiles, std::int64_t steps, int blocks) {
  TaskList list{.starts = {0}};
  for (int block = 0; block < blocks; ++block) {
    const std::int64_t begin = tiles * steps * block / blocks, end = tiles * steps * (block + 1) / blocks;
    for (std::int64_t tile = (end - 1) / steps; tile >= begin / steps; --tile) {
      const int first = int(std::max<std::int64_t>(begin - tile * steps, 0));
      list.tasks.push_back({int(tile), {first, int(std::min(end - tile * steps, steps)) - first}, first});
    }
    list.starts.push_back(int(list.tasks.size()));
  }
  return list;
}

/// Round after round, the updates of all tiles are dealt to the blocks like cards.
TaskList dealt_rounds(int tiles, std::span<const StepRange> rounds, int blocks) {
  std::vector<Task> deck;
  for (int tile = 0; tile < tiles && rounds.front().first > 0; ++tile)
    deck.push_back({tile, {0, rounds.front().first}, 0});
  for (const StepRange round : rounds) {
    for (int tile = 0; tile < tiles; ++tile) {
      for (int step = round.first; step < round.end(); ++step) deck.push_back({tile, {step, 1}, round.first});
    }
  }
  TaskList list{.starts = {0}};
  for (int block = 0; block < std::min<int>(blocks, int(deck.size())); ++block) {
    for (std::size_t i = block; i < deck.size(); i += blocks) list.tasks.push_back(deck[i]);
    list.starts.push_back(int(list.tasks.size()));
  }
  return list;
}

}  // namespace

TaskList list_tasks(int tiles, int steps, std::span<const StepRange> rounds, int most_blocks) {
  // A block fetches the pupil for each task, so single updates pay only if many blocks would idle.
  if (!rounds.empty() && 4 * tiles <= 3 * most_blocks) return dealt_rounds(tiles, rounds, most_blocks);
  return equal_shares(tiles, steps, std::min(tiles, most_blocks));
}

}  // namespace fpmkit
