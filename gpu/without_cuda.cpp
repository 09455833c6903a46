#include "gpu/cuda_backend.hpp"
#include "gpu/runtime/gpu_list.hpp"

namespace fpmkit {

std::unique_ptr<Backend> make_cuda_backend(const Options&) {
  throw NoGpu("this fpmkit was built without CUDA; install the CUDA toolkit and build it again, or use --device cpu");
}

std::vector<std::string> list_gpus() { return {}; }

void expect_many_streams() {}

}  // namespace fpmkit
