# Each test_*.py here is one CTest test, labelled "mpi", that pytest runs against an install.
find_program(PYTEST_EXECUTABLE NAMES pytest-3 pytest)
if(NOT PYTEST_EXECUTABLE)
  message(FATAL_ERROR "BUILD_TESTING needs pytest (Debian: python3-pytest)")
endif()

file(GENERATE OUTPUT "${PROJECT_BINARY_DIR}/tests/build.ini" CONTENT
"[build]
cmake = ${CMAKE_COMMAND}
c = ${MPI_C_COMPILER}
cxx = ${MPI_CXX_COMPILER}
fortran = ${MPI_Fortran_COMPILER}
mpiexec = ${MPIEXEC_EXECUTABLE}
")

add_test(NAME mpi.install COMMAND "${CMAKE_COMMAND}" --install "${PROJECT_BINARY_DIR}"
                                  --prefix "${PROJECT_BINARY_DIR}/tests/install")
set_tests_properties(mpi.install PROPERTIES FIXTURES_SETUP install LABELS mpi TIMEOUT 60)

add_test(NAME generator COMMAND "${PYTEST_EXECUTABLE}" "${PROJECT_SOURCE_DIR}/tests/generator")

file(GLOB test_files CONFIGURE_DEPENDS test_*.py)
foreach(test_file IN LISTS test_files)
  string(REGEX REPLACE "^.*/test_(.*)\\.py$" "mpi.\\1" name "${test_file}")
  add_test(NAME ${name} COMMAND "${PYTEST_EXECUTABLE}" --installed "${test_file}")
  set_tests_properties(${name} PROPERTIES FIXTURES_REQUIRED install LABELS mpi TIMEOUT 600
                       ENVIRONMENT "TEST_BUILD=${PROJECT_BINARY_DIR}")
endforeach()

# These judge advice and shares of time, which another job on the cores would change.
set(alone advice findings_over_time usage)
list(TRANSFORM alone PREPEND mpi.)
set_tests_properties(${alone} PROPERTIES RUN_SERIAL TRUE)
