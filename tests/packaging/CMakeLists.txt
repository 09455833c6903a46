# The consumer is built with the same compiler and flags, since a sanitizer's runtime has to be linked too.
add_test(NAME Packaging.AProgramBuildsAgainstTheInstalledTree
  COMMAND ${CMAKE_COMMAND} -E env CXX=${CMAKE_CXX_COMPILER} "CXXFLAGS=${CMAKE_CXX_FLAGS}"
    ${CMAKE_CURRENT_SOURCE_DIR}/installed_tree.sh ${PROJECT_BINARY_DIR})
add_test(NAME Packaging.BashCompletesVerbsFlagsAndChoices
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/completion.sh $<TARGET_FILE:fpmkit>)
