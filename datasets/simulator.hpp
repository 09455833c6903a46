#pragma once

#include <memory>
#include <mutex>

#include "datasets/model/field_grid.hpp"
#include "datasets/phantoms/phantom.hpp"
#include "datasets/settings.hpp"
#include "datasets/truth.hpp"
#include "io/output_file.hpp"
#include "reconstruction/backend.hpp"

namespace fpmkit {

/// A simulated microscope's uint16 frames, rendered when they are read. docs/simulation.md describes the model.
/// Any read renders a whole frame, so `MemoryStack::copy_of` pays when a small stack is read more than once.
class Simulation final : public FrameSource {
 public:
  /// The back end must outlive the simulation. Throws an Error if a setting is out of range or the field is too large.
  Simulation(const SimulationSettings& settings, Backend& backend);
  /// With a specimen of the caller's in place of the phantom. An empty one leaves the phantom.
  Simulation(const SimulationSettings& settings, Backend& backend, const Specimen& specimen);

  /// Holds the stated geometry, not the true one.
  const StackInfo& info() const override { return info_; }
  void read(int frame, Region region, std::span<std::byte> pixels) const override;

  const SimulationSettings& settings() const { return settings_; }
  const Truth& truth() const { return truth_; }

 private:
  Image<float> expose(int frame) const;

  SimulationSettings settings_;
  StackInfo info_;
  Truth truth_;
  FieldGrid grid_;
  Backend& backend_;
  Scene scene_;                     ///< kept only if the specimen drifts
  std::unique_ptr<Imager> imager_;  ///< made only if it does not
  mutable std::mutex imager_mutex_;
};

/// Writes the frames in the exchange layout, and the truth beside them. Throws Cancelled if asked to stop.
void write_simulation(const Simulation& simulation, OutputFile output, const Progress& progress = {});
/// The same, from frames that are already rendered.
void write_simulation(const FrameSource& frames, const Truth& truth, const CameraSettings& camera, OutputFile output,
                      const Progress& progress = {});

}  // namespace fpmkit
