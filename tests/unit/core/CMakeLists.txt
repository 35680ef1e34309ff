file(GLOB sources CONFIGURE_DEPENDS *.cpp *.c)
add_executable(core_tests ${sources})
mpitap_source_target(core_tests)
# GoogleTest compiles slowly when optimised.
target_compile_options(core_tests PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O0>)
target_link_libraries(core_tests PRIVATE mpitap_core GTest::gmock GTest::gtest_main)
add_test(NAME unit.core COMMAND core_tests)
set_tests_properties(unit.core PROPERTIES TIMEOUT 300)
