#include "app/pipeline/batch/stack_worker.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <chrono>
#include <ranges>

#include "app/pipeline/batch/fingerprint.hpp"
#include "app/pipeline/batch/outcome_text.hpp"
#include "app/pipeline/batch/result_name.hpp"
#include "app/pipeline/batch/shared_profile.hpp"
#include "app/pipeline/batch/stored_result.hpp"
#include "app/pipeline/failure.hpp"
#include "app/pipeline/reconstruct_file.hpp"
#include "io/output_file.hpp"
#include "io/recording.hpp"
#include "reconstruction/core/statistics.hpp"

namespace fpmkit {
namespace {

using Status = StackOutcome::Status;

StackOutcome describe(Status status, const Report& report) {
  std::vector<float> defocus_m(std::from_range, report.tiles | std::views::transform(&TileResult::defocus_m));
  const std::optional<Calibration>& calibration = report.evidence.calibration;
  return {.status = status,
          .device = report.device,
          .extent = report.extent,
          .pixel_size_m = report.pixel_size_m,
          .residual = report.residual_per_sweep.empty() ? 0 : report.residual_per_sweep.back(),
          .defocus_m = defocus_m.empty() ? 0 : median(defocus_m),
          .sweeps = int(report.residual_per_sweep.size()),
          .notes = calibration ? fmt::to_string(fmt::join(calibration->notes, "; ")) : ""};
}

std::size_t frames_bytes(const Capture& capture) {
  const StackInfo& stack = capture.channels.front()->info();
  return capture.channels.size() * stack.frame_count() * stack.microscope.frame.area() * pixel_bytes(stack.pixel_type);
}

}  // namespace

StackWorker::StackWorker(const BatchSettings& settings, const Team& team, OnOutcome on_outcome)
    : settings_(settings),
      run_id_(team.run_id),
      on_outcome_(std::move(on_outcome)),
      ledger_(settings.output_folder, team.size > 1),
      devices_(settings, team),
      statements_(settings.input) {}

void StackWorker::calibrate_once(std::span<const BatchStack> stacks, const Progress& progress) {
  if (shared_profile_ || (!settings_.calibrate_once && !settings_.time_lapse)) return;
  ProfileFile shared = find_shared_profile(stacks, settings_, run_id_, ledger_, devices_, progress);
  statements_.setup = overlaid(statements_.setup, shared.setup);
  shared_profile_ = std::move(shared.calibration);
}

Capture StackWorker::open(const BatchStack& stack, const Progress& progress) const {
  return stack.open(statements_, settings_.processing.options, progress);
}

StackOutcome StackWorker::process(const BatchStack& stack, Turn& turn, const Progress& progress) {
  if (!turn.intake) turn.intake.lock();
  progress.throw_if_stopped();
  try {
    const std::optional<Claim> claim = claim_result_name(ledger_, stack, turn.run_id, turn.waits, progress.stop);
    if (!claim) return {stack.input};
    StackOutcome outcome = settle(stack, *claim, turn, progress);
    if (settings_.time_lapse && outcome.has_result()) {
      // From the file, so that a resumed series goes on exactly as an unbroken one.
      if (std::optional<StoredResult> stored = read_stored_result(outcome.result))
        turn.before = std::move(stored->report);
    }
    return outcome;
  } catch (const std::exception& failure) {
    progress.throw_if_stopped();
    StackOutcome outcome{.input = stack.input, .status = Status::failed, .error = explain_failure(failure)};
    tell(outcome);
    return outcome;
  }
}

StackOutcome StackWorker::settle(const BatchStack& stack, const Claim& claim, Turn& turn, const Progress& progress) {
  Record record = claim.read();
  StackOutcome& outcome = record.outcome;
  const bool is_recorded = record.owner == stack.identity, died = is_recorded && outcome.status == Status::pending;
  // If this stack is what killed a run, the others should not wait behind it.
  if (died && !turn.waits && !settings_.time_lapse) return {stack.input};
  const bool is_settled = is_recorded && !died && record.run_id == turn.run_id;
  if (!is_settled) {
    record = {.run_id = turn.run_id, .owner = stack.identity};
    claim.write(record);
    try {
      outcome = complete(stack, claim, turn, progress);
    } catch (const std::exception& failure) {
      outcome = {.status = Status::failed, .error = claim.without_drafts(explain_failure(failure))};
      if (progress.stop.stop_requested()) record.run_id = 0;  // which leaves it to the other processes
    }
    claim.write(record);
    if (record.run_id == 0) throw Cancelled();
  }
  outcome.input = stack.input;
  if (outcome.has_result()) outcome.result = claim.path(".h5");
  if (!is_settled) tell(outcome);
  return outcome;
}

StackOutcome StackWorker::complete(const BatchStack& stack, const Claim& claim, Turn& turn, const Progress& progress) {
  const auto start = std::chrono::steady_clock::now();
  Capture capture = turn.opened ? std::move(*turn.opened) : open(stack, progress);
  turn.opened.reset();
  if (!capture.profile) capture.profile = shared_profile_;
  if (capture.profile && turn.before)
    capture.profile->pupil = pupils_of(*turn.before, capture.channels.front()->info().microscope.frame);

  const std::string fingerprint = fingerprint_of(capture, settings_);
  if (!turn.redoes && (!settings_.preview || std::filesystem::exists(claim.path(".png")))) {
    const std::optional<StoredResult> stored = read_stored_result(claim.path(".h5"));
    if (stored && stored->fingerprint == fingerprint) return describe(Status::skipped, stored->report);
  }

  StackOutcome outcome =
      describe(Status::done, solve(stack, capture, claim, origin_text(stack.identity, fingerprint), turn, progress));
  if (fingerprint_of(capture, settings_) != fingerprint)
    throw Error(stack.input.string() + ": it changed or vanished while it was read; run again once it is complete");
  if (settings_.preview) claim.publish(".png");
  claim.publish(".h5");
  outcome.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return outcome;
}

Report StackWorker::solve(const BatchStack& stack, Capture& capture, const Claim& claim, const std::string& origin,
                          Turn& turn, const Progress& progress) {
  const auto attempt = [&](int sharers) {
    if (!turn.intake) turn.intake.lock();
    DevicePool::Lease lease = devices_.lease(sharers, progress.stop);
    turn.intake.unlock();
    ReconstructionJob job{.result = claim.draft_path(".h5"), .force = true, .processing = lease.processing()};
    if (settings_.preview) job.preview = claim.draft_path(".png");
    // It was opened with room to keep as many frames as suit the whole budget.
    const Options& options = job.processing.options;
    if (sharers > 1 && frames_bytes(capture) > ReadRequest{.memory_bytes = options.memory_bytes}.cache_bytes()) {
      capture.channels = stack.open(statements_, options, progress).channels;
    }
    job.output.fingerprint = origin;
    std::vector<Report> reports;
    lease.run([&] { reports = reconstruct_file(capture, job, lease.backend(), progress).reports; });
    return std::move(reports[reports.size() / 2]);
  };
  const int sharers = devices_.jobs_for(capture);
  try {
    return attempt(sharers);
  } catch (const std::exception&) {
    // It may have lacked only the memory that the others took.
    if (sharers == 1 || progress.stop.stop_requested()) throw;
    return attempt(1);
  }
}

void StackWorker::tell(const StackOutcome& outcome) {
  const std::scoped_lock lock(telling_);
  if (on_outcome_) on_outcome_(outcome);
}

void StackWorker::write_summary(std::span<const StackOutcome> outcomes) const {
  const Claim claim = ledger_.claim(summary_name, {});
  for (const auto& [extension, text] : {std::pair(".csv", summary_csv(outcomes)), {".json", summary_json(outcomes)}}) {
    try {
      OutputFile file(claim.draft_path(extension), {.force = true});
      file.write(0, std::as_bytes(std::span(text)));
      file.commit();
    } catch (const Error& failure) {
      throw Error(claim.without_drafts(failure.what()));
    }
    claim.publish(extension);
  }
}

}  // namespace fpmkit
