add_subdirectory(pipeline)
add_subdirectory(cli)
add_subdirectory(python)
