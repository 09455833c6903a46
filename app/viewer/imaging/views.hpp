#pragma once

#include <memory>

#include "app/viewer/imaging/pyramid.hpp"
#include "reconstruction/core/result.hpp"

namespace fpmkit::viewer {

enum class View { amplitude, phase, colour, dic, dark_field, spectrum };

/// One way of looking at a result. All but the spectrum have the result's extent and are worked out as they are read.
Layer view_of(const std::shared_ptr<const ResultSource>& result, View view, int channel);

/// The decimal logarithm of the modulus of an image's spectrum: square, with zero frequency at (side / 2, side / 2).
/// Of a large image, the middle is taken.
Image<float> log_spectrum(Extent extent, const std::function<Image<Complex>(Region)>& read);

/// Limits for such a spectrum that keep its noise dark, and span no more than the decades that mean anything.
Shading spectrum_shading(const Pyramid& spectrum);

/// The square root of a frame's counts, which compares with a result's amplitude.
Image<float> amplitude_of(Image<float> intensity);

}  // namespace fpmkit::viewer
