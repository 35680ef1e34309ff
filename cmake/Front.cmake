# Builds the front (target mpitap_front), the library that is safe to preload into any process.
# Its jumps are assembly, so other processors go without, and get the default recorder preloaded.
if(NOT CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|aarch64)$" OR NOT CMAKE_SIZEOF_VOID_P EQUAL 8)
  message(STATUS "mpitap: leaving out the front, which exists only for x86-64 and aarch64")
  return()
endif()
enable_language(ASM)
find_package(Python3 3.6 REQUIRED COMPONENTS Interpreter)

# An archive, because installing may link the front again: see package/install-front.cmake.in.
file(GLOB front_sources CONFIGURE_DEPENDS core/front/*.c core/base/*.c)
add_library(mpitap_front_code STATIC ${front_sources})
mpitap_source_target(mpitap_front_code)
set_target_properties(mpitap_front_code PROPERTIES C_VISIBILITY_PRESET hidden
  ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/front")
target_compile_definitions(mpitap_front_code PRIVATE FRONT_SONAME="libmpitap-front.so")

set(front_names "${PROJECT_BINARY_DIR}/front/front_names.inc")
set(front_names_command "${Python3_EXECUTABLE}" -B
  "${PROJECT_SOURCE_DIR}/cmake/generator/front_names.py" --nm "${CMAKE_NM}"
  --list "${PROJECT_SOURCE_DIR}/core/front/mpi_names.txt")
if(TARGET mpitap_recorder)
  set(front_recorder "$<TARGET_FILE:mpitap_recorder>")
endif()
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/front")
add_custom_command(
  OUTPUT "${front_names}"
  COMMAND ${front_names_command} --output "${front_names}" ${front_recorder}
  DEPENDS cmake/generator/front_names.py core/front/mpi_names.txt ${front_recorder}
  COMMENT "Listing the front's names"
  VERBATIM)

# Its calls are bound at the start: a lazy binding could come while the loader is being asked.
set(front_link_flags -Wl,-z,now,-z,nodelete,--as-needed -pthread -ldl
  "-Wl,--version-script=${PROJECT_SOURCE_DIR}/core/front/versions.map")
add_library(mpitap_front SHARED core/front/stubs.S "${front_names}")
set_source_files_properties(core/front/stubs.S PROPERTIES OBJECT_DEPENDS "${front_names}")
target_include_directories(mpitap_front PRIVATE "${PROJECT_SOURCE_DIR}" "${PROJECT_BINARY_DIR}/front")
target_link_libraries(mpitap_front PRIVATE mpitap_front_code ${front_link_flags})
set_target_properties(mpitap_front PROPERTIES OUTPUT_NAME mpitap-front LINKER_LANGUAGE C)
