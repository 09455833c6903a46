fpmkit_library(pipeline
  calibrate_file.cpp
  choose_backend.cpp
  denoise_file.cpp
  failure.cpp
  file_names.cpp
  input.cpp
  inspect_file.cpp
  preview/comparison.cpp
  preview/led_plot.cpp
  preview/lettering.cpp
  preview/preview_sink.cpp
  preview/sheet.cpp
  process_capture.cpp
  reconstruct_file.cpp
  simulate_file.cpp
)
target_link_libraries(fpmkit_pipeline PUBLIC fpmkit::calibration fpmkit::datasets fpmkit::io PRIVATE fpmkit::gpu)
