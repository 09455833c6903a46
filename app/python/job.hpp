#pragma once

#include <nanobind/nanobind.h>

#include <functional>
#include <optional>

#include "reconstruction/core/progress.hpp"

namespace fpmkit::python {

/// Takes a stage's name and the share of the job that is done.
using Callback = std::optional<nanobind::callable>;

/// Runs `work`, which must not touch Python, on a thread of its own. This thread waits without the GIL, and takes it
/// only to run signal handlers and `callback`. If they raise, the work is stopped and awaited first.
void run_job(const Callback& callback, const std::function<void(const Progress&)>& work);

/// Stops the jobs that daemon threads have left running, since they would outlive the libraries at exit.
void stop_all_jobs();

}  // namespace fpmkit::python
