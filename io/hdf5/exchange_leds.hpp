#pragma once

#include "io/hdf5/reader.hpp"
#include "io/setup/led_list.hpp"

namespace fpmkit::hdf5 {

/// From the table that domes and multiplexed stacks have, else from the layout's own. Empty if there is neither.
LedList read_leds(const Reader& file);

BoardPlacement read_placement(const Reader& file);

}  // namespace fpmkit::hdf5
