fpmkit_test(front-end
  SOURCES cleaner_test.cpp drift_test.cpp early_frames_test.cpp recipe_test.cpp
  LIBRARIES fpmkit::gpu fpmkit_test_support
)
