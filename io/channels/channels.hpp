#pragma once

#include "io/recording.hpp"
#include "reconstruction/core/progress.hpp"

namespace fpmkit {

struct Channels {
  std::vector<std::unique_ptr<FrameSource>> stacks;  ///< one, or red, green and blue
  std::vector<BoardPlacement> placements;            ///< of each
  Setup setup;                                       ///< as it was stated, with the order that was found
  std::vector<std::filesystem::path> files;
  std::vector<std::string> notes;
};

/// Joins one recording, or three, with a checked setup. No pixels are read,
/// except of dark and flat frames and to find the order. Throws IncompleteSetup if more must be stated.
Channels make_channels(std::vector<Recording> recordings, const ReadRequest& request, const Progress& progress = {});

}  // namespace fpmkit
