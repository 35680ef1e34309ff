# CI's fixed seeds, which take each binding through every mix of setups.py once. There is a test
# for each binding, so that CTest can run them side by side.
foreach(binding IN ITEMS c cxx mpif.h use-mpi mpi_f08)
  add_test(NAME random.${binding} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/run" 0 1500 --installed
                                          --binding ${binding} --jobs 1)
  set_tests_properties(random.${binding} PROPERTIES FIXTURES_REQUIRED install LABELS mpi
                       TIMEOUT 900 ENVIRONMENT "TEST_BUILD=${PROJECT_BINARY_DIR}")
endforeach()

add_test(NAME random.shrinking
         COMMAND "${PYTEST_EXECUTABLE}" "${CMAKE_CURRENT_SOURCE_DIR}/test_shrinking.py")
set_tests_properties(random.shrinking PROPERTIES FIXTURES_REQUIRED install TIMEOUT 300
                     ENVIRONMENT "TEST_BUILD=${PROJECT_BINARY_DIR}")
