#pragma once

#include <memory>

#include "app/cli/command.hpp"

namespace fpmkit::cli {

std::unique_ptr<Command> make_reconstruct_command();
std::unique_ptr<Command> make_export_command();
std::unique_ptr<Command> make_calibrate_command();
std::unique_ptr<Command> make_inspect_command();
std::unique_ptr<Command> make_simulate_command();
std::unique_ptr<Command> make_denoise_command();
std::unique_ptr<Command> make_import_command();
std::unique_ptr<Command> make_batch_command();
std::unique_ptr<Command> make_watch_command();

}  // namespace fpmkit::cli
