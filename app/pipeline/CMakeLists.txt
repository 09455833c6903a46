find_package(nlohmann_json 3.10 REQUIRED)

fpmkit_library(pipeline
  calibrate_file.cpp
  choose_backend.cpp
  denoise_file.cpp
  diagnosis_json.cpp
  diagnosis_text.cpp
  export_file.cpp
  failure.cpp
  file_names.cpp
  import_file.cpp
  input.cpp
  inspect_file.cpp
  preview/comparison.cpp
  preview/full_picture.cpp
  preview/led_plot.cpp
  preview/lettering.cpp
  preview/views.cpp
  process_capture.cpp
  reconstruct_file.cpp
  report/charts.cpp
  report/html_report.cpp
  report/markup.cpp
  setting.cpp
  simulate_file.cpp
  simulation_table.cpp
  summary.cpp
)
target_link_libraries(fpmkit_pipeline PUBLIC fpmkit::calibration fpmkit::datasets fpmkit::io PRIVATE fpmkit::gpu)
target_link_libraries(fpmkit_pipeline PRIVATE nlohmann_json::nlohmann_json)
set_source_files_properties(diagnosis_json.cpp PROPERTIES COMPILE_OPTIONS -O0 SKIP_PRECOMPILE_HEADERS ON)
