#include "reconstruction/operators/image_operators.hpp"

#include <cmath>

namespace fpmkit {

double ImageOperators::focus_measure(const Image<float>& image) const {
  const double mean = statistics(image).mean();
  return mean != 0 ? std::sqrt(statistics(convolve(image, laplacian_filter())).variance()) / std::abs(mean) : 0;
}

}  // namespace fpmkit
