#include "datasets/truth.hpp"

#include <tbb/parallel_for.h>

namespace fpmkit {

Image<Complex> Truth::specimen() const {
  Image<Complex> field(amplitude.extent);
  tbb::parallel_for(0uz, field.pixels.size(),
                    [&](std::size_t i) { field.pixels[i] = scaled(phasor(phase_rad.pixels[i]), amplitude.pixels[i]); });
  return field;
}

}  // namespace fpmkit
