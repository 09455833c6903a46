find_package(nlohmann_json 3.10 REQUIRED)

fpmkit_library(pipeline
  batch/batch.cpp
  batch/batch_stack.cpp
  batch/device_pool.cpp
  batch/find_stacks.cpp
  batch/fingerprint.cpp
  batch/ledger.cpp
  batch/outcome_text.cpp
  batch/result_name.cpp
  batch/shared_profile.cpp
  batch/stack_list.cpp
  batch/stack_worker.cpp
  batch/stored_result.cpp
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
  watch/arrival.cpp
  watch/intake.cpp
  watch/live_reconstruction.cpp
  watch/rehearsal.cpp
  watch/taken_frames.cpp
  watch/watch.cpp
  watch/watched_folder.cpp
)
target_link_libraries(fpmkit_pipeline PUBLIC fpmkit::calibration fpmkit::datasets fpmkit::io PRIVATE fpmkit::gpu)
target_link_libraries(fpmkit_pipeline PRIVATE nlohmann_json::nlohmann_json)
set_source_files_properties(batch/outcome_text.cpp diagnosis_json.cpp PROPERTIES COMPILE_OPTIONS -O0)
