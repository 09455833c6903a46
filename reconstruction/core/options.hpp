#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "reconstruction/core/geometry.hpp"

namespace fpmkit {

enum class DeviceChoice { automatic, cpu, cuda };
enum class KernelChoice { automatic, staged };
enum class UpdateRule { adaptive, epry, gerchberg_saxton };

/// What a user can choose. An empty value is found from the data. `option_table` describes each member.
struct Options {
  DeviceChoice device = DeviceChoice::automatic;
  std::optional<int> iterations;
  std::optional<int> upsample;
  std::optional<Region> roi;
  std::optional<double> numerical_aperture;
  bool calibrate = true;
  std::optional<double> defocus_um;
  bool denoise = true;
  bool refine = true, filter = true, flatten = true;
  UpdateRule update = UpdateRule::adaptive;
  std::optional<int> tile;
  KernelChoice kernel = KernelChoice::automatic;
  std::optional<int> shared_memory_kb;
  std::vector<int> leave_out;  ///< frames, counted from 0
  std::optional<std::size_t> memory_bytes, gpu_memory_bytes;

  bool operator==(const Options&) const = default;
};

/// The one declaration of an option, from which flags, help and stored settings are made.
struct OptionSpec {
  std::string_view key;  ///< the flag, less its dashes
  std::string_view help;
  bool advanced = false;
  std::string values;  ///< what it accepts, with the range and unit, for help and messages
  int words = 1;       ///< a value of several words may come joined by commas or spaces
  std::function<bool(Options&, std::string_view)> parse;
  std::function<std::string(const Options&)> format;

  /// Sets the option from text as `format` writes it. Throws an Error that says what is accepted.
  void set(Options& options, std::string_view text) const;
};

std::span<const OptionSpec> option_table();

}  // namespace fpmkit
