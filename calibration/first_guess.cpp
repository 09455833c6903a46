#include "calibration/first_guess.hpp"

#include <algorithm>
#include <ranges>

#include "calibration/circles/pose_search.hpp"
#include "calibration/fit/focus.hpp"

namespace fpmkit {
namespace {

/// Noise alone gives the best of all poses about this much support.
constexpr double chance_support = 5;
/// With less, the circles may be of a transparent specimen, and far off.
constexpr double sure_support = 12;
/// Orientations with this share of the best one's support are tried in a solve.
constexpr double rival_share = 0.75;

std::vector<BoardGuess> boards_from_circles(const Rig& rig, const BrightField& bright) {
  const auto search = [&](double na, double share) {
    return search_boards(rig, bright, find_aperture(bright, na, share));
  };
  std::vector<BoardGuess> boards = rig.stated_na > 0 ? search(rig.stated_na, 0.15) : search(bright.radius_na, 0.35);
  if (rig.stated_na > 0 && std::abs(std::log(bright.radius_na / rig.stated_na)) > 0.3) {
    std::vector<BoardGuess> others = search(bright.radius_na, 0.35);
    if (others[0].support > 1.3 * boards[0].support) return others;
  }
  return boards;
}

/// The profile that a guess at the first site stands for. Unless its curvature is given, the light is an LED's.
Profile profile_from(const Rig& rig, const BoardGuess& guess, std::optional<Estimate> curvature = {}) {
  const double plain_per_m = 1 / rig.height_m(guess.pose);
  Pose under_flat_light = guess.pose;
  under_flat_light.field_curvature_per_m = -plain_per_m;
  return {guess.orientation, rig.with_curvature(under_flat_light, curvature ? curvature->value : plain_per_m)};
}

struct FocusedBoard {
  BoardGuess board;
  PupilModel pupil;
  double lead = 0;  ///< by how much its misfit beat every other orientation's

  Trial trial(const Rig& rig, std::optional<Estimate> curvature = {}) const {
    return {rig.sites.data(), with_pupil(profile_from(rig, board, curvature), pupil)};
  }
};

/// A board with few lit LEDs can give the same circles in two orientations; dark field tells them apart.
FocusedBoard best_in_a_solve(const Rig& rig, std::vector<BoardGuess> boards) {
  std::erase_if(boards,
                [best = boards[0].support](const BoardGuess& board) { return board.support < rival_share * best; });
  std::vector<Trial> trials;
  trials.reserve(boards.size());
  for (const BoardGuess& board : boards) trials.push_back({rig.sites.data(), profile_from(rig, board)});
  TrialBatch batch(rig, focused(rig, trials), 2);
  const std::vector<double> misfits = batch.solve(8, true);
  const int best = int(std::ranges::min_element(misfits) - misfits.begin());
  double runner_up = INFINITY;
  for (const auto& [board, misfit] : std::views::zip(boards, misfits)) {
    if (board.orientation != boards[best].orientation) runner_up = std::min(runner_up, misfit);
  }
  return {boards[best], batch.pupil(best), runner_up - misfits[best]};
}

/// The stated board in each orientation, as it is and with its lit LEDs on the axis. No circles support these.
std::vector<BoardGuess> boards_as_stated(const Rig& rig, const BrightField& bright) {
  const bool is_off_centre = length(bright.centre_m) > rig.step_na() * board_height_m(rig.stated());
  std::vector<BoardGuess> boards;
  for (const Orientation orientation : distinct_orientations) {
    boards.push_back({orientation, {.numerical_aperture = rig.stated_na}});
    if (is_off_centre)
      boards.push_back(
          {orientation, {.shift_m = -1 * orientation(bright.centre_m), .numerical_aperture = rig.stated_na}});
  }
  return boards;
}

/// Whether most bright-field frames have parts that are much darker than their mean.
bool has_strong_contrast(const Site& site, const BrightField& bright) {
  const auto shows_it = [&](int frame) {
    return site.surveys[frame].lower_tail < 0.9f * mean_level(site.surveys[frame]);
  };
  return 2 * std::ranges::count_if(bright.frames, shows_it) > std::ssize(bright.frames);
}

/// Transparent specimens mislead the circles. They show only the outer arcs, which a wider aperture under a higher
/// board fits too, and thick ones show hardly any. So what was stated competes, in part and as a whole.
std::vector<FocusedBoard> find_rivals(const Rig& rig, const BrightField& bright) {
  constexpr double least_gap_samples = 0.75, least_support_share = 0.5, least_lead = 0.2;
  const std::vector<BoardGuess> boards = boards_from_circles(rig, bright);
  const double support = boards[0].support;
  std::vector<FocusedBoard> rivals;
  if (support >= chance_support) rivals.push_back(best_in_a_solve(rig, boards));
  if (rig.stated_na <= 0) return rivals;

  if (!rivals.empty() &&
      std::abs(boards[0].pose.numerical_aperture - rig.stated_na) > least_gap_samples * rig.step_na()) {
    const std::vector<BoardGuess> others = search_boards(rig, bright, rig.stated_na);
    if (others[0].support > least_support_share * support) rivals.push_back(best_in_a_solve(rig, others));
  }
  if (support < sure_support && has_strong_contrast(rig.sites[0], bright)) {
    // Noise or dust on an empty slide fits every orientation alike.
    const FocusedBoard stated = best_in_a_solve(rig, boards_as_stated(rig, bright));
    if (stated.lead > least_lead) rivals.push_back(stated);
  }
  return rivals;
}

}  // namespace

FirstGuess make_first_guess(Rig& rig) {
  const BrightField bright = examine_bright_field(rig, rig.sites[0]);
  if (bright.frames.empty() && std::ranges::any_of(rig.stated().leds, [](const Led& led) { return led.group >= 0; })) {
    return {.reason = "no bright-field frame is lit by one LED alone", .has_specimen = true};
  }
  if (bright.frames.empty()) return {.reason = "no frame is lit"};
  const std::vector<FocusedBoard> rivals = find_rivals(rig, bright);
  if (rivals.empty())
    return {.reason = "the bright-field frames show no pupil in their spectra, so the slide seems to be empty"};
  std::vector<double> misfits(rivals.size());
  for (std::size_t i = 0; i < rivals.size() && rivals.size() > 1; ++i)
    misfits[i] = TrialBatch(rig, std::vector{rivals[i].trial(rig)}, all_leds).solve(judging_sweeps, true).front();
  const FocusedBoard& guess = rivals[std::ranges::min_element(misfits) - misfits.begin()];
  if (guess.board.support == 0) return {guess.trial(rig)};

  const auto [curvature, site_votes] = search_curvature(rig, guess.board);
  // A site with a few straight edges shows little of its circles, and little of its discs' rims.
  for (std::size_t i = 0; i < site_votes.size(); ++i)
    rig.sites[i].trust = std::pow(site_votes[i] / std::ranges::max(site_votes), 6);
  return {guess.trial(rig, curvature), curvature.transform([](Estimate found) { return found.uncertainty; })};
}

}  // namespace fpmkit
