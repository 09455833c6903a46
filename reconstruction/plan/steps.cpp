#include <algorithm>
#include <map>

#include "reconstruction/plan/plan.hpp"
#include "reconstruction/plan/rounds.hpp"

namespace fpmkit {
namespace {

/// The LEDs within so many times the NA tell the smooth phase and the pupil. With fewer, a chart's pupil is not found.
constexpr double inner_reach = 2;

/// The LEDs of one multiplexed frame.
struct Group {
  std::vector<int> frames;
  double angle_na = 0;  ///< of the one nearest the axis, which outshines the others
};

std::vector<Group> find_groups(const Microscope& microscope, std::span<const int> spiral) {
  std::map<int, Group> by_name;
  for (const int frame : spiral) {
    if (microscope.leds[frame].group >= 0) by_name[microscope.leds[frame].group].frames.push_back(frame);
  }
  std::vector<Group> groups;
  for (auto& [name, group] : by_name) {
    group.angle_na = length(microscope.leds[group.frames.front()].direction());
    groups.push_back(std::move(group));
  }
  std::ranges::stable_sort(groups, {}, &Group::angle_na);
  return groups;
}

}  // namespace

void Plan::arrange_steps(double reach_na, bool in_rounds) {
  const Microscope& microscope = stack.microscope;
  const double inner_na = inner_reach * microscope.optics.numerical_aperture;
  const std::vector<int> spiral = spiral_order(microscope.leds, neighbours);
  const std::vector<Group> all_groups = find_groups(microscope, spiral);
  order.clear();
  std::ranges::copy_if(spiral, std::back_inserter(order), [&](int frame) { return microscope.leds[frame].group < 0; });
  const auto steps_within = [&](double na) {
    int steps = int(order.size());
    while (steps > 1 && length(microscope.leds[order[steps - 1]].direction()) > na) --steps;
    return steps;
  };
  order.resize(steps_within(reach_na));
  inner_steps = steps_within(inner_na);

  const int lone_steps = int(order.size()), first_resting = in_rounds ? inner_steps : lone_steps;
  resting = {first_resting, lone_steps - first_resting};
  std::vector<Point> centres(microscope.leds.size());
  for (const int frame : order) centres[frame] = 1 / pupil_step_na * microscope.leds[frame].direction();
  deal_apart(order, resting.first, centres, shape.pupil_radius);

  groups.clear();
  for (const Group& group : all_groups) {
    if (group.angle_na > reach_na && !order.empty()) break;
    groups.push_back({int(order.size()), int(group.frames.size())});
    order.append_range(group.frames);
    if (group.angle_na <= inner_na || inner_steps == 0) inner_steps = int(order.size());
  }
  shape.exposures = int(order.size());
}

}  // namespace fpmkit
