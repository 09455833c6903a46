#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "io/output_file.hpp"
#include "io/setup/led_list.hpp"
#include "reconstruction/core/frame_source.hpp"

namespace fpmkit {

/// Streams frames into a file in the exchange layout of docs/inputs.md.
class StackWriter {
 public:
  /// For uint16 frames. `saturation` is the level at which the camera clips.
  StackWriter(OutputFile output, const Microscope& microscope, std::optional<std::uint16_t> saturation = {});
  /// With all that is known of one channel, or of red, green and blue. Their frames come channel by channel.
  StackWriter(OutputFile output, std::span<const StackInfo> channels, std::span<const BoardPlacement> placements = {});
  ~StackWriter();

  /// Writes the next frame: row-major, of the microscope's extent. LEDs of one group have one frame, which is due at
  /// the first of them.
  void append(std::span<const std::uint16_t> frame);
  void append(std::span<const float> frame);

  /// Each stores what a simulation knows as `truth/<name>`, at any time before `finish`.
  void add_truth(const std::string& name, const Image<float>& image, const std::string& unit = "");
  void add_truth(const std::string& name, const Image<double>& table, const std::string& unit = "");
  void add_truth(const std::string& name, const std::vector<double>& list, const std::string& unit = "");
  void add_truth(const std::string& name, double value, const std::string& unit = "");

  /// Commits the file, once every LED has its frame.
  void finish();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace fpmkit
