#include "io/setup/setup.hpp"

namespace fpmkit {

std::span<const SetupSpec> setup_table() { return {}; }

}  // namespace fpmkit
