#pragma once

#include <bit>
#include <vector>

#include "reconstruction/core/frame_source.hpp"
#include "reconstruction/core/options.hpp"
#include "reconstruction/physics/update.hpp"
#include "reconstruction/plan/led_order.hpp"
#include "reconstruction/plan/sampling.hpp"
#include "reconstruction/plan/step_range.hpp"
#include "reconstruction/plan/tile_grid.hpp"

namespace fpmkit {

/// All that is decided about a reconstruction before a frame is read.
struct Plan {
  StackInfo stack;
  Options options;  ///< with the upsampling, region, NA and tile side filled in
  Sampling sampling;
  Region region;  ///< of the camera's field that the result covers
  int upsample = 0;
  TileGrid grid;
  TileShape shape;
  std::vector<int> order;  ///< the frames as each sweep visits them, from the axis outwards; shared ones last
  int inner_steps = 0;     ///< the first so many hold the LEDs that tell the smooth phase
  StepRange resting;       ///< the last steps of lone LEDs, in which the pupil rests so that they can be made in rounds
  std::vector<StepRange> groups;       ///< the steps of each shared frame, which follow
  std::vector<Neighbours> neighbours;  ///< of each frame's LED
  double pupil_step_na = 0;            ///< the spacing of a tile's spectrum

  Extent output_extent() const { return {region.rows * upsample, region.columns * upsample}; }
  double output_pixel_m() const { return stack.microscope.optics.pixel_m() / upsample; }
  /// The share of the pixels that the colour filter lets count.
  float measured_share() const { return float(std::popcount(stack.mask.bits)) / 4; }
  /// Where a frame's disc lies in the spectrum of a tile with this centre, in samples.
  Point disc_centre(const Microscope& microscope, Point centre_px, int frame) const;
  /// Sets the members that order the steps, for the LEDs within this illumination NA.
  void arrange_steps(double reach_na, bool in_rounds);

  /// Memory on the device: for one tile while it is solved, and when it is finished.
  std::size_t tile_bytes() const;
  std::size_t finished_tile_bytes() const;
};

/// The fastest side that leaves room for this margin.
int fast_tile_side(int margin, int largest_tile);
/// A spectrum's side, for discs whose centres lie so far out along a row or a column.
int spectrum_side_for(double farthest_centre, int side);

/// `largest_tile` is the side above which the back end slows down. Throws if the options do not suit the stack.
Plan make_plan(StackInfo stack, Options options, int largest_tile = 128);

}  // namespace fpmkit
