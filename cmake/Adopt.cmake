# Builds libmpitap-adopt.a (target mpitap_adopt), which adopts the timers of static libraries.
# Each wrapper is a member of its own, because a program has only some of the wrapped functions.
set(adopted_table "${PROJECT_SOURCE_DIR}/core/base/adopted_functions.h")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${adopted_table}")
file(READ "${adopted_table}" adopted_text)
string(REGEX MATCHALL "\n  X\\([^\n]*\\)" adopted_rows "${adopted_text}")
add_library(mpitap_adopt STATIC)
foreach(row IN LISTS adopted_rows)
  string(REGEX MATCH "X(\\(([A-Za-z0-9_]+),.*)" row "${row}")
  set(member "${PROJECT_BINARY_DIR}/adopt/wrap_${CMAKE_MATCH_2}.c")
  file(GENERATE OUTPUT "${member}"
       CONTENT "#include \"core/adopt/wrapper.h\"\nLINKED_WRAPPER${CMAKE_MATCH_1}\n")
  target_sources(mpitap_adopt PRIVATE "${member}")
endforeach()
mpitap_source_target(mpitap_adopt)
set_target_properties(mpitap_adopt PROPERTIES OUTPUT_NAME mpitap-adopt
  ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
