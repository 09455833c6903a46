#pragma once

#include <string>

#include "reconstruction/core/error.hpp"

namespace fpmkit {

/// Runs a step whose errors leave naming the file to the caller.
template <class Step>
auto naming_file(const std::string& name, const Step& step) try {
  return step();
} catch (const Cancelled&) {
  throw;
} catch (const Error& error) {
  throw Error(name + ": " + error.what());
}

}  // namespace fpmkit
