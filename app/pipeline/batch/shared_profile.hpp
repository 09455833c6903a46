#pragma once

#include "app/pipeline/batch/batch_stack.hpp"
#include "app/pipeline/batch/device_pool.hpp"
#include "app/pipeline/batch/ledger.hpp"

namespace fpmkit {

/// The profile of the first stack that brings one or can be calibrated. It is kept in the output folder, where other
/// processes and later runs find it. Its setup holds the lighting order that it
/// depends on. Empty if no stack allows it.
ProfileFile find_shared_profile(std::span<const BatchStack> stacks, const BatchSettings& settings, std::uint64_t run_id,
                                const Ledger& ledger, DevicePool& devices, const Progress& progress);

/// A smooth field through the pupils of a result's tiles.
PupilField pupils_of(const Report& report, Extent frame);

}  // namespace fpmkit
