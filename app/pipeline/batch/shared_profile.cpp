#include "app/pipeline/batch/shared_profile.hpp"

#include <algorithm>

#include "app/pipeline/batch/fingerprint.hpp"
#include "calibration/calibrate.hpp"
#include "calibration/fit/focus.hpp"
#include "io/profile_file.hpp"
#include "reconstruction/front_end/clean_stack.hpp"

namespace fpmkit {
namespace {

Calibration calibrate_alone(const Capture& capture, DevicePool& devices, const Progress& progress) {
  DevicePool::Lease lease = devices.lease(1, progress.stop);
  const Options options = lease.processing().options;
  const FrameSource& raw = *capture.channels[capture.channels.size() / 2];
  const std::unique_ptr<CleanStack> clean = open_front_end(raw, options, progress.stop);
  return calibrate(clean ? *clean : raw, options, lease.backend(), progress);
}

}  // namespace

ProfileFile find_shared_profile(std::span<const BatchStack> stacks, const BatchSettings& settings, std::uint64_t run_id,
                                const Ledger& ledger, DevicePool& devices, const Progress& progress) {
  const Claim claim = ledger.claim(shared_profile_name, progress.stop);
  const Record kept = claim.read();
  const std::filesystem::path path = claim.path(".toml");
  for (const BatchStack& stack : stacks) {
    Record record{.run_id = run_id, .owner = stack.identity};
    Calibration calibration;
    Setup found;
    try {
      const Capture capture = stack.open(settings.input, settings.processing.options, progress);
      if (capture.profile) return {.calibration = capture.profile};
      if (const auto order = stated(capture.setup, "order")) found["order"] = *order;
      record.fingerprint = fingerprint_of(capture, settings);
      const bool is_kept = kept.owner == record.owner && kept.fingerprint == record.fingerprint;
      if (is_kept && (!settings.force || kept.run_id == run_id) && std::filesystem::exists(path))
        return read_profile_file(path);
      calibration = calibrate_alone(capture, devices, progress);
    } catch (const std::exception&) {
      progress.throw_if_stopped();  // any other failure comes up again in the stack's own turn
    }
    if (!calibration.succeeded) continue;

    write_profile(OutputFile(claim.draft_path(".toml"), {.force = true}), calibration, found);
    claim.write({});  // so that the old record never describes the new file
    claim.publish(".toml");
    claim.write(record);
    return read_profile_file(path);  // rounded, as every other run will see it
  }
  return {};
}

PupilField pupils_of(const Report& report, Extent frame) {
  std::vector<Point> centres_px;
  std::vector<PupilModel> pupils;
  for (const TileResult& tile : report.tiles) {
    centres_px.push_back(tile.centre_px);
    std::copy_n(tile.zernike_rad.begin(), std::min<std::size_t>(tile.zernike_rad.size(), PupilModel::terms),
                pupils.emplace_back().phase_rad);
  }
  return fit_pupil_field({.optics = report.optics, .frame = frame}, centres_px, pupils,
                         std::vector(pupils.size(), 1.0));
}

}  // namespace fpmkit
