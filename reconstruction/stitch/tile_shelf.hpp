#pragma once

#include <cstdio>
#include <memory>

#include "reconstruction/backend.hpp"

namespace fpmkit {

/// Finished tiles. Those that a workspace has no room for wait in a nameless scratch file, in $TMPDIR or /var/tmp.
class TileShelf {
 public:
  /// For a workspace that was opened to hold so many tiles.
  TileShelf(const Plan& plan, Workspace& workspace, int capacity);

  int capacity() const { return capacity_; }
  /// Before and after the workspace finishes these tiles.
  void make_room(TileRange tiles);
  void keep(TileRange tiles);
  /// Sees that the workspace holds these finished tiles.
  void fetch(TileRange tiles);
  /// The same for the tiles under as many of a region's first camera rows as there is room for. Returns how many.
  int fetch_top_of(Region pixels);

 private:
  /// Calls `move(tiles, bytes)` for a few tiles at a time, with the file placed at the first.
  template <class Move>
  void in_pieces(TileRange tiles, const Move& move);
  void read(TileRange tiles);

  Workspace& workspace_;
  const TileGrid& grid_;
  int capacity_;
  std::size_t tile_bytes_;
  std::string folder_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{nullptr, std::fclose};  ///< null if all tiles fit
  TileRange held_;
};

}  // namespace fpmkit
