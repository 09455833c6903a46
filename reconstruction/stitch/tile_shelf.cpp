#include "reconstruction/stitch/tile_shelf.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <system_error>

namespace fpmkit {
namespace {

constexpr std::size_t piece_bytes = 16 << 20;

[[noreturn]] void fail(const std::string& folder, int code) {
  throw Error(
      fmt::format("the finished tiles do not fit in memory, and a scratch file in {} failed: {}; set TMPDIR to a "
                  "folder with room, or allow more memory",
                  folder, std::generic_category().message(code)));
}

}  // namespace

TileShelf::TileShelf(const Plan& plan, Workspace& workspace, int capacity)
    : workspace_(workspace), grid_(plan.grid), capacity_(capacity), tile_bytes_(plan.finished_tile_bytes()) {
  if (capacity_ >= grid_.count()) return;
  // /tmp often lies in memory.
  const char* const chosen = std::getenv("TMPDIR");
  folder_ = chosen != nullptr ? chosen : "/var/tmp";
  std::string name = folder_ + "/fpmkit-XXXXXX";
  const int descriptor = ::mkostemp(name.data(), O_CLOEXEC);
  if (descriptor < 0) fail(folder_, errno);
  ::unlink(name.c_str());
  file_.reset(::fdopen(descriptor, "w+"));
  if (!file_) fail(folder_, errno);
  if (const int code = ::posix_fallocate(descriptor, 0, off_t(grid_.count() * tile_bytes_))) fail(folder_, code);
}

template <class Move>
void TileShelf::in_pieces(TileRange tiles, const Move& move) {
  const int together = int(std::clamp<std::size_t>(piece_bytes / tile_bytes_, 1, tiles.count));
  std::vector<std::byte> bytes(together * tile_bytes_);
  if (::fseeko(file_.get(), off_t(tiles.first * tile_bytes_), SEEK_SET) != 0) fail(folder_, errno);
  for (int first = tiles.first; first < tiles.end(); first += together) {
    const TileRange piece{first, std::min(together, tiles.end() - first)};
    move(piece, std::span(bytes).first(piece.count * tile_bytes_));
  }
}

void TileShelf::make_room(TileRange tiles) {
  if (!file_) return;
  workspace_.hold_from(tiles.first);
  held_ = tiles;
}

void TileShelf::keep(TileRange tiles) {
  if (!file_) return;
  in_pieces(tiles, [&](TileRange piece, std::span<std::byte> bytes) {
    workspace_.copy_tiles_out(piece.first, bytes);
    if (std::fwrite(bytes.data(), bytes.size(), 1, file_.get()) != 1) fail(folder_, errno);
  });
}

void TileShelf::fetch(TileRange tiles) {
  if (!file_ || (tiles.first >= held_.first && tiles.end() <= held_.end())) return;
  make_room({tiles.first, std::min(capacity_, grid_.count() - tiles.first)});
  read(held_);
}

int TileShelf::fetch_top_of(Region pixels) {
  if (!file_) return pixels.rows;
  const auto under = [](const std::vector<int>& starts, int measured, int first_px, int end_px) {
    const auto first = std::ranges::upper_bound(starts, first_px - measured);
    return TileRange{int(first - starts.begin()), int(std::ranges::lower_bound(starts, end_px) - first)};
  };
  TileRange rows = under(grid_.row_starts, grid_.measured.rows, pixels.row, pixels.end_row());
  const TileRange columns = under(grid_.column_starts, grid_.measured.columns, pixels.column, pixels.end_column());
  const int width = grid_.extent().columns;
  if (rows.count > capacity_ / width) {
    rows.count = capacity_ / width;
    pixels.rows = grid_.row_starts[rows.end()] - pixels.row;
  }
  if (columns.count == width) {
    fetch({rows.first * width, rows.count * width});
  } else {
    // Only some of each row are read, which leaves no run held.
    make_room({rows.first * width, 0});
    for (int row = rows.first; row < rows.end(); ++row) read({row * width + columns.first, columns.count});
  }
  return pixels.rows;
}

void TileShelf::read(TileRange tiles) {
  in_pieces(tiles, [&](TileRange piece, std::span<std::byte> bytes) {
    if (std::fread(bytes.data(), bytes.size(), 1, file_.get()) != 1) fail(folder_, errno);
    workspace_.copy_tiles_in(piece.first, bytes);
  });
}

}  // namespace fpmkit
