find_package(Eigen3 REQUIRED NO_MODULE)

fpmkit_library(calibration
  calibrate.cpp
  calibrated_stack.cpp
  circles/bright_field.cpp
  circles/hough.cpp
  circles/pose_search.cpp
  diagnosis.cpp
  diagnosis/coverage.cpp
  diagnosis/frame_findings.cpp
  diagnosis/frame_health.cpp
  diagnosis/frame_statistics.cpp
  diagnosis/geometry_findings.cpp
  drift/absorption.cpp
  drift/hint.cpp
  drift/motion.cpp
  drift/prediction.cpp
  drift/search.cpp
  drift/sharpness.cpp
  drift/sightings.cpp
  drift/track.cpp
  first_guess.cpp
  fit/brightness.cpp
  fit/focus.cpp
  fit/handedness.cpp
  fit/pose_fit.cpp
  fit/refinement.cpp
  fit/response.cpp
  notes.cpp
  resolution.cpp
  rig/rig.cpp
  rig/sites.cpp
)
target_link_libraries(fpmkit_calibration PUBLIC fpmkit::reconstruction PRIVATE Eigen3::Eigen)
