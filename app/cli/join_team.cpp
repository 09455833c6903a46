#include "app/cli/join_team.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstdlib>
#include <filesystem>
#include <sstream>

#include "gpu/runtime/gpu_list.hpp"
#include "io/descriptor.hpp"
#include "reconstruction/core/error.hpp"

namespace fpmkit::cli {
namespace {

constexpr const char* place_variable = "FPMKIT_TEAM_PLACE";

/// The last two numbers count among the processes that see the same GPUs.
struct Place {
  Team team;
  int gpu_rank = 0, gpu_size = 1;
};

/// As fpmkit-mpi prints it.
std::optional<Place> parse_place(const std::string& text) {
  std::istringstream words(text.substr(std::min(text.rfind("place "), text.size())));
  std::string heading;
  Place place;
  Team& team = place.team;
  words >> heading >> team.run_id >> team.rank >> team.size >> team.host_rank >> team.host_size >> place.gpu_rank >>
      place.gpu_size;
  return words && std::min({team.size, team.host_size, place.gpu_size}) > 0 ? std::optional(place) : std::nullopt;
}

/// Narrows a place to one GPU.
Place on_own_gpu(Place place, std::size_t gpu_count) {
  const int count = std::max(int(gpu_count), 1);
  place.team.gpu_sharers = place.gpu_size = divide_up(place.gpu_size - place.gpu_rank % count, count);
  return place;
}

Invocation invocation_at(const Place& place, const std::vector<std::string>& gpus) {
  Invocation invocation = own_invocation();
  const Team team = on_own_gpu(place, gpus.size()).team;
  invocation.environment[place_variable] = fmt::format("place {} {} {} {} {} 0 {}", team.run_id, team.rank, team.size,
                                                       team.host_rank, team.host_size, team.gpu_sharers);
  if (!gpus.empty()) invocation.environment["CUDA_VISIBLE_DEVICES"] = gpus[place.gpu_rank % gpus.size()];
  return invocation;
}

bool is_launched_by_mpi() {
  return std::getenv("PMIX_RANK") || std::getenv("PMI_RANK") || std::getenv("OMPI_COMM_WORLD_RANK");
}

/// Empty where fpmkit-mpi is not installed, or MPI does not start.
std::optional<Place> ask_mpi(const std::vector<std::string>& gpus) {
  const std::string program = std::filesystem::path(own_invocation().program).replace_filename("fpmkit-mpi");
  int ends[2] = {};
  if (::pipe2(ends, O_CLOEXEC) != 0) throw Error("cannot start " + program + ": " + errno_text(errno));
  const Descriptor reading(ends[0]);
  ChildProcess child({program, {program, std::to_string(draw_run_id()), fmt::to_string(fmt::join(gpus, ","))}},
                     Descriptor(ends[1]).get());
  std::string text;
  for (char letter = 0; ::read(reading.get(), &letter, 1) == 1;) text += letter;
  child.wait();
  return parse_place(text);
}

}  // namespace

Membership join_team(DeviceChoice device, int processes) {
  if (const char* const given = std::getenv(place_variable)) {
    if (const std::optional<Place> place = parse_place(given)) return {on_own_gpu(*place, 1).team};
  }
  const std::vector<std::string> gpus = device == DeviceChoice::cpu ? std::vector<std::string>() : list_gpus();
  if (is_launched_by_mpi()) {
    // Ranks that do not know their places still share the work through the ledger.
    const Place place = ask_mpi(gpus).value_or(Place{});
    // CUDA has read its environment by now, and reads it only once.
    if (gpus.size() > 1 && place.gpu_rank % gpus.size() != 0) replace_this_process(invocation_at(place, gpus));
    return {on_own_gpu(place, gpus.size()).team};
  }

  const int size = processes > 0 ? processes : std::max(int(gpus.size()), 1);
  Place place{.team = {.size = size, .host_size = size}, .gpu_size = size};
  Membership membership{on_own_gpu(place, gpus.size()).team};
  for (int rank = 1; rank < size; ++rank) {
    place.team.rank = place.team.host_rank = place.gpu_rank = rank;
    membership.started.emplace_back(invocation_at(place, gpus));
  }
  return membership;
}

}  // namespace fpmkit::cli
