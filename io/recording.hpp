#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "io/frames.hpp"
#include "io/plausibility.hpp"
#include "io/setup/led_list.hpp"
#include "io/setup/setup.hpp"

namespace fpmkit {

/// Frames, and whatever their file or folder says about them.
struct Recording {
  std::string name;                                  ///< the path, for messages
  std::string frames_name;                           ///< of their array, if they are in one
  std::shared_ptr<const Frames> frames, dark, flat;  ///< the last two may be null
  std::vector<double> exposures_s;                   ///< of each frame; may be empty

  std::optional<double> wavelength_m, camera_pixel_m, magnification, numerical_aperture, height_m;
  LedList leds;
  BoardPlacement placement;
  FieldNames names;  ///< what the format calls the values that it can hold

  double exponent = 1;  ///< the intensity is the stored value to this power
  bool is_exchange_stack = false;
  PixelMask mask;
  std::optional<float> noise_before_cleaning;

  std::vector<std::filesystem::path> files;
  std::vector<std::string> notes;
  /// What may explain another number of frames than of LEDs, such as a file that seems to be missing.
  std::string count_remark;
};

struct ReadImages;

struct ReadRequest {
  Setup setup;                              ///< names the dataset; what else it states need not be in the file
  std::optional<std::size_t> memory_bytes;  ///< a quarter of this, or of what is free, may hold decoded frames
  const ReadImages* read_ahead = nullptr;

  std::size_t cache_bytes() const;
};

/// Opens a file or folder in any format of docs/inputs.md. It gives one recording, or one for each colour. Errors, from
/// here and from reading, name the file and the remedy.
std::vector<Recording> open_recordings(const std::filesystem::path& path, const ReadRequest& request = {});

/// The bare pixels of an image, a folder of images or a stack.
std::shared_ptr<const Frames> open_frames(const std::filesystem::path& path, const ReadRequest& request = {});

}  // namespace fpmkit
