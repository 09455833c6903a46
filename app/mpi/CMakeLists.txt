# MPI is linked into this program alone, so that fpmkit starts quickly, and on machines that have none.
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI QUIET COMPONENTS CXX)
if(NOT MPI_CXX_FOUND)
  message(STATUS "Building without MPI")
  return()
endif()
add_executable(fpmkit-mpi main.cpp)
target_link_libraries(fpmkit-mpi PRIVATE MPI::MPI_CXX)
add_dependencies(fpmkit fpmkit-mpi)
# A component of its own keeps MPI out of the .deb's dependencies.
install(TARGETS fpmkit-mpi COMPONENT mpi)
