#pragma once

#include <stop_token>
#include <vector>

#include "reconstruction/front_end/recipe.hpp"

namespace fpmkit {

/// How far the specimen has moved in each frame, from the repeats of the LED that was lit most often. Frames are taken
/// to be stored in the order of capture, at a steady pace. Empty if no LED is repeated or nothing moved.
std::vector<Point> find_drift_px(const FrameSource& source, const std::vector<Defect>& defects,
                                 const std::stop_token& stop);

/// A recipe that knew of no drift, made to move each frame back by so much. An empty list changes nothing.
Recipe without_drift(Recipe recipe, std::vector<Point> drift_px, const Optics& optics);

/// The farthest that a recipe moves any frame.
double largest_drift_px(const Recipe& recipe);

}  // namespace fpmkit
