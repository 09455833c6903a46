#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "reconstruction/core/complex.hpp"
#include "reconstruction/core/image.hpp"
#include "reconstruction/core/microscope.hpp"
#include "reconstruction/core/options.hpp"
#include "reconstruction/core/profile.hpp"

namespace fpmkit {

std::string_view program_version();

/// What the solver found for one tile.
struct TileResult {
  Point centre_px;                 ///< in camera pixels
  Image<Complex> pupil;            ///< square and odd-sided, the axis at its middle sample, zero outside the aperture
  std::vector<float> zernike_rad;  ///< the pupil's phase as RMS coefficients in OSA/ANSI order
  float dark_level = 0;            ///< in camera counts
  int sweeps = 0;
  float defocus_m = 0;
};

/// How one colour was brought to match the others.
struct ColourMatch {
  Point shift_px;   ///< by which its picture was moved, in the result's pixels
  double gain = 1;  ///< on its amplitude
};

/// What is known of a stack apart from its solve.
struct Evidence {
  std::optional<Calibration> calibration;
  std::optional<double> resolution_m;  ///< the finest period, as measured
  std::string input_name;
  std::vector<Point> stated_illumination_na;  ///< before calibration, but with its flips
  Image<float> raw_frame;                     ///< the one lit from nearest the axis, over the solved region
  std::optional<ColourMatch> colour;
};

/// Everything in a result but its pixels. A residual is the RMS amplitude error over the RMS measured amplitude.
struct Report {
  Options settings;    ///< as used: the upsampling, region, NA and tile side are filled in
  std::string device;  ///< in words, such as "NVIDIA H100 80GB HBM3, fused"
  Optics optics;
  Extent extent;  ///< of the amplitude and the phase
  double pixel_size_m = 0;
  double synthetic_na = 0;   ///< along the rows or the columns; a square board reaches farther on its diagonals
  double pupil_step_na = 0;  ///< the spacing of a pupil's samples
  std::vector<Point> illumination_na;   ///< at the centre of the camera's field
  std::vector<float> residual_per_led;  ///< in the last sweep; NaN for a frame that no tile could use
  std::vector<float> residual_per_sweep;
  Evidence evidence;
  Extent tile_grid;
  std::vector<TileResult> tiles;  ///< row-major over the grid
};

/// Takes a result band by band, so that it need not fit in memory. Calls never overlap, but may change thread.
class ResultSink {
 public:
  virtual ~ResultSink() = default;
  virtual void begin(Extent extent) = 0;
  /// Whole rows, in order. Amplitude is in the square root of camera counts, phase in radians.
  virtual void write_rows(int first_row, std::span<const float> amplitude, std::span<const float> phase) = 0;
  virtual void finish(const Report& report) = 0;
};

enum class Quantity { amplitude, phase };

/// A finished result, read piece by piece so that it need not fit in memory.
class ResultSource {
 public:
  virtual ~ResultSource() = default;
  /// One for each channel: one, or red, green and blue. All have the same extent and pixel size.
  virtual std::span<const Report> reports() const = 0;
  /// Fills `pixels` with a region, row-major and unpadded. Thread-safe.
  virtual void read(Quantity quantity, int channel, Region region, std::span<float> pixels) const = 0;

  Extent extent() const { return reports().front().extent; }
  int channel_count() const { return int(reports().size()); }
  Image<float> image(Quantity quantity, int channel, Region region) const;
};

/// A sink whose one channel can be read back once it is finished.
class ResultStore : public ResultSink, public ResultSource {};

/// A whole result in host memory.
struct MemoryResult final : ResultStore {
  Image<float> amplitude, phase;
  Report report;

  void begin(Extent extent) override;
  void write_rows(int first_row, std::span<const float> amplitude_rows, std::span<const float> phase_rows) override;
  void finish(const Report& finished) override { report = finished; }
  std::span<const Report> reports() const override { return {&report, 1}; }
  void read(Quantity quantity, int channel, Region region, std::span<float> pixels) const override;
};

}  // namespace fpmkit
