# A program of its own, so that fpmkit-bench needs no Qt.
if(TARGET fpmkit_viewer)
  add_executable(fpmkit-bench-viewer main.cpp ../table.cpp)
  target_link_libraries(fpmkit-bench-viewer PRIVATE fpmkit_viewer nlohmann_json::nlohmann_json)
  fpmkit_use_qt(fpmkit-bench-viewer)
endif()
