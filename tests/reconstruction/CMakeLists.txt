fpmkit_test(reconstruction
  SOURCES
    colour_test.cpp darkness_test.cpp faults_test.cpp fft_test.cpp lighting_test.cpp options_test.cpp phase_test.cpp
    pieces_test.cpp plan_test.cpp refinement_test.cpp solve_pool_test.cpp solver_test.cpp sweep_test.cpp
  LIBRARIES fpmkit::gpu fpmkit_test_support
)
