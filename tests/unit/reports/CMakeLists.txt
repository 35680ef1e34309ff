if(NOT TARGET mpitap_cli)
  return()
endif()
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(reports_tests ${sources} ../profile/fake_run.cpp)
mpitap_source_target(reports_tests)
target_compile_options(reports_tests PRIVATE -O0) # GoogleTest compiles slowly when optimised
target_link_libraries(reports_tests PRIVATE mpitap_cli GTest::gmock GTest::gtest_main)
add_test(NAME unit.reports COMMAND reports_tests)
