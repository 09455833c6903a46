#pragma once

#include <nanobind/nanobind.h>

namespace fpmkit::python {

void bind_input_jobs(nanobind::module_& module);
void bind_results(nanobind::module_& module);
void bind_simulation(nanobind::module_& module);

}  // namespace fpmkit::python
