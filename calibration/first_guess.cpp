#include "calibration/first_guess.hpp"

#include <algorithm>

#include "calibration/fit/focus.hpp"
#include "calibration/fit/handedness.hpp"

namespace fpmkit {
namespace {

/// Noise alone gives the best of all poses about this much support.
constexpr double chance_support = 5;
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

double height_of(const Rig& rig, const BoardGuess& board) {
  return board_height_m(rig.stated()) * (1 + board.pose.height_change);
}

/// A board with few lit LEDs can give the same circles in two orientations; dark field tells them apart.
std::pair<BoardGuess, PupilModel> best_in_a_solve(const Rig& rig, std::vector<BoardGuess> boards) {
  std::erase_if(boards,
                [best = boards[0].support](const BoardGuess& board) { return board.support < rival_share * best; });
  std::vector<Trial> trials;
  trials.reserve(boards.size());
  for (const BoardGuess& board : boards)
    trials.push_back({rig.sites.data(), profile_from(rig, board, 1 / height_of(rig, board))});
  TrialBatch batch(rig, focused(rig, trials), 2);
  const std::vector<double> misfits = batch.solve(8, true);
  const int best = int(std::ranges::min_element(misfits) - misfits.begin());
  return {boards[best], batch.pupil(best)};
}

}  // namespace

FirstGuess make_first_guess(Rig& rig) {
  const BrightField bright = examine_bright_field(rig, rig.sites[0]);
  if (bright.frames.empty() && std::ranges::any_of(rig.stated().leds, [](const Led& led) { return led.group >= 0; })) {
    return {.reason = "no bright-field frame is lit by one LED alone", .has_specimen = true};
  }
  if (bright.frames.empty()) return {.reason = "no frame is lit"};
  const std::vector<BoardGuess> boards = boards_from_circles(rig, bright);
  if (boards[0].support < chance_support) {
    return {.reason = "the bright-field frames show no pupil in their spectra, so the slide seems to be empty"};
  }

  auto [board, pupil] = best_in_a_solve(rig, boards);
  const auto [curvature, site_votes] = search_curvature(rig, board);
  // A site with a few straight edges shows little of its circles, and little of its discs' rims.
  for (std::size_t i = 0; i < site_votes.size(); ++i)
    rig.sites[i].trust = std::pow(site_votes[i] / std::ranges::max(site_votes), 6);
  const Handedness handedness = settle_handedness(rig, board, pupil, curvature);
  if (handedness.negate) {
    board = negated(board);
    pupil = negated(pupil);
  }
  const double curvature_per_m =
      curvature ? (handedness.negate ? -1 : 1) * curvature->value : 1 / height_of(rig, board);
  return {Trial{rig.sites.data(), with_pupil(profile_from(rig, board, curvature_per_m), pupil)}, handedness.reason};
}

}  // namespace fpmkit
