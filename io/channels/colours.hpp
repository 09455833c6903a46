#pragma once

#include "io/recording.hpp"

namespace fpmkit {

/// Gives each recording its stated wavelength, and makes RGB frames or a Bayer mosaic into grey or into three colours.
/// The result is one recording, or red, green and blue, each with one plane of intensities. A wavelength that nothing
/// states stays empty.
std::vector<Recording> separate_colours(std::vector<Recording> recordings, const Setup& setup);

}  // namespace fpmkit
