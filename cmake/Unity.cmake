# Most of a small source's time goes into library headers and their templates, so each folder's C++ sources are compiled
# as one. Their private names must therefore differ. A source with options of its own is compiled alone, and all are
# with -DFPMKIT_UNITY=OFF, which suits editing.

function(fpmkit_join_sources directory)
  get_directory_property(targets DIRECTORY ${directory} BUILDSYSTEM_TARGETS)
  list(FILTER targets INCLUDE REGEX ^fpmkit)
  foreach(target IN LISTS targets)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP UNITY_BUILD_RELOCATABLE ON)
    get_target_property(sources ${target} SOURCES)
    list(FILTER sources INCLUDE REGEX "\\.cpp$")
    foreach(source IN LISTS sources)
      cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${directory} NORMALIZE)
      cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE folder)
      cmake_path(GET folder PARENT_PATH folder)
      string(MAKE_C_IDENTIFIER ${folder} group)
      set_source_files_properties(${source} TARGET_DIRECTORY ${target} PROPERTIES UNITY_GROUP ${group})
    endforeach()
  endforeach()
  get_directory_property(subdirectories DIRECTORY ${directory} SUBDIRECTORIES)
  foreach(subdirectory IN LISTS subdirectories)
    fpmkit_join_sources(${subdirectory})
  endforeach()
endfunction()

if(FPMKIT_UNITY)
  cmake_language(DEFER CALL fpmkit_join_sources ${PROJECT_SOURCE_DIR})
endif()
