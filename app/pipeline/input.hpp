#pragma once

#include <filesystem>
#include <optional>

#include "io/frames.hpp"
#include "io/profile_file.hpp"
#include "io/setup/led_list.hpp"
#include "io/setup/setup.hpp"
#include "reconstruction/core/options.hpp"
#include "reconstruction/core/profile.hpp"
#include "reconstruction/core/progress.hpp"

namespace fpmkit {

struct ReadImages;

/// Where a job's frames are, and what the user says about them.
struct Input {
  std::vector<std::filesystem::path> paths;           ///< a file or a folder, or one for each colour
  std::vector<std::shared_ptr<const Frames>> arrays;  ///< in place of paths
  Setup setup;
  std::optional<std::filesystem::path> profile;  ///< a file, or the name of a shipped profile
  std::shared_ptr<const ReadImages> read_ahead;  ///< of a folder's frames
};

/// An input that is ready to be read.
struct Capture {
  std::string name;                                          ///< for titles and messages
  std::vector<std::shared_ptr<const FrameSource>> channels;  ///< one, or red, green and blue
  std::optional<Profile> profile;                            ///< if the profile's file holds a calibration
  std::vector<std::filesystem::path> files;                  ///< all that it reads, which no output may replace
  std::vector<std::string> notes;                            ///< what was assumed or found on the way
  Setup setup;                             ///< the profile's and the input's, with the order that was found
  std::vector<BoardPlacement> placements;  ///< of each channel
};

/// A file, or else the shipped profile of this name.
ProfileFile open_profile(const std::filesystem::path& name);

/// The input's setup over its profile's. No frames need exist.
Setup stated_setup(const Input& input);

/// Of its first file or folder.
std::string input_name(const Input& input);

/// Throws IncompleteSetup if more must be stated. The options give the NA, and the memory that a cache may draw on.
Capture open_input(const Input& input, const Options& options = {}, const Progress& progress = {});

/// The same, but bracketed exposures are not merged.
Capture open_as_recorded(const Input& input, const Options& options = {}, const Progress& progress = {});

}  // namespace fpmkit
