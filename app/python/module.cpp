// fpmkit._core takes and gives plain values. The package round it turns those into keywords and dataclasses.

#include <new>

#include "app/pipeline/failure.hpp"
#include "app/python/bindings.hpp"
#include "app/python/conversions.hpp"
#include "app/python/job.hpp"
#include "reconstruction/core/result.hpp"

namespace fpmkit::python {
namespace {

void raise_in_python(const std::exception_ptr& failure, void*) {
  const nb::module_ errors = nb::module_::import_("fpmkit._errors");
  try {
    std::rethrow_exception(failure);
  } catch (const IncompleteSetup& incomplete) {
    const nb::object type = errors.attr("IncompleteSetup");
    PyErr_SetObject(type.ptr(), type(to_text(incomplete.what()), to_texts(incomplete.missing_keys)).ptr());
  } catch (const std::bad_alloc& exhausted) {
    PyErr_SetString(PyExc_MemoryError, explain_failure(exhausted));
  } catch (const std::runtime_error& error) {
    PyErr_SetObject(errors.attr("Error").ptr(), to_text(explain_failure(error)).ptr());
  }
}

nb::list describe(const std::vector<Keyword>& keywords) {
  nb::list table;
  for (const Keyword& keyword : keywords) {
    nb::list units;
    for (const Unit unit : keyword.units) units.append(nb::make_tuple(std::string(unit.symbol), unit.size));
    table.append(nb::make_tuple(keyword.key, keyword.help, keyword.hint, units));
  }
  return table;
}

void bind_module(nb::module_& module) {
  nb::register_exception_translator(raise_in_python);
  module.attr("version") = std::string(program_version());
  module.def("stop_all_jobs", stop_all_jobs);

  Input input;
  SimulationJob job;
  module.attr("input_keywords") = describe(input_keywords(input, job.options));
  module.attr("simulation_keywords") = describe(simulation_keywords(job));

  bind_input_jobs(module);
  bind_results(module);
  bind_simulation(module);
}

}  // namespace
}  // namespace fpmkit::python

NB_MODULE(_core, module) { fpmkit::python::bind_module(module); }
