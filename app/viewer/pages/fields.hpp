#pragma once

#include "app/viewer/session/session.hpp"
#include "app/viewer/widgets/form.hpp"

// The forms' fields, made from the declarations that the command line's flags are made from.

namespace fpmkit::viewer {

std::vector<Field> option_fields(Session& session);
/// With the objective's NA, which is an option.
std::vector<Field> setup_fields(Session& session);

}  // namespace fpmkit::viewer
