#include <cstdio>

#include "app/pipeline/reconstruct_file.hpp"

int main(int count, char** words) {
  if (count != 3) return 2;
  fpmkit::ReconstructionJob job{.input = {.paths = {words[1]}}, .result = words[2]};
  job.processing.options.calibrate = false;
  job.processing.options.iterations = 2;
  job.processing.options.upsample = 2;
  fpmkit::reconstruct_file(job);
  std::puts("reconstructed");
}
