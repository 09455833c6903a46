#include "reconstruction/solve/tile_setup.hpp"

#include <algorithm>
#include <numbers>

#include "reconstruction/core/statistics.hpp"
#include "reconstruction/solve/shared_frames.hpp"

namespace fpmkit {
namespace {

/// Momentum multiplies the pull of even a faint frame, which bends the smooth phase at the field's border.
constexpr float least_weight = 0.0002f;

double light_curvature_rad(const Plan& plan, const Microscope& microscope) {
  const Led& nearest = microscope.leds[plan.order.front()];
  const double per_m = 1 / std::hypot(length(nearest.position_m), nearest.height_m) + microscope.field_curvature_per_m;
  const double pixel_m = microscope.optics.pixel_m();
  return std::numbers::pi * pixel_m * pixel_m / microscope.optics.wavelength_m * per_m;
}

/// The undiffracted light far outshines the specimen's detail, and where it passes near the rim, what the frame shows
/// depends on the light far outside the tile. Such frames would bend the smooth phase.
float rim_weight(float inside, float zone) {
  return larger(least_weight, std::pow(smaller(std::abs(inside) / zone, 1.f), 8.f));
}

/// How far that holds from the rim, in spectrum samples. Half of the bright-field frames always keep their weight: on a
/// ring that matches the objective, there are no others.
float rim_zone(std::span<const FrameFacts> frames, float rim_width, float radius) {
  std::vector<float> depths;
  for (const FrameFacts& frame : frames) {
    if (frame.usable && frame.inside > -rim_width / 2) depths.push_back(std::abs(frame.inside));
  }
  const float wanted = rim_width + smaller(8.f, 0.2f * radius);
  return depths.empty() ? wanted : clamped(median(depths), 0.01f, wanted);
}

/// Real rims are blurred by the LED's size and bent by the optics, so a frame near the rim that is much brighter or
/// darker than its side of it allows is half lit too.
std::vector<bool> find_half_lit(std::span<const FrameFacts> frames, const Microscope& microscope, float dark,
                                float radius) {
  const auto level = [&](std::size_t frame) { return (frames[frame].mean - dark) / microscope.leds[frame].brightness; };
  std::vector<double> bright_field;
  for (std::size_t frame = 0; frame < frames.size(); ++frame) {
    if (frames[frame].usable && !frames[frame].shared && frames[frame].inside > 0) bright_field.push_back(level(frame));
  }
  std::vector<bool> half_lit(frames.size());
  const double full = bright_field.empty() ? 0 : median(bright_field);
  for (std::size_t frame = 0; full > 0 && frame < frames.size(); ++frame) {
    const float inside = frames[frame].inside;
    half_lit[frame] = !frames[frame].shared && std::abs(inside) < radius / 2 &&
                      (inside > 0 ? level(frame) < 0.6 * full : level(frame) > 0.25 * full);
  }
  return half_lit;
}

void set_levels(Exposure& exposure, const FrameSurvey& survey, const FrameFacts& facts, const TileSetup& setup) {
  const auto [dark, noise, doubt, zero] = setup.darkness;
  const float unit = setup.input.unit;
  const float top = survey.highest < setup.input.too_high ? survey.highest : survey.runner_up;
  exposure.gain = std::sqrt(std::max(top - zero, noise) / unit) / largest_code;
  // In a frame with no dark part, a pixel without light is faulty.
  exposure.too_low = survey.lower_tail > dark + 20 * noise ? dark : zero - 5 * noise;

  // Only in dark field can stray light be told from the specimen's.
  exposure.floor = exposure.least_floor = exposure.most_floor = (dark - zero) / unit;
  if (facts.usable && facts.inside < 0) {
    // Fields that share a frame can stand in for a floor that is too low, so it is held nearer.
    exposure.least_floor = (dark - (facts.shared ? doubt / 2 : doubt) - zero) / unit;
    exposure.most_floor = std::max(exposure.floor, (std::min(facts.mean, survey.upper_tail + 3 * noise) - zero) / unit);
    exposure.floor = clamped((survey.lower_tail - zero) / unit, exposure.floor, exposure.most_floor);
  }
}

PixelMask mask_of_tile(const Plan& plan, Point centre_px) {
  const Index start{int(centre_px.row - (plan.grid.measured.rows - 1) / 2.0),
                    int(centre_px.column - (plan.grid.measured.columns - 1) / 2.0)};
  PixelMask mask{0};
  for (int i = 0; i < 4; ++i)
    mask.bits |= unsigned(plan.stack.mask.measures(start.row + i / 2, start.column + i % 2)) << i;
  return mask;
}

}  // namespace

void place_disc(Exposure& exposure, Point centre, const TileShape& shape) {
  const int room = (shape.spectrum_side - shape.side) / 2 - 1;
  centre = {std::clamp<double>(centre.row, -room, room), std::clamp<double>(centre.column, -room, room)};
  exposure.centre = {int(std::lround(centre.row)), int(std::lround(centre.column))};
  exposure.shift = {float(centre.row - exposure.centre.row), float(centre.column - exposure.centre.column)};
}

TileSetup set_up_tile(const Plan& plan, const Microscope& microscope, const SurveyedTile& tile,
                      std::span<Exposure> exposures) {
  const double curvature_rad = light_curvature_rad(plan, microscope);
  // The light's direction changes across a tile, which blurs the rim by so many spectrum samples.
  const float rim_width =
      1.5f + float(std::abs(curvature_rad) / (2 * std::numbers::pi) * double(plan.shape.camera_area()));

  std::vector<FrameFacts> frames(tile.surveys.size());
  for (int frame = 0; frame < std::ssize(frames); ++frame) {
    const FrameSurvey& survey = tile.surveys[frame];
    const float inside = plan.shape.pupil_radius - float(length(plan.disc_centre(microscope, tile.centre_px, frame)));
    const bool without_noise = survey.runner_up == -FLT_MAX;
    frames[frame] = {inside, mean_level(survey), survey.count > 0 && (!without_noise || inside >= 0)};
  }
  for (const int frame : plan.options.leave_out) frames[frame].usable = false;
  for (const StepRange group : plan.groups) pool_facts(std::span(plan.order).subspan(group.first, group.count), frames);

  std::vector<FrameSurvey> dark_field;
  float brightest = 0, highest = -FLT_MAX;
  for (std::size_t frame = 0; frame < frames.size(); ++frame) {
    if (!frames[frame].usable) continue;
    if (frames[frame].inside < -rim_width) dark_field.push_back(tile.surveys[frame]);
    brightest = std::max(brightest, frames[frame].mean);
    highest = std::max(highest, tile.surveys[frame].highest);
  }
  const Darkness darkness = estimate_darkness(dark_field, brightest, plan.stack);
  drop_blank_frames(frames, plan.neighbours, darkness, rim_width);

  const float zone = rim_zone(frames, rim_width, plan.shape.pupil_radius);
  const std::vector<bool> half_lit = find_half_lit(frames, microscope, darkness.level, plan.shape.pupil_radius);

  // If the camera clipped at an unstated level, that is the highest value. If not, leaving it out costs a pixel.
  const float too_high = highest > 1.001f * brightest ? highest : smaller(plan.stack.saturation, FLT_MAX);
  TileSetup setup{.centre_px = tile.centre_px,
                  .input = {.pixels = tile.pixels,
                            .zero = darkness.zero,
                            .unit = std::max(brightest - darkness.zero, darkness.noise),
                            .too_high = too_high,
                            .curvature_rad = float(curvature_rad),
                            .mask = mask_of_tile(plan, tile.centre_px)},
                  .darkness = darkness,
                  .pupil = microscope.pupil.at(microscope.place_m(tile.centre_px))};

  for (int step = 0; step < std::ssize(exposures); ++step) {
    const int frame = plan.order[step];
    const FrameFacts& facts = frames[frame];
    Exposure& exposure = exposures[step];
    exposure = {.frame = frame,
                .brightness = float(microscope.leds[frame].brightness),
                .weight = facts.usable ? rim_weight(facts.inside, zone) : 0};
    if (half_lit[frame]) exposure.weight = smaller(exposure.weight, least_weight);
    place_disc(exposure, plan.disc_centre(microscope, tile.centre_px, frame), plan.shape);
    exposure.noise = plan.stack.noise_before_cleaning.value_or(0) / setup.input.unit;
    set_levels(exposure, tile.surveys[frame], facts, setup);

    const float energy = std::max(facts.mean - darkness.zero, darkness.noise) * tile.surveys[frame].count *
                         plan.measured_share() / setup.input.unit;
    if (facts.inside > 0) {
      setup.input.seed_exposures = step + 1;
      exposure.signal = facts.inside > 1 && !facts.shared ? energy : 0;
    }
    setup.energies.push_back(facts.usable ? energy : 0);
  }
  for (const StepRange group : plan.groups)
    share_out(exposures.subspan(group.first, group.count), plan.shape.pupil_radius);
  for (std::size_t step = 0; step < exposures.size(); ++step)
    setup.weighted_energy += exposures[step].weight * setup.energies[step];
  return setup;
}

}  // namespace fpmkit
