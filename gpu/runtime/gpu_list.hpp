#pragma once

#include <string>
#include <vector>

namespace fpmkit {

/// The GPUs in sight, as CUDA_VISIBLE_DEVICES takes them. A back end uses the first. Empty without a driver.
std::vector<std::string> list_gpus();

/// Readies the GPU for more threads than there are cores, each with a stream. Call it before any other use of CUDA.
void expect_many_streams();

}  // namespace fpmkit
