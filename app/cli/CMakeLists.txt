find_package(CLI11 2.1 REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)

add_executable(fpmkit
  arguments.cpp
  batch_arguments.cpp
  batch_command.cpp
  calibrate_command.cpp
  child_process.cpp
  command_line.cpp
  completion.cpp
  denoise_command.cpp
  export_command.cpp
  import_command.cpp
  inspect_command.cpp
  interrupts.cpp
  join_team.cpp
  main.cpp
  progress_bar.cpp
  reconstruct_command.cpp
  result_output.cpp
  simulate_command.cpp
  simulation_arguments.cpp
  watch_command.cpp
)
target_link_libraries(fpmkit PRIVATE fpmkit::pipeline CLI11::CLI11 nlohmann_json::nlohmann_json)
# Optimising this library would take long and gain nothing.
set_source_files_properties(command_line.cpp PROPERTIES COMPILE_OPTIONS -O0)
