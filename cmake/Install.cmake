# What `cmake --install` copies: the components "programs" and "development". A wheel takes "python", from app/python.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

install(TARGETS fpmkit COMPONENT programs)
install(FILES README.md DESTINATION ${CMAKE_INSTALL_DOCDIR} COMPONENT programs)
install(DIRECTORY docs examples datasets/profiles DESTINATION ${CMAKE_INSTALL_DOCDIR} OPTIONAL COMPONENT programs
  PATTERN __pycache__ EXCLUDE)

if(TARGET fpmkit-view)
  install(TARGETS fpmkit-view COMPONENT programs)
  install(FILES packaging/fpmkit-view.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications COMPONENT programs)
  install(FILES packaging/fpmkit-view.svg DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps
    COMPONENT programs)
endif()

# The program writes its own completions.
function(fpmkit_install_completion shell name folder)
  set(script ${PROJECT_BINARY_DIR}/completion.${shell})
  install(CODE "execute_process(COMMAND \"$<TARGET_FILE:fpmkit>\" --completion ${shell} OUTPUT_FILE \"${script}\"
    COMMAND_ERROR_IS_FATAL ANY)" COMPONENT programs)
  install(FILES ${script} RENAME ${name} DESTINATION ${CMAKE_INSTALL_DATADIR}/${folder} COMPONENT programs)
endfunction()
if(NOT CMAKE_CROSSCOMPILING)
  fpmkit_install_completion(bash fpmkit bash-completion/completions)
  fpmkit_install_completion(zsh _fpmkit zsh/vendor-completions)
endif()

# The libraries are static, so their users link all that they do. A target's namespace names its package.
set(fpmkit_libraries fpmkit_pipeline)
set(fpmkit_packages "")
set(unvisited fpmkit_pipeline)
while(unvisited)
  list(POP_FRONT unvisited library)
  get_target_property(linked ${library} INTERFACE_LINK_LIBRARIES)
  string(REGEX MATCHALL "[A-Za-z0-9_]+::[A-Za-z0-9_]+" linked "${linked}")
  foreach(target IN LISTS linked)
    string(REGEX REPLACE "::.*" "" package ${target})
    string(REPLACE "::" "_" target ${target})
    if(NOT package STREQUAL "fpmkit")
      list(APPEND fpmkit_packages ${package})
    elseif(NOT target IN_LIST fpmkit_libraries)
      list(APPEND fpmkit_libraries ${target})
      list(APPEND unvisited ${target})
    endif()
  endforeach()
endwhile()
list(REMOVE_DUPLICATES fpmkit_packages)

set(headers ${CMAKE_INSTALL_INCLUDEDIR}/fpmkit)
foreach(library IN LISTS fpmkit_libraries)
  string(REPLACE fpmkit_ "" name ${library})
  set_target_properties(${library} PROPERTIES EXPORT_NAME ${name} INTERFACE_COMPILE_FEATURES cxx_std_23)
endforeach()
install(TARGETS ${fpmkit_libraries} EXPORT fpmkit ARCHIVE COMPONENT development INCLUDES DESTINATION ${headers})
install(DIRECTORY calibration datasets gpu io reconstruction DESTINATION ${headers} COMPONENT development
  FILES_MATCHING PATTERN *.hpp PATTERN profiles EXCLUDE)
install(DIRECTORY app/pipeline DESTINATION ${headers}/app COMPONENT development FILES_MATCHING PATTERN *.hpp)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/fpmkit)
install(EXPORT fpmkit NAMESPACE fpmkit:: FILE fpmkit-targets.cmake DESTINATION ${package_folder} COMPONENT development)
configure_file(cmake/fpmkit-config.cmake.in package/fpmkit-config.cmake @ONLY)
write_basic_package_version_file(package/fpmkit-config-version.cmake COMPATIBILITY SameMinorVersion)
install(DIRECTORY ${PROJECT_BINARY_DIR}/package/ DESTINATION ${package_folder} COMPONENT development)
