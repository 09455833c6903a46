#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "reconstruction/core/frame_source.hpp"
#include "reconstruction/core/image.hpp"
#include "reconstruction/core/progress.hpp"
#include "reconstruction/fft/line_plan.hpp"
#include "reconstruction/operators/image_operators.hpp"
#include "reconstruction/plan/plan.hpp"
#include "reconstruction/solve/messages.hpp"
#include "reconstruction/stitch/background.hpp"

// A back end owns frames and fields, which stay on its device between stages. Each object below must not outlive the
// one that made it. Lists run tile by tile, and within a tile in the plan's order.

namespace fpmkit {

/// A region of every frame of a stack.
class Band {
 public:
  virtual ~Band() = default;
  /// For each start in turn, every frame's pixels from there, in the stack's order.
  virtual std::vector<FrameSurvey> survey(std::span<const Index> starts, Extent measured) const = 0;
  virtual TilePixels pixels_from(Index start) const = 0;
};

/// Room for whole raw frames, from which bands are cut without a transfer.
class FrameStore {
 public:
  virtual ~FrameStore() = default;
  /// Returns once any thread may use the frame. Thread-safe.
  virtual ResidentFrame put(int slot, const FrameSource& source, int frame) = 0;
};

/// Tiles that are being solved together.
class TileBatch {
 public:
  virtual ~TileBatch() = default;
  /// Takes each active tile once through the exposures in scope. Scopes never shrink, a tile that has stopped stays
  /// so, and the first two sweeps have no momentum.
  virtual std::vector<TileFit> sweep(std::span<const TileControl> controls, SweepScope scope) = 0;
  virtual std::vector<Exposure> exposures() = 0;
  virtual void set_exposures(std::span<const Exposure> exposures) = 0;
  /// As of each exposure's last update, and its last one that probed the rim.
  virtual std::vector<Fit> fits() = 0;
  virtual std::vector<RimFit> rim_fits() = 0;
  /// The fits' errors alone, at each LED's own brightness.
  virtual std::vector<float> errors() = 0;
  /// The measured part of each tile's field as it stands, at this upsampling.
  virtual std::vector<Polar> glimpse(int upsample) = 0;
  /// Puts the fields into the workspace, from this tile of its grid on. Returns the pupils, as squares of 2 reach + 1.
  virtual std::vector<Complex> finish(std::span<const TileControl> controls, int first_tile) = 0;
};

class Refiner;
struct WindowShape;

/// One plan's state on a device.
class Workspace {
 public:
  virtual ~Workspace() = default;
  /// How tiles are swept, in words.
  virtual std::string method() const = 0;
  /// Tiles may come from different bands, which are not needed afterwards, or share their pixels.
  virtual std::unique_ptr<TileBatch> start(std::span<const TileInput> tiles, std::span<const Exposure> exposures) = 0;
  /// Gives its room for finished tiles to those from this one on. The members below take only tiles that it holds.
  virtual void hold_from(int first_tile) = 0;
  virtual void copy_tiles_out(int first_tile, std::span<std::byte> bytes) = 0;
  virtual void copy_tiles_in(int first_tile, std::span<const std::byte> bytes) = 0;
  /// Copies finished tiles to the start of another workspace on the same device, whose tiles have their size.
  virtual void hand_over(TileRange tiles, Workspace& other) const = 0;
  virtual std::vector<SeamFit> compare(std::span<const Seam> seams) = 0;
  virtual std::vector<Patch> measure(std::span<const Patch> patches) = 0;
  /// With room for so many windows at once.
  virtual std::unique_ptr<Refiner> make_refiner(const WindowShape& shape, int windows) = 0;
  /// From now on adds this phase to what it blends. The cells start at the first tile's first measured pixel.
  virtual void add_phase(const Image<float>& cells_rad, int cell_px) = 0;
  /// Blends rows of the output on the device.
  virtual void blend(std::span<const PhaseCorrection> corrections, int first_row, int rows) = 0;
  /// Fetches the rows last blended.
  virtual void fetch(std::span<float> amplitude, std::span<float> phase) = 0;
};

/// A specimen under a microscope. Both images cover the same periodic field, with sides from `smooth_length`.
struct Scene {
  Image<Complex> specimen;  ///< transmittance; fine enough that no LED's disc wraps round its spectrum
  double specimen_pixel_m = 0;
  Point origin_m;        ///< where sample (0, 0) of the specimen and of the image lies, relative to the optical axis
  Image<Complex> pupil;  ///< in FFT order; its extent, at most the specimen's, is that of the image
  double wavelength_m = 0;
};

/// The exact forward model over a whole field: a spherical wave, the specimen, the pupil, the intensity.
class Imager {
 public:
  virtual ~Imager() = default;
  /// Fills an image of the pupil's extent. An empty slide in bright field gives 1. Calls must not overlap.
  virtual void expose(const Led& led, std::span<float> intensity) = 0;
};

struct DeviceInfo {
  std::string name;
  std::size_t free_bytes = 0;
  int busy_tiles = 1;      ///< so many tiles keep the whole device busy
  int largest_tile = 128;  ///< the side above which it slows down
  bool is_host = true;     ///< whether its memory is the host's
};

class SolvePool;

/// The place where the heavy stages run.
class Backend {
 public:
  virtual ~Backend() = default;
  virtual DeviceInfo info() const = 0;
  /// May run on another thread while an earlier band is solved.
  virtual std::unique_ptr<Band> load(const FrameSource& source, Region region, const std::stop_token& stop) = 0;
  /// Thread-safe.
  virtual std::unique_ptr<FrameStore> reserve_frames(int slots, std::size_t frame_bytes) = 0;
  /// Runs the front end, and fetches the frames' floats, end to end. Thread-safe.
  virtual void clean(const CleanStack& stack, FrameRange frames, Region region, std::span<std::byte> pixels) = 0;
  /// The plan must outlive the workspace, which has room for so many finished tiles.
  virtual std::unique_ptr<Workspace> open(const Plan& plan, int held_tiles) = 0;
  /// An unnormalised 2D transform in place. Sides have no prime factor above 13.
  virtual void transform(Image<Complex>& image, Direction direction) = 0;
  virtual std::unique_ptr<Imager> make_imager(const Scene& scene) = 0;
  virtual const ImageOperators& operators() const = 0;

  /// If set, a field that fits one batch is solved there, together with those of other back ends.
  SolvePool* pool = nullptr;
};

}  // namespace fpmkit
