find_package(Eigen3 REQUIRED NO_MODULE)

file(GLOB profile_files CONFIGURE_DEPENDS profiles/*.toml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${profile_files})
foreach(file IN LISTS profile_files)
  cmake_path(GET file STEM name)
  file(READ ${file} text)
  string(APPEND shipped_profiles "{\"${name}\", R\"toml(${text})toml\"},")
endforeach()
configure_file(shipped_profiles.cpp.in shipped_profiles.cpp @ONLY)

fpmkit_library(datasets
  band_limit.cpp
  model/board.cpp
  model/camera.cpp
  model/field_grid.cpp
  model/objective.cpp
  phantoms/cells.cpp
  phantoms/lettering.cpp
  phantoms/patterns.cpp
  phantoms/phantom.cpp
  phantoms/star.cpp
  phantoms/tissue.cpp
  phantoms/usaf.cpp
  score.cpp
  settings.cpp
  ${CMAKE_CURRENT_BINARY_DIR}/shipped_profiles.cpp
  simulator.cpp
  truth.cpp
  write_simulation.cpp
)
target_link_libraries(fpmkit_datasets PUBLIC fpmkit::io fpmkit::reconstruction PRIVATE Eigen3::Eigen)
