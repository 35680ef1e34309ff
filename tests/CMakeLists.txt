enable_language(CXX)
find_package(GTest REQUIRED)

# Each folder under unit/ is one GoogleTest program, described by its own CMakeLists.txt.
file(GLOB unit_lists CONFIGURE_DEPENDS unit/*/CMakeLists.txt)
foreach(list_file IN LISTS unit_lists)
  get_filename_component(folder "${list_file}" DIRECTORY)
  add_subdirectory("${folder}")
endforeach()

if(MPITAP_RECORDER AND MPITAP_COMMAND)
  add_subdirectory(mpi)
  add_subdirectory(random)
endif()
add_subdirectory(benchmark/simulator)
