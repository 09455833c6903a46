#pragma once

#include <array>
#include <filesystem>

#include "datasets/settings.hpp"
#include "reconstruction/backend.hpp"

namespace fpmkit {

/// One LED update of a 128 x 128 tile on one core, beside the same update on FFTW.
void benchmark_cpu_update();

/// 4K float frames on the GPU, beside a copy, NPP and cuFFT. Defined only in a build with CUDA.
void benchmark_convolution();

/// The 2D FFT from 64 to 4096, beside cuFFT. This and the next two are also defined only with CUDA.
void benchmark_transforms();

/// Each main kernel's predicted time, beside its measured time.
void benchmark_model();

/// The Jetson TX2's fused path on two multiprocessors, and the model's projection for a TX2.
void benchmark_jetson();

/// The front end on 4K frames that are already in the device's memory. The first needs a build with CUDA.
void benchmark_gpu_front_end();
void benchmark_cpu_front_end();

/// Twenty sweeps and the stitching, with the data on the GPU, beside the staged cuFFT solver.
void benchmark_solve(const std::filesystem::path& stack, bool is_reference_job);
/// The same for small fields, and for shapes that the kernels were not tuned to.
void benchmark_shapes(Backend& gpu);
/// The picture from multiplexed frames against that from single LEDs.
void benchmark_multiplexing(Backend& backend);
/// The picture of a drifting specimen, with and without the front end.
void benchmark_drift(Backend& backend);

/// The time and peak memory of `fpmkit reconstruct`, from file to file.
void benchmark_whole_process(const std::filesystem::path& stack, const char* device, bool is_reference_job);

/// Each output format, beside a plain write of as many bytes.
void benchmark_outputs(const std::filesystem::path& folder, Extent extent);

/// A batch of eight copies of a stack, beside each of its stages run alone.
void benchmark_batch(const std::filesystem::path& stack, bool is_reference_job);

/// The rate and the memory of a batch of so many stacks of 128 x 128 pixels and 225 frames, with one profile.
void benchmark_small_stacks(const std::filesystem::path& folder, int count);

/// How closely a watch follows a stack that arrives as TIFF files, 34 a second.
void benchmark_watch(const std::filesystem::path& stack, const SimulationSettings& job, bool is_reference_job);

/// Each input format, beside reading its bytes or decoding on one thread. The files are made in the scratch folder.
void benchmark_inputs(const std::filesystem::path& scratch, Extent frame);

/// Every verb and feature through every interface, each beside its floor. The folder is deleted afterwards.
void benchmark_verbs(const std::filesystem::path& folder, const std::string& shape, const std::string& device);
std::vector<std::string> verb_shape_names();

/// Calibration and focusing alone.
void benchmark_calibration_time(const std::filesystem::path& stack, Backend& backend, bool is_reference_job);

struct MicroscopeDraw {
  unsigned count = 100, first_seed = 1;
  std::array<int, 2> sides{64, 512};  ///< the least and the greatest side of a frame
};

/// How near calibration comes to the true LED directions of random simulated microscopes.
void benchmark_random_microscopes(Backend& backend, const MicroscopeDraw& draw);

}  // namespace fpmkit
