#pragma once

#include <list>

#include "app/cli/child_process.hpp"
#include "app/pipeline/batch/team.hpp"
#include "reconstruction/core/options.hpp"

namespace fpmkit::cli {

struct Membership {
  Team team;
  std::list<ChildProcess> started;
};

/// Under an MPI launcher, finds this rank's place and moves it to its GPU. Otherwise starts copies of this program
/// until there are `processes`, or one for each GPU if that is 0. A process sees only its own GPU.
Membership join_team(DeviceChoice device, int processes);

}  // namespace fpmkit::cli
