find_package(Qt6 6.4 QUIET COMPONENTS Widgets)
if(NOT Qt6_FOUND)
  message(STATUS "Building without fpmkit-view, which needs Qt 6.4 or later")
  return()
endif()

# The state, the jobs and the pixel loops, free of Qt.
fpmkit_library(viewer_model
  imaging/layer.cpp
  imaging/live_picture.cpp
  imaging/pyramid.cpp
  imaging/raw_frames.cpp
  imaging/shading.cpp
  imaging/views.cpp
  session/job.cpp
  session/lane.cpp
  session/opening.cpp
  session/request.cpp
  session/session.cpp
  session/solving.cpp
)
target_link_libraries(fpmkit_viewer_model PUBLIC fpmkit::pipeline)

# Widgets spend their time in Qt, so optimising them only slows the build.
function(fpmkit_use_qt target)
  target_compile_options(${target} PRIVATE -O1)
endfunction()

add_library(fpmkit_viewer STATIC
  pages/calibration_page.cpp
  pages/fields.cpp
  pages/picture/display_panel.cpp
  pages/picture/picture_page.cpp
  pages/picture/probe.cpp
  pages/picture/settings_panel.cpp
  pages/picture/stage.cpp
  pages/queue_page.cpp
  pages/raw_page.cpp
  pages/setup_page.cpp
  pages/start_page.cpp
  pages/trust_page.cpp
  widgets/annotations.cpp
  widgets/canvas.cpp
  widgets/controls.cpp
  widgets/form.cpp
  widgets/histogram.cpp
  widgets/led_map.cpp
  widgets/plot.cpp
  widgets/theme.cpp
  window/commands.cpp
  window/main_window.cpp
  window/menus.cpp
  window/status_bar.cpp
)
target_link_libraries(fpmkit_viewer PUBLIC fpmkit::viewer_model Qt6::Widgets)
fpmkit_use_qt(fpmkit_viewer)

add_executable(fpmkit-view main.cpp)
target_link_libraries(fpmkit-view PRIVATE fpmkit_viewer)
fpmkit_use_qt(fpmkit-view)
