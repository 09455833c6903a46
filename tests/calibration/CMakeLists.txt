fpmkit_test(calibration
  SOURCES calibrate_test.cpp coverage_test.cpp diagnosis_test.cpp predicted_drift_test.cpp
  LIBRARIES fpmkit::calibration fpmkit_test_support
)
