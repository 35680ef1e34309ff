cmake_minimum_required(VERSION 3.16)
project(mpitap VERSION 0.1.0 DESCRIPTION "MPI profiler and tracer" LANGUAGES C)

option(MPITAP_RECORDER "Build libmpitap, which needs MPI" ON)
option(MPITAP_COMMAND "Build the mpitap command" ON)
option(MPITAP_WERROR "Treat warnings in mpitap's source as errors" OFF)
option(BUILD_TESTING "Build the tests, which need GoogleTest and pytest" OFF)

if(NOT CMAKE_BUILD_TYPE AND PROJECT_SOURCE_DIR STREQUAL CMAKE_SOURCE_DIR)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")

# The build tree has the shape of an install, so that the command finds its library in both.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")

find_package(Threads REQUIRED)

# Gives a target of mpitap's own source its include root, definitions and warnings.
function(mpitap_source_target target)
  target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}" "${PROJECT_BINARY_DIR}")
  target_compile_definitions(${target} PRIVATE _GNU_SOURCE MPITAP_VERSION="${PROJECT_VERSION}")
  target_compile_options(${target} PRIVATE -Wall -Wextra $<$<BOOL:${MPITAP_WERROR}>:-Werror>)
endfunction()

# Tunes GCC for the recorder's hot paths. By default it trusts `likely` so little that it takes a
# path behind several for a cold one, joins the usual case with rare ones, and packs counters into
# vectors that cost more than they save.
function(mpitap_hot_target target)
  if(NOT CMAKE_C_COMPILER_ID STREQUAL GNU)
    return()
  endif()
  target_compile_options(${target} PRIVATE --param=builtin-expect-probability=99 -fno-crossjumping
    -fno-tree-tail-merge -fno-tree-slp-vectorize)
  if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    target_compile_options(${target} PRIVATE -maccumulate-outgoing-args)
  endif()
endfunction()

include("${PROJECT_SOURCE_DIR}/cmake/FunctionRows.cmake")
add_subdirectory(core)
if(MPITAP_RECORDER)
  include(ChooseMpi)
  include(Recorder)
endif()
if(MPITAP_RECORDER OR (BUILD_TESTING AND CMAKE_CROSSCOMPILING))
  include(Front)
endif()
if(MPITAP_RECORDER)
  include(Install)
endif()
if(MPITAP_COMMAND)
  add_subdirectory(cli)
  include(Manual)
endif()

# Inside another project, BUILD_TESTING and the packages are that project's.
if(PROJECT_SOURCE_DIR STREQUAL CMAKE_SOURCE_DIR)
  if(BUILD_TESTING)
    enable_testing()
    add_subdirectory(tests)
  endif()
  include(Package)
endif()
