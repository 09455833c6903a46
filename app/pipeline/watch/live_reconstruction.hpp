#pragma once

#include <future>

#include "app/pipeline/choose_backend.hpp"
#include "app/pipeline/process_capture.hpp"

namespace fpmkit {

/// Takes a stack's frames as a camera gives them. A thread of its own samples and uploads each as it comes, and
/// begins the solve with the last.
class LiveReconstruction {
 public:
  using MakeBackend = std::function<std::unique_ptr<Backend>(const Options&)>;

  /// `statements` describes the microscope, and has neither paths nor arrays. `progress` is told on the solving thread.
  LiveReconstruction(Input statements, const FramesInfo& frames, const Processing& processing, Progress progress = {},
                     MakeBackend make_backend = choose_backend);
  /// Cancels what is unfinished.
  ~LiveReconstruction();

  /// Copies a frame: plane after plane, row-major, in the stated pixel type. Frames come once each, in any order and
  /// from any thread.
  void push(int frame, std::span<const std::byte> pixels);

  /// Waits for the result. Throws an Error if frames are missing, and whatever the solve threw.
  std::shared_ptr<const ResultSource> result() const;

 private:
  class PushedFrames;
  std::shared_ptr<PushedFrames> frames_;
  std::stop_source stop_;
  std::shared_future<std::shared_ptr<const ResultSource>> result_;
};

}  // namespace fpmkit
