find_package(nlohmann_json REQUIRED)
find_package(HDF5 REQUIRED COMPONENTS C)
find_package(PNG REQUIRED)

fpmkit_test(batch
  SOURCES batch_fixture.cpp batch_test.cpp faults_test.cpp intake_test.cpp ranks_test.cpp watch_test.cpp
    ../app/program.cpp ../io/stack_file.cpp
  LIBRARIES fpmkit::pipeline nlohmann_json::nlohmann_json HDF5::HDF5 PNG::PNG
)
add_dependencies(fpmkit-test-batch fpmkit)
set_source_files_properties(../app/program.cpp PROPERTIES COMPILE_DEFINITIONS FPMKIT_PROGRAM="$<TARGET_FILE:fpmkit>")
if(TARGET fpmkit-mpi)
  set_source_files_properties(ranks_test.cpp PROPERTIES COMPILE_DEFINITIONS FPMKIT_MPIEXEC="${MPIEXEC_EXECUTABLE}")
endif()
