#pragma once

#include "reconstruction/refine/refiner.hpp"
#include "reconstruction/solve/solve_batch.hpp"

namespace fpmkit {

/// A single tile has nothing round it to learn from.
bool is_refined(const Plan& plan);

/// On the device: to model one window at full resolution, and for each window of a batch.
struct RefinementBytes {
  std::size_t modelling = 0, per_window = 0;
};
RefinementBytes refinement_bytes(const Plan& plan);

/// Overlapping windows over the solved field, each some tiles wide, and the frames that each looks at.
class Windows {
 public:
  /// The plan and the tiles must outlive it.
  Windows(const Plan& plan, std::span<const SolvedTile> tiles);

  /// It has no frames if no LED lies near the aperture's rim.
  const WindowShape& shape() const { return shape_; }
  /// The measured cells of each window, counted from the first solved pixel.
  const TileGrid& grid() const { return grid_; }
  /// The camera pixels that tiles cover.
  Region area() const { return area_; }
  Window read(int window, const FrameSource& source) const;

 private:
  Index start(int window) const;
  Region measured_px(int window) const;
  Point disc_centre(int window, int frame) const;
  /// The share of a window's measured pixels that each tile stands for.
  std::vector<std::pair<const SolvedTile*, float>> tiles_under(int window) const;
  std::vector<int> choose_frames(int window) const;

  const Plan& plan_;
  std::span<const SolvedTile> tiles_;
  Region area_;
  TileGrid grid_;
  WindowShape shape_;
  std::vector<std::vector<int>> frames_;
  std::vector<float> basis_;
};

}  // namespace fpmkit
