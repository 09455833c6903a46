#pragma once

#include "io/recording.hpp"

namespace fpmkit {

/// The keys that neither the recording nor the setup gives. `leds` is the list that will be used.
std::vector<std::string> missing_keys(const Recording& recording, const Setup& setup, const LedList& leds);

/// Throws an IncompleteSetup that names them all, and shows a profile to fill in. `reason` may be empty.
[[noreturn]] void throw_incomplete(std::span<const Recording> recordings, const Setup& setup,
                                   const std::vector<std::string>& keys, const std::string& reason);

/// What the files say, by a setup's keys, under what the setup says.
Setup known_setup(std::span<const Recording> recordings, const Setup& setup);

}  // namespace fpmkit
