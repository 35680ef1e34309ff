# The mpitap command. All but main() is one library, which the unit tests and the fuzzer link too.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(REMOVE_ITEM sources "${CMAKE_CURRENT_SOURCE_DIR}/commands/main.c")
add_library(mpitap_cli STATIC ${sources} "${PROJECT_SOURCE_DIR}/core/base/settings.c"
                              "${PROJECT_SOURCE_DIR}/core/base/loaded_objects.c"
            "${PROJECT_SOURCE_DIR}/core/base/record_layouts.c" "${PROJECT_SOURCE_DIR}/core/base/skip.c")
mpitap_source_target(mpitap_cli)
target_link_libraries(mpitap_cli PUBLIC Threads::Threads m ${CMAKE_DL_LIBS})
set_property(SOURCE commands/info.c PROPERTY COMPILE_DEFINITIONS
             "MPITAP_BUILD=\"${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}, $<CONFIG>\"")

# Looks for a library that the command can do without, and defines HAVE_<name> as 1 or 0. It is
# left out with -DMPITAP_WITH_<name>=OFF. Code asks with feature_require(FEATURE_<name>).
#
#   mpitap_optional_library(<name> HEADER <file> LIBRARY <names>... PACKAGE <Debian's> FOR <what>)
function(mpitap_optional_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "HEADER;PACKAGE;FOR" "LIBRARY")
  option(MPITAP_WITH_${name} "Use ${arg_PACKAGE} for ${arg_FOR}" ON)
  set(found 0)
  if(MPITAP_WITH_${name})
    find_path(MPITAP_${name}_INCLUDE_DIR "${arg_HEADER}")
    find_library(MPITAP_${name}_LIBRARY NAMES ${arg_LIBRARY})
    mark_as_advanced(MPITAP_${name}_INCLUDE_DIR MPITAP_${name}_LIBRARY)
    if(MPITAP_${name}_INCLUDE_DIR AND MPITAP_${name}_LIBRARY)
      set(found 1)
      target_include_directories(mpitap_cli SYSTEM PUBLIC "${MPITAP_${name}_INCLUDE_DIR}")
      target_link_libraries(mpitap_cli PUBLIC "${MPITAP_${name}_LIBRARY}")
    endif()
  endif()
  if(NOT found)
    message(STATUS "mpitap: leaving out ${arg_FOR}, for lack of ${arg_PACKAGE}")
  endif()
  target_compile_definitions(mpitap_cli PUBLIC HAVE_${name}=${found})
  set(HAVE_${name} ${found} PARENT_SCOPE)
  set(feature_rows "${feature_rows}  X(${name}, \"${arg_FOR}\", \"${arg_PACKAGE}\") \\\n"
      PARENT_SCOPE)
endfunction()

mpitap_optional_library(LIBDW HEADER elfutils/libdwfl.h LIBRARY dw PACKAGE libdw-dev
                        FOR "source lines and routine names")
if(HAVE_LIBDW) # libdw's own headers and package need libelf
  target_link_libraries(mpitap_cli PUBLIC elf)
endif()
# __cxa_demangle has no C header.
mpitap_optional_library(DEMANGLER HEADER stdlib.h LIBRARY libstdc++.so.6 stdc++ PACKAGE libstdc++6
                        FOR "C++ names in programs built without -g")
mpitap_optional_library(JANSSON HEADER jansson.h LIBRARY jansson PACKAGE libjansson-dev
                        FOR "JSON and HTML output")
mpitap_optional_library(ZSTD HEADER zstd.h LIBRARY zstd PACKAGE libzstd-dev FOR "packed runs")

file(GLOB page_files CONFIGURE_DEPENDS formats/html/page/*)
foreach(page page scaling)
  add_custom_command(
    OUTPUT ${page}.c
    COMMAND "${CMAKE_COMMAND}" "-DPAGE=${CMAKE_CURRENT_SOURCE_DIR}/formats/html/page/${page}.html"
            -DOUTPUT=${page}.c -P "${PROJECT_SOURCE_DIR}/cmake/EmbedPage.cmake"
    DEPENDS ${page_files} "${PROJECT_SOURCE_DIR}/cmake/EmbedPage.cmake"
    VERBATIM)
  target_sources(mpitap_cli PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/${page}.c")
endforeach()
mpitap_optional_library(OTF2 HEADER otf2/otf2.h LIBRARY open-trace-format2 otf2
                        PACKAGE libopen-trace-format2-dev FOR "OTF2 export")
include(formats/perfetto/Perfetto.cmake)

file(GENERATE OUTPUT "${PROJECT_BINARY_DIR}/cli/feature_list.h"
     CONTENT "#define FEATURE_LIST(X) \\\n${feature_rows}\n")

add_executable(mpitap_command commands/main.c)
mpitap_source_target(mpitap_command)
set_target_properties(mpitap_command PROPERTIES OUTPUT_NAME mpitap)
target_link_libraries(mpitap_command PRIVATE mpitap_cli)
install(TARGETS mpitap_command RUNTIME DESTINATION bin)
