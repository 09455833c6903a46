#include "calibration/calibrate.hpp"

#include <algorithm>

#include "calibration/drift/hint.hpp"
#include "calibration/drift/search.hpp"
#include "calibration/first_guess.hpp"
#include "calibration/fit/focus.hpp"
#include "calibration/fit/handedness.hpp"
#include "calibration/fit/refinement.hpp"
#include "calibration/fit/response.hpp"
#include "calibration/notes.hpp"

namespace fpmkit {
namespace {

using Freedom = std::array<bool, pose_value_count>;

constexpr int round_sweeps = 12, most_rounds = 6;
/// In spectrum samples: a smaller move of the discs is within the method's own bias.
constexpr double least_move = 0.1;
/// By how much a correction must lower the misfit. The more values it has, the more it gains by chance.
constexpr double pose_gain = 0.005, brightness_gain = 0.02, single_led_gain = 0.05;

std::vector<Trial> at_every_site(const Rig& rig, const Profile& profile) {
  std::vector<Trial> trials;
  trials.reserve(rig.sites.size());
  for (const Site& site : rig.sites) trials.push_back({&site, profile});
  return trials;
}

/// A round that ends clearly worse than the last, over the same LEDs, is undone. Returns how far the discs moved.
double run_unless_worse(Refinement& refinement, const Refinement::Round& round, bool comparable = true) {
  constexpr double tolerance = 0.04;
  const Profile before = refinement.profile;
  const double misfit_before = refinement.misfit, moved = refinement.run(round);
  if (!comparable || refinement.misfit < misfit_before + tolerance) return moved;
  refinement.profile = before;
  refinement.misfit = misfit_before;
  return 0;
}

/// Repeats the round after each finding. Returns the response's exponent.
double adopt_response(Rig& rig, Refinement& refinement, const Refinement::Round& round) {
  Response response = find_response(rig, refinement.trials(refinement.profile)[0]);
  if (response.exponent != 1) {
    rig.reload(*rig.source, response.exponent);
    refinement.profile.brightness.clear();
    refinement.run(round);
    response.dark_field_gain = find_response(rig, refinement.trials(refinement.profile)[0]).dark_field_gain;
  }
  if (response.dark_field_gain != 1) {
    refinement.profile = with_dark_field_gain(rig, refinement.profile, response.dark_field_gain);
    refinement.run(round);
  }
  return response.exponent;
}

/// Takes in the LEDs ring by ring: an error that is a sample wide in bright field is several at the board's edge.
void widen(const Rig& rig, Refinement& refinement, Freedom free) {
  const Microscope found = apply_profile(refinement.profile, rig.stated());
  const double widest = analyse_sampling(found).synthetic_na / found.optics.numerical_aperture - 1;
  for (const double reach : {3.2, 5.8, 10.4, 18.7}) {
    if (1.2 * reach < widest) refinement.run({reach, round_sweeps, free});
  }
  bool nearly_there = false;
  for (int round = 0; round < most_rounds; ++round) {
    const double moved = run_unless_worse(refinement, {all_leds, round_sweeps, free, nearly_there}, round > 0);
    if (nearly_there && moved < 2 * least_move) break;
    nearly_there = nearly_there || moved < 0.5;
  }
}

/// Puts back each value that differs from the stated one by no more than its uncertainty allows.
Freedom keep_significant(Refinement& refinement, const Pose& stated, Freedom free) {
  for (int i = 0; i < pose_value_count; ++i) {
    double& value = value_of(refinement.profile.pose, i);
    double& uncertainty = value_of(refinement.uncertainty, i);
    // The radius trades against the board's height, and the aperture's soft edge blurs it.
    const double bias = (i == aperture ? 1.25 : 0.5) * least_move / value_of(refinement.samples_per_unit, i);
    if (!free[i]) continue;
    uncertainty = std::hypot(uncertainty, bias);
    free[i] = std::abs(value - value_of(stated, i)) > 3 * uncertainty;
    if (!free[i]) value = value_of(stated, i);
  }
  return free;
}

bool differs(const Pose& a, const Pose& b) {
  for (int i = 0; i < pose_value_count; ++i) {
    if (value_of(a, i) != value_of(b, i)) return true;
  }
  return false;
}

double misfit_of(const Rig& rig, const Refinement& refinement, const Profile& profile) {
  return rig.over_sites(TrialBatch(rig, refinement.trials(profile), all_leds).solve(judging_sweeps, true));
}

struct Verdict {
  double misfit = 0;
  bool may_drift = false;
};

/// One solve serves for both.
Verdict judge(const Rig& rig, const Refinement& refinement) {
  TrialBatch batch(rig, refinement.trials(refinement.profile), all_leds);
  const double misfit = rig.over_sites(batch.solve(judging_sweeps, true));
  return {misfit, may_hide_drift(rig, refinement.profile) && hints_at_drift(batch)};
}

bool first_site_hints_at_drift(const Rig& rig, const Refinement& refinement) {
  TrialBatch batch(rig, std::vector{refinement.trials(refinement.profile).front()}, all_leds);
  batch.solve(judging_sweeps, true);
  return hints_at_drift(batch);
}

/// Each kind of correction must earn its place, in a fresh solve against the simpler profile. `least` starts as the
/// misfit with all of them.
Profile best_supported(const Rig& rig, Refinement& refinement, const Pose& stated, double least) {
  Profile best = refinement.profile;
  const auto prefer = [&](const Profile& rival, double handicap) {
    const double misfit = misfit_of(rig, refinement, rival);
    if (!(misfit + handicap < least)) return;
    best = rival;
    least = misfit;
  };

  Profile rival = best;
  rival.pose = stated;
  if (differs(best.pose, stated)) prefer(rival, -pose_gain);
  rival = best;
  rival.brightness.clear();
  prefer(rival, -brightness_gain);

  refinement.profile = rival = best;
  refinement.run({.reach = all_leds, .sweeps = 8, .nearly_there = true, .single_leds = true});
  rival.led_offsets_m = refinement.profile.led_offsets_m;
  if (std::ranges::any_of(rival.led_offsets_m, [](Point offset) { return offset != Point{}; }))
    prefer(rival, single_led_gain);
  return best;
}

}  // namespace

Calibration calibrate(const FrameSource& source, const Options& options, Backend& backend, const Progress& progress) {
  progress.update("calibrating", 0);
  Rig rig(source, options, backend, progress.stop);
  const FirstGuess guess = make_first_guess(rig);
  if (!guess.trial) {
    const Profile stated{.pose = {.numerical_aperture = rig.stated_na}};
    if (!guess.has_specimen || rig.stated_na <= 0)
      return {.profile = stated, .notes = {"cannot calibrate: " + guess.reason}};
    Calibration calibration = refocus(source, stated, options, backend, progress);
    calibration.notes.front() = "geometry as stated, since " + guess.reason;
    return calibration;
  }

  progress.update("calibrating", 0.2);
  std::vector<Trial> trials = at_every_site(rig, guess.trial->profile);
  if (trials.size() > 1) trials = focused(rig, trials);
  Refinement refinement(rig, trials);
  // Oblique light follows the model across a wide field only with the right sign, so the likelier one goes first.
  if (rig.curvature_per_m(refinement.profile.pose) < 0) refinement.negate();
  Freedom free{true, true, true, true, false, false, rig.sites.size() > 1, true};
  refinement.run({2, round_sweeps, free});
  const double exponent = adopt_response(rig, refinement, {2, round_sweeps, free});

  progress.update("calibrating", 0.4);
  free[tilt_rows] = free[tilt_columns] = true;
  widen(rig, refinement, free);
  const std::string sign_reason = settle_handedness(rig, refinement, guess.curvature_doubt_per_m);
  const Pose stated{.numerical_aperture =
                        rig.stated_na > 0 ? rig.stated_na : refinement.profile.pose.numerical_aperture};
  free = keep_significant(refinement, stated, free);
  Calibration calibration{
      .uncertainty = refinement.uncertainty, .succeeded = true, .sign_is_settled = !sign_reason.empty()};
  // What was put back may have stood in for a part of what was kept.
  if (std::ranges::contains(free, true)) run_unless_worse(refinement, {all_leds, round_sweeps, free, true});

  progress.update("calibrating", 0.8);
  const PupilField pupil = refinement.pupil_field();
  const Verdict verdict = judge(rig, refinement);
  calibration.profile = best_supported(rig, refinement, stated, verdict.misfit);
  calibration.profile.pupil = pupil;
  calibration.profile.response_exponent = exponent;
  calibration.notes = describe(calibration, rig.stated(), rig.stated_na, sign_reason);
  if (!verdict.may_drift) return calibration;
  return allow_for_drift(std::move(rig), std::move(calibration), [&](const FrameSource& steadied) {
    return calibrate(steadied, options, backend, {.stop = progress.stop});
  });
}

Calibration calibrate_like(const Calibration& sibling, const FrameSource& source, const Options& options,
                           Backend& backend, const Progress& progress) {
  Calibration own = calibrate(source, options, backend, progress);
  if (own.succeeded && own.profile.orientation == sibling.profile.orientation) return own;
  const Profile shared{sibling.profile.orientation, sibling.profile.pose, sibling.profile.response_exponent};
  own = refocus(source, shared, options, backend, {.stop = progress.stop});
  own.notes.front() = "geometry from another colour";
  return own;
}

Calibration refocus(const FrameSource& source, const Profile& profile, const Options& options, Backend& backend,
                    const Progress& progress) {
  progress.update("focusing", 0);
  Options with_aperture = options;
  with_aperture.numerical_aperture =
      options.numerical_aperture.value_or(apply_profile(profile, source.info().microscope).optics.numerical_aperture);
  Rig rig(source, with_aperture, backend, progress.stop);
  if (profile.response_exponent != 1) rig.reload(source, profile.response_exponent);
  Calibration calibration{.profile = profile, .succeeded = true};
  calibration.profile.pose.numerical_aperture = rig.stated_na;

  Refinement refinement(rig, focused(rig, at_every_site(rig, calibration.profile)));
  refinement.run({.reach = 2, .sweeps = 8});
  calibration.profile.pupil = refinement.pupil_field();
  calibration.notes = {"geometry from the profile", describe_focus(calibration.profile, rig.stated())};
  if (!may_hide_drift(rig, refinement.profile) || !first_site_hints_at_drift(rig, refinement)) return calibration;
  return allow_for_drift(std::move(rig), std::move(calibration), [&](const FrameSource& steadied) {
    return refocus(steadied, profile, options, backend, {.stop = progress.stop});
  });
}

}  // namespace fpmkit
